use super::prelude::*;
use crate::intent::release::Release;

static RULE: Rule = Rule {
    id: "kms/hsm-release",
    family: Family::Kms,
    severity: Severity::Error,
    summary: "Managed HSM is used on a release before 5.1.",
    help: "Before 4.22 HyperShift refuses to reconcile such a cluster. From 4.22 it admits one, but only 5.1 tells the \
        KMS sidecar that the key is in a Managed HSM, so those releases get a warning. The vault type cannot be changed \
        afterwards. A release that is given by digest is checked only with the annotation `hcp-identity.io/release`.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
-  release: {image: "quay.io/openshift-release-dev/ocp-release:4.21.5-multi"}
+  release: {image: "quay.io/openshift-release-dev/ocp-release:5.1.0-multi"}
   platform: {type: Azure}
   secretEncryption: {kms: {azure: {keyVaultType: ManagedHSM}}}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Cluster(check) }];

fn check(_: &Index<'_>, intent: &Intent, report: &mut Report) {
    let (Some(kms), Some(version)) = (intent.encryption.azure_kms(), intent.release.known_version()) else { return };
    let release = intent.release.row();
    if kms.is_managed_hsm.known() == Some(&true) && !release.wires_managed_hsm {
        let first = Release::first_with(|release| release.wires_managed_hsm).version();
        let problem = format!("Managed HSM needs release {first}, and this cluster is on {version}");
        let finding = kms.is_managed_hsm.location().finding(&RULE, problem, "use a later release, or a Key Vault");
        report.add(finding.warning_if(release.managed_hsm));
    }
}
