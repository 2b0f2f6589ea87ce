//! What HyperShift puts into a control plane so that its components can sign in, worked out from an [`Intent`].
//!
//! `wire` writes this into a package, `diff` compares it between revisions, and `verify` with a live cluster. It
//! knows no package: which Deployments exist, and what is in them, is for those to find out.

mod access;
mod account;
mod expected;
pub mod guest;
mod inputs;
pub mod kms;
mod objects;
mod pods;
pub mod rules;
mod stand_in;

pub use access::{Access, CREDENTIALS_DIR, Delivery};
pub use expected::{ExpectedPod, expected};
pub use inputs::Inputs;
pub use objects::CLOUD_CONFIG;
pub use pods::{Pod, WiredContainer};

use crate::cluster::ComponentId;
use crate::config::{Config, wire};
use crate::intent::Intent;
use crate::krm::format::Label;
use crate::krm::{Generated, Report};
use account::ClusterAccount;
use kms::Keys;
use objects::ClusterNetwork;

/// One control plane, in the mode and release in which it is wired.
pub struct ControlPlane<'c> {
    intent: &'c Intent,
    config: &'c Config<wire::Spec>,
    inputs: Inputs,
    pub namespace: &'c Label,

    account: ClusterAccount<'c>,
    network: ClusterNetwork,
    keys: Option<Keys>,
    /// One for each component that runs.
    pub parts: Vec<ComponentObjects>,
}

/// What one component needs outside its pod.
pub struct ComponentObjects {
    pub access: Access,

    pub objects: Vec<Generated>,
}

impl ComponentObjects {
    pub fn id(&self) -> ComponentId {
        self.access.component.id
    }
}

impl<'c> ControlPlane<'c> {
    /// `None` without a mode, a cloud or a namespace. Any other fault gives a stand-in, so one run reports them all.
    pub fn of(intent: &'c Intent, inputs: Inputs, report: &mut Report) -> Option<Self> {
        intent.report_release_faults(report);
        intent.report_unknown_release(report);
        let account = ClusterAccount::of(intent, report);
        let namespace = intent.control_plane_namespace.need(report);
        let mode = intent.declared_mode.need(report).and(intent.wired_mode())?;
        let mut plane = Self {
            intent,
            config: intent.configs.wire_or_default(),
            inputs,
            network: ClusterNetwork::of(intent, mode, report),
            keys: Keys::of(intent, report),
            namespace: namespace?,
            account: account?,
            parts: Vec::new(),
        };
        for of in &intent.components {
            if of.runs.need(report) == Some(&true) {
                let access = Access::of(intent, of, mode, &plane.inputs, report)?;
                plane.parts.push(ComponentObjects { objects: plane.objects(&access, report), access });
            }
        }
        Some(plane)
    }

    pub fn part(&self, id: ComponentId) -> Option<&ComponentObjects> {
        self.parts.iter().find(|part| part.id() == id)
    }
}
