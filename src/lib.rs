//! hcp-identity wires, checks and generates the Azure identities of HyperShift hosted clusters.
//!
//! The product is the `hcp-identity` binary, and its interface is the command line and the KRM function protocol.
//! This library exports only the entry point.

#![forbid(unsafe_code)]

mod azure;
mod cli;
mod cluster;
mod functions;
mod krm;
mod yaml;

#[cfg(fuzzing)]
pub use cli::function::respond;
pub use cli::main;
