//! No page links to a file or a heading that is not there.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use pulldown_cmark::{BrokenLink, Event, LinkType, Options, Parser, Tag, TagEnd};
use walkdir::WalkDir;

use crate::support::*;

#[derive(Default)]
struct Page {
    anchors: HashSet<String>,
    links: Vec<String>,
}

impl Page {
    fn parse(text: &str) -> Self {
        let mut page = Self::default();
        let mut heading = None;
        let mut repeats = HashMap::new();
        // `[text][label]` without a definition is a dead link too. `[text]` alone is prose.
        let undefined = |link: BrokenLink<'_>| {
            (link.link_type != LinkType::Shortcut).then(|| (format!("[{}]", link.reference).into(), "".into()))
        };
        for event in Parser::new_with_broken_link_callback(text, Options::ENABLE_TABLES, Some(undefined)) {
            match event {
                Event::Start(Tag::Link { link_type: LinkType::Email, .. }) => {}
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::Heading { .. }) => heading = Some(String::new()),
                Event::Text(text) | Event::Code(text) => heading.iter_mut().for_each(|it| it.push_str(&text)),
                Event::End(TagEnd::Heading(_)) => {
                    let anchor = anchor(&heading.take().unwrap());
                    let earlier = repeats.entry(anchor.clone()).or_insert(0);
                    page.anchors.insert(if *earlier == 0 { anchor } else { format!("{anchor}-{earlier}") });
                    *earlier += 1;
                }
                _ => {}
            }
        }
        page
    }
}

/// As GitHub derives it from a heading.
fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "").replace(' ', "-")
}

fn files(root: &Path) -> impl Iterator<Item = PathBuf> {
    let is_source = |entry: &walkdir::DirEntry| !["target", ".git"].iter().any(|name| entry.file_name() == *name);
    WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_source).map(|entry| entry.unwrap().into_path())
}

/// Each as `page: link`. Paths are compared as text, since macOS would find one in the wrong letter case.
fn dead_links(root: &Path) -> Vec<String> {
    let files: HashSet<_> = files(root).collect();
    let pages = files.iter().filter(|file| file.extension().is_some_and(|ending| ending == "md"));
    let pages: HashMap<_, _> = pages.map(|file| (file, Page::parse(&fs::read_to_string(file).unwrap()))).collect();
    let is_alive = |file: &Path, link: &str| {
        let link = percent_decode_str(link).decode_utf8_lossy();
        let (path, anchor) = link.split_once('#').unwrap_or((&link, ""));
        let target = if path.is_empty() { file.into() } else { path_clean::clean(file.join("..").join(path)) };
        let page = pages.get(&target).or_else(|| pages.get(&target.join("README.md")));
        files.contains(&target) && (anchor.is_empty() || page.is_some_and(|page| page.anchors.contains(anchor)))
    };
    let mut dead = Vec::new();
    for (file, page) in &pages {
        let own = page.links.iter().filter(|link| !link.contains("://") && !link.starts_with("mailto:"));
        let name = file.strip_prefix(root).unwrap().display();
        dead.extend(own.filter(|link| !is_alive(file, link)).map(|link| format!("{name}: {link}")));
    }
    dead.sort();
    dead
}

#[test]
fn no_page_has_a_dead_link() {
    assert_eq!(dead_links(Path::new(env!("CARGO_MANIFEST_DIR"))), [""; 0]);
}

#[test]
fn a_missing_file_heading_or_label_is_a_dead_link() {
    let page = "# Top\n[a](docs/b.md#a-flag---x) [b](docs/b.md#twice-1) [c](docs/) [d](#top) [e](https://example.com)\n\
        [f](docs/B.md) [g](docs/b.md#twice-2) [h](#code) [i][label] ![j](j.png)\n```\n# code\n[k](k.md)\n```\n";
    let root = folder(&[("a.md", page), ("docs/b.md", "# A flag, `--x`\n## Twice\n## Twice\n[up](../a.md#top)")]);
    let dead = ["#code", "[label]", "docs/B.md", "docs/b.md#twice-2", "j.png"];
    assert_eq!(dead_links(root.path()), dead.map(|link| format!("a.md: {link}")));
}

#[test]
fn each_page_that_a_message_or_a_script_names_is_there() {
    let mention = regex_lite::Regex::new(r"(?:^|[\s`(])((?:docs|functions)/[a-zA-Z/-]+\.md)").unwrap();
    let sources = ["src", "e2e", "examples", "packaging"]
        .into_iter()
        .flat_map(|it| files(&in_repository(it)).collect::<Vec<_>>());
    for source in sources.filter(|path| path.is_file()) {
        let text = fs::read_to_string(&source).unwrap_or_default();
        for found in mention.captures_iter(&text) {
            assert!(in_repository(&found[1]).is_file(), "{} names {}", source.display(), &found[1]);
        }
    }
}
