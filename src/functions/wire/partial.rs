//! `absentWorkloads: Patch`: a Deployment that holds only what is added.

use serde_json::json;

use super::context::Context;
use super::locate::Placement;
use super::rules::ABSENT;
use crate::krm::{Desired, Generated, Kind, NEVER_PRUNE, PARTIAL, Severity};
use crate::yaml::Value;

/// A partial must be merged into the live Deployment, and must never take it along when it goes.
const HINTS: [(&str, &str); 3] = [
    ("argocd.argoproj.io/sync-options", "ServerSideApply=true,Validate=false,Prune=false,Delete=false"),
    ("argocd.argoproj.io/compare-options", "IgnoreExtraneous"),
    ("kustomize.toolkit.fluxcd.io/ssa", "Merge"),
];

/// Flux fails on a partial without the live selector, and kubectl does not mind it.
pub(super) fn generate(cx: &mut Context<'_>, placement: &Placement<'_>, template: Desired) -> Generated {
    let Placement { component, name, workload, .. } = *placement;
    let mut labels = workload.map(|workload| workload.selector.clone()).unwrap_or_default();
    if labels.is_empty() && name == component.deployment {
        labels.extend(component.selector.iter().map(|&(label, value)| (label.into(), value.into())));
    }
    let mut desired = Desired::NOTHING;
    if labels.is_empty() {
        let problem = format!("the partial Deployment `{name}` has no selector, and Flux fails without one");
        let fix = "give its labels as `selector`";
        cx.report.add(cx.config.finding("workloads", &ABSENT, problem, fix).with_severity(Severity::Warning));
    } else {
        desired = Desired::at("spec.selector", Desired::Value(json!({"matchLabels": labels}).into()));
    }
    // The selector and the template are different keys, so they cannot collide.
    let _ = desired.absorb(template);
    let content = desired.to_value().unwrap_or_else(Value::null);
    Generated::of_value(Kind::DEPLOYMENT, cx.namespace, name, content)
        .annotated(PARTIAL, "true")
        .hinted(&NEVER_PRUNE)
        .hinted(&HINTS)
}
