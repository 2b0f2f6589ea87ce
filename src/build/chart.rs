//! Helm charts: their files, and the recipe that has `helm template` render one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::arguments::Form;
use super::budget::Budget;
use super::data::Data;
use super::packed;
use super::plan::{EnvironmentRole, Inputs, mentions};
use super::recipe::Recipe;
use super::repository::{Repository, elsewhere};
use super::tools::{Argument, Files, failure};
use super::tree::{Kind, relative};
use crate::krm::Parsed;
use crate::yaml::{self, Value};

pub const FILE_NAME: &str = "Chart.yaml";
/// Where a chart of `apiVersion: v1` lists its dependencies.
const REQUIREMENTS: &str = "requirements.yaml";
const VALUES: &str = "values.yaml";
/// In a chart's folder, these are Helm's. Anything else may be a manifest that is applied in another way.
const OWN_ENTRIES: [&str; 6] = [FILE_NAME, REQUIREMENTS, "templates", "charts", "crds", "ci"];
pub const MAX_NAME_LENGTH: usize = 53;
const MAX_DEPENDENCY_DEPTH: usize = 16;
/// Where the copy of the chart stands in the scratch folder.
const COPY: &str = "/chart";

/// A chart whose files hold none of these words cannot produce an object that is checked.
pub const CHECKED_WORDS: [&str; 10] = [
    "HostedCluster",
    "SecretProviderClass",
    "secretProviderClass",
    "AzureClusterIdentity",
    "identityRef",
    ".azure.com/v",
    "azure.workload.identity",
    "AZURE_",
    "EncryptionConfiguration",
    "hcp-identity.io",
];

/// What any management cluster serves.
const HYPERSHIFT_APIS: [&str; 3] = [
    "hypershift.openshift.io/v1beta1",
    "hypershift.openshift.io/v1beta1/HostedCluster",
    "hypershift.openshift.io/v1beta1/NodePool",
];

/// One run of `helm template`, put together step by step. Later values override earlier ones.
pub struct Release<'r> {
    repository: Repository<'r>,
    files: Files,
    arguments: Vec<Argument>,
    /// `None` until they are given.
    api_versions: Option<BTreeSet<String>>,
}

impl<'r> Release<'r> {
    fn new(repository: &Repository<'r>, chart: Argument) -> Self {
        Self { repository: repository.clone(), files: Files::new(), arguments: vec![chart], api_versions: None }
    }

    /// The chart in the real `folder`.
    pub fn local(repository: &Repository<'r>, folder: &Path, inputs: &mut Inputs) -> Parsed<Self> {
        let mut release = Self::new(repository, Argument::Path(COPY.into()));
        if copy(repository, folder, Path::new(COPY), &mut release.files, inputs)? == Dependencies::Remote {
            release.switch("dependency-update");
            // The schemas of what helm fetches cannot be looked at first.
            release.switch("skip-schema-validation");
        }
        Ok(release)
    }

    /// The chart in the real `.tgz` file.
    pub fn packed(repository: &Repository<'r>, file: &Path, inputs: &mut Inputs) -> Parsed<Self> {
        inputs.files.push(file.into());
        inputs.is_opaque = true;
        let mut files = packed::unpack(&repository.content(file)?, &Budget::new("its packed charts"))?;
        // It has had its effect when the chart was packed.
        files.remove(Path::new(".helmignore"));
        let files = files.into_iter().map(|(name, content)| (Path::new(COPY).join(name), content)).collect();
        Ok(Self { files, ..Self::new(repository, Argument::Path(COPY.into())) })
    }

    /// A chart in a Helm or OCI repository. `name` is empty if the URL is the chart's own.
    pub fn remote(repository: &Repository<'r>, url: &str, name: &str, version: &str) -> Parsed<Self> {
        if !repository.tools.allows_remote {
            return Err(elsewhere(url, "pass --allow-remote to fetch the chart"));
        }
        let mut release;
        if url.starts_with("https://") || url.starts_with("http://") {
            release = Self::new(repository, Form::ChartPath.check(name)?.into());
            release.option("repo", Form::RepositoryUrl, url)?;
        } else {
            let reference = format!("oci://{}/{name}", url.trim_start_matches("oci://").trim_end_matches('/'));
            release = Self::new(repository, Form::RepositoryUrl.check(reference.trim_end_matches('/'))?.into());
        }
        release.option("version", Form::Version, version)?;
        release.switch("skip-schema-validation");
        Ok(release)
    }

    pub fn switch(&mut self, flag: &'static str) {
        self.arguments.push(Argument::Word(format!("--{flag}")));
    }

