//! Runs the real binary, as a user or a host would. Needs no tool but git.

#![cfg(test)]

mod adopt;
mod aro;
mod audit;
mod bad_input;
mod bootstrap;
#[cfg(unix)]
mod bounds;
mod builders;
mod capz;
mod check;
mod code_scanning;
mod command_line;
mod config;
mod deployers;
mod diff;
mod earlier_designs;
mod environments;
mod explain;
mod gate;
mod generated_docs;
mod golden;
mod guard;
mod iam;
mod iam_command;
mod iam_estates;
mod import_ids;
mod issuer;
mod key_guard;
mod key_steps;
mod kms;
mod kpt;
mod layers;
mod limits;
mod links;
mod lossless;
mod output_dir;
mod output_dir_faults;
mod overlays;
mod ownership;
mod packaging;
mod placement;
mod previous_ref;
mod promises;
mod releases;
mod review;
mod rule_cases;
mod snippets;
mod support;
mod verify_azure;
mod verify_live;
mod verify_log;
mod verify_workloads;
mod wire;
