//! Kubernetes objects as a KRM function sees them: reading, findings, ownership, edits and writing.
//!
//! This layer knows nothing of Azure.

pub mod build_rules;
mod desired;
mod directory;
mod excerpt;
mod field;
mod finding;
pub mod format;
mod generated;
mod header;
mod host;
mod interned;
mod item;
pub mod kustomization;
mod location;
mod merge;
pub mod names;
mod ownership;
mod package;
pub mod parallel;
pub mod paths;
pub mod placeholder;
pub mod pod;
mod read;
mod reconcile;
mod rule;
pub mod rules;
pub mod secret;
pub mod shell;
pub mod write;

pub use desired::Desired;
pub use directory::{Directory, Entry, is_open};
pub use field::Field;
pub use finding::{Concern, FieldState, Finding, Parsed, Related, Report};
pub use generated::{Generated, NEVER_PRUNE, SYNC_WAVE, sync_wave};
pub use header::{GROUP, Header, Key, Kind, LOCAL_CONFIG, PARTIAL, is_local_config};
pub use host::{Host, HostPath};
pub use interned::Interned;
pub use item::{Item, Object};
pub use location::Location;
pub use merge::OnConflict;
pub use ownership::Owner;
pub use package::{Change, ItemId, Package};
pub use read::{ReadError, ResourceList, Source, with_parse_modes};
pub use reconcile::Reconciler;
pub use rule::{Example, Family, Rule, Severity};
