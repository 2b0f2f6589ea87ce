//! What `invariants/` needs of this module's inner parts.

use std::path::Path;

pub use super::budget::{MAX_BYTES, bytes_of};
pub use super::data::{Data, document};
pub use super::flux::Variables;
pub use super::recipe::objects;
pub use super::tree::Tree;

use super::argocd::application_set;
use super::recipe::Builder;
use super::repository::Repository;
use super::tools::Tools;
use crate::krm::Parsed;
use crate::yaml::Value;

/// The Applications of each generator of `set`, in the repository at `root`. No other program is run.
pub fn applications(set: &Value, tree: &Tree, root: &Path) -> Vec<Parsed<Vec<Value>>> {
    let (roots, tools) = ([root.into()], Tools::default());
    let made = application_set::applications(set, &Repository::new(tree, &roots, tools), &Builder::new(tools, None));
    made.into_iter().map(|generated| Ok(generated?.into_iter().map(|it| it.application).collect())).collect()
}
