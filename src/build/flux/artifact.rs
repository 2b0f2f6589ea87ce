//! What an ArtifactGenerator puts together: its copies, in order, as a folder that is mounted in the tree.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use super::source::Place;
use crate::build::data::{self, Data};
use crate::build::deployer::Context;
use crate::build::known_fields::{ARTIFACT_GENERATOR, not_followed};
use crate::build::lookup::{Found, PATH_PATTERN};
use crate::build::patterns::{self, DOUBLESTAR, GO_PATH, Glob};
use crate::build::plan::{EnvironmentRole, Inputs, Text};
use crate::build::repository::{Repository, within_root};
use crate::build::tools::failure;
use crate::build::tree::{Kind, MountedFile, Tree, relative};
use crate::build::{chart, kustomize};
use crate::krm::Parsed;
use crate::krm::build_rules::ELSEWHERE;
use crate::yaml::{self, Value};

const GENERATOR: &str = "ArtifactGenerator";

/// By their paths in the artifact.
type Files = BTreeMap<PathBuf, MountedFile>;

/// The folder with the artifact that `reference` names. `None` if no generator in the input makes it.
pub fn mount(context: &Context<'_>, reference: &Value, inputs: &mut Inputs) -> Parsed<Option<PathBuf>> {
    let (name, namespace) = (reference.get("name").text(), reference.get("namespace").text_or(context.namespace()));
    let artifact_of = |found: &Found| found.artifacts.get_or_init(|| artifacts(context, found)).get(name).cloned();
    let makes_it = |found: &Found| artifact_of(found).is_some();
    let found =
        [name, PATH_PATTERN].into_iter().find_map(|key| context.find_where(GENERATOR, namespace, key, &makes_it));
    let Some((artifact, found)) = found.and_then(|found| Some((artifact_of(&found)?, found))) else { return Ok(None) };
    inputs.texts.extend(Text::naming(&found.texts, GENERATOR, found.object.at("metadata.name").text()));
    inputs.gaps.extend(ARTIFACT_GENERATOR.check(found.object.get("spec"), "ArtifactGenerator.spec"));

    let (mut copies, mut remote) = (Vec::new(), None);
    for copy in artifact.get("copy").items() {
        match source(context, &found.object, copy.get("from").text(), inputs) {
            Err(finding) if finding.rule == &ELSEWHERE => remote = Some(finding),
            source => copies.push((source?, copy)),
        }
        if !matches!(copy.get("strategy").text(), "" | "Overwrite" | "Merge") {
            inputs.gaps.push(not_followed(&format!("the copy strategy `{:.60}`", copy.get("strategy").text())));
        }
    }
    let Some(((first, _), _)) = copies.first() else {
        return Err(remote.unwrap_or_else(|| failure("its artifact has no `copy`", "add one")));
    };
    // The name is the same for as long as the content follows from the same files.
    let mut hasher = DefaultHasher::new();
    yaml::to_document(&artifact).hash(&mut hasher);
    copies.iter().for_each(|((place, _), _)| place.hash(&mut hasher));
    let (tree, root) = (context.repository.tree, first.root.join(format!(".artifact-{:x}", hasher.finish())));
    if tree.mounts.borrow().root_of(&root).is_none() || remote.is_some() {
        let mut files = Files::new();
        for ((place, pattern), copy) in &copies {
            apply(place, pattern, copy, &mut files)?;
        }
        if remote.is_some() {
            files
                .values()
                .flat_map(|file| &file.parts)
                .for_each(|part| inputs.add(tree, part, EnvironmentRole::Settings));
            return Err(not_followed("an artifact that mixes this repository with another source").into());
        }
        tree.mounts.borrow_mut().add(&root, files);
    }
    Ok(Some(root))
}

/// Puts the repository's own files and folders in the place of the mounted ones.
pub fn trace(tree: &Tree, inputs: &mut Inputs) {
    let markers = [&kustomize::FILE_NAMES[..], &[chart::FILE_NAME]].concat();
    let included = inputs.included.iter_mut().map(|included| &mut included.folder);
    for folder in included.chain(&mut inputs.listed_folders).chain(&mut inputs.folder) {
        if let Some(origin) = tree.mounts.borrow().origin(folder, &markers) {
            *folder = origin;
        }
    }
    for file in std::mem::take(&mut inputs.files) {
        let Some(MountedFile { parts, .. }) = tree.mounts.borrow().file(&file).cloned() else {
            inputs.files.push(file);
            continue;
        };
        let is_merged = |text: &Text| tree.source(&file).is_ok_and(|merged| std::ptr::eq(merged, text.source));
        if let Some(index) = inputs.texts.iter().position(is_merged) {
            let role = inputs.texts[index].role.clone();
            let sources = parts.iter().filter_map(|part| tree.source(part).ok());
            inputs.texts.splice(index..=index, sources.map(|source| Text { source, role: role.clone() }));
        }
        inputs.files.extend(parts);
    }
}

/// The source and the pattern that `@alias/pattern` names.
fn source<'r>(
    context: &Context<'r>,
    generator: &Value,
    from: &str,
    inputs: &mut Inputs,
) -> Parsed<(Place<'r>, String)> {
    let unknown = || failure(format!("`{from:.200}` names no source of its ArtifactGenerator"), "correct it");
    let (alias, pattern) = from.strip_prefix('@').and_then(|from| from.split_once('/')).ok_or_else(unknown)?;
    let source = generator.at("spec.sources").items().iter().find(|source| source.get("alias").text() == alias);
    let mut source = source.ok_or_else(unknown)?.clone();
    if !source.get("namespace").exists() {
        source.set("namespace", generator.at("metadata.namespace").clone());
    }
    let pattern = within_root(pattern).display().to_string();
    Ok((Place::in_repository(context, &source, &patterns::literal_start(&pattern), inputs)?, pattern))
}

