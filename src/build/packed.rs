//! Charts that are packed as `.tgz`. Helm is given none as it came, since what lies in one has to be looked at too.

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;

use super::budget::Budget;
use super::tools::{Files, failure};
use crate::krm::Parsed;

/// Helm's own limit.
const MAX_UNPACKED_BYTES: u64 = 100 << 20;

pub fn is_packed(file: &Path) -> bool {
    file.as_os_str().as_encoded_bytes().ends_with(b".tgz")
}

/// The files of the chart, by their paths from its own folder.
pub fn unpack(archive: &[u8], budget: &Budget) -> Parsed<Files> {
    let mut archive = tar::Archive::new(MultiGzDecoder::new(archive).take(MAX_UNPACKED_BYTES));
    let mut files = Files::new();
    for entry in archive.entries().map_err(unreadable)? {
        let mut entry = entry.map_err(unreadable)?;
        if !entry.header().entry_type().is_file() {
            continue;
        }
        let name = String::from_utf8_lossy(&entry.path_bytes()).replace('\\', "/");
        let name: PathBuf = path_clean::clean(name.split_once('/').map_or("", |(_, inner)| inner));
        if !name.components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(failure("a packed chart has a file outside its own folder", "pack it with `helm package`"));
        }
        let mut content = Vec::new();
        entry.read_to_end(&mut content).map_err(unreadable)?;
        budget.spend(content.len() + size_of::<tar::Header>())?;
        files.insert(name, content.into());
    }
    if archive.into_inner().limit() == 0 {
        return Err(failure("a packed chart holds more than 100 MiB", "split it"));
    }
    Ok(files)
}

pub fn pack(files: &Files) -> Parsed<Vec<u8>> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::none()));
    for (name, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        archive.append_data(&mut header, Path::new("chart").join(name), &content[..]).map_err(unreadable)?;
    }
    archive.into_inner().and_then(GzEncoder::finish).map_err(unreadable)
}

fn unreadable(error: io::Error) -> Box<crate::krm::Finding> {
    failure(format!("a packed chart cannot be read: {error}"), "pack it with `helm package`")
}
