//! Joins the parts of several clusters, and refuses two that ask different things of one resource.

use std::collections::HashMap;

use super::{Cluster, PlannedAssignment, PlannedCredential, PlannedIdentity};
use crate::azure::aso::CREDENTIALS_PER_IDENTITY;
use crate::functions::iam::rules::COLLISION;
use crate::krm::Report;

const OWN_INFRA_ID: &str = "give each cluster an `infraID` of its own";
const OWN_GROUP: &str = "give each cluster a name or an `identityResourceGroup` of its own";
const OWN_IDENTITIES: &str = "give each an identity of its own, with `{name}` and `{infraID}` in its name";

#[derive(Default)]
pub(super) struct Merger<'i> {
    identities: Vec<PlannedIdentity<'i>>,
    /// Places in `identities`, by resource ID in lower case.
    by_id: HashMap<String, usize>,
    /// The place of each assignment's identity and the cluster that needs it, by GUID.
    by_guid: HashMap<String, (usize, Cluster<'i>)>,
}

struct Collision<'i> {
    /// The cluster that came first.
    earlier: Cluster<'i>,
    /// Completes "the two clusters ...".
    problem: String,
    fix: &'static str,
}

impl<'i> Merger<'i> {
    /// Adds the identities of one cluster. One collision a cluster is enough to report.
    pub fn add(&mut self, identities: Vec<PlannedIdentity<'i>>, report: &mut Report) {
        let Some(cluster) = identities.first().map(|identity| identity.first_user().cluster) else { return };
        let collisions: Vec<_> =
            identities.into_iter().filter_map(|identity| self.add_identity(identity).err()).collect();
        let concerns_the_output = |it: &Collision<'_>| cluster.is_selected || it.earlier.is_selected;
        let Some(Collision { earlier, problem, fix }) = collisions.into_iter().find(concerns_the_output) else {
            return;
        };
        let who = match std::ptr::eq(earlier.intent, cluster.intent) {
            true => format!("two parts of the cluster {cluster}"),
            false => format!("the clusters {earlier} and {cluster}"),
        };
        report.add(cluster.finding(&COLLISION, format!("{who} {problem}"), fix));
    }

    pub fn finish(self) -> Vec<PlannedIdentity<'i>> {
        self.identities
    }

    fn add_identity(&mut self, mut identity: PlannedIdentity<'i>) -> Result<(), Collision<'i>> {
        let (credentials, assignments) =
            (std::mem::take(&mut identity.credentials), std::mem::take(&mut identity.assignments));
        let place = *self.by_id.entry(identity.resource_id().to_lowercase()).or_insert(self.identities.len());
        match self.identities.get_mut(place) {
            Some(known) => share(known, identity)?,
            None => self.identities.push(identity),
        }
        credentials.into_iter().try_for_each(|credential| add_credential(&mut self.identities[place], credential))?;
        assignments.into_iter().try_for_each(|assignment| self.add_assignment(place, assignment))
    }

    fn add_assignment(&mut self, place: usize, assignment: PlannedAssignment<'i>) -> Result<(), Collision<'i>> {
        let PlannedAssignment { guid, role, scope, .. } = &assignment;
        if let Some(&(other_place, earlier)) = self.by_guid.get(guid) {
            if other_place == place {
                return Ok(());
            }
            let problem = format!("would both call their assignment on {scope} `{guid}`, and Azure keeps only one");
            return Err(Collision { earlier, problem, fix: OWN_INFRA_ID });
        }
        let identity = &mut self.identities[place];
        // Only the CLI's GUIDs are made of anything but identity, role and scope.
        if identity.has_default_name && identity.users.len() > 1 {
            let is_same = |other: &&PlannedAssignment<'_>| other.role == *role && other.scope == *scope;
            if let Some(other) = identity.assignments.iter().find(is_same) {
                let problem = format!("would give `{}` the role {role} on {scope} under two names", identity.name);
                return Err(Collision { earlier: other.cluster, problem, fix: OWN_IDENTITIES });
            }
        }
        self.by_guid.insert(guid.clone(), (place, assignment.cluster));
        identity.assignments.push(assignment);
        Ok(())
    }
}

/// Makes the user of `new` one more user of `known`, which is the same resource in Azure.
fn share<'i>(known: &mut PlannedIdentity<'i>, new: PlannedIdentity<'i>) -> Result<(), Collision<'i>> {
    let earlier = known.first_user().cluster;
    let user = new.first_user();
    let name = &new.name;
    let collision = |problem, fix| Err(Collision { earlier, problem, fix });
    if known.has_default_name && new.has_default_name && earlier.intent.id != user.cluster.intent.id {
        let fix = if user.operator.is_some() { OWN_GROUP } else { OWN_INFRA_ID };
        return collision(format!("would both have the identity `{name}`, and its assignments"), fix);
    }
    if known.is_existing != new.is_existing {
        let problem = format!("disagree on whether the identity `{name}` exists already");
        return collision(problem, "list it under `existing` for all who use it, or for none");
    }
    if !new.is_existing && !known.region.eq_ignore_ascii_case(&new.region) {
        let problem = format!("would create the identity `{name}` in {} and in {}", known.region, new.region);
        return collision(problem, "set `location` in the config");
    }
    if let Some((tag, _)) = new.tags.iter().find(|(tag, value)| known.tags.get(*tag).is_some_and(|own| own != *value)) {
        let problem = format!("would give the identity `{name}` two values for the tag `{tag}`");
        return collision(problem, "give a shared identity the same `tags` from both");
    }
    known.tags.extend(new.tags);
    known.is_adopted |= new.is_adopted;
    known.has_default_name |= new.has_default_name;
    known.users.push(user);
    Ok(())
}

fn add_credential<'i>(identity: &mut PlannedIdentity<'i>, new: PlannedCredential<'i>) -> Result<(), Collision<'i>> {
    let name = &identity.name;
    for known in &identity.credentials {
        let has_same_name = known.name.eq_ignore_ascii_case(&new.name);
        let trusts_the_same = known.issuer == new.issuer && known.subject == new.subject;
        let problem = if has_same_name && trusts_the_same && known.audience == new.audience {
            return Ok(());
        } else if has_same_name {
            format!("would overwrite each other's federated credential `{}` of the identity `{name}`", new.name)
        } else if trusts_the_same {
            format!(
                "would give `{name}` two federated credentials for {} from one issuer, which Azure refuses",
                new.subject
            )
        } else {
            continue;
        };
        return Err(Collision { earlier: known.cluster, problem, fix: OWN_IDENTITIES });
    }
    if identity.credentials.len() == CREDENTIALS_PER_IDENTITY {
        let problem = format!(
            "would give `{name}` more than the {CREDENTIALS_PER_IDENTITY} federated credentials that Azure allows"
        );
        let earlier = identity.first_user().cluster;
        return Err(Collision { earlier, problem, fix: "spread them over several identities" });
    }
    identity.credentials.push(new);
    Ok(())
}
