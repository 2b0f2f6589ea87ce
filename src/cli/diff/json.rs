//! A diff for a program, and its schema.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;
use serde_json::Value as Json;

use crate::functions::diff::{Change, Diff};

/// What `hcp-identity diff --format json` prints. Later releases may add keys, and kinds of change or resource.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "Diff")]
struct Document<'d> {
    /// Worst first.
    changes: &'d [Change],
    /// What could not be built or compared, as KRM results. With an error here, `changes` may lack some.
    #[schemars(schema_with = "results_schema")]
    results: Vec<Json>,
}

fn results_schema(_: &mut SchemaGenerator) -> Schema {
    json_schema!({
        "type": "array",
        "items": {
            "type": "object",
            "properties": {
                "message": {"type": "string"},
                "severity": {"enum": ["info", "warning", "error"]},
                "tags": {"type": "object", "additionalProperties": {"type": "string"}, "required": ["rule"]},
            },
            "required": ["message", "severity", "tags"],
        },
    })
}

pub fn render(diff: &Diff) -> serde_json::Result<Json> {
    let results = diff.report.iter().map(|finding| finding.to_result(true)).collect();
    serde_json::to_value(Document { changes: &diff.changes, results })
}

pub fn schema() -> Json {
    SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<Document<'_>>().to_value()
}
