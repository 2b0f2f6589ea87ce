use super::prelude::*;
use crate::intent::release::Release;

static RULE: Rule = Rule {
    id: "kms/backup-release",
    family: Family::Kms,
    severity: Severity::Warning,
    summary: "An Azure KMS `backupKey` is set on a release before 4.20.",
    help: "The operator of 4.19 gives the backup key's sidecar no credential, so that key can read nothing. No rotation \
        is safe there. Upgrade first.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
-  release: {image: "quay.io/openshift-release-dev/ocp-release:4.19.9-multi"}
+  release: {image: "quay.io/openshift-release-dev/ocp-release:4.20.8-multi"}
   platform: {type: Azure}
   secretEncryption:
     kms:
       azure:
         activeKey: {keyVaultName: prod-etcd, keyName: etcd, keyVersion: v1}
         backupKey: {keyVaultName: prod-etcd, keyName: etcd, keyVersion: v2}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Cluster(check) }];

fn check(_: &Index<'_>, intent: &Intent, report: &mut Report) {
    let (Some(kms), Some(version)) = (intent.encryption.azure_kms(), intent.release.known_version()) else { return };
    if kms.backup.is_some() && !intent.release.row().backup_kms_key {
        let first = Release::first_with(|release| release.backup_kms_key).version();
        let problem = format!("on {version} the operator gives the sidecar of `backupKey` no credential");
        report.add(kms.backup_location.finding(&RULE, problem, format!("upgrade to {first} before any rotation")));
    }
}
