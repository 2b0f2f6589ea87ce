use super::prelude::*;
use crate::intent::aro::{Aro, Link, UNKNOWN_SUBSCRIPTION};
use crate::intent::pairing::Placed;
use crate::krm::Location;

static RULE: Rule = Rule {
    id: "aro/shared-resource",
    family: Family::Aro,
    severity: Severity::Error,
    summary: "Two ARO HCP clusters have one managed resource group, network security group or worker subnet.",
    help: "The service refuses the second with `already in use by another cluster`. It also refuses a worker subnet \
        that a node pool of another cluster has. Clusters may share a VNet.",
    example: Example::of(
        r#"
 apiVersion: redhatopenshift.azure.com/v1api20251223preview
 kind: HcpOpenShiftCluster
 metadata: {name: prod, namespace: aro}
 spec:
   properties:
     platform: {networkSecurityGroupReference: {group: network.azure.com, kind: NetworkSecurityGroup, name: prod}}
 ---
 apiVersion: redhatopenshift.azure.com/v1api20251223preview
 kind: HcpOpenShiftCluster
 metadata: {name: test, namespace: aro}
 spec:
   properties:
-    platform: {networkSecurityGroupReference: {group: network.azure.com, kind: NetworkSecurityGroup, name: prod}}
+    platform: {networkSecurityGroupReference: {group: network.azure.com, kind: NetworkSecurityGroup, name: test}}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Repository(check) }];

const WORKER_SUBNET: &str = "worker subnet";

fn check(repository: &Repository<'_>, report: &mut Report) {
    let clusters = || repository.clusters().filter_map(|cluster| Some((cluster, cluster.intent.aro.as_deref()?)));
    let mut users: HashMap<(&str, String), (Placed<'_>, &Aro)> = HashMap::new();
    let mut report_if_other =
        |cluster: Placed<'_>, aro: &Aro, (other, theirs): (Placed<'_>, &Aro), what, location: &Location| {
            if !may_be_one_cluster(aro, theirs) {
                let problem = format!(
                    "the cluster {} has this as its {what}, and the service lets no two share it",
                    other.intent.id
                );
                report.add(cluster.attribute(location.finding(&RULE, problem, "give each cluster its own")));
            }
        };
    for (cluster, aro) in clusters() {
        let group = aro.managed_group.as_ref().filter(|group| group.known().is_some()).zip(aro.managed_group_id());
        let group =
            group.map(|(name, id)| ("managed resource group", in_place(cluster, id.to_string()), name.location()));
        let links = [("network security group", &aro.security_group), (WORKER_SUBNET, &aro.subnet)];
        let links =
            links.into_iter().filter_map(|(what, link)| Some((what, identifier(cluster, link)?, &link.location)));
        for (what, id, location) in links.chain(group) {
            let first = *users.entry((what, id)).or_insert((cluster, aro));
            report_if_other(cluster, aro, first, what, location);
        }
    }
    for (cluster, aro) in clusters() {
        for link in aro.node_pools.iter().flat_map(|pool| &pool.subnet) {
            if let Some(&first) = identifier(cluster, link).and_then(|id| users.get(&(WORKER_SUBNET, id))) {
                report_if_other(cluster, aro, first, WORKER_SUBNET, &link.location);
            }
        }
    }
}

/// A cluster may stand twice: in a base and its overlay, or as a manifest and as a dump.
fn may_be_one_cluster(one: &Aro, other: &Aro) -> bool {
    let names = one.name.known().zip(other.name.known());
    names.is_none_or(|(a, b)| a.eq_ignore_ascii_case(b))
        && one.resource_group.is_same_as(&other.resource_group) != Some(false)
}

fn identifier(cluster: Placed<'_>, link: &Link) -> Option<String> {
    let object = link.object.as_ref().filter(|key| !link.id.is_placeholder() && !is_unfinished(&key.name));
    let by_object = || Some(format!("{UNKNOWN_SUBSCRIPTION} {}", object?));
    Some(in_place(cluster, link.id.known().map(ToString::to_string).or_else(by_object)?))
}

/// Without a subscription, only clusters that are applied with one credential are known to be in the same.
fn in_place(cluster: Placed<'_>, id: String) -> String {
    let place = format!("{} {}", cluster.environment.name, cluster.intent.id.namespace);
    id.replace(UNKNOWN_SUBSCRIPTION, &place).to_lowercase()
}
