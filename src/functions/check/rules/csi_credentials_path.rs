use super::prelude::*;
use crate::azure::cloud_config;
use crate::cluster::components::{CERTIFICATE_FILE, CREDENTIALS_FILE};
use crate::krm::secret::{self, Confidential};
use crate::wiring::CREDENTIALS_DIR;

static RULE: Rule = Rule {
    id: "csi/credentials-path",
    family: Family::Csi,
    severity: Severity::Error,
    summary: "A credentials path does not lead to a mounted file.",
    help: "The path must be a mount path, a slash, and the alias or name of one of the SecretProviderClass's objects. \
        The network operator is exempt: it is given a bare name, for its operand.",
    example: Example::of(
        r#"
 apiVersion: v1
 kind: Pod
 metadata: {name: app, namespace: apps}
 spec:
   containers:
   - name: app
     image: registry.example.com/app:1
     env:
     - name: MANAGED_AZURE_HCP_CREDENTIALS_FILE_PATH
-      value: /mnt/certsapp
+      value: /mnt/certs/app
     volumeMounts: [{name: credential, mountPath: /mnt/certs}]
   volumes:
   - name: credential
     csi:
       driver: secrets-store.csi.k8s.io
       volumeAttributes: {secretProviderClass: app}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[
    Check { rule: &RULE, run: Run::Chain(check) },
    Check { rule: &RULE, run: Run::Objects(&[capz::IDENTITY], in_identity) },
    Check { rule: &RULE, run: Run::Objects(&[Kind::SECRET, Kind::CONFIG_MAP], in_cloud_config) },
];

fn check(index: &Index<'_>, chain: &Chain<'_>, report: &mut Report) {
    for container in chain.pod.containers() {
        let variables = container.get("env");
        for field in [CREDENTIALS_FILE, CERTIFICATE_FILE].map(|name| Some(pod::named(&variables, name)?.get("value"))) {
            let Some((path, field)) = field.and_then(|field| Some((field.known()?, field))) else { continue };
            let passes_it_on = container.get("name").text() == ComponentId::Network.component().container
                || pod::named(&variables, "ARO_HCP_SECRET_PROVIDER_CLASS").is_some();
            if path.contains('/') || !passes_it_on {
                report.extend(path_fault(index, chain, &container, &field));
            }
        }
    }
}

fn path_fault(index: &Index<'_>, chain: &Chain<'_>, container: &Field<'_>, field: &Field<'_>) -> Option<Finding> {
    let volumes: HashMap<_, _> = chain.volumes.iter().map(|it| (it.field.get("name").text(), it)).collect();
    let mounts: Vec<_> = container
        .get("volumeMounts")
        .items()
        .map(|it| (it.get("mountPath").text().trim_end_matches('/'), it))
        .collect();
    let below = |path: &str| field.text().strip_prefix(path).filter(|rest| rest.is_empty() || rest.starts_with('/'));
    let holders = mounts.iter().filter(|(path, _)| below(path).is_some() || is_unfinished(path));
    let Some((path, mount)) = holders.max_by_key(|(path, _)| path.len()) else {
        if let Some((path, _)) = mounts.iter().find(|(_, mount)| volumes.contains_key(mount.get("name").text())) {
            let problem = "no file is mounted at this path, so sign-in fails";
            return Some(field.finding(&RULE, problem, format!("it must start with `{path}/`")));
        }
        let finding = field.finding(&RULE, "this container mounts nothing at this path", "add the credential's volume");
        return index.unfinished.is_whole(field.object).then(|| finding.with_severity(Severity::Warning));
    };
    let class = volumes.get(mount.get("name").text()).filter(|_| !mount.get("subPath").exists())?.class?;
    let files = class.value.files.as_ref()?;
    if files.may_hold(below(path)?.trim_start_matches('/')) {
        return None;
    }
    let problem = format!("the SecretProviderClass `{}` mounts no such file, so sign-in fails", class.name);
    let shown: Vec<_> = files.names().take(10).collect();
    let finding = field.finding(&RULE, problem, format!("it has [{:.200}]", shown.join(", ")));
    Some(finding.warning_if(index.unfinished.may_be_changed(class.item)))
}

fn check_slash(path: &str, field: &Field<'_>, report: &mut Report) {
    if path.strip_prefix(CREDENTIALS_DIR).is_some_and(|rest| !rest.contains('/')) {
        let problem = format!("the credentials path is not a file in {CREDENTIALS_DIR}");
        let fix = "put a slash and the secret's name after that";
        report.add(field.finding(&RULE, problem, fix));
    }
}

fn in_identity(_: &Index<'_>, identity: &Object<'_>, report: &mut Report) {
    for field in ["spec.certPath", "spec.userAssignedIdentityCredentialsPath"].map(|path| identity.at(path)) {
        check_slash(field.text(), &field, report);
    }
}

fn in_cloud_config(_: &Index<'_>, object: &Object<'_>, report: &mut Report) {
    let Some(field) = Some(secret::field(object, cloud_config::KEY)).filter(Field::exists) else { return };
    let decoded = secret::value(object, cloud_config::KEY).ok().filter(|_| object.key().is(Kind::SECRET));
    let text = decoded.as_ref().map_or(field.text(), Confidential::reveal);
    let config: serde_json::Value = serde_json::from_str(text).unwrap_or_default();
    for key in ["aadMSIDataPlaneIdentityPath", "aadClientCertPath"] {
        check_slash(config[key].as_str().unwrap_or_default(), &field, report);
    }
}
