//! `clientIDsFrom`: writes the client IDs that Azure assigned into the HostedCluster.

use crate::cluster::{Cluster, Mode};
use crate::intent::client_ids::{CLIENT_IDS, ClientIdSource};
use crate::intent::{ClientIdOrigin, Intent};
use crate::krm::{Desired, Object, Report};

const AUTHENTICATION: &str = "spec.platform.azure.azureAuthenticationConfig";

/// What is desired in `cluster`, the HostedCluster of `intent`. Reports the IDs that nothing gives yet.
pub(super) fn desired(intent: &Intent, source: &ClientIdSource, cluster: &Object<'_>, report: &mut Report) -> Desired {
    let mode = Desired::Value("WorkloadIdentities".into());
    let mut desired = Desired::at(&format!("{AUTHENTICATION}.azureAuthenticationConfigType"), mode);
    let mut unknown = Vec::new();
    for it in intent.components.iter().filter(|it| it.has_identity.written() == Some(&true)) {
        match (it.client_id_origin, source) {
            (ClientIdOrigin::Source, _) => {
                let Some(client_id) = it.client_id.need(report) else { continue };
                let path = Cluster::any(cluster).identity(Mode::Workload, it.component).get("clientID").path();
                // Each component has a path of its own, so none can collide.
                let _ = desired.absorb(Desired::at(&path, Desired::Value((**client_id).into())));
            }
            (ClientIdOrigin::Cluster, _) => {}
            (ClientIdOrigin::Nowhere, ClientIdSource::Exported) => {
                unknown.extend(intent.export_name(it.component).need(report).cloned());
            }
            (ClientIdOrigin::Nowhere, ClientIdSource::File(_)) => unknown.push(it.component.key.into()),
        }
    }
    if !unknown.is_empty() {
        let problem = format!("there is no client ID for {}", unknown.join(", "));
        let fix = match source {
            ClientIdSource::Exported => {
                "apply the identities first, then copy their ConfigMaps of these names into the input"
            }
            ClientIdSource::File(_) => "add them to the file, where the KMS identity is `kmsClientID`",
        };
        report.add(cluster.at(AUTHENTICATION).finding(&CLIENT_IDS, problem, fix).warning_if(intent.is_local_config));
    }
    desired
}
