//! The one review of a change, of which `check` and `diff` are two views.

use std::path::PathBuf;

use anyhow::Result;

use super::driver::{ClusterFilter, Input};
use crate::build::{Base, Comparison, Purpose, Revision, Scope};
use crate::functions::diff::{self, Diff};
use crate::functions::findings::Review;

#[derive(clap::Args)]
pub struct Previous {
    /// The base revision, as a file or folder
    #[arg(long, value_name = "PATH", conflicts_with = "previous_ref", group = "base")]
    pub previous: Vec<PathBuf>,
    /// The base revision, as the same paths at this Git revision
    #[arg(long, value_name = "GIT_REV", group = "base")]
    pub previous_ref: Option<String>,
}

impl Previous {
    /// Builds both revisions. `None` if no base revision is named.
    pub fn load(&self, input: &Input, scope: Scope) -> Result<Option<Comparison>> {
        let paths = (!self.previous.is_empty()).then_some(Base::Paths(&self.previous));
        let Some(base) = self.previous_ref.as_deref().map(Base::Revision).or(paths) else { return Ok(None) };
        Ok(Some(input.loader(Purpose::Review, Vec::new())?.comparison(&base, scope)?))
    }
}

impl Comparison {
    /// The changes, with a finding for each that stops the merge and for each part that was not checked.
    pub fn review(&self, filter: &ClusterFilter) -> Diff {
        fn built(revision: &Revision) -> diff::Revision<'_> {
            diff::Revision { environments: &revision.environments, unbuilt: &revision.unbuilt }
        }
        let approved = self.head.check_configs.iter().flat_map(|config| &config.spec.approved_changes);
        let request = diff::Request {
            base: built(&self.base),
            head: built(&self.head),
            unfiltered_head: self.unfiltered_head.as_ref().map(built),
            approved: approved.map(String::as_str).collect(),
        };
        let mut diff = diff::run(&request, &|id| filter.matches(id));
        diff.report.extend(self.unchecked.iter().cloned());
        diff
    }

    pub fn policy(&self, denies_warnings: bool) -> Review<'_> {
        Review { base_configs: &self.base.check_configs, ..self.head.review_policy(denies_warnings) }
    }
}
