use super::prelude::*;

static RULE: Rule = Rule {
    id: "api/services",
    family: Family::Api,
    severity: Severity::Error,
    summary: "A service is published in a way that Azure clusters do not allow.",
    help: "Konnectivity and Ignition need a Route. So does the OAuth server, which a self-managed cluster may also \
        put behind a LoadBalancer.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
   platform: {type: Azure}
   services:
-  - {service: Ignition, servicePublishingStrategy: {type: LoadBalancer}}
+  - {service: Ignition, servicePublishingStrategy: {type: Route}}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Cluster(check) }];

fn check(index: &Index<'_>, intent: &Intent, report: &mut Report) {
    let is_whole = index.is_whole(intent);
    let is_managed = match intent.declared_mode.known() {
        Some(mode) => *mode != Mode::Workload,
        None => is_whole && !intent.declared_mode.is_placeholder(),
    };
    let oauth: &[&str] = if is_managed && !intent.is_local_config { &["Route"] } else { &["Route", "LoadBalancer"] };
    let Some(services) = intent.services.written() else { return };
    for (name, allowed) in [("OAuthServer", oauth), ("Konnectivity", &["Route"]), ("Ignition", &["Route"])] {
        let entries: Vec<_> = services.iter().filter(|service| service.name == name).collect();
        if entries.iter().any(|service| allowed.contains(&&*service.strategy)) {
            continue;
        }
        let location = match entries.first() {
            Some(service) => &service.location,
            None if is_whole => intent.services.location(),
            None => continue,
        };
        let problem = format!("on Azure, {name} must be published as {}", allowed.join(" or "));
        report.add(location.finding(&RULE, problem, "give it that strategy"));
    }
}
