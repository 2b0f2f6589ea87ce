use super::prelude::*;
use crate::krm::pod::SECRETS_STORE_DRIVER;
use crate::workload::ClassVolume;

static RULE: Rule = Rule {
    id: "csi/volume",
    family: Family::Csi,
    severity: Severity::Error,
    summary: "A volume of the Secrets Store CSI driver cannot be mounted, or is not.",
    help: "The driver is called `secrets-store.csi.k8s.io`, and refuses a volume without `readOnly: true` below \
        `csi`. The kubelet sets up only volumes that a container mounts, and a `subPath` has to be one of the \
        SecretProviderClass's files; those two are warnings.",
    example: Example::of(
        r#"
 apiVersion: v1
 kind: Pod
 metadata: {name: app, namespace: apps}
 spec:
   containers:
   - name: app
     image: registry.example.com/app:1
     volumeMounts: [{name: vault, mountPath: /mnt/vault, readOnly: true}]
   volumes:
   - name: vault
     csi:
       driver: secrets-store.csi.k8s.io
+      readOnly: true
       volumeAttributes: {secretProviderClass: app}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Chain(check) }];

fn check(index: &Index<'_>, chain: &Chain<'_>, report: &mut Report) {
    for csi in chain.pod.spec.get("volumes").items().map(|volume| volume.get("csi")).filter(Field::exists) {
        let driver = csi.get("driver");
        let is_other = driver.known().is_some_and(|name| name != SECRETS_STORE_DRIVER);
        if is_other && csi.at("volumeAttributes.secretProviderClass").exists() {
            // Clouds and charts may install the driver under a name of their own.
            let is_near = strsim::osa_distance(&format!("{:.100}", driver.text()), SECRETS_STORE_DRIVER) <= 3;
            let finding = driver.finding(&RULE, "no driver has this name", format!("use `{SECRETS_STORE_DRIVER}`"));
            report.extend(is_near.then_some(finding));
        }
    }
    if chain.volumes.is_empty() || !index.unfinished.is_whole(chain.pod.spec.object) {
        return;
    }
    for volume in &chain.volumes {
        let read_only = volume.field.at("csi.readOnly");
        if !volume.is_mounted {
            let problem = "no container mounts this volume, so nothing is fetched and no Secret is synced";
            let finding = volume.field.get("name").finding(&RULE, problem, "add it to a container's `volumeMounts`");
            report.add(finding.with_severity(Severity::Warning));
        } else if !["true", "yes", "on"].iter().any(|word| word.eq_ignore_ascii_case(read_only.text())) {
            let problem = "the driver refuses a volume that is not read-only, whatever its mounts say";
            report.add(read_only.finding(&RULE, problem, "set `readOnly: true` below `csi`"));
        }
    }
    let volumes: HashMap<_, _> = chain.volumes.iter().map(|it| (it.field.get("name").text(), it)).collect();
    for mount in chain.pod.mounts() {
        let volume = volumes.get(mount.get("name").text());
        report.extend(volume.and_then(|volume| sub_path_fault(chain, volume, &mount.get("subPath"))));
    }
}

fn sub_path_fault(chain: &Chain<'_>, volume: &ClassVolume<'_>, path: &Field<'_>) -> Option<Finding> {
    let class = volume.class.filter(|class| class.is_applied_with(chain.pod.item()))?;
    if class.value.files.as_ref()?.may_hold(path.known()?.trim_start_matches("./").trim_end_matches('/')) {
        return None;
    }
    let problem = format!("{} mounts no file of this name", class.item.key());
    Some(path.finding(&RULE, problem, "use an object's alias, or else its name").with_severity(Severity::Warning))
}
