use super::prelude::*;
use crate::azure::key_vault::SECRET_PROVIDER_CLASS;
use crate::cluster::NODE_POOL;
use crate::cluster::aro::{CONTROL_PLANE, HCP_CLUSTER};
use crate::krm::names::closest;
use crate::krm::{Header, Package};

static RULE: Rule = Rule {
    id: "api/kind",
    family: Family::Api,
    severity: Severity::Error,
    summary: "An object's `kind` or `apiVersion` looks like a misspelling of one that is checked.",
    help: "The API server knows no such kind, and no other rule has looked at the object. A version that later \
        releases of Azure Service Operator no longer serve is a warning.",
    example: Example::of(
        r#"
 apiVersion: secrets-store.csi.x-k8s.io/v1
-kind: SecretProviderclass
+kind: SecretProviderClass
 metadata: {name: app, namespace: apps}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Environment(check) }];

const KINDS: [Kind; 12] = [
    HOSTED_CLUSTER,
    HCP_CLUSTER,
    CONTROL_PLANE,
    NODE_POOL,
    SECRET_PROVIDER_CLASS,
    aso::IDENTITY,
    aso::CREDENTIAL,
    aso::ASSIGNMENT,
    aso::RESOURCE_GROUP,
    capz::IDENTITY,
    capz::USERS[0].0,
    capz::USERS[1].0,
];

/// What deploys a cluster. Where one of these is passed over, its chart or folder is built without its values.
const DEPLOYERS: [Kind; 4] = [
    Kind::new("kustomize.toolkit.fluxcd.io/v1", "Kustomization"),
    Kind::new("helm.toolkit.fluxcd.io/v2", "HelmRelease"),
    Kind::new("argoproj.io/v1alpha1", "Application"),
    Kind::new("argoproj.io/v1alpha1", "ApplicationSet"),
];

fn check(index: &Index<'_>, report: &mut Report) {
    report.extend(near_misses(index.package, &[&KINDS[..], &DEPLOYERS].concat()));
}

/// For the commands that run no rules, and would pass over a cluster or its values without a word.
pub fn misspelt_clusters(package: &Package<'_>) -> Vec<Finding> {
    let findings = near_misses(package, &[&[HOSTED_CLUSTER, HCP_CLUSTER, CONTROL_PLANE][..], &DEPLOYERS].concat());
    findings.into_iter().map(|finding| finding.with_severity(Severity::Warning)).collect()
}

fn near_misses(package: &Package<'_>, kinds: &[Kind]) -> Vec<Finding> {
    let (mut faults, mut findings) = (HashMap::new(), Vec::new());
    for item in package.items() {
        let header = &item.header;
        if let Some(fault) =
            faults.entry((&header.api_version, &header.key.kind)).or_insert_with(|| fault(header, kinds))
        {
            let finding = item.open().at(fault.field).finding(&RULE, fault.problem, &fault.fix);
            findings.push(finding.with_severity(fault.severity));
        }
    }
    findings
}

struct Fault {
    field: &'static str,
    severity: Severity,
    problem: &'static str,
    fix: String,
}

fn fault(header: &Header, kinds: &[Kind]) -> Option<Fault> {
    let misspelt = |field, meant: &str| Fault {
        field,
        severity: Severity::Error,
        problem: "the API server knows no such kind, and nothing else of this object was checked",
        fix: format!("did you mean `{meant}`?"),
    };
    let key = &header.key;
    let Some(kind) = kinds.iter().copied().find(|kind| key.kind == kind.name) else {
        let of_group = kinds.iter().copied().filter(|kind| key.group == kind.group()).map(|kind| kind.name);
        return closest(&key.kind, of_group).map(|meant| misspelt("kind", meant));
    };
    if key.group != kind.group() {
        // Other projects have a NodePool or a RoleAssignment too.
        let is_near = closest(&key.group, [kind.group()]).is_some() || header.api_version == kind.group();
        let is_unique = [SECRET_PROVIDER_CLASS, capz::IDENTITY].contains(&kind) && !header.api_version.is_empty();
        return (is_near || is_unique).then(|| misspelt("apiVersion", kind.api_version));
    }
    let version = header.api_version.strip_prefix(kind.group())?.trim_start_matches('/');
    let is_unknown = kind == SECRET_PROVIDER_CLASS && !["v1", "v1alpha1"].contains(&version)
        || kind == aso::CREDENTIAL && version == "v1api20181130";
    let is_retired = aso::KINDS.contains(&kind) && ["v1alpha1api", "v1beta2"].iter().any(|it| version.starts_with(it));
    let (severity, problem) = match (is_unknown, is_retired) {
        (true, _) => (Severity::Error, "this kind has no such version"),
        (_, true) => (Severity::Warning, "Azure Service Operator no longer serves its alpha and beta versions"),
        _ => return None,
    };
    Some(Fault { field: "apiVersion", severity, problem, fix: format!("use `{}`", kind.api_version) })
}
