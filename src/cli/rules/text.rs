//! The manual, for a terminal.

use std::fmt::Write;

use super::topics::SYMPTOMS;
use crate::azure::error_codes::ErrorCode;
use crate::cli::output::wrapped;
use crate::functions::catalog;
use crate::krm::Rule;

pub fn list(rules: impl IntoIterator<Item = &'static Rule>) -> String {
    rules.into_iter().map(|rule| format!("{:32}{:9}{}\n", rule.id, rule.severity, rule.summary)).collect()
}

pub fn rule(rule: &Rule) -> String {
    let mut text = format!("{} ({})\n\n", rule.id, rule.severity);
    text += &wrapped(rule.summary, "", "");
    text += "\n";
    text += &wrapped(rule.help, "", "");
    let symptoms = SYMPTOMS.iter().filter(|symptom| symptom.rules.contains(&rule.id));
    text += &section("Shows as", symptoms.map(|symptom| symptom.text));
    if let Some(example) = &rule.example {
        if let Some(previous) = example.previous {
            text += &manifests("The base revision", previous.trim_start());
        }
        text += &manifests("Bad", &example.bad());
        text += &manifests("Good", &example.good());
    }
    text
}

pub fn error_code(code: &ErrorCode) -> String {
    let mut text = wrapped(&format!("{} ({}): {}.", code.code, code.service, code.meaning), "", "");
    text += &section("Causes, the likeliest first", code.refusal.causes().iter().copied());
    let rules: Vec<_> = catalog::all().filter(|rule| code.refusal.rules().contains(&rule.id)).collect();
    if rules.is_empty() {
        text += "\nNo rule can tell this from the manifests.\n";
    }
    text += &section("Rules that find it", rules.iter().map(|rule| format!("{}: {}", rule.id, rule.summary)));
    text + "\nTo find the cluster, the component and the fix:\n\n    hcp-identity verify PATH... --log FILE\n"
}

/// A list under a heading, or nothing if the list is empty.
fn section(heading: &str, entries: impl Iterator<Item = impl AsRef<str>>) -> String {
    let list: String = entries.map(|entry| wrapped(entry.as_ref(), "  - ", "    ")).collect();
    if list.is_empty() { list } else { format!("\n{heading}:\n{list}") }
}

fn manifests(heading: &str, yaml: &str) -> String {
    let mut text = format!("\n{heading}:\n\n");
    for line in yaml.lines() {
        let _ = writeln!(text, "    {line}");
    }
    text
}
