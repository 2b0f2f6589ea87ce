//! Flux's `postBuild` substitution: the `${VARIABLE}` forms of the shell.

use std::collections::{BTreeMap, HashSet};

use glob::Pattern;

use crate::build::budget::Budget;
use crate::build::chart::CHECKED_WORDS;
use crate::build::data::{self, Data};
use crate::build::recipe::objects;
use crate::build::tools::failure;
use crate::krm::Parsed;
use crate::yaml::Value;

const OPT_OUT: &str = "kustomize.toolkit.fluxcd.io/substitute";
const MAX_NESTING: usize = 16;
/// A pattern is matched by recursion, one level for each `*`.
const MAX_PATTERN_BYTES: usize = 1000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Variables {
    values: BTreeMap<String, String>,
    /// Some are not known. One that is not among the values then stays as it is written.
    pub is_partial: bool,
}

impl Variables {
    pub fn extend(&mut self, values: impl IntoIterator<Item = (String, String)>) {
        self.values.extend(values.into_iter().map(|(name, value)| (name, value.replace('\n', ""))));
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The first variable without a value or a default in an object that is checked. Flux 2.9 and later fail on one.
    pub fn first_unset(&self, text: &str) -> Option<String> {
        let is_checked = |text: &str| CHECKED_WORDS.iter().any(|word| text.contains(word)) && !text.contains(OPT_OUT);
        let unset_in = |text: &str| {
            text.replace("$$", "").split("${").skip(1).find_map(|form| {
                let (name, operation) = form.split_at(form.find(|c: char| !c.is_alphanumeric() && c != '_')?);
                let has_default = DEFAULTS.iter().any(|operator| operation.starts_with(operator));
                (!name.is_empty() && !has_default && !self.values.contains_key(name)).then(|| name.to_owned())
            })
        };
        text.split("\n---").filter(|object| !self.is_partial && is_checked(object)).find_map(unset_in)
    }

    pub fn fill_in(&self, text: &str) -> Parsed<String> {
        let budget = Budget::new("its variables");
        let mut objects = objects(text)?;
        for object in &mut objects {
            let opts_out = |key| object.get("metadata").get(key).get(OPT_OUT).text() == "disabled";
            if !opts_out("labels") && !opts_out("annotations") {
                self.fill(object, &budget)?;
            }
        }
        Ok(data::stream(&objects))
    }

    fn fill(&self, value: &mut Value, budget: &Budget) -> Parsed<()> {
        match value {
            Value::Sequence(items) => items.iter_mut().try_for_each(|item| self.fill(item, budget))?,
            Value::Mapping(entries) => {
                for (key, value) in entries.iter_mut() {
                    *key = self.expanded(key, 0, budget)?;
                    self.fill(value, budget)?;
                }
                let mut keys = HashSet::new();
                if !entries.iter().all(|(key, _)| keys.insert(key)) {
                    // The key is not shown, since a Secret may have filled it.
                    return Err(failure(
                        "its variables make two keys of one mapping the same",
                        "set each to its own value",
                    ));
                }
            }
            // Flux works on the YAML that kustomize prints, which has lost its needless quotes.
            Value::String(text) if text.contains('$') && is_printed_bare(text) => {
                let problem = || failure("a variable's value breaks the YAML that it is put into", "quote the value");
                let expanded = self.expanded(text, 0, budget)?;
                let reread = data::document(&format!("value: {expanded}")).map_err(|_| problem())?;
                budget.spend_on(&reread)?;
                *value = reread.get("value").clone();
            }
            Value::String(text) => *text = self.expanded(text, 0, budget)?,
            Value::Plain(_) => {}
        }
        Ok(())
    }

    fn expanded(&self, mut text: &str, depth: usize, budget: &Budget) -> Parsed<String> {
        let mut result = String::new();
        while let Some((before, after)) = text.split_once('$') {
            result.push_str(before);
            let Some(inner) = after.strip_prefix('{') else {
                result.push('$');
                text = after.strip_prefix('$').unwrap_or(after);
                continue;
            };
            let Some(end) = closing_brace(inner) else { return Ok(format!("{result}${after}")) };
            let form = &inner[..end];
            let value = self.value_of(form, depth, budget)?.unwrap_or_else(|| format!("${{{form}}}"));
            budget.spend(value.len())?;
            result.push_str(&value);
            text = &inner[end + 1..];
        }
        Ok(result + text)
    }

    /// `form` is what stands between the braces. `None` if its value is not known.
    fn value_of(&self, form: &str, depth: usize, budget: &Budget) -> Parsed<Option<String>> {
        if let Some(name) = form.strip_prefix('#') {
            return Ok(self.get(name).map(|value| value.len().to_string()));
        }
        let (name, operation) =
            form.split_at(form.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(form.len()));
        let Some(value) = self.get(name).filter(|_| !name.is_empty() && depth < MAX_NESTING) else { return Ok(None) };
        let Some(operator) = OPERATORS.into_iter().find(|operator| operation.starts_with(operator)) else {
            return Ok(operation.is_empty().then(|| value.into()));
        };
        let argument = &operation[operator.len()..];
        if !operator.starts_with('/') {
            return Ok(apply(operator, value, &self.expanded(argument, depth + 1, budget)?));
        }
        let [old, new] = replacement(argument).map(|text| self.expanded(&text, depth + 1, budget));
        let (old, new) = (old?, new?);
        // Only this form multiplies, so it is paid for before it is made.
        if operator == "//" {
            budget.spend(value.matches(&old).count().saturating_mul(new.len()))?;
        }
        Ok(replaced(operator, value, &old, &new))
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(String::as_str).or((!self.is_partial).then_some(""))
    }
}

/// Flux takes all of these for a default.
const DEFAULTS: [&str; 5] = [":=", ":-", ":?", ":+", "="];
/// Each before those that it starts with.
const OPERATORS: [&str; 18] =
    [":=", ":-", ":?", ":+", "=", ":", "^^", "^", ",,", ",", "##", "#", "%%", "%", "//", "/#", "/%", "/"];

fn apply(operator: &str, value: &str, argument: &str) -> Option<String> {
    let (first, rest) = value.split_at(value.chars().next().map_or(0, char::len_utf8));
    Some(match operator {
        _ if DEFAULTS.contains(&operator) => if value.is_empty() { argument } else { value }.into(),
        ":" => {
            let (start, length) = argument.split_once(':').map_or((argument, None), |(start, it)| (start, Some(it)));
            let length = length.map_or(Ok(usize::MAX), str::parse).ok()?;
            value.chars().skip(start.parse().ok()?).take(length).collect()
        }
        "^^" => value.to_uppercase(),
        ",," => value.to_lowercase(),
        "^" => first.to_uppercase() + rest,
        "," => first.to_lowercase() + rest,
        "#" | "##" | "%" | "%%" if argument.len() <= MAX_PATTERN_BYTES => {
            trimmed(operator, value, &Pattern::new(argument).ok()?).into()
        }
        _ => return None,
    })
}

/// The two sides of `old/new`, in which a backslash escapes a slash or a backslash.
fn replacement(argument: &str) -> [String; 2] {
    let (mut sides, mut side) = ([String::new(), String::new()], 0);
    let (mut rest, mut open_braces) = (argument.chars().peekable(), 0_usize);
    while let Some(character) = rest.next() {
        match character {
            '{' if sides[side].ends_with('$') => open_braces += 1,
            '}' => open_braces = open_braces.saturating_sub(1),
            _ => {}
        }
        match character {
            '\\' if open_braces == 0 => sides[side].push(rest.next_if(|next| "/\\".contains(*next)).unwrap_or('\\')),
            '/' if open_braces == 0 && side == 0 => side = 1,
            _ => sides[side].push(character),
        }
    }
    sides
}

fn replaced(operator: &str, value: &str, old: &str, new: &str) -> Option<String> {
    Some(match operator {
        "//" if !old.is_empty() => value.replace(old, new),
        "/" => value.replacen(old, new, 1),
        "/#" => value.strip_prefix(old).map_or_else(|| value.into(), |rest| format!("{new}{rest}")),
        "/%" => value.strip_suffix(old).map_or_else(|| value.into(), |rest| format!("{rest}{new}")),
        _ => return None,
    })
}

/// `value` without its shortest (`#`) or longest (`##`) start that matches, or likewise (`%`, `%%`) its end.
fn trimmed<'v>(operator: &str, value: &'v str, pattern: &Pattern) -> &'v str {
    let mut cuts = (0..=value.len()).filter_map(|at| value.split_at_checked(at));
    let kept = match operator {
        "#" => cuts.find(|(start, _)| pattern.matches(start)).map(|(_, end)| end),
        "##" => cuts.rfind(|(start, _)| pattern.matches(start)).map(|(_, end)| end),
        "%" => cuts.rfind(|(_, end)| pattern.matches(end)).map(|(start, _)| start),
        _ => cuts.find(|(_, end)| pattern.matches(end)).map(|(start, _)| start),
    };
    kept.unwrap_or(value)
}

