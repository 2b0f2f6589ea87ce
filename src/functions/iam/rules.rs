use crate::intent::client_ids::CLIENT_IDS;
use crate::krm::{Family, Rule, Severity};

pub static ALL: &[&Rule] = &[
    &ASSUMED_NAMES,
    &BY_HAND,
    &CLIENT_IDS,
    &COLLISION,
    &MANAGED,
    &MAY_EXIST,
    &NO_CONFIG,
    &NOT_ADOPTED,
    &SHARED,
    &UNFILLED,
    &UNFIT_FORMAT,
    &ZONE_GROUP,
];

pub static ASSUMED_NAMES: Rule = Rule {
    id: "iam/assumed-names",
    family: Family::Iam,
    severity: Severity::Warning,
    summary: "A cluster has client IDs, and nothing shows that they belong to the names that `iam` derives.",
    help: "If its identities were made under other names, the output creates a second set that nothing uses. \
        `iam --azure DUMP` takes the real names, and with `--format config` pins them for later runs.",
    example: None,
};

pub static NOT_ADOPTED: Rule = Rule {
    id: "iam/not-adopted",
    family: Family::Iam,
    severity: Severity::Error,
    summary: "Something that a cluster needs cannot be adopted from the dumps.",
    help: "It is an error where the output could create something twice, overwrite it or widen it: the dumps are \
        incomplete, a name is taken, or a role assignment has a condition. It is a note where Azure lacks something, \
        which the output then creates.",
    example: None,
};

pub static BY_HAND: Rule = Rule {
    id: "iam/grant-by-hand",
    family: Family::Iam,
    severity: Severity::Warning,
    summary: "A role that the cluster needs cannot be generated.",
    help: "Managed HSM has a role system of its own, outside Azure Resource Manager. And Azure Service \
        Operator grants only within the subscription of its credential, so another one needs `credentialFrom`. The \
        message says what to do.",
    example: None,
};

pub static MANAGED: Rule = Rule {
    id: "iam/managed-cluster",
    family: Family::Iam,
    severity: Severity::Info,
    summary: "Nothing is generated for a cluster with managed identities.",
    help: "Such a HostedCluster runs inside a managed service, which gives it its identities. A customer of ARO HCP \
        has an `HcpOpenShiftCluster`, and `iam` generates for that.",
    example: None,
};

pub static MAY_EXIST: Rule = Rule {
    id: "iam/assignment-may-exist",
    family: Family::Iam,
    severity: Severity::Warning,
    summary: "A role assignment is generated for an ARO HCP cluster, though one in the input may do the same.",
    help: "The input does not show what a custom role allows, or which resource an owner outside the input is. The \
        cluster fails without the assignment, so it is generated.",
    example: None,
};

pub static COLLISION: Rule = Rule {
    id: "iam/collision",
    family: Family::Iam,
    severity: Severity::Error,
    summary: "Two clusters ask different things of one identity, federated credential or role assignment.",
    help: "An assignment's GUID is made of the `infraID`, the component and the scope, so two clusters with one \
        `infraID` collide wherever they share a network or a zone. Azure would keep the first and refuse the second. \
        Clusters may share an identity under a name of yours, as long as they agree on it and have different issuers.",
    example: None,
};

pub static NO_CONFIG: Rule = Rule {
    id: "iam/no-config",
    family: Family::Iam,
    severity: Severity::Warning,
    summary: "No AzureIAMConfig selects a self-managed cluster, so the `iam` command leaves it out.",
    help: "Terraform deletes what has left its module. If the cluster is meant to be there, widen `clusterSelector`. \
        If not, name only the other clusters' folders.",
    example: None,
};

pub static SHARED: Rule = Rule {
    id: "iam/shared-identity",
    family: Family::Iam,
    severity: Severity::Warning,
    summary: "The output for one cluster manages an identity that another cluster uses too.",
    help: "Deleting that output would take the identity from both. Generate the clusters together, or create the \
        identity elsewhere and list it under `existing`.",
    example: None,
};

pub static UNFILLED: Rule = Rule {
    id: "iam/unfilled-placeholder",
    family: Family::Iam,
    severity: Severity::Warning,
    summary: "A `${VAR}` is written into Terraform, Bicep, a script or JSON, where nothing fills it in.",
    help: "Flux fills placeholders in manifests only. In the other formats every value is quoted, and stays text.",
    example: None,
};

pub static UNFIT_FORMAT: Rule = Rule {
    id: "iam/unfit-format",
    family: Family::Iam,
    severity: Severity::Error,
    summary: "The chosen format cannot hold what the clusters need.",
    help: "A Bicep file takes 800 resources, neither it nor a Terraform module takes two identities of one name, \
        and az reads some values as the name of a file. `--cluster` gives each cluster an output of its own.",
    example: None,
};

pub static ZONE_GROUP: Rule = Rule {
    id: "iam/dns-zone-group",
    family: Family::Iam,
    severity: Severity::Warning,
    summary: "`dnsZoneResourceGroup` contradicts the cluster's zone IDs, or has to stand in for one.",
    help: "Ingress writes its records to the zones that `spec.dns` names, so it gets its role on their resource \
        groups, whatever the config says. The config counts only where the cluster names no public zone, or an ID \
        does not tell its group.",
    example: None,
};
