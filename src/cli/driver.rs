//! The way from a command line to environments, which every command that reads manifests takes.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};

use super::input;
use super::output::Summary;
pub use crate::build::Revision;
use crate::build::{self, Loader, Purpose, Request, Tools, Verbosity};
use crate::config::Setting;
use crate::config::rules::NO_CLUSTER;
use crate::functions::check::misspelt_clusters;
use crate::intent::{ClusterId, Deployed, Environment, Intent};
use crate::krm::{Finding, Report};

const BUILD_TIMEOUT_SECONDS: u64 = 60;
const BUILD_MEMORY_MB: u64 = 750;

#[derive(clap::Args, Clone)]
pub struct Input {
    /// Files, folders, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Use the configs in this file, and not those in the input
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    #[command(flatten)]
    pub building: Building,
}

#[derive(clap::Args, Clone)]
pub struct Building {
    /// Leave out the files and folders that match, such as 'vendor/**'
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// Run neither kustomize nor helm
    #[arg(long)]
    no_build: bool,
    /// Let kustomize and helm fetch remote bases and charts
    #[arg(long, conflicts_with = "no_build")]
    allow_remote: bool,
    /// Give up a run of kustomize or helm after this long
    #[arg(long, value_name = "SECONDS", default_value_t = BUILD_TIMEOUT_SECONDS, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    build_timeout: u64,
    /// Give up a run of kustomize or helm that needs more memory than this (on Linux)
    #[arg(long, value_name = "MB", default_value_t = BUILD_MEMORY_MB, value_parser = clap::value_parser!(u64).range(200..=1_000_000))]
    build_memory: u64,
    /// Let kustomize and helm see your files and variables, as a version manager's shim needs
    #[arg(long)]
    no_sandbox: bool,
    /// Say on stderr why each environment is built or skipped, and with which command
    #[arg(long, short)]
    verbose: bool,
}

impl Building {
    fn tools(&self) -> Tools {
        let has_screen = std::io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
        let verbosity = match (self.verbose, has_screen) {
            (true, _) => Verbosity::Verbose,
            (false, true) => Verbosity::Progress,
            (false, false) => Verbosity::Quiet,
        };
        Tools {
            is_enabled: !self.no_build,
            allows_remote: self.allow_remote,
            is_sandboxed: !self.no_sandbox,
            time_limit: Duration::from_secs(self.build_timeout),
            memory_limit_mb: self.build_memory,
            verbosity,
        }
    }
}

#[derive(clap::Args, Default)]
pub struct ClusterFilter {
    /// Only this HostedCluster, as NAME or NAMESPACE/NAME
    #[arg(long, value_name = "NAME")]
    cluster: Option<String>,
}

impl Input {
    /// This input without those of `dumps` that lie inside its folders, and would be taken for manifests.
    pub fn without<'d>(&self, dumps: impl IntoIterator<Item = &'d PathBuf>) -> Self {
        let real = |path: &PathBuf| std::fs::canonicalize(path).ok();
        let own: Vec<_> = self.paths.iter().filter_map(real).collect();
        let is_inside = |dump: PathBuf| {
            own.iter().any(|path| dump.starts_with(path)) && !own.iter().any(|path| path.starts_with(&dump))
        };
        let inside = dumps.into_iter().filter(|dump| real(dump).is_some_and(is_inside));
        let mut input = self.clone();
        input.building.exclude.extend(inside.map(|dump| glob::Pattern::escape(&dump.to_string_lossy())));
        input
    }

    /// The words that name this input again, in a command that is printed.
    pub fn words(&self) -> Vec<String> {
        let Building { exclude, no_build, allow_remote, no_sandbox, .. } = &self.building;
        let mut words: Vec<_> = self.paths.iter().map(|path| path.display().to_string()).collect();
        words.extend(self.config.iter().flat_map(|file| ["--config".into(), file.display().to_string()]));
        words.extend(exclude.iter().flat_map(|pattern| ["--exclude".into(), pattern.clone()]));
        words.extend(no_build.then(|| "--no-build".into()));
        words.extend(allow_remote.then(|| "--allow-remote".into()));
        words.extend(no_sandbox.then(|| "--no-sandbox".into()));
        words
    }

    pub fn loader(&self, purpose: Purpose, settings: Vec<Setting>) -> Result<Loader> {
        let config = self.config.as_deref().map(input::file).transpose()?.map(build::keep);
        Ok(Loader::new(Request {
            paths: self.paths.clone(),
            given: input::configs(config)?,
            given_file: self.config.clone(),
            exclude: self.building.exclude.clone(),
            settings,
            tools: self.building.tools(),
            purpose,
        }))
    }
}

