//! Finds the environments of a repository, and builds each as its own tool would.
//!
//! ```text
//! tree ─ walk ─▶ files ─ layout ─▶ plans ─ recipe ─▶ contents ─ sharing ─▶ revision
//! ```
//!
//! A [`tree::Tree`] is the files of one revision. The [`layout`] says which of them make an environment, and gives
//! each a [`plan::Plan`]. Its recipe holds every byte that kustomize or helm may read, and they run on a copy of those
//! in a scratch folder. Whatever fails on the way is a finding, and its files are then checked as they are written.
//!
//! A [`comparison`] does that for two revisions, and [`coverage`] accounts for every file that differs.

mod argocd;
mod arguments;
mod budget;
mod chart;
mod comparison;
mod contents;
mod coverage;
mod data;
mod deployer;
mod flux;
mod follow;
#[cfg(any(test, fuzzing))]
pub mod for_invariants;
mod key_secrets;
mod known_fields;
mod kustomize;
mod layout;
mod left_out;
mod load;
mod lookup;
mod origins;
mod orphans;
mod packed;
mod patterns;
mod plan;
mod progress;
mod recipe;
mod repository;
mod revision;
mod runs;
mod sandbox;
mod schemas;
mod selection;
mod sharing;
mod surroundings;
mod survey;
mod tool_errors;
mod tools;
mod tree;
mod verbose;
mod words;

pub use argocd::settings as plugin_settings;
pub use comparison::{Base, Comparison, Scope};
pub use contents::Contents;
pub use load::{Loader, Purpose, Request};
pub use progress::Verbosity;
pub use revision::Revision;
pub use runs::Run;
pub use sandbox::become_builder;
pub use tools::Tools;
pub use tree::keep;
