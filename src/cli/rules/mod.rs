//! `rules`: the manual pages of the rules. The reference in the docs is this command's Markdown.

mod markdown;
mod text;
mod topics;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{Outcome, output};
use crate::azure::error_codes::{ERROR_CODES, ErrorCode};
use crate::functions::catalog;
use crate::krm::names::closest;
use crate::krm::{Family, Rule};

#[derive(clap::Args)]
pub struct Arguments {
    /// A rule's ID (kms/stranded-key), a family (csi), or one of Azure's error codes (AADSTS700213)
    id: Option<String>,
    /// Print the whole reference as Markdown
    #[arg(long, conflicts_with = "id")]
    markdown: bool,
    /// Write the reference into this folder instead: rules.md, and a page for each family in rules/
    #[arg(long, value_name = "DIR", requires = "markdown")]
    output_dir: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    match (&arguments.id, &arguments.output_dir) {
        (Some(id), _) => output::print(look_up(id)?),
        (None, Some(folder)) => write_pages(folder),
        (None, None) if arguments.markdown => output::print(markdown::single_page()),
        (None, None) => output::print(text::list(families().into_values().flatten())),
    }
}

/// The rules of each family, all in the order of their IDs.
fn families() -> BTreeMap<Family, Vec<&'static Rule>> {
    let by_id: BTreeMap<_, _> = catalog::all().map(|rule| (rule.id, rule)).collect();
    let mut families: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for rule in by_id.into_values() {
        families.entry(rule.family).or_default().push(rule);
    }
    families
}

fn look_up(word: &str) -> Result<String> {
    if let Some(rule) = catalog::all().find(|rule| rule.id == word) {
        return Ok(text::rule(rule));
    }
    if let Some((_, rules)) =
        families().into_iter().find(|(family, _)| family.to_string() == word.trim_end_matches('/'))
    {
        return Ok(text::list(rules));
    }
    if let Some(code) = ErrorCode::named(word) {
        return Ok(text::error_code(code));
    }
    let word = output::printable(word);
    // A code that is one digit off is another error, so only names are guessed at.
    let named_codes = ERROR_CODES.iter().map(|row| row.code).filter(|code| !code.ends_with(char::is_numeric));
    match closest(&word, catalog::all().map(|rule| rule.id).chain(named_codes)) {
        Some(meant) => bail!("there is no rule `{word}`; did you mean `{meant}`?"),
        None => {
            bail!("there is no rule `{word}`, nor such a family or error code; `hcp-identity rules` lists the rules")
        }
    }
}

fn write_pages(folder: &Path) -> Result<Outcome> {
    let pages = folder.join(markdown::PAGES_FOLDER);
    fs::create_dir_all(&pages).with_context(|| format!("cannot create {}", pages.display()))?;
    for (name, text) in markdown::pages() {
        let path = folder.join(name);
        fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(Outcome::Done)
}