impl ClusterFilter {
    pub fn name(&self) -> Option<&str> {
        self.cluster.as_deref()
    }

    pub fn matches(&self, id: &ClusterId) -> bool {
        self.name().is_none_or(|wanted| wanted == id.name || wanted == id.to_string())
    }
}

/// For a command that runs none of `check`'s rules.
pub fn load(input: &Input) -> Result<Revision> {
    load_for(Purpose::Review, input)
}

pub fn load_for(purpose: Purpose, input: &Input) -> Result<Revision> {
    let mut revision = input.loader(purpose, Vec::new())?.revision()?;
    let deployed = revision.environments.iter().filter(|it| it.deployment != Deployed::PossiblyBase);
    revision.report.extend(deployed.flat_map(|it| misspelt_clusters(&it.package)));
    // The `wire` config that is implied where there is none has nothing to select among workloads and ARO HCP clusters.
    let is_fault = |finding: &Finding| finding.rule != &NO_CLUSTER || finding.object.is_some();
    revision.intent_report = std::mem::take(&mut revision.intent_report).into_iter().filter(is_fault).collect();
    Ok(revision)
}

impl Revision {
    /// All that was reported while the Intents were made.
    pub fn take_reports(&mut self) -> Report {
        let mut report = std::mem::take(&mut self.report);
        report.extend(std::mem::take(&mut self.intent_report));
        report
    }

    /// The clusters that `filter` lets through, but for those of a mere base. A name that none has is an error.
    pub fn clusters(&self, filter: &ClusterFilter) -> Result<Vec<(&Environment<'static>, &Intent)>> {
        let environments = self.environments.iter().filter(|it| it.deployment != Deployed::PossiblyBase);
        let all = environments.flat_map(|environment| environment.intents.iter().map(move |it| (environment, it)));
        let clusters: Vec<_> = all.filter(|(_, intent)| filter.matches(&intent.id)).collect();
        if let Some(name) = filter.name().filter(|_| clusters.is_empty()) {
            bail!("there is no cluster `{name}` on Azure in the input; `hcp-identity explain` lists them");
        }
        Ok(clusters)
    }

    /// The environments whose workloads are of interest: none, when one cluster was asked for.
    pub fn environments_for_workloads(&self, filter: &ClusterFilter) -> impl Iterator<Item = &Environment<'static>> {
        let is_wanted = filter.name().is_none();
        self.environments.iter().filter(move |it| is_wanted && it.deployment != Deployed::PossiblyBase)
    }
}

/// What was looked at, and what could not be.
pub fn summary(revision: &Revision) -> Summary {
    let is_counted = |it: &&Environment<'_>| {
        it.deployment == Deployed::Yes && it.is_complete && !revision.unbuilt.contains(&it.name)
    };
    let built = revision.environments.iter().filter(is_counted).count();
    with_unbuilt(Summary::checked(revision.objects).and(built, "environment"), revision)
}

/// `summary`, with a note on the environments that could not be looked at.
pub fn with_unbuilt(mut summary: Summary, revision: &Revision) -> Summary {
    for (count, of_one, of_several) in [
        (revision.unbuilt.len(), "environment was not built", "environments were not built"),
        (revision.elsewhere, "environment comes from another repository", "environments come from other repositories"),
    ] {
        if count > 0 {
            summary = summary.note(format!("{count} {}.", if count == 1 { of_one } else { of_several }));
        }
    }
    summary
}
