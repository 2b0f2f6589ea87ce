//! A place in an object, whether or not anything stands there. It knows its path, so a finding needs no more.

use std::fmt::Write;
use std::rc::Rc;

use super::location::{KeptExcerpt, Place};
use super::{FieldState, Finding, Location, Object, Parsed, Rule, excerpt, format, placeholder};
use crate::yaml::{Node, Type};

#[derive(Clone, Debug)]
pub struct Field<'t> {
    pub object: &'t Object<'t>,
    node: Option<Node<'t>>,
    /// What to point at: the scalar, or else the nearest key.
    mark: Node<'t>,
    path: Option<Rc<Link<'t>>>,
}

#[derive(Debug)]
struct Link<'t> {
    parent: Option<Rc<Link<'t>>>,
    step: Step<'t>,
}

#[derive(Debug)]
enum Step<'t> {
    Key(&'t str),
    Index(usize),
}

impl<'t> Field<'t> {
    pub(super) fn root(object: &'t Object<'t>) -> Self {
        let Some(embedding) = &object.item.embedding else {
            let root = object.tree.root();
            return Self { object, node: Some(root), mark: root, path: None };
        };
        let list = Rc::new(Link { parent: None, step: Step::Key(embedding.list) });
        let path = Rc::new(Link { parent: Some(list), step: Step::Index(embedding.index) });
        Self { object, node: Some(embedding.node), mark: embedding.node, path: Some(path) }
    }

    fn child(&self, step: Step<'t>, found: Option<(Node<'t>, Node<'t>)>) -> Self {
        let has_text = |value: Node<'_>| value.text().is_some_and(|text| !text.is_empty());
        Self {
            object: self.object,
            node: found.map(|(_, value)| value),
            mark: found.map_or(self.mark, |(key, value)| if has_text(value) { value } else { key }),
            path: Some(Rc::new(Link { parent: self.path.clone(), step })),
        }
    }

    pub fn get(&self, key: &'t str) -> Self {
        self.child(Step::Key(key), self.node.and_then(|node| node.entry(key)))
    }

    /// The field at a dotted path below this one.
    pub fn at(&self, path: &'t str) -> Self {
        path.split('.').fold(self.clone(), |field, key| field.get(key))
    }

    /// The entry with this number, or else the value of this key.
    pub fn step(&self, step: &'t str) -> Self {
        step.parse().ok().and_then(|index| self.items().nth(index)).unwrap_or_else(|| self.get(step))
    }

