//! What can go wrong between the files of a repository and the objects that are applied.

use super::{Family, Rule, Severity};

pub static ALL: &[&Rule] = &[
    &ELSEWHERE,
    &FAILED,
    &FOREIGN_CODE,
    &LEFT_OUT,
    &NOT_JUDGED,
    &NOT_LISTED,
    &NO_BUILDER,
    &NO_OBJECTS,
    &REMOTE,
    &SKIPPED,
    &UNKNOWN_GENERATOR,
    &UNKNOWN_VALUES,
];

pub static ELSEWHERE: Rule = Rule {
    id: "build/elsewhere",
    family: Family::Build,
    severity: Severity::Info,
    summary: "A Flux or Argo CD object deploys from another repository, so what it deploys was not checked.",
    help: "A source counts as this repository if its URL is a Git remote here, or if its path exists here. Run \
        `check` in the other repository too. `--allow-remote` fetches a chart from a Helm or OCI repository.",
    example: None,
};

pub static FAILED: Rule = Rule {
    id: "build/failed",
    family: Family::Build,
    severity: Severity::Warning,
    summary: "An environment does not build, so what it deploys is not known.",
    help: "kustomize or helm refused it, a file that it names is missing, or it ran into a limit. `check` then \
        checks its files one by one, and `render` fails. It is an error in a change that touches the \
        environment, if that may hold a cluster.",
    example: None,
};

pub static FOREIGN_CODE: Rule = Rule {
    id: "build/foreign-code",
    family: Family::Build,
    severity: Severity::Warning,
    summary: "An environment needs a function, a plugin or Jsonnet, which hcp-identity never runs.",
    help: "A pull request must not be able to run code in the job that reviews it. `check` checks the rest of the \
        environment, and `render` fails. Build it in a step that you trust, and run `check NEW --previous OLD` on its \
        output.",
    example: None,
};

pub static LEFT_OUT: Rule = Rule {
    id: "build/left-out",
    family: Family::Build,
    severity: Severity::Info,
    summary: "`exclude` or `environments` keeps a cluster out of the output of `render` or `iam`.",
    help: "A tool that applies the output deletes what it made for that cluster earlier. The review calls the change \
        that leaves a cluster out destructive.",
    example: None,
};

pub static NOT_JUDGED: Rule = Rule {
    id: "build/not-judged",
    family: Family::Build,
    severity: Severity::Info,
    summary: "A file or object may reach a cluster, and was not checked.",
    help: "It holds a cluster as a template or inside another object, is the settings of a deployer that is not \
        followed, or could be a cluster's values. That is a note, and an error in a change that touches it. A \
        change that points a cluster's source at another branch, tag or commit gets the error too. Render both \
        revisions with your own tool, and compare those: `check NEW --previous OLD`.",
    example: None,
};

pub static NOT_LISTED: Rule = Rule {
    id: "build/not-listed",
    family: Family::Build,
    severity: Severity::Info,
    summary: "`environments` leaves out a folder that would be built, or has a pattern that matches no folder.",
    help: "With `environments` in an AzureIdentityCheck, only the folders that it lists are built. A pattern that \
        matches nothing is a warning, since the clusters that it was meant for go unchecked.",
    example: None,
};

pub static NO_BUILDER: Rule = Rule {
    id: "build/no-builder",
    family: Family::Build,
    severity: Severity::Warning,
    summary: "An environment needs kustomize or helm, which is not installed.",
    help: "Put `kustomize` (or `kubectl`) and `helm` on the PATH. It is an error if the environment may hold a \
        cluster, unless a base revision shows that the change does not touch it. `render` always fails.",
    example: None,
};

pub static NO_OBJECTS: Rule = Rule {
    id: "build/no-objects",
    family: Family::Build,
    severity: Severity::Warning,
    summary: "A file that was named holds no Kubernetes object, or holds objects in a form that is not applied.",
    help: "Nothing in it was checked. Name the manifests, or the folder of the kustomization or chart that uses the \
        file. Turn a bare array of objects, as `jq .items` writes it, into a `List`.",
    example: None,
};

pub static REMOTE: Rule = Rule {
    id: "build/remote",
    family: Family::Build,
    severity: Severity::Warning,
    summary: "An environment needs a remote base, file or chart, and nothing is fetched unless you ask.",
    help: "Pass `--allow-remote` if the job may reach what the input names, or copy the base or chart into the \
        repository. Until then `check` checks the rest of the environment, and `render` fails. A project's release \
        manifest or CRDs get a note, if the rest builds and holds no cluster.",
    example: None,
};

pub static SKIPPED: Rule = Rule {
    id: "build/skipped",
    family: Family::Build,
    severity: Severity::Info,
    summary: "An environment was not built, as `--no-build` asks.",
    help: "`check` checks its files one by one, and applies no patch. It is an error if the environment may hold a \
        cluster, unless a base revision shows that the change does not touch it.",
    example: None,
};

pub static UNKNOWN_GENERATOR: Rule = Rule {
    id: "build/unknown-generator",
    family: Family::Build,
    severity: Severity::Warning,
    summary: "The Applications of an ApplicationSet cannot be worked out from the repository.",
    help: "`list`, `git` and a `matrix` of those are built. Other generators ask a live cluster or a service. Save \
        the output of `argocd appset generate -o yaml` in the repository's folder, and check that.",
    example: None,
};

pub static UNKNOWN_VALUES: Rule = Rule {
    id: "build/unknown-values",
    family: Family::Build,
    severity: Severity::Warning,
    summary: "Variables or Helm values come from a ConfigMap or Secret that is not in the repository, or is encrypted.",
    help: "The environment is built without them: an unknown `${VARIABLE}` stays as it is, and a chart keeps its \
        other values. A key or an ID that is set there is not checked. It is a note if the environment has no cluster.",
    example: None,
};
