//! This program, standing between kustomize and helm under `--allow-remote`. No scan has seen the `helmCharts` of a
//! remote base or the schema of a fetched chart, so helm's arguments are checked here, and it is told to skip schemas.

use std::path::Path;
use std::process::Command;
use std::{env, io};

use super::system;

/// The name of the link through which kustomize starts it, in the scratch folder.
pub const NAME: &str = "hcp-identity-helm";

/// All that kustomize itself passes.
const FLAGS: [&str; 17] = [
    "--api-versions",
    "--debug",
    "--devel",
    "--generate-name",
    "--include-crds",
    "--kube-version",
    "--name-template",
    "--namespace",
    "--no-hooks",
    "--repo",
    "--short",
    "--skip-tests",
    "--untar",
    "--untardir",
    "--version",
    "-c",
    "-f",
];

pub fn run_if_called() -> Option<io::Error> {
    let link = env::args_os().next().filter(|own| Path::new(own).ends_with(NAME))?;
    let scratch = Path::new(&link).parent()?;
    let arguments: Vec<_> = env::args_os().skip(1).map(|it| it.to_string_lossy().into_owned()).collect();
    if let Some(argument) = arguments.iter().find(|argument| !is_allowed(argument, scratch)) {
        return Some(io::Error::other(format!("`helmCharts` may not pass {argument:.100} to helm")));
    }
    let is_template = arguments.first().is_some_and(|command| command == "template");
    Some(system::exec(Command::new("helm").args(arguments).args(is_template.then_some("--skip-schema-validation"))))
}

fn is_allowed(argument: &str, scratch: &Path) -> bool {
    let path = path_clean::clean(argument);
    match argument {
        _ if argument.starts_with('-') => FLAGS.contains(&argument),
        _ if argument.contains("{{") => false,
        _ if path.has_root() => path.starts_with(scratch),
        _ => !path.starts_with(".."),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_kustomize_s_own_flags_and_paths_in_the_scratch_folder_pass() {
        let passes = |argument| is_allowed(argument, Path::new("/tmp/s"));
        assert!(["template", "prod", "/tmp/s/chart", "-f", "https://a.invalid/charts"].into_iter().all(passes));
        assert!(!["--post-renderer=a", "--values", "/tmp/s/../a", "../a", "{{ env }}"].into_iter().any(passes));
    }
}