    /// Passes `--flag=value`, unless the value is empty.
    pub fn option(&mut self, flag: &'static str, form: Form, value: &str) -> Parsed<()> {
        if !value.is_empty() {
            self.arguments.push(Argument::Word(format!("--{flag}={}", form.check(value)?)));
        }
        Ok(())
    }

    /// Passes `path=value` to `set`, `set-string` or `set-literal`, which take any text and read no file.
    pub fn set(&mut self, flag: &'static str, assignment: &str) {
        self.arguments.push(Argument::Data { flag, text: assignment.into() });
    }

    pub fn name(&mut self, release: &str, namespace: &str) -> Parsed<()> {
        // The flag takes a template, so it gets nothing but a name.
        let name: String = release.chars().filter(|&c| c.is_ascii_alphanumeric() || c == '-' || c == '.').collect();
        let name = name.get(..MAX_NAME_LENGTH).unwrap_or(&name).trim_matches(['-', '.']);
        self.option("name-template", Form::Name, name)?;
        self.option("namespace", Form::Name, namespace)
    }

    /// `given` is the deployer's list, which takes the place of the cluster's.
    pub fn api_versions(&mut self, given: &Value) -> Parsed<()> {
        self.api_versions = Some(api_versions(given, &self.files)?);
        Ok(())
    }

    pub fn values_file(&mut self, file: &Path, inputs: &mut Inputs) -> Parsed<()> {
        inputs.add(self.repository.tree, file, EnvironmentRole::Settings);
        self.values_text(&self.repository.content(file)?);
        Ok(())
    }

    pub fn values(&mut self, values: &Value) {
        if values.exists() {
            self.values_text(yaml::to_document(values).as_bytes());
        }
    }

    pub fn values_text(&mut self, text: &[u8]) {
        let file = PathBuf::from(format!("/values/{}.yaml", self.arguments.len()));
        self.files.insert(file.clone(), text.into());
        self.arguments.extend(["--values".into(), Argument::Path(file)]);
    }

    pub fn drop_own_values(&mut self) {
        self.files.remove(&Path::new(COPY).join(VALUES));
    }

    pub fn recipe(mut self) -> Recipe {
        self.switch("skip-tests");
        let api_versions = self.api_versions.unwrap_or_else(|| assumed_api_versions(&self.files));
        self.arguments.extend(api_versions.iter().map(|version| Argument::Word(format!("--api-versions={version}"))));
        Recipe::Helm { files: self.files, arguments: self.arguments }
    }
}

/// The APIs that helm is told of: the `given` list, or else those that the cluster is taken to serve.
pub fn api_versions(given: &Value, files: &Files) -> Parsed<BTreeSet<String>> {
    if given.is_blank() {
        return Ok(assumed_api_versions(files));
    }
    given.items().iter().map(|version| Ok(Form::ApiVersion.check(version.text())?.into())).collect()
}

