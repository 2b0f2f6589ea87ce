use super::prelude::*;
use crate::krm::names::closest;
use crate::workload::class::CLASS;
use crate::workload::{Entry, SecretUse};

static RULE: Rule = Rule {
    id: "csi/synced-secret",
    family: Family::Csi,
    severity: Severity::Warning,
    summary: "A pod reads a Secret, or a key of one, that its SecretProviderClass will not sync.",
    help: "The driver makes the Secrets in `secretObjects` only while a pod of that namespace mounts the \
        SecretProviderClass, and only with the keys listed there. A pod that reads anything else waits in \
        `CreateContainerConfigError`. If two SecretProviderClasses sync one Secret, it has the keys of only one.",
    example: Example::of(
        r#"
 apiVersion: secrets-store.csi.x-k8s.io/v1
 kind: SecretProviderClass
 metadata: {name: app, namespace: apps}
 spec:
   secretObjects: [{secretName: app, type: Opaque, data: [{key: password, objectName: password}]}]
 ---
 apiVersion: v1
 kind: Pod
 metadata: {name: app, namespace: apps}
 spec:
   containers:
   - name: app
     image: registry.example.com/app:1
     envFrom: [{secretRef: {name: app}}]
+    volumeMounts: [{name: vault, mountPath: /mnt/vault}]
+  volumes:
+  - name: vault
+    csi: {driver: secrets-store.csi.k8s.io, readOnly: true, volumeAttributes: {secretProviderClass: app}}
"#,
    ),
};

pub(super) const CHECKS: &[Check] =
    &[Check { rule: &RULE, run: Run::Chain(in_pod) }, Check { rule: &RULE, run: Run::Objects(CLASS, in_class) }];

/// How many names or SecretProviderClasses are compared with one reference. That keeps the work linear.
const MAX_COMPARED: usize = 200;

fn in_pod(index: &Index<'_>, chain: &Chain<'_>, report: &mut Report) {
    let (workloads, pod) = (chain.workloads, chain.pod.item());
    if workloads.classes.iter().next().is_none() {
        return;
    }
    let mut seen = HashSet::new();
    for used in chain.pod.secret_uses() {
        let Some(name) = used.name.known().filter(|name| !workloads.secrets.may_have(pod, name)) else { continue };
        let is_first = seen.insert(name);
        match workloads.synced.find(pod, name) {
            Some(secret) if !secret.is_applied_with(pod) => {}
            Some(secret) => {
                let is_checked = is_first && index.unfinished.is_whole(used.name.object);
                report.extend(is_checked.then(|| never_made(chain, &used, secret)).flatten());
                report.extend(used.keys.iter().filter_map(|key| unknown_key(&used, key, secret)));
            }
            None if is_first && !workloads.synced.may_have(pod, name) => {
                report.extend(not_synced(chain, &used, name));
            }
            None => {}
        }
    }
}

fn never_made(chain: &Chain<'_>, used: &SecretUse<'_>, secret: &Entry<'_, Vec<String>>) -> Option<Finding> {
    // A volume that no container mounts has its own finding.
    let has_volume = chain.volumes.iter().any(|volume| volume.class_name.text() == secret.item.key().name);
    if has_volume || chain.workloads.may_be_mounted(secret.item) {
        return None;
    }
    let problem =
        format!("this Secret exists only while a pod mounts {}, and none in the input does", secret.item.key());
    Some(used.name.finding(&RULE, problem, "mount the SecretProviderClass in this pod"))
}

fn unknown_key(used: &SecretUse<'_>, key: &Field<'_>, secret: &Entry<'_, Vec<String>>) -> Option<Finding> {
    let (name, keys) = (key.known()?, &secret.value);
    if keys.len() > MAX_COMPARED || keys.iter().any(|own| own == name || is_unfinished(own)) {
        return None;
    }
    let meant = closest(name, keys.iter().map(String::as_str));
    let fix = meant.map_or("add it to `secretObjects`".into(), |meant| format!("did you mean `{meant}`?"));
    let problem = format!("{} syncs no such key into this Secret", secret.item.key());
    Some(key.finding(&RULE, problem, fix).note_if(used.is_optional && meant.is_none()))
}

/// For a Secret that nothing in the input makes. Most come from elsewhere, so something has to tie it to a
/// SecretProviderClass.
fn not_synced(chain: &Chain<'_>, used: &SecretUse<'_>, name: &str) -> Option<Finding> {
    let (synced, pod) = (&chain.workloads.synced, chain.pod.item());
    let finding = |problem: String, fix: String| Some(used.name.finding(&RULE, problem, fix));
    if let Some(meant) = synced.near_miss(pod, name) {
        return finding(
            "no SecretProviderClass syncs a Secret of this name".into(),
            format!("did you mean `{meant}`?"),
        );
    }
    if let Some(other) = synced.namesake(pod, name) {
        let problem = format!("{} syncs this Secret, but only into its own namespace", other.item.key());
        return finding(problem, "put the SecretProviderClass into the pod's namespace".into());
    }
    let classes = chain.volumes.iter().take(MAX_COMPARED).filter_map(|volume| volume.class);
    let class = classes.filter(|class| class.is_applied_with(pod)).find(|class| {
        let is_file = |name: &str| class.value.files.as_ref().is_some_and(|files| files.may_hold(name));
        class.name == name || is_file(name) || used.keys.iter().any(|key| is_file(key.text()))
    })?;
    let fix = match &class.value.synced[..] {
        [(only, _)] => format!("did you mean `{only}`?"),
        _ => "list it in the SecretProviderClass's `secretObjects`".into(),
    };
    finding(format!("{} mounts files, and syncs no Secret of this name", class.item.key()), fix)
}

fn in_class(index: &Index<'_>, class: &Object<'_>, report: &mut Report) {
    for field in class.at("spec.secretObjects").items().map(|secret| secret.get("secretName")) {
        let Some(name) = field.known() else { continue };
        let candidates: Vec<_> = index.workloads.synced.candidates(class.item, name).take(MAX_COMPARED).collect();
        let Some(own) = candidates.iter().find(|it| it.item.key() == class.key()) else { continue };
        let conflicts = |it: &&&Entry<'_, Vec<String>>| {
            it.item.key() < class.key() && it.value.iter().collect::<HashSet<_>>() != own.value.iter().collect()
        };
        if let Some(other) = candidates.iter().find(conflicts) {
            let problem =
                format!("{} syncs this Secret too, with other keys, and they are not merged", other.item.key());
            report.add(field.finding(&RULE, problem, "give each its own Secret"));
        }
    }
}