fn closing_brace(text: &str) -> Option<usize> {
    let mut open = 0_usize;
    for (at, character) in text.char_indices() {
        match character {
            '{' if text[..at].ends_with('$') => open += 1,
            '}' if open == 0 => return Some(at),
            '}' => open -= 1,
            _ => {}
        }
    }
    None
}

fn is_printed_bare(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphanumeric() || "$/._".contains(c))
        && !text.ends_with([' ', ':'])
        && !text.contains(is_printed_escaped)
        && ![": ", " #"].iter().any(|breaking| text.contains(breaking))
}

/// The line breaks of YAML 1.1, and what it does not count as printable.
fn is_printed_escaped(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn variables(is_partial: bool) -> Variables {
        Variables { values: [("A".into(), "one.two.three".into()), ("N".into(), "3".into())].into(), is_partial }
    }

    fn expanded(variables: &Variables, text: &str) -> String {
        variables.expanded(text, 0, &Budget::new("")).unwrap()
    }

    fn only(value: &str) -> Variables {
        Variables { values: [("A".into(), value.into())].into(), is_partial: false }
    }

    #[test]
    fn replacements_that_multiply_are_stopped() {
        let nested = (0..5).fold("${A}".to_owned(), |inner, _| format!("${{A//x/{inner}}}"));
        let failure = only(&"x".repeat(1000)).fill_in(&format!("a: {nested}")).unwrap_err();
        assert_eq!(failure.problem, "its variables make more than 250 MB");
    }

    #[test]
    fn keys_that_become_the_same_are_refused() {
        let failure = only("b").fill_in("a${UNSET}b: 1\na${A}: 2\n").unwrap_err();
        assert_eq!(failure.problem, "its variables make two keys of one mapping the same");
    }

    #[test]
    fn a_long_value_counts_only_where_it_is_used() {
        let filled = only(&"x".repeat(1_000_000)).fill_in(&format!("a: {}", "${B:=b}".repeat(300))).unwrap();
        assert_eq!(filled, format!("---\na: {}\n", "b".repeat(300)));
    }

    #[test]
    fn a_pattern_that_would_overflow_the_stack_is_not_matched() {
        assert_eq!(expanded(&only(&"*x".repeat(100_000)), "${A##${A}}"), "${A##${A}}");
    }

    #[test]
    fn the_forms_of_the_shell() {
        let cases = [
            ("${A} $A $(A) $${A}", "one.two.three $A $(A) ${A}"),
            ("${B}|${B:=b}|${B:-${N}}|${N=b}", "|b|3|3"),
            ("${A:4} ${A:4:3} ${#A}", "two.three two 13"),
            ("${A^} ${A^^}", "One.two.three ONE.TWO.THREE"),
            ("${A#*.} ${A##*.} ${A%.*} ${A%%.*}", "two.three three one.two one"),
            ("${A/./-} ${A//./-} ${A/#one/1} ${A/%three/3}", "one-two.three one-two-three 1.two.three one.two.3"),
            (r"${A//./\/} ${A/.two/\\} ${A/${B:=.}/-}", r"one/two/three one\.three one-two.three"),
            ("${A[0]} ${} ${A", "${A[0]} ${} ${A"),
        ];
        for (text, expected) in cases {
            assert_eq!(expanded(&variables(false), text), expected);
        }
    }

    #[test]
    fn a_variable_that_may_be_set_elsewhere_is_not_guessed() {
        assert_eq!(expanded(&variables(true), "${N} ${B} ${B:=b}"), "3 ${B} ${B:=b}");
    }

    #[test]
    fn a_value_takes_the_type_that_yaml_gives_it() {
        assert_eq!(variables(false).fill_in("a: '${N}'\nb: ' ${N}'\n").unwrap(), "---\na: 3\nb: \" 3\"\n");
    }
}
