//! A diff for a comment on a pull request.
//!
//! Whatever comes from the input stands in a code span or a code block. Only there does GitHub leave all of markup,
//! mentions, references and links alone.

use super::groups::{self, Group, Label, Line};
use super::text;
use crate::cli::output::{self, printable};
use crate::functions::diff::Diff;
use crate::krm::{Finding, Report, Severity};

/// The first line, by which a workflow finds its own comment again.
const MARKER: &str = "<!-- hcp-identity diff -->";

/// GitHub takes 65,536 characters. This counts bytes, and leaves room for a few lines of the user's own.
const MAX_BYTES: usize = 64_000;
/// Kept free for the sentence that says what was left out.
const CLOSING_BYTES: usize = 200;

const MAX_CLUSTERS_IN_HEAD: usize = 5;
const MAX_LINES_IN_HEAD: usize = 9;
const MAX_CHARACTERS_IN_SPAN: usize = 400;

struct Section {
    /// Always in view.
    head: String,
    /// The tag that opens the fold, with its title.
    fold: &'static str,
    /// Plain text, which is cut short if the comment would be too long.
    details: String,
}

pub fn render(diff: &Diff, verdict: &str) -> String {
    let mut comment = format!("{MARKER}\n## What this does to the clusters\n\n{verdict}\n");
    // What was not compared may be worse than anything that was.
    let groups = groups::of(&diff.changes);
    let mut sections: Vec<_> = results(&diff.report).into_iter().chain(groups.iter().map(section)).collect();

    let mut room = MAX_BYTES - CLOSING_BYTES - comment.len();
    let fitting = sections.iter().map_while(|section| {
        room = room.checked_sub(section.head.len())?;
        Some(())
    });
    let left_out = sections.split_off(fitting.count());
    let folds = folds(&sections, room);
    let is_cut = sections.iter().zip(&folds).any(|(section, fold)| !fold.contains(&section.details));
    for (section, fold) in sections.iter().zip(&folds) {
        comment.extend([section.head.as_str(), fold]);
    }
    if !left_out.is_empty() {
        comment += &format!("\n**{} more kinds of change do not fit in a comment.**\n", left_out.len());
    }
    if is_cut || !left_out.is_empty() {
        comment += "\nThis comment is cut short. `hcp-identity diff --format text` prints everything.\n";
    }
    comment
}

fn results(report: &Report) -> Option<Section> {
    let worst = report.iter().map(|finding| finding.severity).max()?;
    let (head, fold) = match worst {
        Severity::Info | Severity::Warning => ("", "<details><summary>Notes on what was compared</summary>"),
        Severity::Error => ("\n### Not compared\n", "<details open><summary>Why</summary>"),
    };
    let mut findings: Vec<_> = report.iter().collect();
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    let entry = |finding: &Finding| {
        let file = finding.file.as_ref().map(|file| format!("{file}: ")).unwrap_or_default();
        let message = output::full_message(finding).replace('\n', "; ");
        output::wrapped(&format!("{}[{}] {file}{message}", finding.severity, finding.rule.id), "", "  ")
    };
    Some(Section { head: head.into(), fold, details: findings.into_iter().map(entry).collect() })
}

fn section(group: &Group<'_>) -> Section {
    let mut head = format!("\n### {}: {}\n\n", capitalised(&group.rating()), group.summary);
    let named: Vec<_> = group.clusters.iter().take(MAX_CLUSTERS_IN_HEAD).map(|name| span(name)).collect();
    let unnamed = group.clusters.len() - named.len();
    head += &named.join(", ");
    head += &if unnamed > 0 { format!(" and {unnamed} more\n") } else { "\n".into() };

    let is_brief = |line: &Line| {
        matches!(line.label, Label::Id | Label::At | Label::Old | Label::New | Label::Note | Label::Restarts)
            && line.text.chars().count() <= MAX_CHARACTERS_IN_SPAN
    };
    let (mut in_view, mut folded) = (Vec::new(), Vec::new());
    for line in &group.common {
        if is_brief(line) && in_view.len() < MAX_LINES_IN_HEAD { in_view.push(line) } else { folded.push(line) }
    }
    if !in_view.is_empty() {
        head += &format!("\n{}", block(&text::table(in_view, "")));
    }
    let clusters = Line { label: Label::Cluster, text: group.clusters.join(", ") };
    folded.extend((unnamed > 0 && group.variants.is_empty()).then_some(&clusters));
    let needs_azure = group.variants.iter().flatten().chain(&group.common).any(|line| line.label == Label::Needs);
    let fold = match needs_azure {
        true => "<details><summary>Details, and <b>what Azure needs first</b></summary>",
        false => "<details><summary>Details</summary>",
    };
    Section { head, fold, details: text::table(folded, "") + &text::variants(group, "") }
}

/// The fold of each section, in `room` bytes together. Short ones stay whole, and the long ones share the rest.
fn folds(sections: &[Section], mut room: usize) -> Vec<String> {
    let mut shortest_first: Vec<_> = sections.iter().enumerate().collect();
    shortest_first.sort_by_key(|(_, section)| section.details.len());
    let mut folds = vec![String::new(); sections.len()];
    for (done, (index, section)) in shortest_first.into_iter().enumerate() {
        folds[index] = fold(section, room / (sections.len() - done));
        room -= folds[index].len();
    }
    folds
}

/// As many lines of the details as fit in `room` bytes. Empty if none does.
fn fold(section: &Section, room: usize) -> String {
    let lines: Vec<_> = section.details.split_inclusive('\n').collect();
    let with_lines = |count: usize| {
        let rest =
            if count < lines.len() { format!("... and {} more lines\n", lines.len() - count) } else { String::new() };
        format!("\n{}\n\n{}\n</details>\n", section.fold, block(&(lines[..count].concat() + &rest)))
    };
    let counts: Vec<_> = (1..=lines.len()).collect();
    let fitting = &counts[..counts.partition_point(|&count| with_lines(count).len() <= room)];
    fitting.last().map(|&count| with_lines(count)).filter(|fold| fold.len() <= room).unwrap_or_default()
}

fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

/// More backticks than `text` has in a row, and at least `least`.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    "`".repeat(least.max(longest + 1))
}

/// `lines` ends with a line break.
fn block(lines: &str) -> String {
    let fence = fence(lines, 3);
    format!("{fence}text\n{lines}{fence}\n")
}

fn span(text: &str) -> String {
    let text = format!("{:.MAX_CHARACTERS_IN_SPAN$}", printable(text));
    let fence = fence(&text, 1);
    // The spaces part a backtick of the text from the fence, and are not shown.
    if fence.len() > 1 || text.is_empty() { format!("{fence} {text} {fence}") } else { format!("`{text}`") }
}
