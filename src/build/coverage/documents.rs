//! The objects and files that change, and that nothing understands. One is an error if it may reach a cluster.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::clusters::Clusters;
use super::{Change, Content, Revision, WAY_OUT, notes};
use crate::build::comparison::{ChangedFile, Side};
use crate::build::contents::RawEnvironment;
use crate::build::data::Data;
use crate::build::tree::{Kind, is_manifest};
use crate::intent::Deployed;
use crate::krm::build_rules::NOT_JUDGED;
use crate::krm::{Concern, Finding, GROUP, Item};
use crate::yaml::Value;
use crate::{cluster, config};

/// The groups whose objects are followed if they deploy anything.
const DEPLOYER_GROUPS: [&str; 2] = [".toolkit.fluxcd.io", "source.extensions.fluxcd.io"];
const ARGO_CD_KINDS: [&str; 3] = ["Application", "ApplicationSet", "AppProject"];

/// The files of deployers and renderers that are for the folder in which they lie, by how their names start.
const SETTINGS_FILES: [&str; 8] =
    [".argocd-source", ".kluctl", ".krmignore", "fleet.y", "helmfile", "kptfile", "tiltfile", "werf."];
/// The same by their keys.
const SETTINGS_KEYS: [&str; 6] = ["helm", "kustomize", "patches", "pipeline", "deployments", "targetCustomizations"];
/// A script runs only where CI calls it.
const SCRIPT_ENDINGS: [&str; 6] = ["sh", "bash", "ps1", "py", "go", "rs"];

/// An object or a file that only one revision has in this form.
struct Document {
    content: Content,
    /// Real, if the file is known.
    file: Option<PathBuf>,
    /// An object that stops being applied is a change too.
    deployment: Option<(Deployed, bool)>,
    is_in_named_paths: bool,
    /// Without a problem yet.
    place: Finding,
}

pub(super) fn unchecked(change: &Change<'_>) -> Vec<Finding> {
    let mut findings = unreadable_files(change);
    let [base, head] = [Side::Base, Side::Head].map(|side| changed_documents(change, side));
    let [in_base, in_head]: [HashSet<_>; 2] =
        [&base, &head].map(|all| all.iter().map(|it| (&it.content, it.deployment)).collect());
    let is_ignored_in_base: HashMap<_, _> = base.iter().map(|it| (&it.place.object, it.place.ignored)).collect();
    let mut reported = HashSet::new();
    for (side, documents, others) in [(Side::Head, &head, &in_base), (Side::Base, &base, &in_head)] {
        let revision = change.revisions[side];
        for document in documents.iter().filter(|it| !others.contains(&(&it.content, it.deployment))) {
            let Some(why) = document.reach(revision, change.clusters) else { continue };
            let place = &document.place;
            let file = document.file.as_ref().map(|file| revision.survey.tree.label(file));
            if reported.insert((file, &place.object)) {
                let problem = match side {
                    Side::Head => format!("this change was not checked, since this {why}"),
                    Side::Base => format!("this change was not checked, since in the base revision this {why}"),
                };
                let fix = format!("{WAY_OUT}; if nothing deploys it, add it to `exclude` in an earlier change");
                let ignored = place.ignored && is_ignored_in_base.get(&place.object) == Some(&true);
                findings.push(Finding { problem, fix, ignored, ..place.clone() }.stopping(Concern::Gap));
            }
        }
    }
    findings
}

/// Such as a submodule whose commit is not at hand.
fn unreadable_files(change: &Change<'_>) -> Vec<Finding> {
    let surveys = change.revisions.map(|it| it.survey);
    let mut findings = Vec::new();
    for file in change.files {
        let fault = [Side::Head, Side::Base].into_iter().find_map(|side| {
            let (survey, path) = (surveys[side], &file.paths[side]);
            let counts = survey.walk.contains(path) && !survey.leaves_out(path);
            Some((survey.tree.shown(path), counts.then(|| file.fault(side, surveys)).flatten()?))
        });
        findings.extend(fault.map(|(file, fault)| {
            let finding = Finding::new(&NOT_JUDGED, format!("this change was not checked: {fault}"), WAY_OUT);
            Finding { file: Some(file), ..finding }.stopping(Concern::Gap)
        }));
    }
    findings
}

