use super::prelude::*;
use crate::intent::aro::UNKNOWN_SUBSCRIPTION;

static RULE: Rule = Rule {
    id: "aro/placement",
    family: Family::Aro,
    severity: Severity::Error,
    summary: "A resource of an ARO HCP cluster is in another subscription, or in the managed resource group.",
    help: "The identities, both subnets and the network security group must be in the cluster's subscription. The \
        managed resource group is the service's: it may hold none of them, nor the cluster itself.",
    example: Example::of(
        r#"
 apiVersion: redhatopenshift.azure.com/v1api20251223preview
 kind: HcpOpenShiftCluster
 metadata: {name: prod, namespace: aro}
 spec:
   owner: {armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/prod}
   properties:
     platform:
-      managedResourceGroup: prod
+      managedResourceGroup: prod-managed
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Aro(check) }];

fn check(cluster: &AroCluster<'_, '_>, report: &mut Report) {
    let (aro, named) = (cluster.aro, cluster.named_identities());
    let managed_group = aro.managed_group.as_ref().and_then(|group| group.known());
    let is_managed =
        |group: Option<&str>| group.zip(managed_group).is_some_and(|(a, b)| a.to_lowercase() == b.to_lowercase());
    let is_comparable = |subscription: &&str| *subscription != UNKNOWN_SUBSCRIPTION && !is_unfinished(subscription);
    let own_subscription = Some(aro.subscription.as_str()).filter(is_comparable);
    if let Some(group) =
        aro.managed_group.as_ref().filter(|_| is_managed(aro.resource_group.id.written().and_then(|id| id.group())))
    {
        let problem = "the managed resource group is the cluster's own, and the service must create it";
        return report.add(group.location().finding(
            &RULE,
            problem,
            "name a group that does not exist, or leave the field out",
        ));
    }
    let network = [
        ("the worker subnet", Some(&aro.subnet)),
        ("the integration subnet", aro.integration_subnet.as_ref()),
        ("the network security group", Some(&aro.security_group)),
        ("the identity that pulls images", aro.registry_identity.as_ref()),
    ];
    let network = network.into_iter().filter_map(|(what, link)| Some((what.to_owned(), link?)));
    let identities = named.iter().map(|(operator, link)| (format!("the {} identity", operator.label), link));
    for (what, link) in network.chain(identities) {
        let Some(id) = link.id.written() else { continue };
        let subscriptions = id.subscription().filter(is_comparable).zip(own_subscription);
        if let Some((other, own)) = subscriptions.filter(|(other, own)| !other.eq_ignore_ascii_case(own)) {
            let problem = format!("{what} is in the subscription {other}, and the cluster in {own}");
            // Only the managed group is known to be refused for that identity.
            let is_unconfirmed = aro.registry_identity.as_ref().is_some_and(|it| std::ptr::eq(it, link));
            report.add(
                link.location
                    .finding(&RULE, problem, "use one of the cluster's subscription")
                    .warning_if(is_unconfirmed),
            );
        } else if is_managed(id.group()) {
            let problem = format!("{what} is in the managed resource group, which is the service's");
            report.add(link.location.finding(&RULE, problem, "use another group for one of them"));
        }
    }
}