    pub fn items(&self) -> impl Iterator<Item = Self> + use<'t> {
        let parent = self.clone();
        let items = self.node.into_iter().flat_map(Node::items).enumerate();
        items.map(move |(index, item)| parent.child(Step::Index(index), Some((item, item))))
    }

    pub fn entries(&self) -> impl Iterator<Item = (&'t str, Self)> + use<'t> {
        let parent = self.clone();
        self.node.into_iter().flat_map(Node::entries).map(move |(key, value)| {
            let name = key.text().unwrap_or_default();
            (name, parent.child(Step::Key(name), Some((key, value))))
        })
    }

    /// What is written here, null included.
    pub fn written(&self) -> Option<Node<'t>> {
        self.node
    }

    /// What stands here. As in Kubernetes, null is the same as nothing.
    pub fn node(&self) -> Option<Node<'t>> {
        self.node.filter(|node| node.kind() != Type::Null)
    }

    pub fn exists(&self) -> bool {
        self.node().is_some()
    }

    pub fn kind(&self) -> Type {
        self.node.map_or(Type::Null, Node::kind)
    }

    pub fn as_str(&self) -> Option<&'t str> {
        self.node?.as_str()
    }

    /// The spelling of any scalar but null; otherwise empty.
    pub fn text(&self) -> &'t str {
        self.node().and_then(Node::text).unwrap_or_default()
    }

    /// A string that is neither empty nor a placeholder.
    pub fn known(&self) -> Option<&'t str> {
        self.as_str().filter(|text| !text.is_empty() && !placeholder::is_unfinished(text))
    }

    /// Whether the field is absent, null or an empty string.
    pub fn is_blank(&self) -> bool {
        !self.exists() || self.as_str() == Some("")
    }

    pub fn is_placeholder(&self) -> bool {
        self.mark.as_str().is_some_and(|text| !text.contains('\n') && placeholder::is_unfinished(text))
    }

    /// The keys of the path, the last one first.
    fn keys(&self) -> impl Iterator<Item = &'t str> {
        let links = std::iter::successors(self.path.as_deref(), |link| link.parent.as_deref());
        links.filter_map(|link| if let Step::Key(key) = link.step { Some(key) } else { None })
    }

    /// The last key of the path.
    pub fn name(&self) -> &'t str {
        self.keys().next().unwrap_or_default()
    }

    pub(super) fn lies_under(&self, key: &str) -> bool {
        self.keys().any(|own| own == key)
    }

    /// As in `spec.volumes[2].name`.
    pub fn path(&self) -> String {
        let links: Vec<_> = std::iter::successors(self.path.as_deref(), |link| link.parent.as_deref()).collect();
        links.iter().rev().fold(String::new(), |mut path, link| {
            let _ = match link.step {
                Step::Key(key) if path.is_empty() => write!(path, "{key:.200}"),
                Step::Key(key) => write!(path, ".{key:.200}"),
                Step::Index(index) => write!(path, "[{index}]"),
            };
            path
        })
    }

    pub fn location(&self) -> Location {
        let item = self.object.item.outermost();
        let state = if self.is_placeholder() {
            FieldState::Placeholder
        } else if self.exists() {
            FieldState::Value
        } else {
            FieldState::Missing
        };
        Location::new(Place {
            origin: self.object.origin(),
            field: self.path.is_some().then(|| self.path().as_str().into()),
            state,
            position: item.piece.locate(self.mark),
            // Only a file's lines are ever shown.
            excerpt: item.source.and_then(|_| KeptExcerpt::of(excerpt::without_secrets(self, self.mark)?)),
        })
    }

    pub fn finding(&self, rule: &'static Rule, problem: impl Into<String>, fix: impl Into<String>) -> Finding {
        self.location().finding(rule, problem, fix)
    }

    /// A finding that holds whatever the value is, even if that is a placeholder.
    pub fn key_finding(&self, rule: &'static Rule, problem: impl Into<String>, fix: impl Into<String>) -> Finding {
        Finding { field_state: FieldState::Value, ..self.finding(rule, problem, fix) }
    }

    pub fn fail<T>(&self, rule: &'static Rule, problem: impl Into<String>, fix: impl Into<String>) -> Parsed<T> {
        Err(self.finding(rule, problem, fix).into())
    }

    /// The problem that this field's value is not allowed, as in: `location` cannot be "East US".
    pub fn describe_refusal(&self) -> String {
        if excerpt::may_quote(self) {
            format::describe_refusal(self.name(), self.text())
        } else {
            format!("`{}` cannot have this value", self.name())
        }
    }

    /// The finding that what stands here is not of type `wanted`.
    pub fn type_mismatch(&self, rule: &'static Rule, wanted: Type) -> Finding {
        let (problem, fix) = self.describe_mismatch(wanted);
        self.finding(rule, problem, fix)
    }

    /// The problem and the fix of [`Self::type_mismatch`].
    pub fn describe_mismatch(&self, wanted: Type) -> (String, &'static str) {
        let fix = match (self.kind(), wanted) {
            (Type::Number | Type::Boolean, Type::String) => "quote it",
            (Type::String, Type::Number) => "write it without quotes",
            (_, Type::Boolean) => "write `true` or `false`",
            (_, Type::Sequence) => "start each entry with a dash",
            _ => "check its indentation and its keys",
        };
        let (name, found) = (self.name(), self.kind().described());
        (format!("`{name}` must be {}, but YAML reads {found} here", wanted.described()), fix)
    }
}
