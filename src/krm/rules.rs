//! What can go wrong between any function and its package.

use super::{Example, Family, Rule, Severity};

pub static ALL: &[&Rule] = &[
    &CONFLICT,
    &DUPLICATE,
    &HIDDEN_OUTPUT,
    &MALFORMED,
    &NOT_FOLLOWED,
    &ORPHAN,
    &RECORD,
    &TOO_LARGE,
    &UNEDITABLE,
    &UNREADABLE_SECRET,
];

pub static CONFLICT: Rule = Rule {
    id: "package/conflict",
    family: Family::Package,
    severity: Severity::Error,
    summary: "Something that hcp-identity did not add is in the place where it would write.",
    help: "An object, list entry or field that already matches is left alone. One that differs is never changed \
        silently. Remove it, or set `onConflict: Replace` to overwrite it; it then stays yours and is never pruned. \
        A port or a flag that is taken has to be freed by hand.",
    example: None,
};

pub static DUPLICATE: Rule = Rule {
    id: "package/duplicate",
    family: Family::Package,
    severity: Severity::Error,
    summary: "Two objects have one kind, namespace and name.",
    help: "Applied together, the last would win without a word. Remove one, or render a base and its overlay with \
        kustomize first and pipe the result in. `check` reports a generated object that one file holds twice.",
    example: None,
};

pub static HIDDEN_OUTPUT: Rule = Rule {
    id: "package/hidden-output",
    family: Family::Package,
    severity: Severity::Error,
    summary: "kpt's selectors keep a function from seeing what it generated before.",
    help: "kpt passes only the selected items, and adds whatever is new to the package. Output that is not selected is \
        therefore written again by each render, and is never updated or pruned. Drop `selectors` and `exclude` from \
        the step and use the config's `clusterSelector`, or make them match the generated objects too. Where the \
        function cannot tell a first run from a later one, this is a warning.",
    example: None,
};

pub static MALFORMED: Rule = Rule {
    id: "package/malformed",
    family: Family::Package,
    severity: Severity::Error,
    summary: "An object lacks a field, or has one of a type, that Kubernetes does not allow.",
    help: "The function cannot place its additions, or a manifest could not be applied. Correct the field.",
    example: None,
};

pub static ORPHAN: Rule = Rule {
    id: "package/orphan",
    family: Family::Package,
    severity: Severity::Warning,
    summary: "Objects were generated or patched for a cluster that is no longer in the input.",
    help: "A run prunes only for the clusters that it sees, since the cluster may merely be kept elsewhere. If it is \
        gone for good, delete what was generated for it.",
    example: None,
};

pub static PLACEHOLDER: Rule = Rule {
    id: "package/placeholder",
    family: Family::Package,
    severity: Severity::Info,
    summary: "A file has placeholders, whose values were not checked.",
    help: "`${NAME}`, `$NAME`, `<name>`, `{{ name }}`, `#{name}#`, `__name__`, `%NAME%` and markers such as \
        `REPLACE_ME` stand for values that a later step fills in. So does a description, such as `YOUR_CLIENT_ID`, \
        where it cannot be the value. A file gets one note for all of them. To have them checked, pipe the finished \
        manifests into `check -`. To forbid them, raise this rule's severity in an AzureIdentityCheck.",
    example: Example::of(
        r#"
 apiVersion: v1
 kind: ServiceAccount
 metadata:
   name: app
   namespace: apps
   annotations:
-    azure.workload.identity/client-id: <client ID>
+    azure.workload.identity/client-id: c11e0000-0000-4000-8000-000000000001
"#,
    ),
};

pub static RECORD: Rule = Rule {
    id: "package/ownership-record",
    family: Family::Package,
    severity: Severity::Error,
    summary: "The annotation `hcp-identity.io/ownership` is damaged, or comes from a later release.",
    help: "Without it hcp-identity cannot tell its own additions from yours. Upgrade, restore the annotation from \
        Git, or remove it, after which everything in the object counts as yours.",
    example: None,
};

pub static TOO_LARGE: Rule = Rule {
    id: "package/too-large",
    family: Family::Package,
    severity: Severity::Warning,
    summary: "A generated object is larger than the API server takes.",
    help: "Secrets and ConfigMaps hold at most 1 MiB. Look for an input value that is far longer than intended.",
    example: None,
};

pub static UNEDITABLE: Rule = Rule {
    id: "package/uneditable",
    family: Family::Package,
    severity: Severity::Error,
    summary: "An edit did not give the intended data when it was read back.",
    help: "Every edit is parsed again before anything is written, and this one failed that check. Rewrite the object \
        in plain block style, and report the input as a bug.",
    example: None,
};

pub static UNREADABLE_SECRET: Rule = Rule {
    id: "package/unreadable-secret",
    family: Family::Package,
    severity: Severity::Error,
    summary: "A Secret that a function has to read is absent, encrypted or lacks a key.",
    help: "Values are copied or checked at render time, so they must be in the input in plain form. Flux decrypts \
        SOPS only after the build: decrypt such a Secret in the pipeline, before the function runs.",
    example: None,
};

pub static NOT_FOLLOWED: Rule = Rule {
    id: "build/not-followed",
    family: Family::Build,
    severity: Severity::Warning,
    summary: "A Flux or Argo CD object has a field that may change what it deploys, and that hcp-identity does not \
        follow.",
    help: "Each field of a deployer is either followed or known to be harmless. Any other, such as one that a newer \
        Flux or Argo CD has added, keeps the environment from being built. Do without the field, or render both \
        revisions with the deployer and check those: `check new.yaml --previous old.yaml`.",
    example: None,
};
