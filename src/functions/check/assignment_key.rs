//! What a RoleAssignment grants, in a form in which two can be compared.

use crate::inventory::read;
use crate::krm::{Field, Object};

/// Each part is in lower case, and is an ID or else the name of what gives it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct AssignmentKey {
    pub scope: String,
    pub principal: String,
    pub role: String,
}

impl AssignmentKey {
    /// `None` if a part is not given.
    pub fn by(assignment: &Object<'_>) -> Option<Self> {
        Self::as_if_in(&assignment.key().namespace, assignment)
    }

    /// The same, as if the assignment and what it names stood in `namespace`.
    pub fn as_if_in(namespace: &str, assignment: &Object<'_>) -> Option<Self> {
        let spec = assignment.at("spec");
        let local = |field: Field<'_>, second: &'static str| {
            Some(format!("{namespace}/{}/{}", field.get("name").known()?, field.get(second).text()))
        };
        let scope = spec.at("owner.armId").known().map(|id| id.trim_end_matches('/').into());
        let principal = spec.get("principalId").known().map(String::from);
        let role = read::aso::assignment(assignment, None).role;
        let role =
            role.guid.or(role.name).or_else(|| spec.at("roleDefinitionReference.name").known().map(String::from));
        Some(Self {
            scope: scope.or_else(|| local(spec.get("owner"), "kind"))?.to_lowercase(),
            principal: principal.or_else(|| local(spec.get("principalIdFromConfig"), "key"))?.to_lowercase(),
            role: role?.to_lowercase(),
        })
    }
}
