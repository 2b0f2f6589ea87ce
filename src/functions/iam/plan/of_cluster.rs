//! One cluster's part of a plan, and every reason why it has none.

use std::collections::BTreeMap;

use super::{Cluster, Placeholders, PlannedAssignment, PlannedCredential, PlannedIdentity, User};
use crate::azure::{ArmId, Cloud, aso};
use crate::cluster::rules::{AZURE_NAME, INVALID_FIELD, PLACEHOLDER};
use crate::config::adopted::AdoptedIdentity;
use crate::config::rules::INVALID;
use crate::functions::iam::advice;
use crate::functions::iam::rules::UNFILLED;
use crate::intent::azure_side::Holder;
use crate::intent::{Value, azure_side};
use crate::krm::{Kind, Report, placeholder};

const KEPT_FOR_GOOD: &str = "part of the names that Azure keeps for good";
const HASHED: &str = "hashed into a role assignment's name";

/// A part that lacks a value is left out, with an error on record. One run finds all of them.
pub fn identities<'i>(
    cluster: Cluster<'i>,
    placeholders: Placeholders,
    report: &mut Report,
) -> Vec<PlannedIdentity<'i>> {
    let intent = cluster.intent;
    intent.report_typos(report);
    if !intent.is_self_managed() && intent.aro.is_none() {
        advice::explain_why_none(intent, report);
        return Vec::new();
    }
    intent.name.need(report);
    if intent.aro.is_none() {
        intent.infra_id.need(report);
        intent.issuer.need(report);
    }
    intent.account.subscription.need(report);
    for component in &intent.components {
        component.runs.need(report);
        component.has_identity.need(report);
    }
    let mut reader = Reader { cluster, placeholders, report, has_refused_a_name: false };
    let identities = intent.azure_side().identities.iter().filter_map(|wanted| reader.identity(wanted)).collect();
    advice::report(intent, report);
    identities
}

struct Reader<'i, 'r> {
    cluster: Cluster<'i>,
    placeholders: Placeholders,
    report: &'r mut Report,
    has_refused_a_name: bool,
}

