//! `issuer`: writes the two documents that a cluster's issuer has to serve.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::driver::{self, ClusterFilter};
use super::{Outcome, input, output};
use crate::azure::issuer::{KEY_SET_PATH, KeySet, document_url};
use crate::azure::signing_key::PublicKey;
use crate::functions::findings::Policy;
use crate::functions::issuer::{EXPOSED_KEY, Site};
use crate::krm::{Finding, Report};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: driver::Input,
    #[command(flatten)]
    cluster: ClusterFilter,
    /// A signing key in PEM, public or private, or `-` for standard input. Repeat it during a rotation
    #[arg(long, value_name = "FILE", required = true)]
    key: Vec<PathBuf>,
    /// The folder that stands for the issuer's URL
    #[arg(long, value_name = "DIR")]
    output_dir: PathBuf,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    input::ensure_one_stdin(arguments.input.paths.iter().chain(&arguments.key))?;
    let (mut revision, folder) = (driver::load(&arguments.input)?, &arguments.output_dir);
    let mut report = std::mem::take(&mut revision.report);
    let clusters: Vec<_> = revision.clusters(&arguments.cluster)?.into_iter().map(|(_, intent)| intent).collect();
    if clusters.is_empty() {
        output::text::print_to_stderr(&revision.finish(report, Policy::Write));
        bail!("there is no HostedCluster on Azure in the input; check the paths");
    }
    let mut keys = Vec::new();
    for path in &arguments.key {
        keys.extend(read_keys(path, folder, &mut report)?);
    }
    let site = Site::new(&clusters, &keys, &mut report).filter(|_| !report.has_errors());
    if let Some((site, earlier)) = site.as_ref().zip(earlier_keys(folder)) {
        report.extend(site.dropped_keys(&earlier));
    }
    output::text::print_to_stderr(&revision.finish(report, Policy::Write));
    let Some(site) = site else { return Ok(Outcome::Failed) };

    let mut listing = String::new();
    for (path, text) in site.documents() {
        let file = folder.join(path);
        replace(&file, &text).with_context(|| format!("cannot write {}", file.display()))?;
        listing += &format!("Wrote {}, to be served at {}\n", file.display(), document_url(&site.url, path));
    }
    listing.extend(site.key_set.keys.iter().map(|key| format!("Key ID: {}\n", key.kid)));
    output::print(listing)
}

fn read_keys(path: &Path, folder: &Path, report: &mut Report) -> Result<Vec<PublicKey>> {
    let source = if path == Path::new("-") { input::stdin()? } else { input::file(path)? };
    let real_paths = fs::canonicalize(path).and_then(|key| Ok((key, fs::canonicalize(folder)?)));
    if source.text.contains("PRIVATE KEY") && real_paths.is_ok_and(|(key, folder)| key.starts_with(folder)) {
        let problem = "this private key lies in the folder of the issuer's documents, which is to be public";
        let finding = Finding::new(&EXPOSED_KEY, problem, "move it out, or upload only the two documents");
        report.add(Finding { file: Some(source.name.clone()), ..finding });
    }
    PublicKey::from_pem(&source.text).context(source.name)
}

fn earlier_keys(folder: &Path) -> Option<KeySet> {
    serde_json::from_slice(&fs::read(folder.join(KEY_SET_PATH)).ok()?).ok()
}

/// In one step, since a web server may be serving the folder.
fn replace(file: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(file.with_file_name(""))?;
    let staged = file.with_extension(format!("{}.new", std::process::id()));
    let written = fs::write(&staged, text).and_then(|()| fs::rename(&staged, file));
    written.inspect_err(|_| drop(fs::remove_file(&staged)))
}