fn changed_documents(change: &Change<'_>, side: Side) -> Vec<Document> {
    let (own, other) = (change.revisions[side], change.revisions[side.other()]);
    let unchanged: HashSet<_> = objects(other).map(|(part, item)| identity(part, item)).collect();
    let is_new = |&(part, item): &(&RawEnvironment, &Item<'static>)| !unchanged.contains(&identity(part, item));
    let mut documents: Vec<_> =
        objects(own).filter(is_new).filter_map(|(part, item)| of_item(own, part, item)).collect();

    let sources = own.layout.loose.iter().chain(&own.layout.unlisted);
    let unreadable: HashSet<_> = own.contents.unreadable.iter().map(|it| &it.error.file).collect();
    let as_objects: HashSet<_> = sources.map(|source| &source.name).filter(|name| !unreadable.contains(name)).collect();
    let unused_values: HashSet<_> = notes::unused_values(&own.layout.plans).into_iter().map(|it| &it.name).collect();
    for file in change.files {
        let (path, name) = (&file.paths[side], own.survey.tree.shown(&file.paths[side]));
        let is_read = own.layout.read.contains(path) && !unused_values.contains(&name) && !unreadable.contains(&name);
        let is_compared = as_objects.contains(&name) || is_read && own.survey.walk.contains(path);
        if !is_compared && !own.survey.leaves_out(path) {
            documents.extend(of_file(change, side, file, is_read));
        }
    }
    documents
}

/// The objects that no other part of the review looks at. Those of an environment that was not built are its own affair.
fn objects<'r>(revision: Revision<'r>) -> impl Iterator<Item = (&'r RawEnvironment, &'r Item<'static>)> {
    let parts = revision.contents.parts.iter().filter(|part| part.is_complete || part.is_loose());
    let all = parts.flat_map(|part| part.items.iter().map(move |item| (part, item)));
    all.filter(|(_, item)| !is_understood(item))
}

fn is_understood(item: &Item<'_>) -> bool {
    let key = item.key();
    cluster::is_cluster(item) && !item.mentions("#@")
        || config::is_config(item)
        || item.is_kustomization()
        || is_deployer(&key.group, &key.kind)
}

fn is_deployer(group: &str, kind: &str) -> bool {
    DEPLOYER_GROUPS.iter().any(|it| group.ends_with(it)) || group == "argoproj.io" && ARGO_CD_KINDS.contains(&kind)
}

fn identity<'i>(part: &RawEnvironment, item: &'i Item<'_>) -> (Option<Cow<'i, str>>, (Deployed, bool)) {
    (item.to_document().ok(), deployment(part))
}

fn deployment(part: &RawEnvironment) -> (Deployed, bool) {
    (part.deployment, part.build_inputs.deployer.is_some())
}

fn of_item(revision: Revision<'_>, part: &RawEnvironment, item: &Item<'_>) -> Option<Document> {
    let survey = revision.survey;
    let file = item
        .file()
        .filter(|_| part.is_loose())
        .and_then(|name| survey.tree.find(&survey.tree.current_folder.join(name), Kind::File));
    if file.as_ref().is_some_and(|file| survey.leaves_out(file)) {
        return None;
    }
    let place = Finding::new(&NOT_JUDGED, "", "").about(item);
    Some(Document {
        content: Content::of_item(item),
        file,
        deployment: Some(deployment(part)),
        is_in_named_paths: true,
        place,
    })
}

/// `is_read`: an environment outside the named paths reads it, which accounts for all but its objects.
fn of_file(change: &Change<'_>, side: Side, file: &ChangedFile, is_read: bool) -> Vec<Document> {
    let surveys = change.revisions.map(|it| it.survey);
    let Some(content) = file.contents(surveys)[side].as_ref() else { return Vec::new() };
    let (survey, path) = (surveys[side], &file.paths[side]);
    let is_in_named_paths = survey.walk.contains(path);
    let counts = |document: &&Value| {
        let (group, kind) = group_and_kind(document);
        let is_followed = is_deployer(group, kind) && is_manifest(path) || group == "kustomize.config.k8s.io";
        is_in_named_paths || !is_followed && group != GROUP && !(is_read && (kind.is_empty() || !content.is_data))
    };
    let document = |value: &Value| Document {
        content: Content { documents: vec![value.clone()], is_data: content.is_data },
        file: Some(path.clone()),
        deployment: None,
        is_in_named_paths,
        place: Finding { file: Some(survey.tree.shown(path)), ..Finding::new(&NOT_JUDGED, "", "") },
    };
    content.documents.iter().filter(counts).map(document).collect()
}

