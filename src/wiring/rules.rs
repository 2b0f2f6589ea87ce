//! What the wiring itself has to report.

use crate::krm::{Family, Rule, Severity};

pub static CLIENT_SECRET: Rule = Rule {
    id: "wire/client-secret",
    family: Family::Wire,
    severity: Severity::Warning,
    summary: "The output holds a service principal's client secret.",
    help: "The first form of the certificate API copies the Secret that `credentials` names into the control-plane \
        namespace. Do not commit or log the output.",
    example: None,
};

pub static ENCRYPTION: Rule = Rule {
    id: "wire/encryption",
    family: Family::Wire,
    severity: Severity::Info,
    summary: "Something about etcd encryption is left to the operator, or to you.",
    help: "Without kube-apiserver in the input, HyperShift's operator owns the encryption config and its rotation, so \
        none is generated. It is a warning when a setting has no effect, or when the config in use cannot be seen.",
    example: None,
};
