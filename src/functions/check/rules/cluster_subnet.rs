use super::prelude::*;
use crate::azure::{ArmId, ResourceId};
use crate::cluster::NODE_POOL;

static RULE: Rule = Rule {
    id: "cluster/subnet",
    family: Family::Cluster,
    severity: Severity::Warning,
    summary: "A cluster's subnet, or a NodePool's, does not lie in the cluster's VNet.",
    help: "The cloud config takes the VNet from `vnetID` and only the last name from `subnetID`, and the roles are \
        granted where the VNet is. So the subnet is looked for in a VNet that does not have it.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
   platform:
     type: Azure
     azure:
       vnetID: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/prod
-      subnetID: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/staging/subnets/nodes
+      subnetID: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/prod/subnets/nodes
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Objects(&[HOSTED_CLUSTER, NODE_POOL], check) }];

fn check(index: &Index<'_>, object: &Object<'_>, report: &mut Report) {
    let opened;
    let cluster = if object.key().is(NODE_POOL) {
        let key = HOSTED_CLUSTER.key(&object.key().namespace, object.at("spec.clusterName").text());
        let Ok(Some(only)) = index.package.find(&key) else { return };
        opened = index.package.item(only).open();
        &opened
    } else {
        object
    };
    let (subnet, vnet) = (object.at("spec.platform.azure.subnetID"), cluster.at("spec.platform.azure.vnetID"));
    let [own, wanted] = [&subnet, &vnet].map(|field| ArmId::parse(field.known()?)?.enclosing(ResourceId::VNET));
    if let Some((_, wanted)) = own.zip(wanted).filter(|(own, wanted)| own != wanted) {
        let finding =
            subnet.finding(&RULE, "this subnet lies in another VNet than the cluster's", "correct one of them");
        report.add(finding.with_detail("vnetID", wanted.to_string()));
    }
}
