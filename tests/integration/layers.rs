//! Reads the imports of `src/`: no module imports one above it, and no function imports another.

use regex_lite::Regex;
use walkdir::WalkDir;

use crate::support::{in_repository, read};

/// From the bottom up.
const LAYERS: [&str; 13] = [
    "yaml",
    "krm",
    "azure",
    "cluster",
    "config",
    "intent",
    "wiring",
    "inventory",
    "workload",
    "functions",
    "build",
    "cli",
    "invariants",
];

/// The files of `functions/` that are no function, and put the functions together.
const COMPOSERS: [&str; 4] = ["catalog", "findings", "generate", "review"];

/// Each `crate::` or `super::` path in the source of `module`, from the crate's root.
fn imports(module: &[&str], source: &str) -> Vec<Vec<String>> {
    let code: String = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let code = code.split("#[cfg(test)]mod tests {").next().unwrap();
    let path = Regex::new(r"\b((?:crate::|(?:super::)+)(?:\w+::)*)(\w+|\{[^;]*;)").unwrap();
    let entry = Regex::new(r"[{,]\s*((?:\w+::)*\w+)").unwrap();
    let inner_group = Regex::new(r"::\{[^{}]*\}").unwrap();
    let mut found = Vec::new();
    for parts in path.captures_iter(code) {
        let group = inner_group.replace_all(&parts[2], "");
        let entries: Vec<_> = entry.captures_iter(&group).map(|entry| entry[1].to_owned()).collect();
        for end in if entries.is_empty() { vec![parts[2].to_owned()] } else { entries } {
            let mut resolved: Vec<String> = module.iter().map(|&name| name.into()).collect();
            for segment in format!("{}{end}", &parts[1]).split("::") {
                match segment {
                    "crate" => resolved.clear(),
                    "super" => drop(resolved.pop()),
                    name => resolved.push(name.into()),
                }
            }
            found.push(resolved);
        }
    }
    found
}

fn is_allowed(module: &[&str], import: &[String]) -> bool {
    let height =
        |name: &str| LAYERS.iter().position(|layer| *layer == name).unwrap_or_else(|| panic!("{name} has no layer"));
    match (module, import) {
        (["functions", function, ..], [layer, other, ..]) if layer == "functions" => {
            COMPOSERS.contains(function) || function == other
        }
        _ => height(&import[0]) <= height(module[0]),
    }
}

fn violations(module: &[&str], source: &str) -> Vec<String> {
    let forbidden = imports(module, source).into_iter().filter(|import| !is_allowed(module, import));
    forbidden.map(|import| format!("{} imports {}", module.join("::"), import.join("::"))).collect()
}

#[test]
fn each_module_imports_only_what_lies_below_it() {
    let root = in_repository("src");
    let mut found = Vec::new();
    let mut modules = 0;
    for entry in WalkDir::new(&root).min_depth(2) {
        let file = entry.unwrap().into_path();
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let module: Vec<_> = path.iter().map(|name| name.to_str().unwrap()).filter(|name| *name != "mod").collect();
        if file.extension().is_some_and(|extension| extension == "rs") && !module.contains(&"tests") {
            found.extend(violations(&module, &read(&file)));
            modules += 1;
        }
    }
    assert!(modules > 100);
    assert_eq!(found, [""; 0]);
}

#[test]
fn every_form_of_a_forbidden_import_is_seen() {
    let forbidden: [(&[&str], &str); 6] = [
        (&["krm", "item"], "use crate::config::Configs;"),
        (&["krm", "item"], "use crate::{yaml::{Node, Tree}, cli};"),
        (&["intent"], "fn f() { super::wiring::expected() }"),
        (&["functions", "capz"], "use super::{\n    wire,\n};"),
        (&["functions", "check", "rules", "one"], "use super::super::super::iam::NAME;"),
        (&["functions", "diff"], "use crate::functions::catalog;"),
    ];
    for (module, source) in forbidden {
        assert_eq!(violations(module, source).len(), 1, "{source}");
    }
    assert_eq!(
        violations(&["functions", "wire", "msi"], "use super::rules::{MSI, PROXY}; use crate::krm::Report;"),
        [""; 0]
    );
}
