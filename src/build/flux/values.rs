//! A HelmRelease's values, merged as Flux's code does it (fluxcd/pkg, `chartutil/values.go`). Its docs differ.

use std::iter::Peekable;
use std::str::Chars;

use crate::build::data::{self, Data};
use crate::build::tools::failure;
use crate::krm::Parsed;
use crate::yaml::Value;

/// Helm's own limits.
const MAX_INDEX: usize = 65_536;
const MAX_STEPS: usize = 30;
const QUOTES: [char; 2] = ['"', '\''];

pub struct Values {
    merged: Value,
    /// `spec.values`.
    inline: Value,
    assigned: Vec<Assignment>,
}

/// One `path=value` of Helm's `--set`.
struct Assignment {
    path: Vec<Step>,
    value: Value,
}

enum Step {
    Key(String),
    Index(usize),
}

impl Values {
    pub fn new(inline: &Value) -> Self {
        let inline = if inline.exists() { inline.clone() } else { data::mapping([]) };
        Self { merged: data::mapping([]), inline, assigned: Vec::new() }
    }

    /// Applies an entry of `valuesFrom`, whose key holds `text`.
    pub fn add(&mut self, reference: &Value, text: &str) -> Parsed<()> {
        // The text may be a Secret's, so no message quotes it.
        let unreadable =
            || failure(format!("the values in `{:.200}` cannot be read", reference.get("name").text()), "");
        let path = reference.get("targetPath").text();
        if path.is_empty() {
            let values = data::document(text).ok().filter(|it| matches!(it, Value::Mapping(_)) || !it.exists());
            self.merged.merge(&Value::Mapping(values.ok_or_else(unreadable)?.entries().to_vec()));
            return Ok(());
        }
        let is_quoted = QUOTES.iter().any(|&quote| text.starts_with(quote) && text.ends_with(quote));
        let assignments = if reference.get("literal").is_true() {
            parse(&format!("{path}={}", escaped(text)), Value::String)
        } else if is_quoted {
            parse(&format!("{path}={}", text.trim_matches(QUOTES)), Value::String)
        } else {
            parse(&format!("{path}={text}"), typed)
        };
        let earlier = self.merged.clone();
        self.merged.merge(&self.inline);
        for assignment in assignments.ok_or_else(unreadable)? {
            if is_shared(&earlier, &self.inline, &assignment.path) {
                assignment.apply(&mut self.inline);
            }
            assignment.apply(&mut self.merged);
            self.assigned.push(assignment);
        }
        Ok(())
    }

    /// The values, and a `--set` for each integer of a `targetPath`: read from a file, it would be a float.
    pub fn finish(mut self) -> (Value, Vec<String>) {
        self.merged.merge(&self.inline);
        let integers =
            self.assigned.iter().filter(|it| it.is_integer_in(&self.merged)).map(Assignment::spelt).collect();
        (self.merged, integers)
    }
}

/// Flux's merge takes over a mapping or list that only `inline` has, and does not copy it. What is then set at `path`
/// within it is set in `inline` too, and so outlasts all later entries.
fn is_shared(earlier: &Value, inline: &Value, path: &[Step]) -> bool {
    let [Step::Key(key), rest @ ..] = path else { return false };
    match (earlier.get(key), inline.get(key)) {
        _ if rest.is_empty() => false,
        (earlier @ Value::Mapping(_), inline @ Value::Mapping(_)) => is_shared(earlier, inline, rest),
        (_, inline) => matches!(inline, Value::Mapping(_) | Value::Sequence(_)),
    }
}

impl Assignment {
    fn apply(&self, mut values: &mut Value) {
        for step in &self.path {
            values = match step {
                Step::Key(key) => values.entry(key),
                Step::Index(index) => item(values, *index),
            };
        }
        *values = self.value.clone();
    }

    fn is_integer_in(&self, values: &Value) -> bool {
        let found = self.path.iter().try_fold(values, |value, step| match step {
            Step::Key(key) => Some(value.get(key)),
            Step::Index(index) => value.items().get(*index),
        });
        found == Some(&self.value) && matches!(&self.value, Value::Plain(text) if text.parse::<i64>().is_ok())
    }

    fn spelt(&self) -> String {
        let step = |step: &Step| match step {
            Step::Key(key) => format!(".{}", escaped(key)),
            Step::Index(index) => format!("[{index}]"),
        };
        format!("{}={}", &String::from_iter(self.path.iter().map(step))[1..], self.value.text())
    }
}

/// The item at `index`, made null if it is absent. What is no list becomes one.
fn item(list: &mut Value, index: usize) -> &mut Value {
    let Value::Sequence(items) = list else {
        *list = Value::Sequence(Vec::new());
        return item(list, index);
    };
    items.resize(items.len().max(index + 1), Value::null());
    &mut items[index]
}

