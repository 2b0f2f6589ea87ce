//! kustomize's legacy exec plugin protocol, the only one that `kubectl kustomize` can run without a container.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Outcome, input, output};
use crate::config::Configs;
use crate::functions;
use crate::krm::{Package, Report, Severity, with_parse_modes, write};

/// The config, if kustomize runs this process as a plugin: it sets this variable and passes a file first.
pub(super) fn config_file(command: &clap::Command) -> Option<PathBuf> {
    std::env::var_os("KUSTOMIZE_PLUGIN_CONFIG_ROOT")?;
    let first = std::env::args_os().nth(1).filter(|first| command.find_subcommand(first).is_none());
    first.map(PathBuf::from).filter(|path| path.is_file())
}

pub(super) fn run(config: &Path) -> Result<Outcome> {
    let (mut config, items) = (input::file(config)?, [input::stdin()?]);
    config.name = "<plugin config>".into();
    let (package, findings) = with_parse_modes(|parse_mode| {
        let (given, mut package, mut report) =
            (input::configs(Some(&config))?, Package::read(&items, parse_mode)?, Report::default());
        let configs = Configs::find(&Vec::from_iter(&given), &package, &[], &mut report);
        let findings = functions::run(&mut package, &configs, &Package::default(), report);
        package.verify()?;
        Ok((package, findings))
    })?;
    output::brief::print(&findings, Severity::Warning);
    if !findings.has_errors() {
        output::to_stdout(|out| write::documents(package.items(), out))?;
    }
    Ok(Outcome::of(&findings))
}