/// A deployer gives helm the cluster's APIs. Those are not known here, so a template of an object that is checked gets
/// each add-on's API that it, or a helper, asks for. Helm knows Kubernetes' own.
fn assumed_api_versions(files: &Files) -> BTreeSet<String> {
    let has = |content: &[u8], word: &str| memchr::memmem::find(content, word.as_bytes()).is_some();
    let is_checked = |content: &[u8]| CHECKED_WORDS.iter().any(|word| has(content, word));
    let has_checked = files.values().any(|content| is_checked(content));
    let is_add_on = |text: &&str| {
        let group = text.split_once("/v").map_or("", |(group, _)| group);
        group.contains('.') && !group.ends_with(".k8s.io") && Form::ApiVersion.check(text).is_ok()
    };
    let mut versions = BTreeSet::from(HYPERSHIFT_APIS.map(String::from));
    for (path, content) in files.iter().filter(|(_, content)| has_checked && has(content, ".APIVersions")) {
        if is_checked(content) || path.extension().is_some_and(|ending| ending == "tpl") {
            let text = String::from_utf8_lossy(content);
            let asking =
                text.split("{{").filter_map(|it| it.split("}}").next()).filter(|it| it.contains(".APIVersions"));
            versions.extend(asking.flat_map(|action| action.split(['"', '`'])).filter(is_add_on).map(String::from));
        }
    }
    versions
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dependencies {
    Local,
    /// Some have to be fetched, and may be.
    Remote,
}

/// Copies the chart in the real `folder` to `place`, with the charts of the repository that it depends on.
pub fn copy(
    repository: &Repository<'_>,
    folder: &Path,
    place: &Path,
    files: &mut Files,
    inputs: &mut Inputs,
) -> Parsed<Dependencies> {
    let tree = repository.tree;
    let description = repository.file(folder, FILE_NAME)?;
    let is_visible = |path: &Path| path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."));
    let mut others = Vec::new();
    for (written, real) in repository.files_below(folder, &is_visible) {
        let inner = written.strip_prefix(folder).unwrap_or(&written);
        files.insert(place.join(inner), repository.content(&real)?);
        let first = inner.iter().next().and_then(|first| first.to_str()).unwrap_or_default();
        inputs.is_opaque |= real.extension().is_some_and(|ending| ending == "tgz");
        if OWN_ENTRIES.contains(&first) || first.starts_with("values") {
            inputs.add(tree, &real, EnvironmentRole::Template);
        } else {
            others.push((format!("\"{first}"), real));
        }
    }
    // A template can read any other file, as in `.Files.Glob "manifests/*"`.
    let readers: Vec<_> = inputs.texts.iter().map(|text| text.source).filter(|it| mentions(it, &[".Files"])).collect();
    for (quoted_start, real) in others {
        if readers.iter().any(|reader| mentions(reader, &[&quoted_start])) {
            inputs.add(tree, &real, EnvironmentRole::Template);
        }
    }
    let lists = [FILE_NAME, REQUIREMENTS].map(|list| copy_dependencies(repository, folder, list, place, files, inputs));
    inputs.add(tree, &description, EnvironmentRole::Template);
    if let Some(values) = repository.find(&folder.join(VALUES), Kind::File) {
        inputs.add(tree, &values, EnvironmentRole::Settings);
    }
    lists.into_iter().try_fold(Dependencies::Local, |all, own| Ok(all.max(own?)))
}

/// Copies those of the dependencies in the file `list` that lie elsewhere in the repository.
fn copy_dependencies(
    repository: &Repository<'_>,
    folder: &Path,
    list: &str,
    place: &Path,
    files: &mut Files,
    inputs: &mut Inputs,
) -> Parsed<Dependencies> {
    let Ok(file) = repository.file(folder, list) else { return Ok(Dependencies::Local) };
    let mut description = repository.document(&file)?;
    let vendored = repository.files_at(&folder.join("charts"));
    let mut outcome = Dependencies::Local;
    for dependency in description.get("dependencies").items() {
        let (name, url) = (dependency.get("name").text(), dependency.get("repository").text());
        let is_vendored = vendored.iter().any(|(path, _)| is_copy_of(name, &relative(path, &folder.join("charts"))));
        if let Some(path) = url.strip_prefix("file://").filter(|_| !is_vendored) {
            if place.iter().filter(|part| *part == "charts").count() > MAX_DEPENDENCY_DEPTH {
                return Err(failure("its charts depend on each other in a circle", "break the circle"));
            }
            repository.file(folder, &format!("{path}/{FILE_NAME}"))?;
            let inner = repository.find(&folder.join(path), Kind::Folder).unwrap_or_else(|| folder.into());
            let inner_place = place.join("charts").join(name.replace(['/', '.'], "-"));
            outcome = outcome.max(copy(repository, &inner, &inner_place, files, inputs)?);
        } else if !url.is_empty() && !is_vendored {
            repository.may_fetch(&format!("the chart {name}"))?;
            Form::ChartPath.check(name)?;
            inputs.is_opaque = true;
            outcome = Dependencies::Remote;
        }
    }
    if repository.tools.allows_remote && description.exists() {
        // An update must not look for a local chart again, least of all outside the copy.
        description = without_local_repositories(&description);
        files.insert(place.join(list), yaml::to_document(&description).into_bytes().into());
    }
    Ok(outcome)
}

/// Whether `path`, from a chart's `charts/`, belongs to the dependency `name`: `name/...` or `name-1.0.0.tgz`.
fn is_copy_of(name: &str, path: &Path) -> bool {
    let entry = path.iter().next().unwrap_or_default().to_string_lossy();
    let is_version = |rest: &str| rest.trim_start_matches('v').starts_with(|first: char| first.is_ascii_digit());
    entry
        .strip_prefix(name)
        .is_some_and(|rest| ["", ".tgz"].contains(&rest) || rest.strip_prefix('-').is_some_and(is_version))
}

/// Helm reads these keys in any case.
fn without_local_repositories(value: &Value) -> Value {
    let is_local = |(key, url): &&(String, Value)| {
        key.to_lowercase().replace('\u{17f}', "s") == "repository" && url.text().starts_with("file:")
    };
    let entry = |(key, value): &(String, Value)| (key.clone(), without_local_repositories(value));
    match value {
        Value::Mapping(entries) => Value::Mapping(entries.iter().filter(|it| !is_local(it)).map(entry).collect()),
        Value::Sequence(items) => Value::Sequence(items.iter().map(without_local_repositories).collect()),
        scalar => scalar.clone(),
    }
}
