use clap::ValueEnum;

use super::{Format, Summary, brief, wrapped};
use crate::krm::rules::MALFORMED;
use crate::krm::{Finding, Report, Severity};

fn printed(format: Format, findings: Vec<Finding>) -> String {
    let mut out = Vec::new();
    format.write(&Report::from_iter(findings), &Summary::checked(1), &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn every_format_shows_the_environment_the_cluster_and_each_detail() {
    let finding = Finding::new(&MALFORMED, "the problem", "the fix");
    let finding = Finding { environment: Some("envs/prod".into()), cluster: Some("clusters/web".into()), ..finding }
        .with_detail("cause", "the first\u{1b}[2J")
        .with_detail("cause", "the second");
    let outputs = Format::value_variants().iter().map(|format| printed(*format, vec![finding.clone()]));
    for output in outputs.chain([brief::line(&finding)]) {
        for wanted in ["the problem", "the fix", "envs/prod", "clusters/web", "cause", "the first", "the second"] {
            assert!(output.contains(wanted), "no {wanted:?} in {output}");
        }
        assert!(!output.contains("\u{1b}[2J"), "{output}");
    }
}

#[test]
fn sarif_keeps_the_most_severe_of_too_many_findings_and_says_so() {
    let error = Finding::new(&MALFORMED, "problem", "fix");
    let mut findings = vec![error.clone().with_severity(Severity::Warning); 25_000];
    findings.push(error);
    let log: serde_json::Value = serde_json::from_str(&printed(Format::Sarif, findings)).unwrap();
    let results = log["runs"][0]["results"].as_array().unwrap();
    assert_eq!((results.len(), results[0]["level"].as_str()), (25_000, Some("error")));
    assert!(log["runs"][0]["invocations"].to_string().contains("25000 most severe of 25001"));
}

#[test]
fn text_is_wrapped_at_spaces_only() {
    let id = "a-b/".repeat(30);
    assert_eq!(wrapped(&format!("scope {id} end"), "> ", "  "), format!("> scope\n  {id}\n  end\n"));
}

#[test]
fn a_value_cannot_turn_the_text_around() {
    assert_eq!(super::printable("a\u{202e}b"), "a\\u{202e}b");
}

#[test]
fn a_value_cannot_give_azure_pipelines_a_command() {
    let command = "##vso[task.complete result=Succeeded;]";
    let error = Finding { file: Some("a;b]%0A.yaml".into()), ..Finding::new(&MALFORMED, format!("\n{command}"), "") };
    let note = error.clone().with_severity(Severity::Info).with_detail("cause", format!("a\n#{command}"));
    let output = printed(Format::Azure, vec![error, note]);
    let [issue, note, _summary] = output.lines().collect::<Vec<_>>()[..] else { panic!("{output}") };
    let start = "##vso[task.logissue type=error;sourcepath=a%3Bb%5D%AZP250A.yaml;code=package/malformed;]";
    assert!(issue.starts_with(start), "{issue}");
    assert!(!note.contains("##vso["), "{note}");
}

#[test]
fn junit_fails_only_errors_and_gives_each_test_a_name_of_its_own() {
    let error = Finding::new(&MALFORMED, "</failure> & \u{ffff}", "");
    let output = printed(Format::Junit, vec![error.clone(), error.with_severity(Severity::Warning)]);
    for wanted in
        [r#"tests="3" failures="1" errors="0" skipped="1""#, r#"name=". (2)""#, "&lt;/failure&gt; &amp; \\u{ffff}"]
    {
        assert!(output.contains(wanted), "no {wanted:?} in {output}");
    }
}
