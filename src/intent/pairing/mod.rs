//! Which cluster of the previous revision each cluster was: by its `infraID` first, then by its name and place.

mod items;
mod matcher;

pub use items::{PlacedItem, all_of_kind, pair_namesakes};
pub use matcher::{Matcher, Place};

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use super::{Deployed, Deployer, Environment, Intent};
use crate::krm::{Finding, Object, placeholder};

/// A cluster, in its environment.
#[derive(Clone, Copy)]
pub struct Placed<'e> {
    pub environment: &'e Environment<'e>,
    pub intent: &'e Intent,
}

impl<'e> Placed<'e> {
    pub fn all_in(environment: &'e Environment<'_>) -> impl Iterator<Item = Self> {
        environment.intents.iter().map(move |intent| Self { environment, intent })
    }

    /// Parses the cluster's object.
    pub fn open(self) -> Object<'e> {
        self.environment.package.item(self.intent.item).open()
    }

    /// Whether a field that it lacks is really absent, and not merely left to a base.
    pub fn is_whole(self) -> bool {
        self.environment.is_complete || self.intent.looks_whole
    }

    /// `finding`, as one about this cluster.
    pub fn attribute(self, finding: Finding) -> Finding {
        self.environment.attribute(Finding { cluster: Some(self.intent.id.to_string()), ..finding })
    }

    fn place(&self) -> Place<'e> {
        Place::new(self.environment, self.intent.location.file())
    }

    fn kind(&self) -> &'e str {
        &self.intent.location.object().kind
    }

    fn infra_id(&self) -> Option<&'e str> {
        self.intent.id.infra_id.as_deref()
    }

    fn name(&self) -> (&'e str, &'e str) {
        (&self.intent.id.namespace, &self.intent.id.name)
    }
}

/// One cluster in both revisions.
#[derive(Clone, Copy)]
pub struct Change<'e> {
    pub before: Placed<'e>,
    pub after: Placed<'e>,
    /// `after` is a new overlay of `before`. It is either the same cluster, moved there, or another one.
    pub is_guess: bool,
}

impl Change<'_> {
    /// Whether it is another object to Kubernetes, which deletes the old one.
    pub fn is_renamed(&self) -> bool {
        let ((old_namespace, old_name), (namespace, name)) = (self.before.name(), self.after.name());
        let have_namespaces = !old_namespace.is_empty() && !namespace.is_empty();
        old_name != name || have_namespaces && old_namespace != namespace
    }

    /// Whether what applied `before` does so no more. With nothing left to include it, `after` looks like an
    /// environment of its own:
    ///
    /// ```text
    /// clusters/kustomization.yaml        resources: [prod, test], and now [prod]
    /// clusters/test/kustomization.yaml   is as it was
    /// ```
    ///
    /// `exists` tells whether this revision has an environment of a name.
    pub fn is_orphaned(&self, exists: impl Fn(&str) -> bool) -> bool {
        let (before, after) = (self.before.environment, self.after.environment);
        if let Some(deployer) = &after.build_inputs.deployer {
            let mut bootstraps = before.build_inputs.deployer.iter().flat_map(|it| &it.bootstraps);
            return deployer.is_orphan || bootstraps.any(|folder| !deployer.bootstraps.contains(folder));
        }
        if before.name == after.name || after.deployment != Deployed::Yes {
            return false;
        }
        // Wherever its files went, what applied them prunes the cluster.
        if before.build_inputs.deployer.is_some() {
            return true;
        }
        let was_read = |file: &str| before.build_inputs.files.iter().any(|read| read == file);
        if let Some(own_file) = after.build_inputs.files.last() {
            return was_read(own_file);
        }
        // A folder that loses its kustomization is still applied, as plain files.
        let is_plain_folder_now = |file: &str| {
            let folder = before.build_inputs.files.last().and_then(|kustomization| Path::new(kustomization).parent());
            !exists(&before.name) && folder.is_some_and(|folder| Path::new(file).starts_with(folder))
        };
        self.after.intent.location.file().is_some_and(|file| was_read(file) && !is_plain_folder_now(file))
    }

    /// The management cluster that its deployer names in each revision, if that is another one.
    pub fn destinations(&self) -> Option<[&str; 2]> {
        let [(old_field, old), (field, new)] = self.deployers()?.map(|deployer| &deployer.destination);
        let is_comparable = old_field == field && ![old, new].iter().any(|it| placeholder::is_unfinished(it));
        (is_comparable && old != new).then(|| [old, new].map(|it| if it.is_empty() { "Flux's own" } else { it }))
    }

    /// The Flux or Argo CD object that deploys it in each revision.
    pub fn deployers(&self) -> Option<[&Deployer; 2]> {
        let [old, new] = [self.before, self.after].map(|it| it.environment.build_inputs.deployer.as_ref());
        Some([old?, new?])
    }

    /// `finding`, as one about this change.
    pub fn attribute(&self, finding: Finding) -> Finding {
        self.after.attribute(finding).warning_if(self.is_guess)
    }
}

