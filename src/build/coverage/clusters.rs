//! Where the clusters of a change lie, in any form, and what those that are templates ask for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::Revision;
use super::content::Content;
use super::signs::NamedPath;
use crate::build::comparison::Pair;
use crate::build::plan::{EnvironmentRole, Plan, mentions};
use crate::cluster;
use crate::krm::Source;

/// What a name follows where a template looks it up: Go's, Jinja's, the shell's and Flux Operator's, and Jsonnet.
const LOOKUPS: [&str; 7] = [".", "{{", "{{ ", "$", "${", "<< ", "extVar('"];
const CHART_LOOKUPS: [&str; 2] = [".Values.", ".Values \""];

#[derive(Default)]
pub struct Clusters {
    /// From the root of the repository.
    folders: HashSet<PathBuf>,
    /// The values that charts with a cluster read.
    chart_values: HashSet<String>,
    /// The same for other templates.
    variables: HashSet<String>,
}

impl Clusters {
    pub fn find(revisions: Pair<Revision<'_>>, all_files: &[PathBuf]) -> Self {
        let mut clusters = Self::default();
        for revision in revisions.both() {
            for plan in revision.layout.plans.iter().filter(|plan| holds_cluster(plan)) {
                clusters.add_plan(revision, plan);
            }
        }
        let Revision { survey, layout, .. } = revisions.head;
        let is_wanted = |file: &&PathBuf| survey.walk.contains(file) && !survey.leaves_out(file);
        let own_variables: HashSet<_> =
            layout.plans.iter().filter(|it| is_filled_in(it)).flat_map(|it| &it.inputs.files).collect();
        for file in all_files.iter().filter(is_wanted) {
            let Ok(Some(source)) = survey.tree.peek(file) else { continue };
            let Some(form) = Form::of(&source) else { continue };
            clusters.folders.extend(file.parent().map(|folder| survey.within_root(folder).into()));
            if form == Form::Template && !own_variables.contains(file) {
                clusters.variables.extend(names_after(&source.text, &LOOKUPS));
            }
        }
        clusters
    }

    fn add_plan(&mut self, revision: Revision<'_>, plan: &Plan) {
        self.folders.extend(plan.inputs.folder.as_ref().map(|folder| revision.survey.within_root(folder).into()));
        for text in plan.inputs.texts.iter().filter(|text| text.role == EnvironmentRole::Template) {
            self.chart_values.extend(names_after(&text.source.text, &CHART_LOOKUPS));
        }
    }

    pub fn are_in(&self, path: &NamedPath) -> bool {
        self.folders.iter().any(|folder| path.covers(folder))
    }

    /// Whether `folder`, or one below it, holds a cluster.
    pub fn are_below(&self, folder: &Path) -> bool {
        self.folders.iter().any(|it| it.starts_with(folder))
    }

    pub fn has_template(&self) -> bool {
        !self.chart_values.is_empty() || self.has_other_template()
    }

    /// One that is no chart, and so may look up other objects.
    pub fn has_other_template(&self) -> bool {
        !self.variables.is_empty()
    }

    pub fn is_chart_value(&self, key: &str) -> bool {
        self.chart_values.contains(key)
    }

    pub fn is_variable(&self, key: &str) -> bool {
        self.variables.contains(key)
    }
}

pub fn holds_cluster(plan: &Plan) -> bool {
    plan.inputs.texts.iter().any(|text| text.is_own() && Form::of(text.source).is_some())
}

/// helm or Flux gives it its values, from the files that it reads.
fn is_filled_in(plan: &Plan) -> bool {
    plan.deployment.is_some() || plan.inputs.texts.iter().any(|text| text.role == EnvironmentRole::Template)
}

#[derive(PartialEq, Eq)]
enum Form {
    Manifest,
    Template,
}

impl Form {
    /// `None` if `source` holds no cluster.
    fn of(source: &Source) -> Option<Self> {
        if !mentions(source, &cluster::WORDS) {
            return None;
        }
        // The headers tell, and a fleet in one file is too large to hold as a tree.
        let (items, fault) = source.readable_items();
        let is_plain = fault.is_none() && !mentions(source, &["${", "{{", "#@"]);
        if is_plain && items.iter().any(|item| cluster::is_cluster(item) && Content::of_item(item).holds_cluster()) {
            return Some(Self::Manifest);
        }
        let is_patch = is_plain
            && items
                .iter()
                .all(|item| item.is_kustomization() || item.key().kind.is_empty() && item.mentions("target"));
        Content::of_source(source).holds_cluster().then_some(if is_patch { Self::Manifest } else { Self::Template })
    }
}

fn names_after<'t>(text: &'t str, marks: &'t [&str]) -> impl Iterator<Item = String> + 't {
    let rests = marks.iter().flat_map(|mark| text.split(mark).skip(1));
    let names = rests.filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next());
    names.filter(|name| !name.is_empty()).map(String::from)
}
