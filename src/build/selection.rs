//! What the user leaves out (`exclude`), and says is deployed (`environments`).

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use glob::Pattern;

use super::patterns::BY_SEGMENT;
use super::plan::mentions;
use super::tree::{Found, Kind, Tree, work_tree_of};
use crate::config::{Config, Configs, Spec, check, rules};
use crate::krm::{Finding, Item, Package, Report};

/// A pattern for files or folders.
#[derive(Clone)]
pub struct PathPattern {
    /// One for each folder that it may start from.
    absolute: Vec<Pattern>,
    /// What tells it in both revisions: the folder of its config, and its text. `None` for that of a flag.
    identity: Option<(String, String)>,
    /// The config that has it, and its place there.
    pub origin: Option<(Config<check::Spec>, String)>,
}

impl PathPattern {
    fn new(text: &str, bases: &[&Path]) -> Result<Self, glob::PatternError> {
        let below = |base: &&Path| {
            let base = PathBuf::from(Pattern::escape(&base.to_string_lossy()));
            Pattern::new(&path_clean::clean(base.join(text)).to_string_lossy())
        };
        Ok(Self { absolute: bases.iter().map(below).collect::<Result<_, _>>()?, identity: None, origin: None })
    }

    fn is_in(&self, patterns: &[Self]) -> bool {
        self.identity.is_none() || patterns.iter().any(|other| other.identity == self.identity)
    }

    pub fn matches(&self, path: &Path) -> bool {
        self.absolute.iter().any(|pattern| pattern.matches_path_with(path, BY_SEGMENT))
    }
}

#[derive(Clone, Default)]
pub struct Selection {
    exclude: Vec<PathPattern>,
    /// Empty if the environments are to be found.
    pub environments: Vec<PathPattern>,
}

impl Selection {
    /// The patterns of `--exclude` start from the current folder.
    pub fn excluding(patterns: &[String], tree: &Tree) -> Result<Self> {
        let read = |text: &String| {
            PathPattern::new(text, &[&tree.current_folder])
                .with_context(|| format!("--exclude {text} is not a valid pattern"))
        };
        Ok(Self { exclude: patterns.iter().map(read).collect::<Result<_>>()?, environments: Vec::new() })
    }

    /// Adds what the check configs say: those that are `given`, or else those in `files`.
    /// Their patterns start from the config's folder, or from the top of the repository.
    pub fn add_configs(&mut self, tree: &Tree, given: &[Item<'static>], files: &[Found], report: &mut Report) {
        let sources = files.iter().filter_map(|file| file.source.as_ref().ok().copied());
        let items = match given {
            [] => {
                sources.filter(|it| mentions(it, &[check::Spec::KIND])).flat_map(|it| it.readable_items().0).collect()
            }
            _ => given.to_vec(),
        };
        let own: Vec<_> = items.iter().filter(|item| item.key().kind == check::Spec::KIND).collect();
        // What is wrong with a config is reported with its environment.
        for config in Configs::find(&own, &Package::default(), &[], &mut Report::default()).check {
            let file = tree.current_folder.join(config.file().unwrap_or_default());
            let folder = file.parent().and_then(|folder| tree.find(folder, Kind::Folder));
            let folder = folder.unwrap_or_else(|| tree.current_folder.clone());
            let bases = [&folder, work_tree_of(&folder).unwrap_or(&tree.current_folder)];
            for (key, texts, patterns) in [
                ("exclude", &config.spec.exclude, &mut self.exclude),
                ("environments", &config.spec.environments, &mut self.environments),
            ] {
                for (index, text) in texts.iter().enumerate() {
                    let place = format!("{key}.{index}");
                    match PathPattern::new(text, &bases) {
                        Ok(pattern) => {
                            let identity = Some((tree.label(&folder), text.clone()));
                            patterns.push(PathPattern { identity, origin: Some((config.clone(), place)), ..pattern });
                        }
                        Err(error) => report.add(invalid(&config, &place, &error)),
                    }
                }
            }
        }
    }

    /// Whether `path`, or a folder above it, is left out.
    pub fn excludes(&self, path: &Path) -> bool {
        // `vendor/**` is meant to cover `vendor` itself.
        let is_match =
            |pattern: &PathPattern| path.ancestors().any(|it| pattern.matches(it)) || pattern.matches(&path.join(""));
        self.exclude.iter().any(is_match)
    }

    pub fn lists(&self, folder: &Path) -> bool {
        self.environments.iter().any(|pattern| pattern.matches(folder))
    }

    /// Whether its configs may leave out something that those of `other` do not.
    pub fn is_narrower_than(&self, other: &Self) -> bool {
        let lists_fewer =
            other.environments.is_empty() || other.environments.iter().any(|it| !it.is_in(&self.environments));
        self.exclude.iter().any(|pattern| !pattern.is_in(&other.exclude))
            || !self.environments.is_empty() && lists_fewer
    }

    /// Leaves out no more than `other` does.
    pub fn widen_to(&mut self, other: &Self) {
        self.exclude.retain(|pattern| pattern.is_in(&other.exclude));
        self.exclude.extend(other.exclude.iter().cloned());
        if other.environments.is_empty() {
            self.environments.clear();
        } else if !self.environments.is_empty() {
            self.environments.extend(other.environments.iter().cloned());
        }
    }
}

fn invalid(config: &Config<check::Spec>, place: &str, error: &glob::PatternError) -> Finding {
    config.finding(place, &rules::INVALID, format!("this is not a valid pattern: {}", error.msg), "correct it")
}
