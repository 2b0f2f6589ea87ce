//! ARO HCP clusters, under each command.

mod check;
mod function;
mod gate;
mod verify;

use serde_json::{Value as Json, json};

use crate::support::azure::group;
use crate::support::*;

const HCP: &str = "HcpOpenShiftCluster/demo";
const IAM: &str = "AzureIAMConfig/azure";
const CONTROL_PLANE: &str = "AROControlPlane/demo";
const INFRASTRUCTURE: &str = "AROCluster/demo-azure";
const PLATFORM: &str = "spec.properties.platform";
const OPERATORS: &str = "spec.properties.platform.operatorsAuthentication.userAssignedIdentities";
const KMS: &str = "spec.properties.etcd.dataEncryption.customerManaged.kms";
const INGRESS_ROLE: &str = "0336e1d3-7a87-462b-b6db-342b63f7802c";

/// The example: a cluster that names no identities, and its config.
fn bare() -> Objects {
    Objects::from_files(&["examples/aro/cluster/cluster.yaml", "examples/aro/cluster/iam.yaml"])
}

fn bare_under_capz() -> Objects {
    Objects::from_files(&["testdata/aro/capz.yaml", "examples/aro/cluster/iam.yaml"])
}

/// What the function makes of `objects`, as if it were written by hand: without the config and any annotation.
fn by_hand(objects: &Objects) -> Objects {
    fn strip(json: &mut Json) {
        match json {
            Json::Object(fields) => {
                fields.shift_remove("annotations");
                fields.values_mut().for_each(strip);
            }
            Json::Array(items) => items.iter_mut().for_each(strip),
            _ => {}
        }
    }
    let mut output = objects.output().without(IAM);
    output.0.iter_mut().for_each(strip);
    output
}

fn estate() -> Objects {
    by_hand(&bare())
}

fn network(path: &str) -> String {
    format!("{}/providers/Microsoft.Network/{path}", group("network"))
}

/// The `Kind/name` of each role assignment of `identity`.
fn assignments_of(objects: &Objects, identity: &str) -> Vec<String> {
    let all = objects.of_kind("RoleAssignment").into_iter();
    let own = all.filter(|it| it["spec"]["principalIdFromConfig"]["name"] == identity);
    own.map(|it| format!("RoleAssignment/{}", it["metadata"]["name"].as_str().unwrap())).collect()
}

fn replaced(objects: &Objects, old: &str, new: &str) -> Objects {
    let documents = objects.to_documents();
    assert_contains(&documents, old);
    Objects::parse(&documents.replace(old, new))
}

/// The example as Resource Manager returns it, with the blocks that `iam` gives for it.
fn as_in_azure() -> Json {
    let view = yaml(&run(&["iam", "-", "--format", "json"], bare().to_documents()).exits(0).stdout);
    let (blocks, mut cluster) = (&view["aroClusters"]["aro/demo"], bare().get(HCP, "spec").clone());
    cluster.as_object_mut().unwrap().shift_remove("owner");
    cluster["type"] = json!("Microsoft.RedHatOpenShift/hcpOpenShiftClusters");
    cluster["id"] = json!(format!("{}/providers/Microsoft.RedHatOpenShift/hcpOpenShiftClusters/demo", group("demo")));
    cluster["name"] = json!("demo");
    cluster["identity"] = blocks["identity"].clone();
    cluster["properties"]["platform"] = json!({
        "managedResourceGroup": "demo-managed",
        "subnetId": network("virtualNetworks/shared/subnets/demo-workers"),
        "vnetIntegrationSubnetId": network("virtualNetworks/shared/subnets/demo-integration"),
        "networkSecurityGroupId": network("networkSecurityGroups/demo"),
        "operatorsAuthentication": blocks["operatorsAuthentication"],
    });
    cluster
}
