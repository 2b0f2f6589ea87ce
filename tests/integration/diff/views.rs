//! Text, Markdown and JSON.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::*;

const GITHUB_LIMIT: usize = 65_536;

fn fleet(template: &Objects, count: usize) -> Objects {
    let text = template.to_documents();
    let cluster = |index| text.replace("demo", &format!("c{index:03}")).replace("c11e0000", &format!("c11e{index:04}"));
    Objects::parse(&(0..count).map(cluster).collect::<String>())
}

fn markdown(before: &Objects, after: &Objects) -> String {
    diff(before, after, &["--format", "markdown"]).exits(0).stdout
}

/// All of a page that a CommonMark parser does not take for code.
fn outside_code(page: &str) -> String {
    let mut is_in_block = false;
    let mut text = String::new();
    for event in Parser::new_ext(page, Options::all()) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_in_block = true,
            Event::End(TagEnd::CodeBlock) => is_in_block = false,
            Event::Text(part) | Event::Html(part) | Event::InlineHtml(part) if !is_in_block => text += &part,
            _ => {}
        }
    }
    text
}

#[test]
fn each_view_of_the_example_is_as_stored() {
    for (format, file) in [("text", "diff.txt"), ("markdown", "diff.md"), ("json", "diff.json")] {
        let arguments =
            ["diff", "examples/diff/after.yaml", "--previous", "examples/diff/before.yaml", "--format", format];
        assert_current(format!("testdata/diff/{file}"), &run(&arguments, "").exits(0).stdout);
    }
}

#[test]
fn the_published_schema_is_current() {
    assert_current("docs/diff.schema.json", &run(&["schema", "diff"], "").exits(0).stdout);
}

#[test]
fn a_component_has_one_line_of_short_names_and_json_has_the_ids() {
    let before = with_iam(cluster("workload"));
    let after = before.clone().set(IAM, "spec.location", "eastus2");
    let shown = diff(&before, &after, &[]).stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    let (needed, left) = shown.split_once("stays behind").unwrap();
    assert_contains(needed, "ingress: identity demo-ingress-demo-x7k2p in identities; ");
    assert_contains(left, "ingress: identity demo-ingress-demo-x7k2p in identities, client ID c11e0000-");
    assert_contains(
        &shown,
        "; 1 federated credential; Azure Red Hat OpenShift Cluster Ingress Operator on demo, demo-network, dns",
    );
    assert!(!shown.contains("/subscriptions/"), "{shown}");
    assert_contains(&changes(&before, &after)[0]["azureNeeds"].to_string(), "/resourceGroups/dns");
}

#[test]
fn one_change_to_many_clusters_is_shown_once() {
    let [before, after] = ["4.21.5", "4.22.3"].map(|it| fleet(&on_release(cluster("workload"), it), 200));
    for format in ["text", "markdown"] {
        let shown = diff(&before, &after, &["--format", format]).exits(0).stdout;
        assert_eq!(shown.matches("the release changes").count(), 1);
        assert_eq!(shown.matches("initContainers[cloud-token-minter]").count(), 1);
        assert!(shown.contains("clusters/c000") && shown.contains("clusters/c199") && shown.len() < 10_000, "{shown}");
    }
}

#[test]
fn a_comment_fits_and_keeps_every_kind_of_change_in_view() {
    let before = fleet(&cluster("workload-kms"), 50);
    let mut after =
        Objects::parse(&before.to_documents().replace("-0000-4000-8000-00000000000", "-0000-4000-8000-00000000010"));
    after.0.truncate(10);
    let comment = markdown(&before, &after);
    assert!(comment.len() <= GITHUB_LIMIT && comment.len() > GITHUB_LIMIT / 2, "{}", comment.len());

    let visible = outside_code(&comment);
    assert_contains(&visible, "cut short");
    assert_eq!(visible.matches("<details").count(), visible.matches("</details>").count());
    let place = |summary| visible.find(summary).unwrap_or_else(|| panic!("no {summary}"));
    assert!(place("the cluster is removed") < place("the client ID of kms changes"));
}

#[test]
fn a_huge_value_does_not_burst_a_comment() {
    let after = cluster("workload").set(CLUSTER, "spec.release.image", &"x".repeat(200_000));
    let comment = markdown(&cluster("workload"), &after);
    assert!(comment.len() <= GITHUB_LIMIT && comment.contains("the release changes"));
}

#[test]
fn values_stay_plain_text() {
    let before = cluster("workload");
    for value in [
        "` @NEEDLE #1",
        "``` NEEDLE",
        "x\n```\n# NEEDLE",
        "</details><b>NEEDLE",
        "[NEEDLE](a) | `` \u{1b}[31m",
        "\r~~~NEEDLE`",
    ] {
        for path in ["metadata.name", "spec.release.image", "azure.location", "azure.tenantID"] {
            let after = before.clone().set_json(CLUSTER, path, value.into());
            for (old, new) in [(&before, &after), (&after, &before)] {
                let comment = markdown(old, new);
                assert!(comment.contains("NEEDLE") && !outside_code(&comment).contains("NEEDLE"), "{path}: {comment}");
            }
            assert!(!diff(&before, &after, &[]).stdout.contains(['\u{1b}', '\r']));
        }
    }
}
