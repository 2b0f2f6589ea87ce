//! In a comparison, the rest of the repository counts as far as it deploys something inside the named paths.

use std::collections::HashSet;
use std::path::PathBuf;

use super::coverage::environments::{Extent, Gap, with_suppliers};
use super::layout::EnvironmentFinder;
use super::origins;
use super::plan::{EnvironmentRole, Plan, Text};
use super::recipe::Recipe;
use crate::krm::build_rules::{ELSEWHERE, FOREIGN_CODE};
use crate::krm::{Finding, Source};

impl EnvironmentFinder<'_> {
    /// Keeps the `plans` that concern the named paths, and gives the gaps of the others that may.
    /// `own_files` are those that the folders in the named paths read.
    pub(super) fn narrow(&self, plans: &mut Vec<Plan>, own_files: &HashSet<&PathBuf>) -> Vec<Gap> {
        if self.walk.outside.is_empty() {
            return Vec::new();
        }
        let reached = self.reached_from_inside(plans);
        let is_reached =
            |plan: &Plan| plan.inputs.texts.iter().any(|it| !it.is_own() && reached.contains(&address(it)));
        let is_own =
            |plan: &Plan| is_reached(plan) || plan.inputs.folder.as_ref().is_some_and(|it| self.walk.contains(it));
        let is_kept = |plan: &Plan| is_own(plan) || plan.inputs.files.iter().any(|file| self.walk.contains(file));

        let suppliers = with_suppliers(plans.iter().filter(|plan| is_kept(plan)).collect(), plans);
        let others = suppliers.into_iter().chain(plans.iter().filter(|plan| plan.inputs.folder.is_none()));
        let gap =
            |plan: &Plan| Some(Gap { cause: self.failure(plan)?, plan: plan.clone(), extent: Extent::Surroundings });
        let gaps = others.filter(|plan| !is_kept(plan)).filter_map(gap).collect();

        plans.retain(|plan| is_kept(plan));
        let own_sources = own_files.iter().filter_map(|file| self.repository.tree.source(file).ok());
        let own_sources: HashSet<_> = own_sources.map(std::ptr::from_ref).chain(reached.iter().copied()).collect();
        for plan in plans.iter_mut().filter(|plan| !is_own(plan)) {
            plan.others_objects = objects_outside(plan, &own_sources);
        }
        gaps
    }

    /// The files of the named paths, and those that their Flux and Argo CD objects deploy, at any remove.
    fn reached_from_inside(&self, plans: &[Plan]) -> HashSet<*const Source> {
        let inside = self.walk.files.iter().filter_map(|file| file.source.as_ref().ok().copied());
        let mut reached: HashSet<_> = inside.map(std::ptr::from_ref).collect();
        loop {
            let is_deployed =
                |plan: &&Plan| plan.inputs.texts.iter().any(|it| !it.is_own() && reached.contains(&address(it)));
            let texts = plans.iter().filter(is_deployed).flat_map(|plan| &plan.inputs.texts).filter(|it| it.is_own());
            let new: Vec<_> = texts.map(address).filter(|source| !reached.contains(source)).collect();
            if new.is_empty() {
                return reached;
            }
            reached.extend(new);
        }
    }

    fn failure(&self, plan: &Plan) -> Option<Finding> {
        let cause = match &plan.recipe {
            Err(cause) => Some(Finding::clone(cause)),
            Ok(Recipe::Files(_)) => None,
            Ok(recipe) => self.builder.build(recipe).text().err().map(|cause| *cause),
        };
        let function = || plan.inputs.gaps.iter().find(|gap| gap.rule == &FOREIGN_CODE).cloned();
        let cause = cause.filter(|cause| cause.rule != &ELSEWHERE).or_else(function)?;
        Some(origins::about(plan, "was not built", cause))
    }
}

fn address(text: &Text) -> *const Source {
    text.source
}

/// The kind and name of each object that `plan` lists, and that none of `own_sources` holds.
fn objects_outside(plan: &Plan, own_sources: &HashSet<*const Source>) -> HashSet<(String, String)> {
    let objects = |is_own: bool| -> HashSet<_> {
        let texts = plan
            .inputs
            .texts
            .iter()
            .filter(|it| it.role == EnvironmentRole::Resource && own_sources.contains(&address(it)) == is_own);
        let items = texts.flat_map(|text| text.source.readable_items().0);
        items.map(|item| (item.key().kind.to_string(), item.key().name.clone())).collect()
    };
    &objects(false) - &objects(true)
}
