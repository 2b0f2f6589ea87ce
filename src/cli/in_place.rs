//! Replaces the text of the user's own files: of all of them, or of none.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempPath;

use super::output_dir::system;

const CHANGED: &str = "another run or an editor has changed it since it was read; run again";
const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// The ways in which a file that was read may have been saved.
const ENCODINGS: [fn(&str) -> Vec<u8>; 4] = [
    |text| text.into(),
    |text| [BYTE_ORDER_MARK, text].concat().into(),
    |text| [BYTE_ORDER_MARK, text].concat().encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |text| [BYTE_ORDER_MARK, text].concat().encode_utf16().flat_map(u16::to_be_bytes).collect(),
];

pub struct Rewrite<'r> {
    pub path: &'r Path,
    /// The text that was read.
    pub before: &'r str,
    pub after: String,
}

/// A file, with the version that is to replace it and the one to go back to.
struct Staged {
    target: PathBuf,
    new: Version,
    old: Version,
}

struct Version {
    bytes: Vec<u8>,
    /// Beside the target.
    file: TempPath,
}

pub fn write(rewrites: &[Rewrite<'_>]) -> Result<()> {
    let cannot_write = |path: &Path| format!("cannot write {}, so no file was changed", path.display());
    let staged = rewrites.iter().map(|it| stage(it).with_context(|| cannot_write(it.path)));
    let mut replaced: Vec<(PathBuf, Vec<u8>, TempPath)> = Vec::new();
    for Staged { target, new, old } in staged.collect::<Result<Vec<_>>>()? {
        if let Err(failure) = replace(&target, &old.bytes, new.file) {
            for (target, written, old) in replaced {
                let cannot_undo = || format!("cannot undo the change to {}", target.display());
                replace(&target, &written, old).with_context(cannot_undo)?;
            }
            return Err(failure.context(cannot_write(&target)));
        }
        replaced.push((target, new.bytes, old.file));
    }
    Ok(())
}

/// Puts `new` in the place of `target`, but only if that still holds `expected`.
fn replace(target: &Path, expected: &[u8], new: TempPath) -> Result<()> {
    // Another run waits here, and then finds the file changed. Not every network file system can lock.
    let turn = File::options().write(true).open(target).or_else(|_| File::open(target))?;
    let _ = turn.lock();
    ensure!(fs::read(target)? == expected, CHANGED);
    if system::exchange(&new, target).is_err() {
        return Ok(new.persist(target)?);
    }
    // An editor takes no lock. What it saved at the last moment now lies at `new`.
    if fs::read(&new).is_ok_and(|bytes| bytes != expected) {
        new.persist(target)?;
        bail!(CHANGED);
    }
    Ok(())
}

fn stage(rewrite: &Rewrite<'_>) -> Result<Staged> {
    // A link stays a link.
    let target = fs::canonicalize(rewrite.path)?;
    let metadata = fs::metadata(&target)?;
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(!metadata.permissions().readonly(), "it is read-only");
    let bytes = fs::read(&target)?;
    let encode = (ENCODINGS.iter().find(|encode| encode(rewrite.before) == bytes)).context(
        "it has changed since it was read, so run again; or it ends its lines with a lone CR, so save it with LF",
    )?;
    Ok(Staged { new: twin(&target, encode(&rewrite.after))?, old: twin(&target, bytes)?, target })
}

/// A hidden file beside `original`, with its owner and mode.
fn twin(original: &Path, bytes: Vec<u8>) -> Result<Version> {
    let mut file = tempfile::Builder::new().prefix(".hcp-identity-").tempfile_in(original.with_file_name(""))?;
    file.write_all(&bytes)?;
    file.as_file().sync_all()?;
    if system::copy_attributes(original, file.path()).is_err() {
        // Only root can give a file to another user.
        fs::set_permissions(file.path(), fs::metadata(original)?.permissions())?;
    }
    Ok(Version { bytes, file: file.into_temp_path() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_after_the_new_text_was_staged_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("a.yaml");
        fs::write(path, "read").unwrap();
        let Staged { target, new, old } = stage(&Rewrite { path, before: "read", after: "ours".into() }).unwrap();
        fs::write(path, "edited").unwrap();
        assert_eq!(replace(&target, &old.bytes, new.file).unwrap_err().to_string(), CHANGED);
        assert_eq!(fs::read_to_string(path).unwrap(), "edited");
    }
}
