//! Reads the files of `--azure`, and gathers what they are audited against.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use walkdir::{DirEntry, WalkDir};

use super::driver::{ClusterFilter, Revision};
use super::input::Input;
use crate::functions::verify::azure::rules::UNREADABLE_DUMP;
use crate::functions::verify::azure::workloads::Workload;
use crate::inventory::Inventory;
use crate::inventory::audit::Fleet;
use crate::krm::{Finding, ReadError, Report, Source};
use crate::yaml::Position;

/// A file that is named has to be a dump. One that is found in a folder and is none gets a warning.
pub fn read(paths: &[PathBuf], report: &mut Report) -> Result<Inventory> {
    let mut input = Input::default();
    for path in paths {
        add(&mut input, path)?;
    }
    let (inventory, unreadable) = Inventory::read(&input.sources);
    let has_read_any = unreadable.len() < input.sources.len();
    let mut passed_over = input.undecodable.iter().collect::<Vec<&ReadError>>();
    for (source, error) in &unreadable {
        if !source.walked {
            bail!("{error}");
        }
        passed_over.push(error);
    }
    if !has_read_any {
        match passed_over.first() {
            Some(error) => bail!("{error}"),
            None => bail!("--azure names no file; make the dumps with the script of `hcp-identity verify --collect`"),
        }
    }
    for error in passed_over {
        let (problem, fix) = (format!("this file is passed over: {}", error.cause.message), "");
        report.add(Finding {
            file: Some(error.file.clone()),
            position: Some(Position { line: error.cause.line, column: 1 }),
            ..Finding::new(&UNREADABLE_DUMP, problem, fix)
        });
    }
    Ok(inventory)
}

/// Like [`read`], and adds to the clusters of `revision` what the dumps show of them.
pub fn read_for(revision: &mut Revision, paths: &[PathBuf], report: &mut Report) -> Result<Inventory> {
    let inventory = read(paths, report)?;
    let intents = revision.environments.iter_mut().flat_map(|environment| &mut environment.intents);
    intents.filter_map(|intent| intent.aro.as_deref_mut()).for_each(|aro| inventory.complete(aro));
    Ok(inventory)
}

/// All of the input, whatever `--cluster` says, since an identity may be shared. `report` has what could not be read.
pub fn fleet<'r>(revision: &'r Revision, report: &Report) -> Result<Fleet<'r>> {
    let all = ClusterFilter::default();
    let intents = revision.clusters(&all)?.into_iter().map(|(_, intent)| intent);
    let (clusters, unreadable): (Vec<_>, Vec<_>) = intents.partition(|intent| intent.mode.fault().is_none());
    let workloads = revision.environments_for_workloads(&all).flat_map(Workload::all_in);
    Ok(Fleet {
        clusters,
        workloads: workloads.flat_map(|workload| workload.for_audit()).collect(),
        accepted: revision.check_configs.iter().map(|config| &config.spec.accepted_access).collect(),
        is_complete: unreadable.is_empty()
            && revision.unbuilt.is_empty()
            && revision.elsewhere == 0
            && !report.has_errors(),
    })
}

/// Every file of a folder counts, since an issuer's documents have no ending.
fn add(input: &mut Input, path: &Path) -> Result<()> {
    if path == Path::new("-") {
        return input.add(Source::STDIN.into(), io::stdin().lock(), false);
    }
    let is_shown = |entry: &DirEntry| {
        let name = entry.file_name().as_encoded_bytes();
        entry.depth() == 0 || !name.starts_with(b".") || name == b".well-known"
    };
    for entry in WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown) {
        let entry = entry.map_err(io::Error::from).with_context(|| format!("cannot read {}", path.display()))?;
        let is_walked = entry.depth() > 0;
        if entry.file_type().is_file() || !is_walked && !entry.file_type().is_dir() {
            let name = entry.path().display().to_string();
            let file = File::open(entry.path()).with_context(|| format!("cannot read {name}"))?;
            input.add(name, file, is_walked)?;
        }
    }
    Ok(())
}
