//! What the ARO HCP service reports of a cluster's identities.

use super::{Advice, COMPARE_AZURE, Case};
use crate::azure::roles::READER;
use crate::azure::{ArmId, ResourceId};
use crate::functions::verify::az::{self, IdentityRef};
use crate::functions::verify::log::facts::Plane;
use crate::inventory::compare::access::Need;
use crate::krm::shell;

impl Case<'_> {
    /// The message names actions and no resource, so each role assignment that allows such an action is given.
    pub(super) fn in_flight(&self) -> Option<Advice> {
        let facts = self.logged;
        let is_meant = |(need, _): &&(Need, _)| {
            let is_on_identity = need.scope.is_of_type(ResourceId::IDENTITY);
            match facts.plane {
                // The service only reads the control plane's identities.
                Some(plane) => is_on_identity && need.role.has_guid(READER.id) == (plane == Plane::Control),
                None => facts.missing_actions.iter().any(|action| is_action_on(action, &need.scope)),
            }
        };
        let each = self.identities.iter().filter_map(|identity| {
            self.assignments(identity, &identity.assignments.iter().filter(is_meant).collect::<Vec<_>>())
        });
        let all = each.reduce(|mut all, one| {
            all.expected = format!("{}; {}", all.expected, one.expected);
            all.commands.extend(one.commands);
            all
        });
        self.member?;
        Some(match all {
            Some(all) => Advice { fix: "make those role assignments that do not exist yet".into(), ..all },
            None => Advice::new("", COMPARE_AZURE),
        })
    }

    pub(super) fn required_permissions(&self) -> Option<Advice> {
        let (id, resource) = (self.logged.identity.as_ref()?, self.trace.incident.scope.as_ref()?);
        if self.logged.is_denied {
            let cause = Some("a deny assignment forbids the action, so no role helps".into());
            let fix = "have the deny assignment's owner exclude the identity, or use another resource";
            return Some(Advice { cause, ..Advice::new(format!("no deny assignment on {resource}"), fix) });
        }
        let in_git = self.identity_with_id(id).and_then(|identity| {
            let covering = identity.assignments.iter().filter(|(need, _)| need.scope.contains(resource));
            self.assignments(identity, &covering.collect::<Vec<_>>())
        });
        in_git.or_else(|| {
            // Such as a route table, which the cluster does not name.
            let (name, group) = (id.name()?, id.group_scope()?);
            let usual = self.identity_with_id(id).and_then(|identity| identity.assignments.first());
            let target = IdentityRef::Named { name, group: &group };
            let (fix, create) = match usual {
                Some((need, _)) => {
                    ("assign its role there too", az::create_assignment(target, &need.role, resource, None))
                }
                None => (
                    "set ROLE to the operator's role, and assign it",
                    az::assign(target, az::ANY_ROLE, &shell::quote(&resource.to_string())),
                ),
            };
            Some(
                Advice::new(format!("a role for `{name}` that allows the actions on {resource}"), fix)
                    .fixed_by([create]),
            )
        })
    }

    pub(super) fn missing_identity(&self) -> Option<Advice> {
        let id = self.logged.identity.as_ref()?;
        let region = self.identity_with_id(id).and_then(|identity| identity.region.as_deref());
        let create = |id: &ArmId| Some(az::create_identity(id.name()?, &id.group_scope()?, region));
        let all = [id].into_iter().chain(&self.logged.more_identities);
        let fix = "create them, then assign their roles as `hcp-identity iam` prints them";
        Some(Advice::new("each identity that the cluster names", fix).fixed_by(all.filter_map(create)))
    }

    pub(super) fn invalid_cluster(&self) -> Option<Advice> {
        let next = Some(self.manifests.command("check", None, &[]));
        self.member.map(|_| Advice { next, ..Advice::new("", "fix what `check` finds in the cluster") })
    }
}

/// Whether an action such as `Microsoft.Network/virtualNetworks/subnets/join/action` is on this type of resource.
fn is_action_on(action: &str, scope: &ArmId) -> bool {
    scope.is_of_type(&action.split('/').take(2).collect::<Vec<_>>().join("/"))
}
