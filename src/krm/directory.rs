//! Finding the object that another one names.
//!
//! Loose files are seldom one deployment. Folders repeat names, and many objects get their namespace only when they
//! are applied. So a name means its nearest bearer: in the same file, else in the same folder, and so on upwards.

use crate::krm::names::closest;
use crate::krm::{Item, Kind, Package, placeholder};

/// How many neighbours are searched for a misspelt name. That only improves a hint, and keeps the work linear.
const MAX_NEIGHBOURS: usize = 64;

/// Whether a namespace is yet to be set, so that it could be any.
pub fn is_open(namespace: &str) -> bool {
    namespace.is_empty() || placeholder::is_unfinished(namespace)
}

/// Something that has a name in the namespace of `item`: the item itself, or what it creates or refers to.
#[derive(Debug)]
pub struct Entry<'p, T> {
    pub name: String,
    pub item: &'p Item<'p>,
    pub value: T,
    /// Empty if it is open.
    namespace: &'p str,
}

impl<'p, T> Entry<'p, T> {
    pub fn new(item: &'p Item<'p>, value: T) -> Self {
        Self::named(&item.key().name, item, value)
    }

    pub fn named(name: &str, item: &'p Item<'p>, value: T) -> Self {
        Self { name: name.into(), item, value, namespace: namespace_of(item) }
    }

    /// Whether the two are surely applied together: they state one namespace, or lie in one folder.
    pub fn is_applied_with(&self, other: &Item<'_>) -> bool {
        !self.namespace.is_empty() && self.namespace == namespace_of(other) || folder(self.item) == folder(other)
    }
}

#[derive(Default)]
pub struct Directory<'p, T> {
    entries: Vec<Entry<'p, T>>,
    /// Places in `entries`, sorted by these keys and then by file, so that a folder's entries are one range.
    by_name: Vec<usize>,
    by_namespace: Vec<usize>,
    by_both: Vec<usize>,
}

impl<'p, T> FromIterator<Entry<'p, T>> for Directory<'p, T> {
    fn from_iter<I: IntoIterator<Item = Entry<'p, T>>>(entries: I) -> Self {
        let entries: Vec<_> = entries.into_iter().collect();
        let sorted = |key: for<'e> fn(&'e Entry<'p, T>) -> (&'e str, &'e str)| {
            let mut order: Vec<_> = (0..entries.len()).collect();
            order.sort_by_key(|&at| (key(&entries[at]), file(entries[at].item)));
            order
        };
        Self {
            by_name: sorted(|entry| (&entry.name, "")),
            by_namespace: sorted(|entry| (entry.namespace, "")),
            by_both: sorted(|entry| (&entry.name, entry.namespace)),
            entries,
        }
    }
}

impl<'p> Directory<'p, ()> {
    pub fn of_kind(package: &'p Package<'p>, kind: Kind) -> Self {
        package.of_kind(kind).map(|id| Entry::new(package.item(id), ())).collect()
    }
}

