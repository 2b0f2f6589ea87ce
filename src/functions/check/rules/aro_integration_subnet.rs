use super::prelude::*;
use crate::azure::ResourceId;
use crate::cluster::aro::{RESOURCE_TYPE, VAULT_MOVED};
use crate::intent::aro::ResourceType;
use crate::inventory::aso::is_only_read;

static RULE: Rule = Rule {
    id: "aro/integration-subnet",
    family: Family::Aro,
    severity: Severity::Error,
    summary: "An ARO HCP cluster's integration subnet is in another VNet than its workers, or is absent while the API is private.",
    help: "The control plane reaches the VNet through this subnet. The API's description also wants it to differ from \
        the workers' and to be delegated to `Microsoft.RedHatOpenShift/hcpOpenShiftClusters`. Where that is enforced \
        is not confirmed, so those two are warnings.",
    example: Example::of(
        r#"
 apiVersion: redhatopenshift.azure.com/v1api20251223preview
 kind: HcpOpenShiftCluster
 metadata: {name: prod, namespace: aro}
 spec:
   properties:
     platform:
       subnetReference: {armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/prod/subnets/workers}
-      vnetIntegrationSubnetReference: {armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/hub/subnets/aro}
+      vnetIntegrationSubnetReference: {armId: /subscriptions/5b5e0000-0000-4000-8000-000000000002/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/prod/subnets/aro}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Aro(check) }];

fn check(cluster: &AroCluster<'_, '_>, report: &mut Report) {
    let (aro, field) = (cluster.aro, cluster.fields.integration_subnet());
    let Some(subnet) = &aro.integration_subnet else {
        // Later API versions require it of every cluster, which is another rule's.
        let is_optional = cluster.fields.api_date().is_none_or(|date| date < VAULT_MOVED);
        if is_optional && cluster.fields.properties().at("api.visibility").text() == "Private" {
            let fix = "name one, under API version 2025-12-23-preview or later";
            report.add(field.finding(&RULE, "a cluster with a private API needs an integration subnet", fix));
        }
        return;
    };
    let own_vnet = subnet.id.known().and_then(|id| id.enclosing(ResourceId::VNET));
    if subnet.is_same_as(&aro.subnet) == Some(true) {
        let problem = "the integration subnet is also the worker subnet, which the API's description forbids";
        report.add(field.finding(&RULE, problem, "give it a subnet of its own").with_severity(Severity::Warning));
    } else if let Some((own, workers)) =
        own_vnet.zip(aro.vnet().known().cloned()).filter(|(own, workers)| own != workers)
    {
        let finding = field.finding(
            &RULE,
            "the integration subnet is in another VNet than the worker subnet",
            "use a subnet of the workers' VNet",
        );
        report.add(finding.with_detail("expected", workers.to_string()).with_detail("found", own.to_string()));
    } else if let Some(item) = aro.references(cluster.index.package).object(&field, ResourceType::SUBNET.kind) {
        let object = item.open();
        let services: Vec<_> = object.at("spec.delegations").items().map(|it| it.get("serviceName")).collect();
        let may_fit = |it: &Field<'_>| it.is_placeholder() || it.text().eq_ignore_ascii_case(RESOURCE_TYPE);
        if !services.iter().any(may_fit) && !is_only_read(&object) {
            let problem = "this integration subnet is not delegated to the service";
            let fix = format!("add a delegation with `serviceName: {RESOURCE_TYPE}`");
            report.add(object.at("spec.delegations").finding(&RULE, problem, fix).with_severity(Severity::Warning));
        }
    }
}
