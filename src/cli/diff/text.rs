//! A diff for a terminal.

use anstyle::{AnsiColor, Style};

use super::groups::{self, Group, Label, Line};
use crate::cli::output;
use crate::functions::diff::{Diff, Impact};

const LABEL_WIDTH: usize = 14;

pub fn render(diff: &Diff, has_colours: bool) -> String {
    let mut text = String::new();
    for group in groups::of(&diff.changes) {
        let style = if has_colours { style(group.impact) } else { Style::new() };
        text += &format!("{style}{}{style:#}: {}\n{}\n", group.rating(), group.summary, body(&group));
    }
    text
}

fn style(impact: Impact) -> Style {
    let colour = match impact {
        Impact::Safe => AnsiColor::Green,
        Impact::Disruptive => AnsiColor::Yellow,
        Impact::Destructive => AnsiColor::Red,
    };
    colour.on_default().bold()
}

fn body(group: &Group<'_>) -> String {
    if group.variants.is_empty() {
        let clusters = Line { label: Label::Cluster, text: group.clusters.join(", ") };
        return table([&clusters].into_iter().chain(&group.common), "  ");
    }
    table(&group.common, "  ") + &variants(group, "  ")
}

/// What differs between the clusters of `group`, each part indented below the clusters that it is about.
pub fn variants(group: &Group<'_>, indent: &str) -> String {
    let parts = group.variants.iter().filter_map(|lines| lines.split_first());
    parts.map(|(clusters, own)| table([clusters], indent) + &table(own, &format!("{indent}  "))).collect()
}

/// Two columns. A label stands only beside the first of its lines, and a line that wraps hangs further in.
pub fn table<'l>(lines: impl IntoIterator<Item = &'l Line>, indent: &str) -> String {
    let (mut text, mut last_label) = (String::new(), None);
    for line in lines {
        let label = if last_label.replace(line.label) == Some(line.label) { "" } else { line.label.text() };
        let first = format!("{indent}{label:LABEL_WIDTH$}");
        text += &output::wrapped(&line.text, &first, &" ".repeat(first.len() + 2));
    }
    text
}
