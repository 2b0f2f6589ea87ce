use std::cmp::Reverse;

use super::prelude::*;
use crate::azure::Cloud;
use crate::azure::key_vault::SECRET_PROVIDER_CLASS;
use crate::workload::class;

static RULE: Rule = Rule {
    id: "csi/cloud-name",
    family: Family::Csi,
    severity: Severity::Warning,
    summary: "A SecretProviderClass of a sovereign cluster does not name the cluster's cloud.",
    help: "The provider then calls the public cloud, unless its own `--cloud-name` flag says otherwise. HyperShift \
        never sets the parameter; `setCloudName: true` makes `wire` do so.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
   platform:
     type: Azure
     azure:
       cloud: AzureChinaCloud
 ---
 apiVersion: secrets-store.csi.x-k8s.io/v1
 kind: SecretProviderClass
 metadata: {name: app, namespace: clusters-prod}
 spec:
   parameters:
     keyvaultName: app-vault
+    cloudName: AzureChinaCloud
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Environment(check) }];

fn check(index: &Index<'_>, report: &mut Report) {
    let sovereign = index.intents().iter().filter_map(|intent| {
        let cloud = intent.account.cloud.known().filter(|&&cloud| cloud != Cloud::PUBLIC)?;
        Some((intent.control_plane_namespace.written()?.to_string(), cloud))
    });
    let clouds: HashMap<_, _> = sovereign.collect();
    let mut seen = HashSet::new();
    for key in index.package.of_kind(SECRET_PROVIDER_CLASS).map(|id| index.package.item(id).key()) {
        let Some(cloud) = clouds.get(&key.namespace).filter(|_| seen.insert(key)) else { continue };
        // The fullest copy is the base rather than a patch.
        let class = index.open_copies(key).min_by_key(|copy| Reverse(copy.at("spec").entries().count()));
        let Some(parameters) = class.as_ref().and_then(class::parameters) else { continue };
        let (field, wanted) = (parameters.get("cloudName"), cloud.name);
        if ![wanted, wanted.trim_end_matches("Cloud")].iter().any(|name| name.eq_ignore_ascii_case(field.text().trim()))
        {
            let problem = format!("the cluster is in {wanted}, and the provider would call another cloud's vault");
            let fix = "set `cloudName`, or `setCloudName: true` for wire";
            report.add(field.finding(&RULE, problem, fix));
        }
    }
}
