//! The input as rules see it: the small identity objects parsed and indexed, all else opened one at a time.

use std::collections::HashMap;

use super::aso::Aso;
use super::class::Classes;
use super::unfinished::Unfinished;
use crate::azure::key_vault::SECRET_PROVIDER_CLASS;
use crate::azure::{aso, capz};
use crate::cluster::{Cluster, HOSTED_CLUSTER, Role};
use crate::functions::config::Configs;
use crate::functions::wire;
use crate::krm::{Item, Key, Kind, Object, Package, parallel};

/// Parses the objects that rules compare with each other.
pub fn hold<'p>(package: &'p Package<'_>) -> Vec<Object<'p>> {
    let kinds = [
        HOSTED_CLUSTER,
        SECRET_PROVIDER_CLASS,
        capz::IDENTITY,
        aso::IDENTITY,
        aso::CREDENTIAL,
        aso::ASSIGNMENT,
        aso::RESOURCE_GROUP,
    ];
    let kinds = kinds.into_iter().chain(capz::USERS.map(|(kind, _)| kind));
    let items: Vec<&Item<'_>> = kinds.flat_map(|kind| package.of_kind(kind)).map(|id| package.item(id)).collect();
    parallel::map(&items, 64, |item| item.open())
}

/// The held objects. A repository with overlays has several copies of one.
pub struct Held<'w> {
    objects: &'w [Object<'w>],
    by_key: HashMap<&'w Key, Vec<&'w Object<'w>>>,
}

impl<'w> Held<'w> {
    pub fn all(&self, kind: Kind) -> impl Iterator<Item = &'w Object<'w>> + use<'w> {
        self.objects.iter().filter(move |object| object.key().is(kind))
    }

    pub fn copies(&self, key: &Key) -> &[&'w Object<'w>] {
        self.by_key.get(key).map_or(&[], Vec::as_slice)
    }

    /// One copy of each object: the fullest, which is the base rather than a patch.
    pub fn distinct(&self, kind: Kind) -> impl Iterator<Item = &'w Object<'w>> {
        self.all(kind)
            .filter(|object| self.copies(object.key()).first().is_some_and(|first| std::ptr::eq(*first, *object)))
    }

    pub fn clusters(&self) -> impl Iterator<Item = Cluster<'w>> + use<'w> {
        self.all(HOSTED_CLUSTER).filter_map(Cluster::on_azure)
    }
}

pub struct World<'w> {
    pub package: &'w Package<'w>,
    pub configs: &'w Configs<'w>,
    pub held: Held<'w>,
    pub aso: Aso<'w>,
    pub classes: Classes<'w>,
    pub unfinished: Unfinished,
    pub previous: Option<&'w World<'w>>,
}

impl<'w> World<'w> {
    pub fn new(
        package: &'w Package<'w>,
        objects: &'w [Object<'w>],
        configs: &'w Configs<'w>,
        previous: Option<&'w Self>,
    ) -> Self {
        let mut by_key: HashMap<_, Vec<_>> = HashMap::new();
        objects.iter().for_each(|object| by_key.entry(object.key()).or_default().push(object));
        for copies in by_key.values_mut().filter(|copies| copies.len() > 1) {
            copies.sort_by_cached_key(|copy| std::cmp::Reverse(copy.at("spec").entries().count()));
        }
        let held = Held { objects, by_key };
        let (aso, classes, unfinished) =
            (Aso::new(package, &held), Classes::new(&held), Unfinished::new(package, &held));
        Self { package, configs, held, aso, classes, unfinished, previous }
    }

    /// What `object` was in the previous revision. Of several copies, that is the one whose path is most alike.
    pub fn before(&self, object: &Object<'_>) -> Option<&'w Object<'w>> {
        let previous = self.previous?;
        let copies = previous.held.copies(object.key());
        let is_alone = copies.len() == 1 && self.held.copies(object.key()).len() == 1;
        let is_whole = self.unfinished.is_whole(object);
        let alike = copies.iter().rev().filter(|old| is_alone || previous.unfinished.is_whole(old) == is_whole);
        let old = *alike.max_by_key(|old| shared_path(old, object))?;
        // A copy that is new beside an unchanged one, such as another environment's, has no past.
        let has_closer_heir =
            self.held.copies(object.key()).iter().any(|other| shared_path(old, other) > shared_path(old, object));
        (!has_closer_heir).then_some(old)
    }

    pub fn wire_specs(&self) -> impl Iterator<Item = &'w wire::Spec> + use<'w> {
        self.configs.wire.iter().map(|config| &config.spec)
    }

    /// The `wire` configs that select `cluster`.
    pub fn wire_specs_of(&self, cluster: &Cluster<'_>) -> Vec<&'w wire::Spec> {
        self.wire_specs().filter(|spec| spec.cluster_selector.matches(&cluster.object.item.header)).collect()
    }

    pub fn namespace_of(&self, cluster: &Cluster<'_>) -> Option<String> {
        let configured = self.wire_specs_of(cluster).into_iter().find_map(|spec| spec.control_plane_namespace.clone());
        configured.or_else(|| cluster.control_plane_namespace().ok()).map(|namespace| namespace.to_string())
    }

    /// Whether the cluster's kube-apiserver is in the input, so that no operator looks after its keys.
    pub fn has_api_server(&self, cluster: &Cluster<'_>) -> bool {
        let workloads = self.wire_specs_of(cluster).into_iter().flat_map(|spec| &spec.workloads);
        let renamed = workloads.filter(|workload| workload.role == Role::Kms).map(|workload| &*workload.name);
        let is_alone = self.package.of_kind(HOSTED_CLUSTER).nth(1).is_none();
        let namespaces: Vec<_> = self.namespace_of(cluster).into_iter().chain(is_alone.then(String::new)).collect();
        let is_present = |name| {
            namespaces.iter().any(|namespace| self.package.all(&Kind::DEPLOYMENT.key(namespace, name)).next().is_some())
        };
        renamed.chain([Role::Kms.component().deployment]).any(is_present)
    }
}

/// How many of their last path segments two objects' files share.
fn shared_path(a: &Object<'_>, b: &Object<'_>) -> usize {
    let (a, b) = (a.item.file().unwrap_or_default(), b.item.file().unwrap_or_default());
    a.rsplit('/').zip(b.rsplit('/')).take_while(|(a, b)| a == b).count()
}