fn group_and_kind(document: &Value) -> (&str, &str) {
    (document.get("apiVersion").text().split_once('/').map_or("", |(group, _)| group), document.get("kind").text())
}

impl Document {
    /// How it may reach a cluster. Completes "this".
    fn reach<'c>(&self, revision: Revision<'_>, clusters: &dyn Fn() -> &'c Clusters) -> Option<&'static str> {
        let content = &self.content;
        let document = content.documents.first()?;
        let (group, kind) = if content.is_data { group_and_kind(document) } else { ("", "") };
        let file = self.file.as_deref().map(|file| revision.survey.within_root(file));
        let ending = file.and_then(Path::extension).unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let is_built_in = !kind.is_empty() && (!group.contains('.') || group.ends_with(".k8s.io"));

        if self.is_in_named_paths && content.holds_cluster() {
            return Some(
                "holds a cluster in a form that is not read, such as a template, a wrapper or a misspelt kind",
            );
        }
        if self.is_in_named_paths && !content.is_data && is_manifest(file?) && content.holds_what_is_compared() {
            return Some("holds a config that cannot be read");
        }
        if SCRIPT_ENDINGS.contains(&&*ending) {
            return None;
        }
        // An object's absolute path is that of a URL or a mount.
        let mut paths = content.named_paths().into_iter().filter(|path| kind.is_empty() || !path.is_absolute);
        if !is_built_in && paths.any(|path| clusters().are_in(&path)) {
            return Some("names a folder or chart with a cluster, and is of no deployer that is followed");
        }
        if file.is_some_and(|file| is_settings(file, document, kind) && lies_with_cluster(file, clusters())) {
            return Some("lies in a folder with a cluster, and is of no deployer that is followed");
        }
        let could_be_values = match kind {
            "" => self.could_be_values(document, &ending, clusters),
            _ => self.is_in_named_paths && self.could_be_looked_up(document, clusters),
        };
        could_be_values.then_some("could be the values of a cluster, and no environment reads it")
    }

    fn could_be_values<'c>(&self, document: &Value, ending: &str, clusters: &dyn Fn() -> &'c Clusters) -> bool {
        let mut keys = document.entries().iter().map(|(key, _)| key.as_str());
        // Terraform and dumps of Azure name keys and identities as well.
        let is_for_a_chart = self.is_in_named_paths && self.content.is_data && ["yaml", "yml"].contains(&ending);
        let is_infrastructure = ["tf", "tfstate", "bicep"].contains(&ending) || document.entries().is_empty();
        !is_infrastructure
            && (self.content.has_cluster_values() && (is_for_a_chart || clusters().has_template())
                || keys.any(|key| clusters().is_chart_value(key) || clusters().is_variable(key)))
    }

    /// An object that gives a chart its values, or that a template such as a ResourceSet or a Policy may read.
    fn could_be_looked_up<'c>(&self, document: &Value, clusters: &dyn Fn() -> &'c Clusters) -> bool {
        let content = &self.content;
        let has_chart = content.any(|keys, _| keys.last() == Some(&"chart"));
        let mut inputs = ["data", "spec.defaultValues"].into_iter().flat_map(|path| document.at(path).entries());
        content.has_cluster_values()
            && (has_chart || !group_and_kind(document).0.ends_with(".azure.com") && clusters().has_other_template())
            || inputs.any(|(key, _)| clusters().is_variable(key))
    }
}

fn is_settings(file: &Path, document: &Value, kind: &str) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    SETTINGS_FILES.iter().any(|start| name.starts_with(start))
        || kind.is_empty() && SETTINGS_KEYS.iter().any(|key| document.get(key).exists())
}

fn lies_with_cluster(file: &Path, clusters: &Clusters) -> bool {
    file.parent().is_some_and(|folder| clusters.are_below(folder))
}
