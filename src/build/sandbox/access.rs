//! What a builder in the sandbox gets to see: which files, and which variables.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// What any program needs in order to run.
const SYSTEM: [&str; 16] = [
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/lib",
    "/nix/store",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/sys/kernel/mm/transparent_hugepage",
];
/// Beside the `bin` of a program, in a prefix such as conda's or Homebrew's.
const IN_PREFIX: [&str; 5] = ["lib", "libexec", "share/git-core", "ssl", "etc/gitconfig"];

/// With `--allow-remote`: how to find a host and trust it.
const NETWORK_SETTINGS: [&str; 15] = [
    "/etc/ca-certificates",
    "/etc/crypto-policies",
    "/etc/gai.conf",
    "/etc/gitconfig",
    "/etc/host.conf",
    "/etc/hosts",
    "/etc/nsswitch.conf",
    "/etc/passwd",
    "/etc/pki",
    "/etc/resolv.conf",
    "/etc/services",
    "/etc/ssh",
    "/etc/ssl",
    "/usr/local/share/ca-certificates",
    "/usr/local/ssl",
];
/// With `--allow-remote`: how git and helm sign in, from the home folder.
const CREDENTIALS: [&str; 7] =
    [".config/git", ".config/helm/registry", ".docker/config.json", ".git-credentials", ".gitconfig", ".netrc", ".ssh"];
/// The variables that name more such files.
const FILE_VARIABLES: [&str; 6] =
    ["CURL_CA_BUNDLE", "GIT_CONFIG_GLOBAL", "GIT_SSL_CAINFO", "HELM_REGISTRY_CONFIG", "SSL_CERT_DIR", "SSL_CERT_FILE"];
/// How the names of the other variables for fetching start, in capitals.
const FETCH_VARIABLES: [&str; 8] =
    ["ALL_PROXY", "GIT_ASKPASS", "GIT_CONFIG_", "GIT_SSH", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "SSH_"];

#[derive(Serialize, Deserialize)]
pub struct Access {
    /// Programs there may be run.
    pub readable: Vec<OsString>,
    pub scratch: OsString,
    pub has_network: bool,
}

impl Access {
    pub fn of(program: &Path, scratch: &Path, has_network: bool) -> Self {
        let mut readable: Vec<_> = SYSTEM.iter().map(PathBuf::from).chain(program_folders()).collect();
        let helpers = ["helm", "git"].into_iter().filter_map(super::locate);
        for real in helpers.chain([program.into()]).filter_map(|file| file.canonicalize().ok()) {
            let prefix = real.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
            readable.extend(prefix.into_iter().flat_map(|prefix| IN_PREFIX.map(|name| prefix.join(name))));
            readable.push(real);
        }
        if has_network {
            readable.extend(env::current_exe());
            readable.extend(NETWORK_SETTINGS.map(PathBuf::from));
            readable.extend(env::home_dir().into_iter().flat_map(|home| CREDENTIALS.map(|name| home.join(name))));
            readable.extend(FILE_VARIABLES.into_iter().filter_map(env::var_os).map(PathBuf::from));
        }
        // A folder on the PATH may be one that holds much else.
        let private = [env::current_dir().ok(), env::home_dir(), Some(scratch.into())];
        readable.retain(|path| !private.iter().flatten().any(|private| private.starts_with(path)));
        Self { readable: readable.into_iter().map(Into::into).collect(), scratch: scratch.into(), has_network }
    }
}

pub fn program_folders() -> Vec<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).filter_map(|folder| std::path::absolute(folder).ok()).collect()
}

/// None of the job's tokens is among these, so none can get into the output.
pub fn environment(scratch: &Path, has_network: bool) -> Vec<(OsString, OsString)> {
    let own = [
        ("PATH", env::join_paths(program_folders()).unwrap_or_default()),
        ("HOME", scratch.into()),
        ("KUBECONFIG", scratch.join("no-kubeconfig").into()),
        ("HELM_CACHE_HOME", scratch.join("helm-cache").into()),
        ("HELM_REPOSITORY_CONFIG", scratch.join("no-repositories.yaml").into()),
    ];
    let is_for_fetching = |(name, _): &(OsString, OsString)| {
        let name = name.to_string_lossy().to_ascii_uppercase();
        name == "HOME" || FILE_VARIABLES.iter().chain(&FETCH_VARIABLES).any(|start| name.starts_with(start))
    };
    let inherited = env::vars_os().filter(|variable| has_network && is_for_fetching(variable));
    own.into_iter().map(|(name, value)| (name.into(), value)).chain(inherited).collect()
}
