use super::prelude::*;
use crate::intent::release::Version;

static RULE: Rule = Rule {
    id: "aro/version",
    family: Family::Aro,
    severity: Severity::Error,
    summary: "An ARO HCP cluster's `version.id` is missing, is not a version, or is below 4.20.",
    help: "The service offers no earlier release. Quote the version: YAML reads `4.20` as the number 4.2.",
    example: Example::of(
        r#"
 apiVersion: redhatopenshift.azure.com/v1api20251223preview
 kind: HcpOpenShiftCluster
 metadata: {name: prod, namespace: aro}
 spec:
   properties:
-    version: {id: "4.19"}
+    version: {id: "4.21"}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Aro(check) }];

const OLDEST: Version = Version::new(4, 20);

fn check(cluster: &AroCluster<'_, '_>, report: &mut Report) {
    let version = &cluster.intent.release.version;
    let fix = format!("set it to \"{OLDEST}\" or later");
    report.extend(match (version.written(), version.fault()) {
        (_, Some(fault)) => Some(version.location().finding(&RULE, &fault.problem, &fault.fix)),
        (Some(Some(own)), _) if *own >= OLDEST => None,
        (Some(Some(own)), _) => {
            Some(version.location().finding(&RULE, format!("the service does not offer {own}"), fix))
        }
        _ => Some(version.location().finding(&RULE, "`version.id` is missing", fix)),
    });
}
