//! Accounts for every changed file. It is compared, or shown to be harmless, or else it is an error.
//!
//! What an environment builds from a file is compared, so two things are left: the [`environments`] that were not built
//! in full, and the [`documents`] that nothing understands.

mod clusters;
mod content;
mod documents;
pub mod environments;
mod harmless;
mod listing;
pub mod notes;
mod signs;

pub use clusters::holds_cluster;
pub use content::Content;
pub use harmless::is_harmless;

use std::cell::LazyCell;
use std::path::PathBuf;

use super::comparison::{ChangedFile, Pair};
use super::contents::Contents;
use super::layout::Layout;
use super::survey::Survey;
use crate::krm::Finding;
use clusters::Clusters;

const WAY_OUT: &str = "render both revisions with your own tool, and run `hcp-identity check NEW --previous OLD`";

/// All that is known of one revision.
#[derive(Clone, Copy)]
pub struct Revision<'r> {
    pub survey: &'r Survey,
    /// With the environments that were not built for being unchanged.
    pub layout: &'r Layout,
    pub contents: &'r Contents,
}

struct Change<'c> {
    revisions: Pair<Revision<'c>>,
    files: &'c [ChangedFile],
    /// Finding them reads the whole input, and most changes never ask.
    clusters: &'c dyn Fn() -> &'c Clusters,
}

/// An error for each part of the change that was not checked. `all_files` are those of the head.
pub fn unchecked(revisions: Pair<Revision<'_>>, files: &[ChangedFile], all_files: &[PathBuf]) -> Vec<Finding> {
    let clusters = LazyCell::new(|| Clusters::find(revisions, all_files));
    let change = Change { revisions, files, clusters: &|| LazyCell::force(&clusters) };
    [environments::unchecked(&change), documents::unchecked(&change)].concat()
}
