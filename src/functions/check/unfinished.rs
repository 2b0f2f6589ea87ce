//! Real inputs are unfinished: a patch holds a few fields, and a base lacks what its overlays add.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::index::{Index, MAX_COPIES};
use crate::azure::capz;
use crate::azure::key_vault::SECRET_PROVIDER_CLASS;
use crate::cluster::rules::MISSING_FIELD;
use crate::cluster::{Cluster, HOSTED_CLUSTER};
use crate::intent::{Environment, Intent};
use crate::krm::kustomization::{patches, resolve};
use crate::krm::paths::normalized;
use crate::krm::{
    Example, Family, Field, FieldState, Finding, Item, Key, Kind, Object, Package, Report, Rule, Severity, pod,
};

pub static PARTIAL: Rule = Rule {
    id: "package/partial-object",
    family: Family::Package,
    severity: Severity::Info,
    summary: "An object lacks so much that it was taken for a patch, so what it lacks was not reported.",
    help: "The fields that it has were checked. Name the kustomization that applies the patch, so that the whole \
        object is checked. If it is applied as it stands, add what it lacks.",
    example: Example::of(
        r#"
 apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
 kind: AzureClusterIdentity
 metadata: {name: team-a, namespace: capz-system}
 spec:
+  type: WorkloadIdentity
   clientID: c11e0000-0000-4000-8000-000000000001
   tenantID: 7e4a0000-0000-4000-8000-000000000001
"#,
    ),
};

/// How many of the fields that a partial object lacks its note names.
const MAX_NAMED_FIELDS: usize = 3;

#[derive(Default)]
pub struct Unfinished {
    /// The environment was built, so nothing in it is unfinished.
    is_complete: bool,
    /// The files that a kustomization applies as patches.
    patch_files: HashSet<String>,
    /// The kinds that a kustomization changes in ways which are not followed here.
    patched_kinds: HashSet<String>,
    /// The kinds and paths of the fields that `replacements` fill in.
    replaced: HashSet<(String, String)>,
    /// By kind and name, the objects that are patches.
    patches: HashMap<(String, String), HashSet<Key>>,
    /// The kinds and names of the clusters, SecretProviderClasses and CAPZ identities that are no patches.
    whole: HashSet<(String, String)>,
}

impl Unfinished {
    /// `package` is the environment's, with the objects that are embedded in those.
    pub fn new(environment: &Environment<'_>, package: &Package<'_>) -> Self {
        let mut unfinished = Self { is_complete: environment.is_complete, ..Self::default() };
        if unfinished.is_complete {
            return unfinished;
        }
        for kustomization in environment.package.items().filter(|item| item.is_kustomization()).map(Item::open) {
            for entry in patches(&kustomization) {
                let path = entry.as_str().or(entry.get("path").as_str());
                unfinished.patch_files.extend(path.map(|path| resolve(&kustomization, path)));
                let inline =
                    entry.get("patch").text().lines().find_map(|line| line.strip_prefix("kind:")).map(str::trim);
                unfinished.patched_kinds.extend(entry.at("target.kind").as_str().or(inline).map(String::from));
            }
            if ["labels", "commonLabels"].iter().any(|key| kustomization.at(key).exists()) {
                unfinished.patched_kinds.insert(Kind::NAMESPACE.name.into());
            }
            let targets =
                kustomization.at("replacements").items().flat_map(|replacement| replacement.get("targets").items());
            for target in targets {
                let kind = target.at("select.kind").text();
                unfinished.patched_kinds.insert(kind.into());
                unfinished
                    .replaced
                    .extend(target.get("fieldPaths").items().map(|path| (kind.into(), path.text().into())));
            }
        }
        let whole =
            environment.intents.iter().filter(|it| it.looks_whole && !unfinished.is_patch_file(it.location.file()));
        let whole: HashSet<_> = whole.map(|intent| intent.item).collect();
        unfinished.whole.extend(whole.iter().map(|&id| kind_and_name(package.item(id).key())));
        let other_clusters = package.of_kind(HOSTED_CLUSTER).filter(|id| !whole.contains(id));
        let ids = package.of_kind(SECRET_PROVIDER_CLASS).chain(package.of_kind(capz::IDENTITY)).chain(other_clusters);
        for object in ids.map(|id| package.item(id).open()) {
            let key = object.key();
            if unfinished.is_whole(&object) {
                unfinished.whole.insert(kind_and_name(key));
            } else {
                unfinished.patches.entry(kind_and_name(key)).or_default().insert(key.clone());
            }
        }
        unfinished
    }

    /// Whether `object` is meant to be applied as it stands.
    pub fn is_whole(&self, object: &Object<'_>) -> bool {
        let (key, has) = (object.key(), |path: &str| object.at(path).exists());
        let has_image = |container: Field<'_>| container.get("image").exists();
        if self.is_complete {
            true
        } else if self.is_patch_file(object.item.file()) || key.name.is_empty() || has("$patch") {
            false
        } else if key.is(HOSTED_CLUSTER) {
            Cluster::any(object).looks_whole()
        } else if key.is(SECRET_PROVIDER_CLASS) {
            has("spec.provider")
        } else if key.is(capz::IDENTITY) {
            has("spec.type")
        } else {
            pod::spec(object)
                .is_none_or(|spec| pod::containers(&spec).all(has_image) && spec.get("containers").exists())
        }
    }