/// The artifacts of a generator, by name. With a `pathPattern`, there is each for each folder that matches.
fn artifacts(context: &Context<'_>, generator: &Found) -> HashMap<String, Value> {
    let spec = generator.object.get("spec");
    let all_captures = match spec.get(PATH_PATTERN).text() {
        "" => vec![Vec::new()],
        pattern => captures(context, &generator.object, pattern).unwrap_or_default(),
    };
    let mut artifacts = HashMap::new();
    for captures in all_captures {
        for mut artifact in spec.get("artifacts").items().iter().cloned() {
            artifact.for_each_string(&mut |text| {
                captures.iter().for_each(|(placeholder, value)| *text = text.replace(placeholder, value));
            });
            artifacts.insert(artifact.get("name").text().to_lowercase(), artifact);
        }
    }
    artifacts
}

/// For each folder that matches, as `apps/{app}` does, what each `{name}` stands for.
fn captures(context: &Context<'_>, generator: &Value, pattern: &str) -> Option<Vec<Vec<(String, String)>>> {
    let (place, pattern) = source(context, generator, pattern, &mut Inputs::default()).ok()?;
    let placeholder = Regex::new(r"\{\w+\}").ok()?;
    let literals: Vec<_> = placeholder.split(&pattern).map(regex_lite::escape).collect();
    let regex = Regex::new(&format!("^{}$", literals.join("([^/]+)"))).ok()?;
    let wildcards = placeholder.replace_all(&pattern, "*");
    let of_folder = |folder: PathBuf| {
        let path = relative(&folder, &place.root).display().to_string();
        let values = regex.captures(&path)?;
        let pairs = placeholder.find_iter(&pattern).zip(values.iter().skip(1).flatten());
        Some(pairs.map(|(name, value)| (name.as_str().into(), value.as_str().into())).collect())
    };
    Some(place.repository.folders_matching(&place.root, &wildcards).ok()?.into_iter().filter_map(of_folder).collect())
}

/// One `copy`. As with `cp -r`, the pattern picks files and folders, and a folder comes with all below it.
fn apply(place: &Place<'_>, pattern: &str, copy: &Value, files: &mut Files) -> Parsed<()> {
    let (repository, glob) = (&place.repository, Glob::new(pattern, GO_PATH)?);
    let start = patterns::literal_start(pattern);
    let excluded = copy.get("exclude").items().iter().map(|it| Ok((it.text(), Glob::new(it.text(), DOUBLESTAR)?)));
    let excluded = excluded.collect::<Parsed<Vec<_>>>()?;
    let is_excluded = |path: &Path| {
        excluded.iter().any(|(text, glob)| {
            let name = path.file_name().filter(|_| !text.contains('/')).map(Path::new);
            let from_start = path.strip_prefix(&start).ok().filter(|rest| !rest.as_os_str().is_empty());
            [Some(path), from_start, name].into_iter().flatten().any(|spelling| glob.matches(spelling))
        })
    };
    let mut has_matched = false;
    for (written, real) in repository.files_at(&place.root.join(&start)) {
        let path = relative(&written, &place.root);
        let Some(picked) = path.ancestors().find(|above| glob.matches(above)) else { continue };
        has_matched = true;
        if path.ancestors().take_while(|above| above.starts_with(picked)).any(is_excluded) {
            continue;
        }
        let kind = if picked == path { Kind::File } else { Kind::Folder };
        let mut target = target(pattern, picked, kind, copy.get("to").text(), files);
        target.extend(&relative(&path, picked));
        let file = match files.get(&target) {
            Some(earlier) if kind == Kind::File && copy.get("strategy").text() == "Merge" => {
                merged(repository, [&earlier.parts[..], &[real]].concat())?
            }
            _ => MountedFile { parts: vec![real], merged: None },
        };
        files.insert(target, file);
    }
    if !has_matched {
        return Err(failure(format!("no file matches `{pattern:.200}` of its ArtifactGenerator"), "correct `from`"));
    }
    Ok(())
}

/// Where in the artifact a file or folder goes that `pattern` picked.
fn target(pattern: &str, picked: &Path, kind: Kind, to: &str, files: &Files) -> PathBuf {
    let target = within_root(to.trim_start_matches("@artifact"));
    if patterns::has_wildcard(pattern) {
        let below = pattern.strip_suffix("/**").and_then(|folder| picked.strip_prefix(folder).ok());
        return target.join(below.unwrap_or(picked));
    }
    let is_folder = || files.keys().any(|path| path.starts_with(&target) && *path != target);
    match picked.file_name() {
        Some(name) if kind == Kind::Folder || to.ends_with('/') || is_folder() => target.join(name),
        _ => target,
    }
}

fn merged(repository: &Repository<'_>, parts: Vec<PathBuf>) -> Parsed<MountedFile> {
    let mut values = data::mapping([]);
    for part in &parts {
        repository.documents(part)?.iter().filter(|it| it.exists()).for_each(|document| values.merge(document));
    }
    Ok(MountedFile { parts, merged: Some(yaml::to_document(&values).into_bytes().into()) })
}
