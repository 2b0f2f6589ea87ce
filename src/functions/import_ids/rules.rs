//! What `import-ids` reports.

use crate::krm::{Family, Rule, Severity};

pub static ALL: &[&Rule] = &[&AMBIGUOUS, &NOT_FOUND, &NO_OWN_FILE, &OTHER_ID];

pub static AMBIGUOUS: Rule = Rule {
    id: "import/ambiguous",
    family: Family::Import,
    severity: Severity::Error,
    summary: "The dumps have several client IDs for one identity.",
    help: "Identities in two resource groups have its name, or one dump is from before it was made again. Name the \
        group as `identityResourceGroup` in an `iam` config, or pass only the newest dump.",
    example: None,
};

pub static NOT_FOUND: Rule = Rule {
    id: "import/not-found",
    family: Family::Import,
    severity: Severity::Error,
    summary: "The dumps have no client ID for an identity.",
    help: "An identity is looked up by the name that `iam` gives it, in the cluster's tenant. Name one that is called \
        otherwise under `names` in the `iam` config. It is a warning if the cluster has a client ID, which then stays.",
    example: None,
};

pub static NO_OWN_FILE: Rule = Rule {
    id: "import/no-own-file",
    family: Family::Import,
    severity: Severity::Error,
    summary: "A cluster has no file of its own to write its client IDs into.",
    help: "It comes from a chart, from standard input, or from a file that other clusters may be built from too; or a \
        patch overrides what the file says. Nothing is written, and the patch to add is printed.",
    example: None,
};

pub static OTHER_ID: Rule = Rule {
    id: "import/other-id",
    family: Family::Import,
    severity: Severity::Error,
    summary: "A cluster already has another client ID than the dumps do.",
    help: "A running component would change its identity, so that takes `--replace`. So does a `${VARIABLE}`. A \
        stand-in such as `<client ID>` or a GUID of zeros is overwritten without it.",
    example: None,
};
