//! Which source lines a finding may show. In doubt it shows none, and still gives the file, line and column.

use super::{Field, Kind, secret};
use crate::yaml::{Excerpt, Node, Type};

/// Beside the value that a finding is about, a line may show only those whose keys have one of these endings.
const HARMLESS_KEYS: [&str; 9] = ["name", "namespace", "kind", "version", "type", "id", "path", "group", "encoding"];

/// Where a Secret keeps its values.
const STORES: [&str; 2] = ["data", "stringData"];

/// The line of `mark`, the node that stands for `field`, unless a secret may be on it.
pub(super) fn without_secrets(field: &Field<'_>, mark: Node<'_>) -> Option<Excerpt> {
    if field.object.item.outermost().piece.shares_lines() || !may_quote(field) {
        return None;
    }
    let excerpt = mark.excerpt()?;
    let is_safe = mark.line_mates().all(|(key, value)| is_harmless(key, value))
        && !secret::may_be_on(&excerpt.line, field.name());
    is_safe.then_some(excerpt)
}

/// Nothing in a Secret is repeated, in a source line or in a message.
pub(super) fn may_quote(field: &Field<'_>) -> bool {
    !may_be_a_secret(field) && !field.lies_under("stringData")
}

/// A Secret whose `kind` is missing or mistyped still holds secrets.
fn may_be_a_secret(field: &Field<'_>) -> bool {
    let (kind, root) = (&field.object.key().kind, field.object.tree.root());
    kind.eq_ignore_ascii_case(Kind::SECRET.name)
        || root.get("stringData").is_some()
        || kind.is_empty() && root.get("data").is_some()
}

fn is_harmless(key: Option<&str>, value: Node<'_>) -> bool {
    match value.kind() {
        Type::Null | Type::Boolean => true,
        Type::Mapping | Type::Sequence => !key.is_some_and(|key| STORES.contains(&key)),
        Type::Number | Type::String => {
            let key = key.unwrap_or_default().to_ascii_lowercase();
            HARMLESS_KEYS.iter().any(|ending| key.ends_with(ending))
        }
    }
}
