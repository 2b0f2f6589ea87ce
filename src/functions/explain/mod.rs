//! `explain`: who uses which identity, how, and with which roles.

pub mod access;
mod cluster;
pub mod workloads;

pub use cluster::{AssignedRole, Explanation, Row};
