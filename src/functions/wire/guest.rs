//! `target: Guest`: the credentials Secrets inside the hosted cluster.

use super::context::Context;
use super::objects::federated;
use crate::azure::ClientId;
use crate::cluster::{COMPONENTS, Mode, required};
use crate::krm::Generated;

/// A managed cluster's ingress operator signs in from the control plane, yet does not start without a Secret.
const UNUSED_CLIENT_ID: &str = "fakeClientID";

pub(super) fn secrets(cx: &mut Context<'_>) -> Vec<Generated> {
    let mut secrets = Vec::new();
    for component in &COMPONENTS {
        let Some(guest) = component.guest.as_ref().filter(|_| cx.report.need(cx.cluster.runs(component))) else {
            continue;
        };
        let client_id = match (cx.own_mode, cx.cluster.data_plane_id(component)) {
            (Mode::Workload, _) => {
                cx.cluster.credential(cx.own_mode, cx.own_mode, component, cx.report).client_id.to_string()
            }
            (_, Some(field)) => cx.report.need(required::<ClientId>(&field)).to_string(),
            (_, None) => UNUSED_CLIENT_ID.into(),
        };
        let data = federated(cx.credentials(), &client_id);
        secrets.push(cx.secret(guest.namespace, guest.secret, &data));
    }
    secrets
}