#[derive(Default)]
pub struct Pairing<'e> {
    pub changes: Vec<Change<'e>>,
    pub added: Vec<Placed<'e>>,
    pub removed: Vec<Placed<'e>>,
    /// Clusters of this revision that could each have been more than one of the last, or the other way round.
    /// Nothing was compared for them, and their candidates are not among `removed`.
    pub unpaired: Vec<Placed<'e>>,
}

pub fn pair<'e>(
    before: impl IntoIterator<Item = &'e Environment<'e>>,
    after: impl IntoIterator<Item = &'e Environment<'e>>,
) -> Pairing<'e> {
    // An object of another kind is another object, whatever its name.
    let mut by_kind: BTreeMap<_, (Vec<_>, Vec<_>)> = BTreeMap::new();
    before.into_iter().flat_map(Placed::all_in).for_each(|it| by_kind.entry(it.kind()).or_default().0.push(it));
    after.into_iter().flat_map(Placed::all_in).for_each(|it| by_kind.entry(it.kind()).or_default().1.push(it));
    let mut pairing = Pairing::default();
    for (before, after) in by_kind.into_values() {
        let Pairing { changes, added, removed, unpaired } = pair_of_one_kind(before, after);
        pairing.changes.extend(changes);
        pairing.added.extend(added);
        pairing.removed.extend(removed);
        pairing.unpaired.extend(unpaired);
    }
    pairing
}

fn pair_of_one_kind<'e>(before: Vec<Placed<'e>>, after: Vec<Placed<'e>>) -> Pairing<'e> {
    let mut matcher = Matcher::new(before, after, Placed::place);
    // Overlays share the `infraID` of their base unless they patch it, so it may not be enough by itself.
    matcher.pair_by_same_place(|it| Some((it.infra_id(), it.name(), it.is_whole())));
    matcher.pair_by(Placed::infra_id);
    matcher.pair_by(|it| Some((it.infra_id()?, it.name())));
    matcher.pair_by_same_place(|it| Some((it.name(), it.is_whole())));
    matcher.pair_by_nearest_place(|it| Some((it.infra_id()?, it.name())));
    matcher.pair_by_nearest_place(Placed::infra_id);
    matcher.pair_by_nearest_place(|it| Some((it.name(), it.is_whole())));
    matcher.pair_by(|it| Some(it.name()));

    let Matcher { pairs, before, after, .. } = matcher;
    let (left_before, left_after) = (Likenesses::of(&before), Likenesses::of(&after));
    let (unpaired, added) = after.into_iter().partition(|it| left_before.include(it));
    let mut pairing = Pairing {
        changes: pairs.into_iter().map(|(before, after)| Change { before, after, is_guess: false }).collect(),
        added,
        removed: before.into_iter().filter(|it| !left_after.include(it)).collect(),
        unpaired,
    };
    pairing.guess_moves_into_overlays();
    pairing
}

/// The `infraID`s and names of the clusters that might be deployed and have found no partner.
struct Likenesses<'e> {
    infra_ids: HashSet<&'e str>,
    names: HashSet<(&'e str, &'e str)>,
}

impl<'e> Likenesses<'e> {
    fn of(clusters: &[Placed<'e>]) -> Self {
        Self {
            infra_ids: clusters.iter().filter_map(Placed::infra_id).collect(),
            names: clusters.iter().map(Placed::name).collect(),
        }
    }

    fn include(&self, cluster: &Placed<'e>) -> bool {
        cluster.infra_id().is_some_and(|id| self.infra_ids.contains(id)) || self.names.contains(&cluster.name())
    }
}

impl Pairing<'_> {
    /// A deployed folder that gains an overlay may have become a mere base, with the overlay deployed in its place:
    ///
    /// ```text
    /// cluster/   was deployed, and is now included
    /// prod/      is new; resources: [../cluster]
    /// ```
    fn guess_moves_into_overlays(&mut self) {
        let is_demoted = |change: &&Change<'_>| {
            (change.before.environment.deployment, change.after.environment.deployment)
                == (Deployed::Yes, Deployed::PossiblyBase)
        };
        let demoted: HashMap<_, _> =
            self.changes.iter().filter(is_demoted).map(|change| (&change.before.intent.id, change.before)).collect();
        for &after in &self.added {
            if let Some(&before) = demoted.get(&after.intent.id) {
                self.changes.push(Change { before, after, is_guess: true });
            }
        }
    }
}