    pub fn is_patch_file(&self, file: Option<&str>) -> bool {
        !self.patch_files.is_empty() && file.is_some_and(|file| self.patch_files.contains(&normalized(file)))
    }

    pub fn may_be_patched(&self, kind: Kind) -> bool {
        self.patched_kinds.contains(kind.name)
    }

    /// Whether the input shows that an object which is not whole may be a patch for another.
    pub fn may_be_patch(&self, object: &Object<'_>) -> bool {
        let key = object.key();
        let is_marked = self.is_patch_file(object.item.file()) || key.name.is_empty() || object.at("$patch").exists();
        !self.is_complete && (is_marked || self.whole.contains(&kind_and_name(key)))
    }

    /// Whether what is applied may have other values than this object shows.
    pub fn may_be_changed(&self, item: &Item<'_>) -> bool {
        let key = item.key();
        self.patched_kinds.contains(key.kind.as_str()) || self.patches.contains_key(&kind_and_name(key))
    }

    /// Of the findings on `object`, those that no patch or replacement answers.
    pub fn findings_that_hold(
        &self,
        index: &Index<'_>,
        object: &Object<'_>,
        intent: Option<&Intent>,
        found: Report,
    ) -> Report {
        let is_replaced = |path: &String| self.replaced.contains(&(object.key().kind.to_string(), path.clone()));
        let found = found.into_iter().filter(|finding| !finding.field.as_ref().is_some_and(is_replaced));
        let (lacking, others): (Vec<_>, Vec<_>) = found.partition(|it| it.field_state == FieldState::Missing);
        let mut report = Report::from_iter(others);
        if lacking.is_empty() {
            return report;
        }
        let (key, is_whole) = (object.key(), self.is_whole(object));
        let patches = self.patches.get(&kind_and_name(key)).into_iter().flatten();
        let related = patches.filter(|patch| patch.namespace.is_empty() || key.namespace.is_empty()).chain([key]);
        let is_of_aso = index.workloads.aso.copies(key).is_some();
        let copies = related.flat_map(|key| index.open_copies(key)).take(MAX_COPIES);
        // A whole namesake is another object, for another place, and fills no gap of this one. ASO's show no
        // difference.
        let copies: Vec<_> = copies.filter(|copy| is_of_aso || !self.is_whole(copy)).collect();
        let is_supplied_by_patch = |path: &str| copies.iter().any(|copy| copy.at(path).exists());
        let is_filled_by_iam = intent.is_some_and(|intent| intent.client_id_source.is_some());
        let is_exempt = |finding: &Finding| {
            let path = finding.field.as_deref().unwrap_or_default();
            let is_required = finding.rule.family == Family::Api || finding.rule == &MISSING_FIELD;
            let is_client_id = path.contains(".workloadIdentit") || path.ends_with("azureAuthenticationConfig");
            is_supplied_by_patch(path)
                || is_required && (object.item.header.local_config || is_filled_by_iam && is_client_id)
        };
        let lacking: Vec<_> = lacking.into_iter().filter(|finding| !is_exempt(finding)).collect();
        if is_whole {
            let may_be_patched = self.patched_kinds.contains(key.kind.as_str());
            report.extend(lacking.into_iter().map(|it| if may_be_patched { unless_patched(it) } else { it }));
        } else if !self.may_be_patch(object) && !index.open_copies(key).any(|copy| self.is_whole(&copy)) {
            report.extend(partial_note(object, &lacking));
        }
        report
    }
}

fn unless_patched(mut finding: Finding) -> Finding {
    if finding.severity == Severity::Error {
        finding.severity = Severity::Warning;
        finding.fix.push_str(" (unless a kustomization's patch adds it)");
    }
    finding
}

fn kind_and_name(key: &Key) -> (String, String) {
    (key.kind.to_string(), key.name.clone())
}

/// Stands in for the findings on what a patch is `lacking`, where nothing shows the object that it patches.
fn partial_note(object: &Object<'_>, lacking: &[Finding]) -> Option<Finding> {
    let paths: BTreeSet<_> = lacking.iter().filter_map(|finding| finding.field.as_deref()).collect();
    let named = paths.iter().take(MAX_NAMED_FIELDS).map(|path| format!("`{path}`")).collect::<Vec<_>>().join(", ");
    let fields = match paths.len() {
        0 => return None,
        1..=MAX_NAMED_FIELDS => named,
        count => format!("{named} and {} more", count - MAX_NAMED_FIELDS),
    };
    let problem = format!("this was taken for a patch of an object that is not in the input, since it lacks {fields}");
    let fix = "check it together with its base, or add what it lacks";
    Some(object.at("kind").finding(&PARTIAL, problem, fix))
}
