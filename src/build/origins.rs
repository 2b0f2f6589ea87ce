//! From a built object, which has no lines of its own, back to the file that the user has to edit.

use std::collections::HashMap;
use std::ops::Range;

use super::comparison::Side;
use super::plan::{EnvironmentRole, Plan, Text};
use crate::functions::findings;
use crate::krm::{Field, Finding, Item, Key, Kind, Location, Object, Source, placeholder, secret};
use crate::yaml::{Excerpt, Position};

/// A field with more values than this is a whole section, which is looked for by its path alone.
const MAX_VALUES: usize = 64;
const BUILT: &str = "<built for ";
const MAX_EXCERPT_BYTES: usize = 200;

#[derive(Default)]
pub struct Origins {
    /// By the name that their sources are given.
    built: HashMap<String, Built>,
    /// By its name, each file that an environment lists, and the first that does.
    written: HashMap<String, (&'static Source, Option<String>)>,
}

struct Built {
    environment: String,
    /// Its objects, and the configs that ran.
    outputs: [&'static Source; 2],
    texts: Vec<Text>,
}

/// What stands for the file of a built object. It starts with the folder, so that the closest config can be found.
pub fn name_for(plan: &Plan, side: Side) -> String {
    let folder = plan.shown_folder.as_ref().filter(|folder| *folder != ".").map(|folder| format!("{folder}/"));
    let revision = if side == Side::Base { " in the base revision" } else { "" };
    format!("{}{BUILT}{}{revision}>", folder.unwrap_or_default(), plan.name)
}

pub fn is_built(file: &str) -> bool {
    file.contains(BUILT)
}

/// `cause`, as a finding on the environment. `outcome` completes "this environment".
pub fn about(plan: &Plan, outcome: &str, cause: Finding) -> Finding {
    at_own_file(Finding { problem: format!("this environment {outcome}: {}", cause.problem), ..cause }, plan)
}

/// `finding` in the environment's own file, unless it has a place already.
pub fn at_own_file(finding: Finding, plan: &Plan) -> Finding {
    let finding = Finding { environment: Some(plan.name.clone()), ..finding };
    let Some(last) = plan.inputs.texts.last().filter(|_| finding.file.is_none()) else { return finding };
    let deployer_in =
        |text: &Text| text.source.readable_items().0.into_iter().find(|it| is_meant(&text.role, it.key()));
    match plan.inputs.texts.iter().rev().take_while(|text| !text.is_own()).filter_map(deployer_in).last() {
        Some(deployer) => finding.about(&deployer),
        None => {
            Finding { file: Some(last.source.name.clone()), position: Some(Position { line: 1, column: 1 }), ..finding }
        }
    }
}

fn is_meant(role: &EnvironmentRole, key: &Key) -> bool {
    matches!(role, EnvironmentRole::Object { kind, name } if key.kind == kind.as_str() && key.name == *name)
}

impl Origins {
    pub(super) fn add_built(&mut self, plan: &Plan, outputs: [&'static Source; 2]) {
        let built = Built { environment: plan.name.clone(), outputs, texts: plan.inputs.texts.clone() };
        self.built.insert(outputs[0].name.clone(), built);
    }

    pub(super) fn add_written(&mut self, environment: Option<&str>, source: &'static Source) {
        self.written.entry(source.name.clone()).or_insert((source, environment.map(String::from)));
    }

    pub(super) fn absorb(&mut self, other: Self) {
        self.built.extend(other.built);
        for (name, written) in other.written {
            self.written.entry(name).or_insert(written);
        }
    }

    /// The object at each location, as it is written among the resources.
    pub(super) fn written<'l>(&self, locations: impl Iterator<Item = &'l Location>) -> Vec<Option<Item<'static>>> {
        let mut documents = Documents::default();
        let find = |location: &Location| {
            let (file, key) = (location.file()?, location.object());
            let Some(built) = self.built.get(file) else {
                let source = self.written.get(file)?.0;
                documents.read([source].into_iter());
                return documents.of(source).iter().find(|item| item.key() == key).cloned();
            };
            documents.read(built.outputs.into_iter().chain(built.texts.iter().map(|text| text.source)));
            Search { built, documents: &documents }.resource(key).cloned()
        };
        locations.map(find).collect()
    }
}

impl findings::Origins for Origins {
    fn locate(&self, findings: &mut [Finding]) {
        let mut documents = Documents::default();
        for finding in findings {
            // A line in a builder's output means nothing to the user.
            if let Some(related) = &mut finding.related
                && let Some(built) = self.built.get(&related.file)
            {
                (related.file, related.line) = (format!("the environment {}", built.environment), None);
            }
            let Some(file) = &finding.file else { continue };
            if let Some(built) = self.built.get(file) {
                finding.environment = Some(built.environment.clone());
                documents.read(built.outputs.into_iter().chain(built.texts.iter().map(|text| text.source)));
                let place = Search { built, documents: &documents }.place_of(finding);
                // A rule that shows no line has its reason.
                let excerpt = place.excerpt.filter(|_| finding.excerpt.is_some());
                (finding.file, finding.position, finding.excerpt) = (Some(place.file), place.position, excerpt);
            } else if let (None, Some((_, environment))) = (&finding.environment, self.written.get(file)) {
                finding.environment.clone_from(environment);
            }
        }
    }
}

/// The items of each text that was looked into.
#[derive(Default)]
struct Documents(HashMap<*const Source, Vec<Item<'static>>>);

impl Documents {
    fn read(&mut self, sources: impl Iterator<Item = &'static Source>) {
        for source in sources {
            self.0.entry(source).or_insert_with(|| source.readable_items().0);
        }
    }

    fn of(&self, source: &Source) -> &[Item<'static>] {
        self.0.get(&std::ptr::from_ref(source)).map_or(&[], Vec::as_slice)
    }
}

struct Place {
    file: String,
    position: Option<Position>,
    excerpt: Option<Excerpt>,
}

impl Place {
    /// Where `object` has the field at `steps`, or the nearest that it has.
    fn in_object(object: &Object<'_>, steps: &[String], finding: &Finding) -> Self {
        let Finding { file, position, excerpt, .. } = field_at(object, steps).finding(finding.rule, "", "");
        Self { file: file.unwrap_or_default(), position, excerpt }
    }
}

/// A value at or below the field of a finding.
struct Leaf {
    steps: Vec<String>,
    text: String,
}

struct Search<'s> {
    built: &'s Built,
    documents: &'s Documents,
}

impl<'s> Search<'s> {
    fn output(&self, key: &Key) -> Option<&'s Item<'static>> {
        self.built.outputs.iter().flat_map(|source| self.documents.of(source)).find(|item| item.key() == key)
    }

