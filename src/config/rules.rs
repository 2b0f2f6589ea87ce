use crate::krm::{Family, Rule, Severity};

pub static ALL: &[&Rule] = &[&INVALID, &MISSING, &NO_CLUSTER, &ONE_CLUSTER, &OVERLAP, &UNKNOWN_KEY, &UNKNOWN_KIND];

pub static INVALID: Rule = Rule {
    id: "config/invalid",
    family: Family::Config,
    severity: Severity::Error,
    summary: "A config has a value of the wrong type or form.",
    help: "`hcp-identity schema KIND` prints what each key takes. kustomize retypes unquoted values before the \
        function sees them, so quote whatever looks like a number.",
    example: None,
};

pub static MISSING: Rule = Rule {
    id: "config/missing",
    family: Family::Config,
    severity: Severity::Error,
    summary: "A cluster needs a setting that the config does not give.",
    help: "Some inputs are not in the HostedCluster: HyperShift has them from its own environment or from the release. \
        The message says where to look each one up.",
    example: None,
};

pub static NO_CLUSTER: Rule = Rule {
    id: "config/no-cluster",
    family: Family::Config,
    severity: Severity::Warning,
    summary: "A config selects no cluster, so it does nothing.",
    help: "Check `clusterSelector`. Under kustomize, list the cluster under `resources:` and the config under \
        `transformers:`; a generator is given no items.",
    example: None,
};

pub static ONE_CLUSTER: Rule = Rule {
    id: "config/one-cluster",
    family: Family::Config,
    severity: Severity::Error,
    summary: "A setting that describes one cluster is used with none or several.",
    help: "`controlPlaneNamespace`, `kms`, `target: Guest` and `clientIDsFrom.configMap` need exactly one selected \
        cluster. Give each cluster a config with its own `clusterSelector`.",
    example: None,
};

pub static OVERLAP: Rule = Rule {
    id: "config/overlap",
    family: Family::Config,
    severity: Severity::Error,
    summary: "Two configs of one kind and target, or two CAPZ identities, select the same cluster.",
    help: "Each would undo the other's work. Narrow their selectors, or merge them.",
    example: None,
};

pub static UNKNOWN_KEY: Rule = Rule {
    id: "config/unknown-key",
    family: Family::Config,
    severity: Severity::Error,
    summary: "A config has a key that its kind does not know.",
    help: "A misspelt key would silently leave its default in force. `hcp-identity schema KIND` lists the keys.",
    example: None,
};

pub static UNKNOWN_KIND: Rule = Rule {
    id: "config/unknown-kind",
    family: Family::Config,
    severity: Severity::Error,
    summary: "A config is of a kind or version that this release does not know.",
    help: "The kind picks the function. `hcp-identity --help` lists the kinds; their `apiVersion` is `hcp-identity.io/v1`.",
    example: None,
};
