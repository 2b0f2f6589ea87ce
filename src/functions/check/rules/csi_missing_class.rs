use super::prelude::*;
use crate::workload::is_open;

static RULE: Rule = Rule {
    id: "csi/missing-class",
    family: Family::Csi,
    severity: Severity::Warning,
    summary: "A pod's volume names a SecretProviderClass that is not in its namespace.",
    help: "The pod would never start. The SecretProviderClass may be kept in another repository, so this is a warning \
        when the input has the SecretProviderClass elsewhere or has others in that namespace, and otherwise a note. A \
        volume that names no SecretProviderClass is an error.",
    example: Example::of(
        r#"
 apiVersion: secrets-store.csi.x-k8s.io/v1
 kind: SecretProviderClass
 metadata: {name: app, namespace: apps}
 spec:
   parameters:
     keyvaultName: app-vault
 ---
 apiVersion: v1
 kind: Pod
 metadata: {name: app, namespace: apps}
 spec:
   containers:
   - name: app
     image: registry.example.com/app:1
   volumes:
   - name: credential
     csi:
       driver: secrets-store.csi.k8s.io
-      volumeAttributes: {secretProviderClass: apps}
+      volumeAttributes: {secretProviderClass: app}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Chain(check) }];

fn check(_: &Index<'_>, chain: &Chain<'_>, report: &mut Report) {
    report.extend(chain.volumes.iter().filter_map(|volume| fault(chain, &volume.class_name)));
}

fn fault(chain: &Chain<'_>, field: &Field<'_>) -> Option<Finding> {
    let classes = &chain.workloads.classes;
    let pod = chain.pod.item();
    let name = field.text();
    if name.is_empty() {
        let problem = "this volume names no SecretProviderClass, so the pod would never start";
        return Some(field.finding(&RULE, problem, "set `secretProviderClass`").with_severity(Severity::Error));
    }
    if classes.may_have(pod, name) {
        return None;
    }
    if classes.has_name(name) {
        let problem = "this SecretProviderClass is in another namespace, where the pod cannot mount it";
        return Some(field.finding(&RULE, problem, "move it to the pod's"));
    }
    // Without a namespace, only the folder suggests that the SecretProviderClasses of the input are this pod's.
    let has_others = match is_open(&pod.key().namespace) {
        true => classes.neighbours(pod).next().is_some(),
        false => classes.has_namespace(&pod.key().namespace),
    };
    if !has_others {
        let finding = field.finding(
            &RULE,
            "this SecretProviderClass is not in the input",
            "it has to exist in the pod's namespace",
        );
        return Some(finding.with_severity(Severity::Info));
    }
    let fix = classes.near_miss(pod, name).map_or("correct it".into(), |meant| format!("did you mean `{meant}`?"));
    Some(field.finding(
        &RULE,
        "none of the SecretProviderClasses of this namespace has this name, so the pod may never start",
        fix,
    ))
}
