//! Docs, and the settings of CI and other developer tools. They reach no cluster, unless an environment reads them.

use std::path::Path;

const FOLDERS: [&str; 22] = [
    ".azure-pipelines",
    ".azuredevops",
    ".buildkite",
    ".cache",
    ".ci",
    ".circleci",
    ".devcontainer",
    ".direnv",
    ".git",
    ".github",
    ".gitlab",
    ".history",
    ".husky",
    ".idea",
    ".pipelines",
    ".tekton",
    ".terraform",
    ".venv",
    ".vscode",
    "doc",
    "docs",
    "node_modules",
];

const ENDINGS: [&str; 11] = ["adoc", "drawio", "html", "lock", "markdown", "md", "mdx", "puml", "rst", "svg", "txt"];

/// How the names of such files start, in lower case.
const NAMES: [&str; 29] = [
    ".drone.",
    ".git",
    ".golangci.",
    ".goreleaser.",
    ".pre-commit-",
    ".readthedocs.",
    ".renovaterc",
    ".sops.",
    ".travis.",
    ".woodpecker.",
    ".yamllint",
    "azure-pipelines",
    "bitbucket-pipelines.",
    "catalog-info.",
    "cloudbuild.",
    "codeowners",
    "compose.",
    "containerfile",
    "docker-compose",
    "dockerfile",
    "jenkinsfile",
    "justfile",
    "makefile",
    "mkdocs.",
    "package-lock.json",
    "package.json",
    "renovate.",
    "sonar-project.",
    "taskfile",
];

/// `path` starts at the root of the repository, so that the folders above that do not count.
pub fn is_harmless(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    path.iter().any(|folder| FOLDERS.iter().any(|it| folder == *it))
        || name.rsplit_once('.').is_some_and(|(_, ending)| ENDINGS.contains(&ending))
        || NAMES.iter().any(|start| name.starts_with(start))
}
