//! The two questions that Azure asks, answered for manifests (`check`) and for dumps (`verify`) alike.

pub mod access;
pub mod needs;
mod permissions;
mod requests;
mod tested;
pub mod trust;

pub(super) use permissions::{is_within, matches, matches_exactly};
