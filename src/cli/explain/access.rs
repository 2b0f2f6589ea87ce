//! `explain --azure`: the rows of an audit, as a table, JSON or CSV.

use std::fmt::Write;

use anyhow::{Result, bail, ensure};
use csv::{QuoteStyle, WriterBuilder};
use serde_json::{Value as Json, json};

use super::{Arguments, Format};
use crate::azure::ArmId;
use crate::cli::output::{self, printable};
use crate::cli::{Outcome, driver, dumps, input};
use crate::functions::explain::access::{self, AccessRow};
use crate::functions::findings::Policy;
use crate::functions::verify::azure::review_dumps;
use crate::inventory::audit::{Audited, audit};

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let Arguments { input, filter, azure, format } = arguments;
    input::ensure_one_stdin(input.paths.iter().chain(azure))?;
    let mut revision = driver::load(&input.without(azure))?;
    let mut report = revision.take_reports();
    let inventory = dumps::read_for(&mut revision, azure, &mut report)?;
    report.extend(review_dumps(&inventory));
    let clusters = revision.clusters(filter)?;
    report.extend(clusters.iter().filter_map(|(_, intent)| intent.mode.fault().cloned()));
    let audited = audit(&dumps::fleet(&revision, &report)?, &inventory);
    let findings = revision.finish(report, Policy::Write);
    output::text::print_to_stderr(&findings);
    ensure!(
        !clusters.is_empty(),
        "there is no HostedCluster on Azure or ARO HCP cluster in the input; check the paths"
    );

    let is_shown =
        |it: &&Audited<'_>| filter.name().is_none() || it.users.iter().any(|user| filter.matches(&user.intent.id));
    let rows: Vec<_> = audited.iter().filter(is_shown).flat_map(access::rows).collect();
    let printed = match format {
        Format::Table => output::print(table(&rows)),
        Format::Json => output::print_json(&json!({"access": rows})),
        Format::Csv => output::print(csv(&rows)?),
        Format::Mermaid => bail!("--azure gives a list, so its --format is table, json or csv"),
    }?;
    Ok(if findings.has_errors() { Outcome::Failed } else { printed })
}

fn table(rows: &[AccessRow]) -> String {
    let (mut text, mut cluster) = (String::new(), None);
    for row in rows {
        if cluster.replace(&row.cluster) != Some(&row.cluster) {
            let title = if row.cluster.is_empty() { "used by no cluster" } else { &row.cluster };
            text += &output::wrapped(title, if text.is_empty() { "" } else { "\n" }, "");
        }
        let (indent, words) = match row.kind {
            "identity" => {
                let names = [&row.component, &row.identity, &row.client_id].map(String::as_str);
                ("", Vec::from_iter(names.into_iter().filter(|it| !it.is_empty())).join(", "))
            }
            "federatedCredential" if row.issuer.is_empty() => ("  ", format!("trusts {}", row.subject)),
            _ if row.scope.is_empty() && !row.role.is_empty() => ("  ", format!("has {}", row.role)),
            "federatedCredential" => ("  ", format!("trusts {} from {}", row.subject, row.issuer)),
            _ => ("  ", format!("has {} on {}", row.role, place(&row.scope))),
        };
        // A row stays on one line, so that grep finds it with its status.
        let _ = writeln!(text, "  {:14}{indent}{}", row.status, printable(&words));
    }
    text
}

fn place(scope: &str) -> String {
    let Some(id) = ArmId::parse(scope) else { return scope.into() };
    match (id.subscription(), id.group(), id.below_provider()) {
        (_, Some(group), Some(_)) => format!("{} in {group}", id.name().unwrap_or_default()),
        (_, Some(group), None) => format!("the resource group {group}"),
        (Some(subscription), None, None) => format!("the subscription {subscription}"),
        _ => scope.into(),
    }
}

fn csv(rows: &[AccessRow]) -> Result<Vec<u8>> {
    // Some spreadsheets also split at a semicolon outside quotes.
    let mut writer = WriterBuilder::new().quote_style(QuoteStyle::Always).from_writer(Vec::new());
    let fields = |row: &AccessRow| serde_json::from_value::<serde_json::Map<String, Json>>(serde_json::to_value(row)?);
    writer.write_record(fields(&AccessRow::default())?.keys())?;
    for row in rows {
        writer.write_record(fields(row)?.values().map(|value| cell(value.as_str().unwrap_or_default())))?;
    }
    Ok(writer.into_inner()?)
}

/// A spreadsheet runs a cell that starts with one of these signs, and shows one that starts with `'` as text.
fn cell(text: &str) -> String {
    let text = printable(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{text}") } else { text }
}