impl<'i> Reader<'i, '_> {
    fn identity(&mut self, wanted: &azure_side::IntendedIdentity) -> Option<PlannedIdentity<'i>> {
        let intent = self.cluster.intent;
        let operator = if let Holder::Operator(operator) = wanted.holder { Some(operator) } else { None };
        let adopted = intent.adopted(&wanted.label);
        let name = self.name(aso::IDENTITY, &wanted.name);
        let region = self.text(&wanted.location.map(ToString::to_string));
        // The CLI's GUIDs leave the identity's group out.
        let has_own_guids = !wanted.has_default_name
            || operator.is_some()
            || wanted.component.is_some_and(|it| intent.azure_role(it) != it.azure.role.into());
        let group = if has_own_guids { self.final_text(&wanted.group, HASHED) } else { self.text(&wanted.group) };
        let credentials = wanted.credentials.iter().filter(|_| !wanted.existing.credentials);
        let credentials = credentials.filter_map(|credential| self.credential(credential, adopted)).collect();
        let assignments = wanted.assignments.iter().filter(|_| !wanted.existing.grants);
        let assignments = assignments.filter_map(|assignment| self.assignment(assignment, adopted)).collect();
        let group = self.resource_id(&wanted.group, &group?)?;
        Some(PlannedIdentity {
            name: name?,
            subscription: group.subscription()?.into(),
            resource_group: group.group()?.into(),
            region: region?,
            cloud: self.cloud(),
            is_existing: wanted.existing.identity,
            is_adopted: adopted.is_some(),
            tags: if wanted.existing.identity { BTreeMap::new() } else { self.tags(adopted) },
            has_default_name: wanted.has_default_name,
            users: vec![User { cluster: self.cluster, component: wanted.component, operator }],
            hand_written: None,
            credentials,
            assignments,
        })
    }

    /// Every tool but az removes a tag that it is not given, so those that exist are repeated.
    fn tags(&mut self, adopted: Option<&AdoptedIdentity>) -> BTreeMap<String, String> {
        let mut tags = adopted.map(|it| it.tags.clone()).unwrap_or_default();
        for (name, value) in self.cluster.intent.tags() {
            tags.retain(|own, _| own.to_lowercase() != name.to_lowercase());
            tags.extend(self.text(&value).map(|value| (name.into(), value)));
        }
        tags
    }

    /// Manifests do not name the cloud, so they do not need it.
    fn cloud(&mut self) -> &'static Cloud {
        let cloud = &self.cluster.intent.account.cloud;
        let is_needed = self.placeholders == Placeholders::StayText;
        let cloud = if is_needed { cloud.need(self.report) } else { cloud.written() };
        cloud.copied().unwrap_or_default()
    }

    fn credential(
        &mut self,
        wanted: &azure_side::IntendedCredential,
        adopted: Option<&AdoptedIdentity>,
    ) -> Option<PlannedCredential<'i>> {
        let (name, issuer) = (self.name(aso::CREDENTIAL, &wanted.name), self.text(&wanted.issuer));
        Some(PlannedCredential {
            name: name?,
            issuer: issuer?,
            subject: wanted.subject.clone(),
            audience: wanted.audience.clone(),
            is_adopted: adopted.is_some_and(|it| it.federated_credentials.contains_key(&wanted.subject)),
            cluster: self.cluster,
        })
    }

    fn assignment(
        &mut self,
        wanted: &azure_side::IntendedAssignment,
        adopted: Option<&AdoptedIdentity>,
    ) -> Option<PlannedAssignment<'i>> {
        let scope = self.final_text(&wanted.scope, HASHED)?;
        let (scope, guid) = (self.resource_id(&wanted.scope, &scope)?, wanted.name.need(self.report)?);
        Some(PlannedAssignment {
            scope,
            guid: guid.clone(),
            is_adopted: adopted.is_some_and(|it| it.role_assignments.iter().any(|own| *own.name == **guid)),
            role: wanted.role.clone(),
            cluster: self.cluster,
        })
    }

    /// `text` is what `value` holds.
    fn resource_id(&mut self, value: &Value<String>, text: &str) -> Option<ArmId> {
        let id = ArmId::parse(text).filter(|id| id.subscription().is_some() && id.to_string() == text);
        if id.is_none() {
            let problem = format!("this gives `{text:.300}`, which is not a resource ID");
            self.report.add(value.location().finding(&INVALID_FIELD, problem, "correct it"));
        }
        id
    }

    fn name(&mut self, kind: Kind, name: &Value<String>) -> Option<String> {
        let text = self.final_text(name, KEPT_FOR_GOOD)?;
        let Some(fault) = aso::name_fault(kind, &text) else { return Some(text) };
        // One finding a cluster is enough.
        if !std::mem::replace(&mut self.has_refused_a_name, true) {
            let fix = match self.is_from_config(name) {
                true => "change it, or the cluster's values that go into it",
                false if self.cluster.intent.aro.is_some() => "change it, or the cluster's name that it is made of",
                false => "it is made of the cluster's name and `infraID`, so change those",
            };
            self.report.add(name.location().finding(&AZURE_NAME, fault, fix));
        }
        None
    }

    /// A value that may be written out as a placeholder.
    fn text(&mut self, value: &Value<String>) -> Option<String> {
        let text = value.need(self.report)?;
        if let Some(variable) = placeholder::variables(text).next()
            && self.placeholders == Placeholders::StayText
        {
            let problem = format!("`{variable}` stays text in this format, and Azure would get it as it is");
            self.report.add(value.location().finding(&UNFILLED, problem, "write the value out"));
        }
        Some(text.clone())
    }

    /// A value in which nothing could replace a placeholder, since it is about to be `sealed` in some way.
    fn final_text(&mut self, value: &Value<String>, sealed: &str) -> Option<String> {
        let text = value.need(self.report)?;
        let Some(variable) = placeholder::variables(text).next() else { return Some(text.clone()) };
        let found_before = self.report.len();
        self.cluster.intent.report_sealed([text.as_str()], sealed, self.report);
        if self.report.len() == found_before {
            let rule = if self.is_from_config(value) { &INVALID } else { &PLACEHOLDER };
            let problem = format!("`{variable}` would be {sealed}, where nothing replaces it");
            self.report.add(value.location().finding(rule, problem, "write the value out"));
        }
        None
    }

    fn is_from_config(&self, value: &Value<String>) -> bool {
        value.location().object() != self.cluster.intent.location.object()
    }
}