    /// The document that the built object started as. A config is listed among the settings.
    fn resource(&self, key: &Key) -> Option<&'s Item<'static>> {
        let former = self.output(key).and_then(|item| item.header.former.first()).map(|(_, name)| name);
        let name = former.unwrap_or(&key.name);
        let is_listed = |text: &&Text| {
            text.role == EnvironmentRole::Resource
                || text.role == EnvironmentRole::Settings && key.group == crate::krm::GROUP
        };
        let items = self.built.texts.iter().filter(is_listed).flat_map(|text| self.documents.of(text.source));
        let may_be_it = |own: &Key| own.kind == key.kind && (name.contains(&own.name) || own.name.contains("${"));
        let likeness = |own: &Key| (own.name == *name, own.namespace == key.namespace, own.name.len());
        items.filter(|item| may_be_it(item.key())).max_by_key(|item| likeness(item.key()))
    }

    fn place_of(&self, finding: &Finding) -> Place {
        let own_file = self.built.texts.last().map_or(&self.built.environment, |text| &text.source.name);
        let fallback =
            || Place { file: own_file.clone(), position: Some(Position { line: 1, column: 1 }), excerpt: None };
        let Some((key, _)) = &finding.object else { return fallback() };
        let (output, resource) = (self.output(key).map(Item::open), self.resource(key).map(Item::open));
        let steps = steps_of(finding.field.as_deref().unwrap_or_default(), output.as_ref());
        let leaves = output.as_ref().filter(|_| !steps.is_empty()).map(|it| leaves(it, &steps)).unwrap_or_default();

        // What the resource does not hold as it is was put there: by its value, or by the name of a variable.
        let mut words = Vec::new();
        for leaf in leaves.iter().filter(|_| !key.is(Kind::SECRET)) {
            let written = resource.as_ref().map_or("", |resource| field_at(resource, &leaf.steps).text());
            if written != leaf.text && !["", "true", "false"].contains(&&*leaf.text) {
                words.push(leaf.text.as_str());
                words.extend(placeholder::variables(written).filter_map(|it| it[2..].split(['}', ':', '=']).next()));
            }
        }
        let settings = || {
            self.built
                .texts
                .iter()
                .rev()
                .filter(|it| !matches!(it.role, EnvironmentRole::Resource | EnvironmentRole::Template))
        };
        let by_value = |text: &Text| {
            let in_patch = self.patch_with(text, key, &leaves).map(|it| Place::in_object(&it, &steps, finding));
            in_patch.or_else(|| self.line_with(text, &words, steps.last()))
        };
        let pointer = format!("/{}", steps.iter().map(|step| step.replace('/', "~1")).collect::<Vec<_>>().join("/"));
        let is_as_written = words.is_empty() && !leaves.is_empty();
        let by_pointer = |text| self.line_with(text, &[&pointer], None).filter(|_| steps.len() > 1 && !is_as_written);
        (settings().find_map(by_value))
            .or_else(|| settings().find_map(by_pointer))
            .or_else(|| resource.as_ref().map(|resource| Place::in_object(resource, &steps, finding)))
            .or_else(|| self.in_template(key, &steps))
            .unwrap_or_else(fallback)
    }

