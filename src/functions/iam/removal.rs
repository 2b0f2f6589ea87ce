//! What can be deleted with one cluster: its own part of a plan, less whatever another cluster needs.

use std::collections::BTreeSet;

use super::plan::{Cluster, Placeholders, PlannedIdentity, User, of_cluster};
use crate::cluster::Component;
use crate::intent::Intent;
use crate::krm::{Report, parallel, placeholder};

pub struct Removal<'i> {
    pub cluster: Cluster<'i>,
    /// Only the identity of this component goes, which another has replaced.
    pub replaced: Option<&'static Component>,
    /// With `replaced`: the client IDs of all clusters, in lower case. Only Azure knows whether one is the old
    /// identity's.
    pub client_ids_in_use: BTreeSet<String>,
    /// Each with only those federated credentials and role assignments that go.
    pub identities: Vec<Removed<'i>>,
    /// What stays, and why.
    pub spared: Vec<String>,
}

pub struct Removed<'i> {
    pub identity: PlannedIdentity<'i>,
    /// `None` if the identity goes too. If it stays: the issuers of the clusters that are known to use it.
    pub known_issuers: Option<Vec<String>>,
}

/// The other clusters, and what `iam` makes for them.
struct Others<'i> {
    clusters: Vec<Cluster<'i>>,
    identities: Vec<PlannedIdentity<'i>>,
}

impl<'i> Removal<'i> {
    pub fn of(
        cluster: Cluster<'i>,
        replaced: Option<&'static Component>,
        others: Vec<Cluster<'i>>,
        report: &mut Report,
    ) -> Self {
        let mut own = Report::default();
        let mut identities = of_cluster::identities(cluster, Placeholders::StayText, &mut own);
        let mut client_ids_in_use = BTreeSet::new();
        if let Some(replaced) = replaced {
            identities.retain(|identity| identity.first_user().component.is_some_and(|it| it.id == replaced.id));
            let all = others.iter().flat_map(|other| other.intent.client_ids());
            client_ids_in_use.extend(all.filter_map(|(_, id)| Some(id.known()?.to_lowercase())));
        }
        report.extend(own.into_iter().map(|finding| cluster.claim(finding)));
        // A fault in another cluster hides no more than the part that it is in, and the script asks Azure as well.
        let parts = parallel::map(&others, 16, |&it| {
            of_cluster::identities(it, Placeholders::StayText, &mut Report::default())
        });
        let others = Others { clusters: others, identities: parts.into_iter().flatten().collect() };
        let mut removal = Self { cluster, replaced, client_ids_in_use, identities: Vec::new(), spared: Vec::new() };
        for identity in joined(identities) {
            removal.add(identity, &others);
        }
        removal
    }

    fn add(&mut self, mut identity: PlannedIdentity<'i>, others: &Others<'i>) {
        let id = identity.resource_id().to_lowercase();
        let namesakes: Vec<_> = others.identities.iter().filter(|it| it.resource_id().to_lowercase() == id).collect();
        let named_by: Vec<_> = namesakes.iter().map(|it| it.first_user().cluster).collect();
        // What these have from the identity is not known, so they may need any of its role assignments.
        let borrowers: Vec<_> = (others.clusters.iter().copied())
            .filter(|it| !named_by.iter().any(|named| std::ptr::eq(named.intent, it.intent)))
            .filter(|it| identity.users.iter().any(|&user| has_client_id_of(it.intent, user)))
            .collect();
        let users = || named_by.iter().chain(&borrowers);

        let own_issuers = identity.credentials.iter().map(|it| &it.issuer);
        let their_issuers = namesakes.iter().flat_map(|it| &it.credentials).map(|it| &it.issuer);
        let cluster_issuers = users().chain([&self.cluster]).filter_map(|it| it.intent.issuer.written());
        let mut issuers: Vec<_> = own_issuers.chain(their_issuers).chain(cluster_issuers).cloned().collect();
        issuers.sort();
        issuers.dedup();

        identity.assignments.retain(|assignment| {
            let has_guid = |it: &&PlannedIdentity<'_>| it.assignments.iter().any(|other| other.guid == assignment.guid);
            let has_role = |it: &&PlannedIdentity<'_>| {
                leaves_assignments_to_others(it)
                    || it
                        .assignments
                        .iter()
                        .any(|other| other.role == assignment.role && other.scope == assignment.scope)
            };
            let holder = others.identities.iter().find(has_guid).or_else(|| namesakes.iter().copied().find(has_role));
            let needed_by = holder.map(|it| it.first_user().cluster).or(borrowers.first().copied());
            self.can_go(needed_by, || format!("the assignment {} on {}", assignment.guid, assignment.scope))
        });
        identity.credentials.retain(|credential| {
            let mut theirs = namesakes.iter().flat_map(|it| &it.credentials);
            let twin = theirs.find(|it| {
                it.name.eq_ignore_ascii_case(&credential.name)
                    || it.issuer == credential.issuer && it.subject == credential.subject
            });
            let same_issuer = || users().copied().find(|it| it.intent.issuer.written() == Some(&credential.issuer));
            self.can_go(twin.map(|it| it.cluster).or_else(same_issuer), || {
                format!("the federated credential {}", credential.name)
            })
        });
        if identity.is_existing {
            self.spared.push(format!("the identity {}, which is listed under `existing`", identity.name));
        }
        let goes =
            !identity.is_existing && self.can_go(users().next().copied(), || format!("the identity {}", identity.name));
        self.identities.push(Removed { identity, known_issuers: (!goes).then_some(issuers) });
    }

    /// Whether no other cluster needs `what`. If one does, that is noted.
    fn can_go(&mut self, needed_by: Option<Cluster<'_>>, what: impl FnOnce() -> String) -> bool {
        self.spared.extend(needed_by.map(|cluster| format!("{}, which {} needs", what(), cluster.intent.id)));
        needed_by.is_none()
    }
}

/// One entry for each identity in Azure, since two components may share one.
fn joined(identities: Vec<PlannedIdentity<'_>>) -> Vec<PlannedIdentity<'_>> {
    let mut joined: Vec<PlannedIdentity<'_>> = Vec::new();
    for identity in identities {
        let Some(known) =
            joined.iter_mut().find(|known| known.resource_id().eq_ignore_ascii_case(&identity.resource_id()))
        else {
            joined.push(identity);
            continue;
        };
        known.is_existing |= identity.is_existing;
        known.users.extend(identity.users);
        known.credentials.extend(identity.credentials);
        known.assignments.extend(identity.assignments);
    }
    joined
}

fn leaves_assignments_to_others(identity: &PlannedIdentity<'_>) -> bool {
    let user = identity.first_user();
    let existing = &user.cluster.intent.configs.iam_or_default().spec.existing;
    user.config_key().and_then(|key| existing.by_key(key)).is_some_and(|it| it.grants)
}

fn has_client_id_of(other: &Intent, user: User<'_>) -> bool {
    let own = user.component.and_then(|component| user.cluster.intent.component(component.id).client_id.known());
    let Some(own) = own.filter(|id| !placeholder::is_dummy(id)) else { return false };
    let theirs = other.components.iter().flat_map(|it| [&it.client_id].into_iter().chain(&it.data_plane_client_id));
    theirs.filter_map(|id| id.known()).any(|id| id.eq_ignore_ascii_case(own))
}
