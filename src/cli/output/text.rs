//! Findings with their source line, for people.

use std::io::{self, BufWriter, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstream::{AutoStream, ColorChoice};

use super::{Summary, context, printable, subject};
use crate::functions::findings::Findings;
use crate::krm::{Finding, Report, Severity};

/// `anstream` honours NO_COLOR and CLICOLOR_FORCE, and knows a terminal from a pipe.
fn renderer(choice: ColorChoice) -> Renderer {
    if choice == ColorChoice::Never { Renderer::plain() } else { Renderer::styled() }
}

fn write(report: &Report, renderer: &Renderer, out: &mut impl Write) -> io::Result<()> {
    report.iter().try_for_each(|finding| writeln!(out, "{}\n", renderer.render(&[group(finding)])))
}

fn group(finding: &Finding) -> Group<'_> {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info => Level::INFO,
    };
    let mut group = Group::with_title(level.primary_title(printable(&finding.problem)).id(finding.rule.id));
    let file = finding.file.as_deref().map(printable);
    match (file, finding.position, &finding.excerpt) {
        (Some(file), Some(position), Some(excerpt)) => {
            let snippet = Snippet::source(&excerpt.line).line_start(position.line as usize).path(file);
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(excerpt.span.clone())));
        }
        (Some(file), Some(position), None) => {
            group =
                group.element(Origin::path(file).line(position.line as usize).char_column(position.column as usize));
        }
        (Some(file), None, _) => group = group.element(Origin::path(file)),
        (None, ..) => {}
    }
    let mut notes = vec![("in", subject(finding))];
    notes.extend(context(finding));
    let notes = notes.into_iter().map(|(label, text)| (Level::NOTE.with_name(label), text));
    let notes = notes.chain([(Level::HELP, printable(&finding.fix))]);
    group.elements(notes.filter(|(_, text)| !text.is_empty()).map(|(level, text)| level.message(text)))
}

pub fn print_to_stderr(report: &Findings) {
    // A closed stderr must not cost the output.
    let _ = write(report, &renderer(AutoStream::choice(&io::stderr())), &mut BufWriter::new(io::stderr().lock()));
}

/// `out` leads to standard output.
pub fn write_findings(report: &Report, out: &mut impl Write) -> io::Result<()> {
    write(report, &renderer(AutoStream::choice(&io::stdout())), out)
}

pub(super) fn write_with_summary(report: &Report, summary: &Summary, out: &mut impl Write) -> io::Result<()> {
    write_findings(report, out)?;
    writeln!(out, "{}", summary.line(report))
}