impl<'p, T> Directory<'p, T> {
    pub fn iter(&self) -> impl Iterator<Item = &Entry<'p, T>> {
        self.entries.iter()
    }

    /// What `from` means by `name`, if the input has it and leaves no choice.
    pub fn find(&self, from: &Item<'_>, name: &str) -> Option<&Entry<'p, T>> {
        match self.nearest(from, namespace_of(from), name) {
            &[only] => Some(&self.entries[only]),
            _ => None,
        }
    }

    /// Everything that `from` may mean by `name`.
    pub fn candidates(&self, from: &Item<'_>, name: &str) -> impl Iterator<Item = &Entry<'p, T>> + use<'_, 'p, T> {
        self.nearest(from, namespace_of(from), name).iter().map(|&at| &self.entries[at])
    }

    pub fn may_have(&self, from: &Item<'_>, name: &str) -> bool {
        self.may_have_in(from, namespace_of(from), name)
    }

    /// The same for a reference that states its namespace.
    pub fn may_have_in(&self, from: &Item<'_>, namespace: &str, name: &str) -> bool {
        !self.nearest(from, namespace, name).is_empty()
    }

    pub fn has_name(&self, name: &str) -> bool {
        !self.with_key(&self.by_name, |entry| &*entry.name, name).is_empty()
    }

    pub fn has_namespace(&self, namespace: &str) -> bool {
        !self.with_key(&self.by_namespace, |entry| entry.namespace, namespace).is_empty()
    }

    /// A bearer of `name` in the folder of `from`, whatever its namespace.
    pub fn namesake(&self, from: &Item<'_>, name: &str) -> Option<&Entry<'p, T>> {
        let named = self.with_key(&self.by_name, |entry| &*entry.name, name);
        self.below(named, folder(from)).first().map(|&at| &self.entries[at])
    }

    /// The entries in the namespace and the folder of `from`, those of its own file first.
    pub fn neighbours(&self, from: &Item<'_>) -> impl Iterator<Item = &Entry<'p, T>> + use<'_, 'p, T> {
        let own = self.with_key(&self.by_namespace, |entry| entry.namespace, namespace_of(from));
        let (in_file, in_folder) = (self.below(own, file(from)), self.below(own, folder(from)));
        let in_file = &in_file[..in_file.len().min(MAX_NEIGHBOURS)];
        let others = in_folder.iter().filter(move |at| !in_file.contains(at));
        in_file.iter().chain(others).take(MAX_NEIGHBOURS).map(|&at| &self.entries[at])
    }

    /// The neighbour whose name `name` misspells. `app-1` and `app-2` are two things, and no slip.
    pub fn near_miss(&self, from: &Item<'_>, name: &str) -> Option<&str> {
        let letters = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
        let names = self.neighbours(from).map(|entry| entry.name.as_str());
        closest(name, names.filter(|other| letters(other) != letters(name)))
    }

    fn nearest(&self, from: &Item<'_>, namespace: &str, name: &str) -> &[usize] {
        let named = self.with_key(&self.by_name, |entry| &*entry.name, name);
        if named.is_empty() {
            return named;
        }
        let within = |namespace| self.with_key(&self.by_both, |it| (&*it.name, it.namespace), (name, namespace));
        let choices = if is_open(namespace) { [within(""), named] } else { [within(namespace), within("")] };
        let path = file(from);
        let folders = path.rmatch_indices('/').map(|(at, _)| &path[..=at]);
        let scopes = [path].into_iter().chain(folders).chain([""]);
        let mut found = scopes.flat_map(|scope| choices.map(|choice| self.below(choice, scope)));
        found.find(|found| !found.is_empty()).unwrap_or_default()
    }

    fn with_key<'d: 'k, 'k, K: Ord>(
        &'d self,
        order: &'d [usize],
        key: impl Fn(&'k Entry<'p, T>) -> K,
        wanted: K,
    ) -> &'d [usize] {
        let rest = &order[order.partition_point(|&at| key(&self.entries[at]) < wanted)..];
        &rest[..rest.partition_point(|&at| key(&self.entries[at]) == wanted)]
    }

    /// Those of `order` whose file starts with `scope`.
    fn below<'d>(&self, order: &'d [usize], scope: &str) -> &'d [usize] {
        let rest = &order[order.partition_point(|&at| file(self.entries[at].item) < scope)..];
        &rest[..rest.partition_point(|&at| file(self.entries[at].item).starts_with(scope))]
    }
}

fn namespace_of<'i>(item: &'i Item<'_>) -> &'i str {
    let namespace = item.key().namespace.as_str();
    if is_open(namespace) { "" } else { namespace }
}

fn file<'i>(item: &'i Item<'_>) -> &'i str {
    item.file().unwrap_or_default()
}

/// With its last slash.
fn folder<'i>(item: &'i Item<'_>) -> &'i str {
    let path = file(item);
    path.rfind('/').map_or("", |at| &path[..=at])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::krm::Source;
    use crate::yaml::ParseMode;

    /// The file of the Secret that a pod finds. Each object is given by its file and its namespace.
    fn found(pod: (&str, &str), secrets: &[(&str, &str)]) -> Option<String> {
        let source = |kind: &str, (file, namespace): (&str, &str)| Source {
            name: file.into(),
            text: format!("apiVersion: v1\nkind: {kind}\nmetadata: {{name: app, namespace: '{namespace}'}}\n"),
            walked: false,
        };
        let sources: Vec<_> =
            [source("Pod", pod)].into_iter().chain(secrets.iter().map(|&secret| source("Secret", secret))).collect();
        let package = Package::read(&sources, ParseMode::Thorough).unwrap();
        let directory = Directory::of_kind(&package, Kind::SECRET);
        directory.find(package.items().next().unwrap(), "app").map(|entry| file(entry.item).to_owned())
    }

    #[test]
    fn the_nearest_bearer_of_a_name_is_meant() {
        let secrets = [("a/s.yaml", "x"), ("a/b/s.yaml", "x"), ("c/s.yaml", "x")];
        assert_eq!(found(("a/b/pod.yaml", "x"), &secrets).unwrap(), "a/b/s.yaml");
        assert_eq!(found(("c/d/pod.yaml", "x"), &secrets).unwrap(), "c/s.yaml");
        assert_eq!(found(("e/pod.yaml", "x"), &secrets), None);
    }

    #[test]
    fn an_open_namespace_may_be_any_and_a_stated_one_may_not() {
        assert_eq!(found(("pod.yaml", "x"), &[("s.yaml", "y")]), None);
        assert!(found(("pod.yaml", ""), &[("s.yaml", "y")]).is_some());
        assert!(found(("pod.yaml", "x"), &[("s.yaml", "${NAMESPACE}")]).is_some());
        assert_eq!(found(("pod.yaml", "x"), &[("open.yaml", ""), ("own.yaml", "x")]).unwrap(), "own.yaml");
    }
}
