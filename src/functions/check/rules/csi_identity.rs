use super::prelude::*;
use crate::functions::check::guids;
use crate::workload::class::{self, CLASS, Mode};

static RULE: Rule = Rule {
    id: "csi/identity",
    family: Family::Csi,
    severity: Severity::Error,
    summary: "A SecretProviderClass names its identity in a way that cannot sign in.",
    help: "With `useVMManagedIdentity`, `userAssignedIdentityID` is a client ID, not a resource ID, and `clientID` \
        is not read. An empty one means the node's default identity: that is a warning, as it fails on a node \
        with several, and an error in HyperShift's SecretProviderClasses.",
    example: Example::of(
        r#"
 apiVersion: secrets-store.csi.x-k8s.io/v1
 kind: SecretProviderClass
 metadata: {name: app, namespace: apps}
 spec:
   parameters:
     keyvaultName: app-vault
     useVMManagedIdentity: "true"
-    clientID: c11e0000-0000-4000-8000-000000000001
+    userAssignedIdentityID: c11e0000-0000-4000-8000-000000000001
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Objects(CLASS, check) }];

fn check(index: &Index<'_>, class: &Object<'_>, report: &mut Report) {
    let Some(parameters) = class::parameters(class).filter(|it| !class::is_template(it)) else { return };
    let Some(mode) = Mode::of(&parameters) else { return };
    let (assigned, client) = (parameters.get("userAssignedIdentityID"), parameters.get("clientID"));
    let id = if mode == Mode::NodeIdentity { &assigned } else { &client };
    report.extend(guids::client_id_fault(index, id, class::tenant(&parameters).text(), &RULE));
    let finding = match mode {
        Mode::NodeIdentity if !client.is_blank() => {
            let fix = "give it as `userAssignedIdentityID`, or switch that off";
            let finding = client.key_finding(&RULE, "`clientID` is not read with `useVMManagedIdentity`", fix);
            finding.warning_if(!assigned.is_blank())
        }
        Mode::NodeIdentity if assigned.is_blank() => {
            let is_hypershifts = COMPONENTS.iter().any(|component| component.class == class.key().name);
            let problem = "without `userAssignedIdentityID` the node's default identity is used, which fails if it \
                 has several";
            assigned.finding(&RULE, problem, "give the client ID").warning_if(!is_hypershifts)
        }
        Mode::PodIdentity if !client.is_blank() => {
            let fix = "switch that off to use workload identity";
            client
                .key_finding(&RULE, "`clientID` is not read with `usePodIdentity`", fix)
                .with_severity(Severity::Warning)
        }
        Mode::TokenProxy if client.is_blank() => client.finding(&RULE, "the token proxy needs `clientID`", "set it"),
        Mode::ServicePrincipal if !assigned.is_blank() && index.unfinished.is_whole(class) => {
            let problem = "this is read only with `useVMManagedIdentity`, so the SecretProviderClass signs in as a \
                service principal";
            assigned
                .finding(&RULE, problem, "switch that on, or give it as `clientID`")
                .with_severity(Severity::Warning)
        }
        _ => return,
    };
    report.add(finding);
}
