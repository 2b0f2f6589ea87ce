use super::prelude::*;
use crate::cluster::aro::VAULT_MOVED;
use crate::cluster::aro::rules::REFERENCE;

static RULE: Rule = Rule {
    id: "aro/encryption",
    family: Family::Aro,
    severity: Severity::Error,
    summary: "An ARO HCP cluster does not encrypt etcd with a whole key of the customer's.",
    help: "The service takes only `keyManagementMode: CustomerManaged` with `encryptionType: KMS`, a vault, a key and \
        its version. The CRD allows less. Under CAPZ with an `identityRef`, leave the version out: CAPZ makes the key \
        `etcd-data-kms-encryption-key` in a vault of the AROCluster, and fills in its version.",
    example: Example::of(
        r#"
 apiVersion: redhatopenshift.azure.com/v1api20251223preview
 kind: HcpOpenShiftCluster
 metadata: {name: prod, namespace: aro}
 spec:
   properties:
     etcd:
       dataEncryption:
-        keyManagementMode: PlatformManaged
+        keyManagementMode: CustomerManaged
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Aro(check) }];

const MAX_LENGTH: usize = 255;
const KEY_OF_CAPZ: &str = "etcd-data-kms-encryption-key";

fn check(cluster: &AroCluster<'_, '_>, report: &mut Report) {
    let (fields, key) = (cluster.fields, &cluster.aro.key);
    let (encryption, kms) = (fields.data_encryption(), fields.kms());
    let mode = encryption.get("keyManagementMode");
    report.extend(unless_one_of(&mode, &["CustomerManaged"]));
    if !kms.exists() {
        let fix = "name the vault, the key and its version under `customerManaged.kms`";
        return report
            .extend((mode.text() == "CustomerManaged").then(|| kms.finding(&RULE, "the cluster names no key", fix)));
    }
    report.extend(unless_one_of(&encryption.at("customerManaged.encryptionType"), &["KMS"]));
    if fields.api_date().is_some_and(|date| date >= VAULT_MOVED) {
        report.extend(unless_one_of(&kms.get("visibility"), &["Public", "Private"]));
    }
    let version = kms.at("activeKey.version");
    let is_left_to_capz = fields.leaves_key_to_capz() && version.is_blank();
    let parts =
        [(fields.vault_name(), &key.vault_name), (kms.at("activeKey.name"), &key.name), (version, &key.version)];
    for (field, value) in parts.into_iter().take(if is_left_to_capz { 2 } else { 3 }) {
        if field.is_blank() {
            let is_misplaced = [kms.clone(), kms.get("activeKey")].iter().any(|it| it.get(field.name()).exists());
            report.add(field.finding(
                &RULE,
                format!("`{}` is missing, and the service requires it", field.name()),
                if is_misplaced { "move it here, where this API version has it" } else { "set it here" },
            ));
        } else if field.text().len() > MAX_LENGTH {
            report.add(field.finding(
                &RULE,
                format!("`{}` has more than {MAX_LENGTH} characters", field.name()),
                "correct it",
            ));
        } else {
            report.extend(value.fault().filter(|fault| fault.rule == &REFERENCE).cloned());
        }
    }
    if is_left_to_capz && key.name.known().is_some_and(|name| name != KEY_OF_CAPZ) {
        let problem = format!("CAPZ fills in the version of the key `{KEY_OF_CAPZ}`, and this is another key");
        report.add(key.name.location().finding(&RULE, problem, "use that name").with_severity(Severity::Warning));
    }
}

fn unless_one_of(field: &Field<'_>, choices: &[&str]) -> Option<Finding> {
    let problem = match field.text() {
        text if choices.contains(&text) => return None,
        "" => format!("`{}` is missing, and the service has no default for it", field.name()),
        text => format!("the service refuses `{}: {text:.60}`", field.name()),
    };
    Some(field.finding(&RULE, problem, format!("set it to `{}`", choices.join("` or `"))))
}
