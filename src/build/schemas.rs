//! Helm opens each URL and file that a chart's `values.schema.json` refers to. So it gets a schema only if that is
//! shown to be complete in itself. Any other is left out: a schema can refuse values, and cannot change the output.

use std::path::Path;

use serde_json::Value as Json;

use super::budget::Budget;
use super::tools::{Files, failure};
use super::{chart, packed};
use crate::krm::Parsed;

const FILE_NAME: &str = "values.schema.json";
const MAX_NESTING: usize = 16;
/// Below json-schema.org. Helm has these built in.
const DRAFTS: [&str; 6] =
    ["schema", "draft-04/schema", "draft-06/schema", "draft-07/schema", "draft/2019-09/schema", "draft/2020-12/schema"];

/// `files`, in whose charts and packed subcharts no schema refers to anything outside itself.
pub fn self_contained(files: &Files) -> Parsed<Files> {
    let is_in_chart = |path: &Path| path.ancestors().any(|above| files.contains_key(&above.join(chart::FILE_NAME)));
    filtered(files, &is_in_chart, 0, &Budget::new("its packed charts"))
}

fn filtered(files: &Files, is_in_chart: &dyn Fn(&Path) -> bool, depth: usize, budget: &Budget) -> Parsed<Files> {
    if depth > MAX_NESTING {
        return Err(failure(format!("its packed charts nest more than {MAX_NESTING} deep"), "flatten them"));
    }
    let mut kept = Files::new();
    for (path, content) in files {
        let is_subchart = packed::is_packed(path) && path.iter().any(|folder| folder == "charts");
        let content = if path.ends_with(FILE_NAME) && is_in_chart(path) {
            rewritten(content).map(Into::into)
        } else if is_subchart && is_in_chart(path) {
            let inner = filtered(&packed::unpack(content, budget)?, &|_| true, depth + 1, budget)?;
            Some(packed::pack(&inner)?.into())
        } else {
            Some(content.clone())
        };
        kept.extend(content.map(|content| (path.clone(), content)));
    }
    Ok(kept)
}

/// The schema as it was understood here, so that helm cannot read it in another way.
fn rewritten(content: &[u8]) -> Option<Vec<u8>> {
    let mut schema: Json =
        serde_json::from_slice(content.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(content)).ok()?;
    // With an ID, a reference to `#/definitions/a` is one to a URL.
    schema.as_object_mut()?.retain(|key, _| key != "$id" && key != "id");
    is_self_contained(&schema).then(|| schema.to_string().into_bytes())
}

fn is_self_contained(schema: &Json) -> bool {
    let is_inert = |(key, value): (&String, &Json)| match (key.as_str(), value) {
        ("$ref" | "$dynamicRef" | "$recursiveRef" | "$id" | "id", Json::String(target)) => target.starts_with('#'),
        ("$schema", Json::String(url)) => is_built_in(url),
        _ => is_self_contained(value),
    };
    match schema {
        Json::Object(entries) => entries.iter().all(is_inert),
        Json::Array(items) => items.iter().all(is_self_contained),
        _ => true,
    }
}

fn is_built_in(url: &str) -> bool {
    let draft = ["http://json-schema.org/", "https://json-schema.org/"].iter().find_map(|site| url.strip_prefix(site));
    draft.is_some_and(|draft| DRAFTS.contains(&draft.strip_suffix('#').unwrap_or(draft)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_schema_that_is_complete_in_itself_is_kept() {
        for (schema, is_kept) in [
            (r##"{"$schema": "http://json-schema.org/draft-07/schema#", "items": {"$ref": "#/$defs/a"}}"##, true),
            (r#"{"$id": "https://a.invalid/s", "properties": {"id": {"type": "string"}}}"#, true),
            (r#"{"$ref": "https:\/\/a.invalid\/s"}"#, false),
            (r#"{"allOf": [{"\u0024ref": "../s.json"}]}"#, false),
            (r#"{"$schema": "https://a.invalid/s"}"#, false),
            (r#"{"$dynamicRef": "file:///s"}"#, false),
            (r##"{"items": {"$id": "https://a.invalid/s", "$ref": "#/a"}}"##, false),
            ("no JSON", false),
        ] {
            assert_eq!(rewritten(schema.as_bytes()).is_some(), is_kept, "{schema}");
        }
    }

    #[test]
    fn a_packed_subchart_is_looked_into_at_any_depth() {
        let with = |name: &str, content: &[u8]| {
            Files::from([(chart::FILE_NAME.into(), b"name: a"[..].into()), (name.into(), content.into())])
        };
        let inner = packed::pack(&with(FILE_NAME, br#"{"$ref": "https://a.invalid/s"}"#)).unwrap();
        let outer = packed::pack(&with("charts/b.tgz", &inner)).unwrap();
        let mut files = self_contained(&with("charts/a.tgz", &outer)).unwrap();
        for name in ["charts/a.tgz", "charts/b.tgz"] {
            files = packed::unpack(&files[Path::new(name)], &Budget::new("")).unwrap();
        }
        assert_eq!(Vec::from_iter(files.keys()), [Path::new(chart::FILE_NAME)]);
    }
}
