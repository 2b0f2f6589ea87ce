use super::prelude::*;
use crate::workload::class::Mode;
use crate::workload::{ClassVolume, Entry};

static RULE: Rule = Rule {
    id: "csi/sign-in",
    family: Family::Csi,
    severity: Severity::Error,
    summary: "A pod lacks what its SecretProviderClass's way of signing in needs.",
    help: "A SecretProviderClass with no `clientID` and no `use...` switch signs in as a service principal. The volume \
        then needs `nodePublishSecretRef`, and that Secret the keys `clientid` and `clientsecret`, in the pod's \
        namespace. With `usePodIdentity` the pod needs the label `aadpodidbinding`. It is a warning when a patch may \
        still complete the SecretProviderClass.",
    example: Example::of(
        r#"
 apiVersion: secrets-store.csi.x-k8s.io/v1
 kind: SecretProviderClass
 metadata: {name: app, namespace: apps}
 spec:
   provider: azure
   parameters:
     keyvaultName: app-vault
+    clientID: c11e0000-0000-4000-8000-000000000001
 ---
 apiVersion: v1
 kind: Pod
 metadata: {name: app, namespace: apps}
 spec:
   containers: [{name: app, image: registry.example.com/app:1}]
   volumes:
   - name: vault
     csi:
       driver: secrets-store.csi.k8s.io
       volumeAttributes: {secretProviderClass: app}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Chain(check) }];

fn check(index: &Index<'_>, chain: &Chain<'_>, report: &mut Report) {
    for volume in &chain.volumes {
        let Some(class) = volume.class.filter(|_| index.unfinished.is_whole(volume.field.object)) else { continue };
        let reference = volume.field.at("csi.nodePublishSecretRef");
        let finding = match volume.mode() {
            Some(Mode::ServicePrincipal) if reference.exists() => credential_fault(chain, &reference.get("name")),
            Some(Mode::ServicePrincipal) => {
                let may_change = index.unfinished.may_be_changed(class.item);
                Some(no_credential(volume).warning_if(may_change || class.value.hints_at_identity))
            }
            Some(Mode::PodIdentity) => no_binding(chain),
            _ => None,
        };
        report.extend(finding.map(|it| it.warning_if(!class.is_applied_with(chain.pod.item()))));
    }
}

fn no_credential(volume: &ClassVolume<'_>) -> Finding {
    let places = ["nodePublishSecretRef", "csi.volumeAttributes.nodePublishSecretRef"];
    match places.map(|path| volume.field.at(path)).into_iter().find(Field::exists) {
        Some(misplaced) => misplaced.finding(&RULE, "this is not read here", "put it directly below `csi`"),
        None => {
            let problem = "the SecretProviderClass turns on no identity, so it needs a service principal, and this \
                volume gives none";
            let fix = "set the SecretProviderClass's `clientID` or `useVMManagedIdentity`, or add \
                `nodePublishSecretRef`";
            volume.field.get("csi").finding(&RULE, problem, fix)
        }
    }
}

fn no_binding(chain: &Chain<'_>) -> Option<Finding> {
    let label = chain.pod.label("aadpodidbinding");
    let problem = "the SecretProviderClass has `usePodIdentity`, and without the label `aadpodidbinding` the pod has \
        no identity";
    let fix = "add the label, or switch that off and set `clientID` for workload identity";
    label.is_blank().then(|| label.finding(&RULE, problem, fix).with_severity(Severity::Warning))
}

fn credential_fault(chain: &Chain<'_>, field: &Field<'_>) -> Option<Finding> {
    let secrets = &chain.workloads.secrets;
    let pod = chain.pod.item();
    let name = field.known()?;
    let Some(secret @ Entry { item, .. }) = secrets.find(pod, name) else {
        let other = secrets.namesake(pod, name).filter(|_| !secrets.may_have(pod, name))?;
        let problem = format!("the input has {}, and the kubelet looks in the pod's namespace", other.item.key());
        return Some(field.finding(&RULE, problem, "move the Secret there").with_severity(Severity::Warning));
    };
    let object = item.open();
    let entries = ["data", "stringData"].into_iter().flat_map(|store| object.at(store).entries());
    let keys: HashSet<_> = entries.map(|(key, _)| key.to_ascii_lowercase()).collect();
    // An empty Secret is one that something else fills.
    let lacking = ["clientid", "clientsecret"].into_iter().find(|key| !keys.is_empty() && !keys.contains(*key))?;
    let problem = format!("this Secret has no key `{lacking}`, which the provider reads");
    Some(field.finding(&RULE, problem, "add it").warning_if(!secret.is_applied_with(pod)))
}