    /// A patch in `text` that gives the object one of these values.
    fn patch_with(&self, text: &Text, key: &Key, leaves: &[Leaf]) -> Option<Object<'s>> {
        let is_for_it = |own: &Key| {
            let is_for_another = || self.output(own).is_some() && own != key;
            own.kind == key.kind && !is_for_another()
        };
        let patches = self.documents.of(text.source).iter().filter(|item| is_for_it(item.key()));
        let has_value = |patch: &Object<'_>| leaves.iter().any(|leaf| field_at(patch, &leaf.steps).text() == leaf.text);
        patches.rev().map(Item::open).find(has_value)
    }

    /// The last line with one of `words`, and best with the field's `name` too.
    fn line_with(&self, text: &Text, words: &[&str], name: Option<&String>) -> Option<Place> {
        let range = self.lines_of(text);
        let lines = (1..).zip(text.source.text.lines());
        let lines = lines.filter(|(number, line)| range.contains(number) && !line.trim_start().starts_with('#'));
        let hits =
            lines.filter_map(|(number, line)| Some((number, line, words.iter().find_map(|it| find_word(line, it))?)));
        let (number, line, span) = hits.max_by_key(|(_, line, _)| name.is_some_and(|name| line.contains(name)))?;
        // In flow style a line holds other values too, and without a tree there is no telling what they are.
        let may_hold_a_secret =
            line.contains(',') || text.source.text.contains("Secret\n") || secret::may_be_on(line, "");
        let may_show = line.len() <= MAX_EXCERPT_BYTES && !may_hold_a_secret;
        Some(Place {
            file: text.source.name.clone(),
            position: Some(Position { line: number, column: line[..span.start].chars().count() as u32 + 1 }),
            excerpt: may_show.then(|| Excerpt { line: line.into(), span }),
        })
    }

    /// The lines of `text` that have to do with this environment.
    fn lines_of(&self, text: &Text) -> Range<u32> {
        let mut items = self.documents.of(text.source).iter().skip_while(|item| !is_meant(&text.role, item.key()));
        let (start, end) = (items.next().and_then(Item::first_line), items.next().and_then(Item::first_line));
        start.unwrap_or(1)..end.filter(|&end| Some(end) > start).unwrap_or(u32::MAX)
    }

    /// The line of a template for this kind that has the field's keys, one after the other, or as many as it has.
    fn in_template(&self, key: &Key, steps: &[String]) -> Option<Place> {
        let is_kind =
            |line: &str| line.trim().strip_prefix("kind:").is_some_and(|it| it.trim().trim_matches('"') == &*key.kind);
        self.built.texts.iter().filter(|text| text.role == EnvironmentRole::Template).find_map(|text| {
            let lines: Vec<_> = text.source.text.lines().collect();
            let mut at = lines.iter().position(|line| is_kind(line))?;
            for step in steps.iter().filter(|step| step.parse::<usize>().is_err()) {
                let has_key = |line: &&str| line.trim_start_matches([' ', '-']).starts_with(&format!("{step}:"));
                let Some(offset) = lines[at..].iter().position(has_key) else { break };
                at += offset;
            }
            let position = Some(Position { line: at as u32 + 1, column: 1 });
            Some(Place { file: text.source.name.clone(), position, excerpt: None })
        })
    }
}

fn field_at<'t>(object: &'t Object<'t>, steps: &'t [String]) -> Field<'t> {
    steps.iter().fold(object.root(), |field, step| field.step(step))
}

/// Splits a path such as `spec.volumes[2].name`. `object` tells which dots are part of a key.
fn steps_of(mut path: &str, object: Option<&Object<'_>>) -> Vec<String> {
    let mut steps: Vec<String> = Vec::new();
    while !path.is_empty() {
        let is_next =
            |key: &&str| path.strip_prefix(key).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']));
        let keys = object.into_iter().flat_map(|object| field_at(object, &steps).entries());
        let known = keys.map(|(key, _)| key).filter(is_next).map(str::len).max().filter(|&length| length > 0);
        let (step, rest) = path.split_at(known.or(path.find(['.', '[', ']'])).unwrap_or(path.len()));
        steps.push(step.into());
        path = rest.trim_start_matches(['.', '[', ']']);
    }
    steps
}

fn leaves(object: &Object<'_>, steps: &[String]) -> Vec<Leaf> {
    let (mut leaves, mut pending) = (Vec::new(), vec![(steps.to_vec(), field_at(object, steps))]);
    while let Some((steps, field)) = pending.pop() {
        let below = |step: String| [&steps[..], &[step]].concat();
        pending.extend(field.entries().map(|(key, child)| (below(key.into()), child)));
        pending.extend(field.items().enumerate().map(|(index, child)| (below(index.to_string()), child)));
        if !field.text().is_empty() {
            leaves.push(Leaf { steps, text: field.text().into() });
        }
        if leaves.len() > MAX_VALUES {
            return Vec::new();
        }
    }
    leaves
}

/// Where `word` stands in `line`, and is no part of a longer name or path.
fn find_word(line: &str, word: &str) -> Option<Range<usize>> {
    let continues = |c: char| c.is_alphanumeric() || "_-./".contains(c);
    let spans = line.match_indices(word).map(|(start, _)| start..start + word.len());
    spans
        .filter(|span| !span.is_empty())
        .find(|span| !line[..span.start].ends_with(continues) && !line[span.end..].starts_with(continues))
}
