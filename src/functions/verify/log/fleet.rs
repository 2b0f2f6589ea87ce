//! The clusters and workloads of a run, indexed by all that a log line may say of one.

use std::collections::{HashMap, HashSet};

use crate::azure::ArmId;
use crate::functions::verify::azure::expected::{self, Expected};
use crate::functions::verify::azure::workloads::{SeenToken, Workload};
use crate::intent::Intent;
use crate::inventory::Inventory;
use crate::inventory::compare::trust::loosely;
use crate::krm::parallel;

/// Something in an error that only some members have.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Clue {
    /// In lower case, as is a vault's name.
    ClientId(String),
    /// An identity's resource ID.
    Identity(ArmId),
    Issuer(String),
    /// The control plane's namespace or the infraID, in the line or in the file's path.
    Word(String),
    Subject(String),
    Vault(String),
    Group(ArmId),
}

impl Clue {
    pub fn issuer(url: &str) -> Self {
        Self::Issuer(loosely(url))
    }
}

pub(super) struct Member<'f> {
    pub owner: Owner<'f>,
    pub identities: Vec<Expected>,
}

pub(super) enum Owner<'f> {
    Cluster(&'f Intent),
    /// All that sign in as one identity. An error seldom says which of them it was, and the fix is the same.
    Workloads(Vec<&'f Workload<'f>>),
}

pub(super) struct Fleet<'f> {
    /// The clusters in their order, then the workloads.
    pub members: Vec<Member<'f>>,
    /// Indexes into `members`, in order.
    by_clue: HashMap<Clue, Vec<usize>>,
}

impl<'f> Fleet<'f> {
    pub fn new(clusters: &[&'f Intent], workloads: &'f [Workload<'f>], inventory: Option<&Inventory>) -> Self {
        let of_cluster =
            |&intent: &&'f Intent| Member { owner: Owner::Cluster(intent), identities: expected::of(intent) };
        let mut members = parallel::map(clusters, 16, of_cluster);
        members.extend(by_identity(workloads).into_iter().map(|group| Member::of_workloads(group, inventory)));
        let mut by_clue: HashMap<_, Vec<_>> = HashMap::new();
        for (index, member) in members.iter().enumerate() {
            member.clues().into_iter().for_each(|clue| by_clue.entry(clue).or_default().push(index));
        }
        Self { members, by_clue }
    }

    pub fn with(&self, clue: &Clue) -> &[usize] {
        self.by_clue.get(clue).map_or(&[], Vec::as_slice)
    }

    pub fn is_cluster(&self, index: usize) -> bool {
        self.members[index].intent().is_some()
    }

    pub fn workloads(&self) -> std::ops::Range<usize> {
        self.members.partition_point(|member| member.intent().is_some())..self.members.len()
    }

    /// The members that fit `clues`, of which the first are the surest. One that fits none that are left is passed over.
    pub fn narrowed(&self, clues: &[Clue]) -> Option<Vec<usize>> {
        let mut lists = clues.iter().map(|clue| self.with(clue)).filter(|list| !list.is_empty());
        let first = lists.next()?;
        let mut left: Option<Vec<usize>> = None;
        for list in lists {
            let so_far = left.as_deref().unwrap_or(first);
            let (short, long) = if so_far.len() < list.len() { (so_far, list) } else { (list, so_far) };
            let both: Vec<_> = short.iter().copied().filter(|index| long.binary_search(index).is_ok()).collect();
            if !both.is_empty() {
                left = Some(both);
            }
        }
        Some(left.unwrap_or_else(|| first.to_vec()))
    }
}

/// In the order of their first members. Without a client ID, only a workload's name groups it.
fn by_identity<'f>(workloads: &'f [Workload<'f>]) -> Vec<Vec<&'f Workload<'f>>> {
    let mut groups: Vec<Vec<_>> = Vec::new();
    let mut indexes = HashMap::new();
    for workload in workloads {
        let key = workload.client_id().ok_or_else(|| workload.name());
        let index = *indexes.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(index + 1), Vec::new);
        groups[index].push(workload);
    }
    groups
}

impl<'f> Member<'f> {
    fn of_workloads(group: Vec<&'f Workload<'f>>, inventory: Option<&Inventory>) -> Self {
        let merge = |mut all: Expected, one: Expected| {
            all.credentials.extend(one.credentials);
            all.vaults.extend(one.vaults);
            all
        };
        let merged = group.iter().map(|it| it.expected(inventory, SeenToken::default())).reduce(merge);
        let mut member = Self { owner: Owner::Workloads(group), identities: Vec::new() };
        if let Some(mut identity) = merged {
            let mut subjects = HashSet::new();
            identity.credentials.retain(|it| subjects.insert(it.subject.clone()));
            identity.described = format!("the identity of {}", member.name());
            member.identities.push(identity);
        }
        member
    }

    pub fn intent(&self) -> Option<&'f Intent> {
        if let Owner::Cluster(intent) = self.owner { Some(intent) } else { None }
    }

    pub fn workloads(&self) -> &[&'f Workload<'f>] {
        if let Owner::Workloads(group) = &self.owner { group } else { &[] }
    }

    pub fn name(&self) -> String {
        const MAX_NAMED: usize = 3;
        if let Some(intent) = self.intent() {
            return intent.id.to_string();
        }
        let mut names: Vec<_> = self.workloads().iter().map(|it| it.name()).collect();
        names.sort();
        names.dedup();
        if names.len() > MAX_NAMED {
            let more = format!("{} more", names.len() - MAX_NAMED);
            names.splice(MAX_NAMED.., [more]);
        }
        names.join(" and ")
    }

    fn clues(&self) -> HashSet<Clue> {
        let mut clues = HashSet::new();
        if let Some(intent) = self.intent() {
            clues.extend(names(intent).map(Clue::Word));
            clues.extend(intent.issuer.known().map(|url| Clue::issuer(url)));
            clues.extend(intent.credentials_vault.iter().filter_map(|it| it.name.known()).map(|it| vault(it)));
        }
        for identity in &self.identities {
            clues.extend(identity.client_id.iter().map(|id| Clue::ClientId(id.to_lowercase())));
            clues.extend(resource_id(identity).map(Clue::Identity));
            for credential in &identity.credentials {
                clues.insert(Clue::Subject(credential.subject.clone()));
                clues.extend(credential.issuer.as_deref().map(Clue::issuer));
            }
            clues.extend(identity.assignments.iter().filter_map(|(need, _)| need.scope.group_scope()).map(Clue::Group));
            clues.extend(identity.vaults.iter().map(|(need, _)| vault(&need.vault)));
        }
        clues
    }
}

fn vault(name: &str) -> Clue {
    Clue::Vault(name.to_lowercase())
}

pub(super) fn resource_id(identity: &Expected) -> Option<ArmId> {
    let (group, name) = (identity.group.as_ref()?, identity.name.as_ref()?);
    ArmId::parse(&format!("{group}/providers/{}/{name}", crate::azure::ResourceId::IDENTITY))
}

/// The words by which a line or a path may name the cluster. Its own name is too often a common word.
pub(super) fn names(intent: &Intent) -> impl Iterator<Item = String> {
    let namespace = intent.control_plane_namespace.known().map(ToString::to_string);
    namespace.into_iter().chain(intent.id.infra_id.clone())
}
