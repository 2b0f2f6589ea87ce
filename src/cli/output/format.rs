//! The formats in which a command prints its findings. A new one is a variant here, and its line in the `match`.

use std::io::{self, Write};

use anyhow::Result;
use serde_json::Value as Json;

use super::{Summary, azure_pipelines, github, gitlab, junit, sarif, text, to_stdout};
use crate::functions::findings::Findings;
use crate::krm::Report;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Sarif,
    Github,
    Gitlab,
    Azure,
    Junit,
}

impl Format {
    pub fn print(self, findings: &Findings, summary: Summary) -> Result<()> {
        let summary = summary.suppressed(findings.suppressed);
        to_stdout(|out| self.write(findings, &summary, out))
    }

    pub(super) fn write(self, report: &Report, summary: &Summary, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Text => text::write_with_summary(report, summary, out),
            Self::Json => write_json(&krm_results(report), out),
            Self::Sarif => write_json(&sarif::log(report), out),
            Self::Github => github::write(report, out),
            Self::Gitlab => write_json(&gitlab::report(report), out),
            Self::Azure => azure_pipelines::write(report, summary, out),
            Self::Junit => junit::write(report, summary, out),
        }
    }
}

fn krm_results(report: &Report) -> Json {
    let results: Json = report.iter().map(|finding| finding.to_result(true)).collect();
    Json::from_iter([("results", results)])
}

fn write_json(json: &Json, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{json:#}")
}