fn escaped(text: &str) -> String {
    text.chars().flat_map(|it| "\\,.=[]{}".contains(it).then_some('\\').into_iter().chain([it])).collect()
}

/// Reads `a.b[0]=x,c={y,z}` as Helm's `--set` does.
fn parse(text: &str, scalar: fn(String) -> Value) -> Option<Vec<Assignment>> {
    let (mut rest, mut assignments) = (text.chars().peekable(), Vec::new());
    let mut indexes = 0;
    while rest.peek().is_some() {
        let (key, mut stop) = until(&mut rest, "=[.,");
        let mut path = vec![Step::Key(key)];
        while stop != Some('=') {
            if stop == Some('[') {
                let index: u32 = until(&mut rest, "]").0.parse().ok()?;
                indexes += index as usize;
                path.push(Step::Index(index as usize));
                stop = rest.next();
            } else if stop == Some('.') {
                let key;
                (key, stop) = until(&mut rest, "=[.,");
                path.push(Step::Key(key));
            } else {
                return None;
            }
        }
        if path.len() > MAX_STEPS || indexes > MAX_INDEX {
            return None;
        }
        let value = match rest.next_if_eq(&'{') {
            Some(_) => list(&mut rest, scalar)?,
            None => scalar(until(&mut rest, ",").0),
        };
        assignments.push(Assignment { path, value });
    }
    Some(assignments)
}

fn list(rest: &mut Peekable<Chars<'_>>, scalar: fn(String) -> Value) -> Option<Value> {
    let mut items = Vec::new();
    loop {
        let (item, stop) = until(rest, ",}");
        items.push(scalar(item));
        if stop? == '}' {
            rest.next_if_eq(&',');
            return Some(Value::Sequence(items));
        }
    }
}

/// The text before the first of `stops` that no backslash escapes, and that character.
fn until(rest: &mut Peekable<Chars<'_>>, stops: &str) -> (String, Option<char>) {
    let mut text = String::new();
    loop {
        match rest.next() {
            Some('\\') => text.extend(rest.next()),
            Some(character) if !stops.contains(character) => text.push(character),
            stop => return (text, stop),
        }
    }
}

fn typed(text: String) -> Value {
    let lower = text.to_ascii_lowercase();
    match text.parse::<i64>() {
        Ok(number) if text == "0" || !text.starts_with('0') => Value::Plain(number.to_string()),
        _ if ["true", "false", "null"].contains(&lower.as_str()) => Value::Plain(lower),
        _ => Value::String(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each entry is the fields of a reference, and the text of its key.
    fn merged(inline: &str, entries: &[(&str, &str)]) -> Parsed<(Value, Vec<String>)> {
        let mut values = Values::new(&data::document(inline).unwrap());
        for (reference, text) in entries {
            values.add(&data::document(reference).unwrap(), text)?;
        }
        Ok(values.finish())
    }

    #[test]
    fn a_target_path_is_applied_at_its_place() {
        let deep = ("targetPath: a.b", "path");
        let flat = ("targetPath: a", "path");
        let later = ("{}", "a: {b: later}");
        for (inline, entries, expected) in [
            ("", &[later, deep][..], "a: {b: path}"),
            ("", &[deep, later], "a: {b: later}"),
            ("a: inline", &[flat], "a: inline"),
            ("a: {b: inline}", &[later, deep], "a: {b: inline}"),
            // Here Flux's assignment lands in `spec.values` itself.
            ("a: {b: inline}", &[deep, later], "a: {b: path}"),
        ] {
            assert_eq!(merged(inline, entries).unwrap().0, data::document(expected).unwrap(), "{inline} {entries:?}");
        }
    }

    #[test]
    fn a_value_is_read_as_helm_reads_it_unless_it_is_literal() {
        for (reference, text, expected) in [
            ("targetPath: a", "x,b=TRUE", "{a: x, b: true}"),
            ("targetPath: a", "{x,007}", "a: [x, '007']"),
            ("targetPath: a", "'12'", "a: '12'"),
            (r"targetPath: 'a\.b[1].c'", "x", "a.b: [null, {c: x}]"),
            ("{targetPath: a, literal: true}", r"{x,'y'}\", r#"a: "{x,'y'}\\""#),
        ] {
            assert_eq!(merged("", &[(reference, text)]).unwrap().0, data::document(expected).unwrap(), "{text}");
        }
        assert_eq!(merged("", &[("targetPath: a.b[0]", "12345678")]).unwrap().1, ["a.b[0]=12345678"]);
        assert!(merged("", &[("targetPath: a", "x,y")]).is_err());
        assert!(merged("", &[("targetPath: a[99999999]", "x")]).is_err());
    }
}
