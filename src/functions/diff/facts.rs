//! The facts of an Intent that are compared, in the order in which they are taken over.

use super::change::{Change, Impact};
use super::fact::{self, Fact};
use super::lifecycle::NEW_CLUSTER;
use super::rules::CHANGED_IN_PLACE;
use super::steps::Steps;
use crate::azure::{Cloud, ResourceId};
use crate::cluster::{COMPONENTS, Component, Mode};
use crate::intent::release::{ClusterRelease, LackingMode, ReleaseChange};
use crate::intent::{CredentialsVault, Intent, Value};
use crate::krm::FieldState;

/// A step for the value at one path of the Intent. `$read` makes a [`Fact`] of it.
macro_rules! step {
    ($steps:ident, $noun:expr, $($path:ident).+, $read:expr) => {
        $steps.step($noun, |it| $read(&it.$($path).+), |it, new| it.$($path).+.clone_from(&new.$($path).+))
    };
}

/// What an ARO HCP cluster has too.
pub(super) fn compare_metadata(steps: &mut Steps<'_>) {
    namespace(steps);
    decommission(steps);
}

pub(super) fn compare(steps: &mut Steps<'_>) {
    namespace(steps);
    names(steps);
    decommission(steps);
    account(steps);
    mode(steps);
    release(steps);
    network(steps);
    issuer(steps);
    super::keys::compare(steps);
    for component in &COMPONENTS {
        identity(steps, component);
    }
}

fn namespace(steps: &mut Steps<'_>) {
    let adopt = |it: &mut Intent, new: &Intent| {
        (it.namespace, it.control_plane_namespace) = (new.namespace.clone(), new.control_plane_namespace.clone());
    };
    let is_running = steps.is_running();
    if let Some(change) = steps.step("the namespace", |it| Fact::of(&it.namespace), adopt).filter(|_| is_running) {
        change
            .raise(Impact::Destructive)
            .note("unless it was applied to that namespace anyway, the cluster is deleted");
    }
}

fn names(steps: &mut Steps<'_>) {
    step!(steps, "the infraID", infra_id, Fact::of);
    step!(steps, "the namespace of the control plane", control_plane_namespace, Fact::of);
}

fn decommission(steps: &mut Steps<'_>) {
    let marked = |mark: &Option<_>| mark.as_ref().map(|at| Fact::at(at, Some("true".into()))).unwrap_or_default();
    if let Some(change) = step!(steps, "the decommission mark", decommission, marked).filter(|it| it.new.is_some()) {
        change.note("once this is merged, removing the cluster passes `--fail-on`");
    }
}

fn account(steps: &mut Steps<'_>) {
    let is_running = steps.is_running();
    let cloud = |cloud: &Value<&Cloud>| Fact::shown_as(cloud, |cloud| Some(cloud.name.into()));
    // A patch that names no cloud leaves it as it is.
    let names_cloud = |it: &Intent| it.looks_whole || it.account.cloud.location().state() != FieldState::Missing;
    let is_known = names_cloud(steps.current()) && names_cloud(steps.target());
    strands_resources(step!(steps, "the cloud", account.cloud, cloud).filter(|_| is_running && is_known));
    strands_resources(step!(steps, "the tenant", account.tenant, Fact::of).filter(|_| is_running));
    step!(steps, "the subscription", account.subscription, Fact::of);
    step!(steps, "the resource group", account.resource_group, Fact::of);
    step!(steps, "the location", account.location, Fact::of);
}

/// For a change that the API server accepts, and that no running cluster survives.
fn strands_resources(change: Option<&mut Change>) {
    let Some(change) = change else { return };
    if change.old.as_ref().zip(change.new.as_ref()).is_some_and(|(old, new)| !old.eq_ignore_ascii_case(new)) {
        let was = change.old.as_deref().unwrap_or_default();
        let problem = format!("{} from {was:.200}, and a running cluster would lose access to Azure", change.summary);
        change.causes.extend(change.location.as_ref().map(|it| it.finding(&CHANGED_IN_PLACE, problem, NEW_CLUSTER)));
        change.raise(Impact::Destructive);
        change.note("the cluster's resources stay where they are, and every component loses access to them");
    }
}

fn mode(steps: &mut Steps<'_>) {
    let read = |it: &Intent| Fact::shown_as(&it.declared_mode, |mode| Some(mode.described().into()));
    let is_workload = |it: &Intent| it.declared_mode.written().map(|&mode| mode == Mode::Workload);
    // Certificates gave way to managed identities in an upgrade, which a cluster does survive.
    let is_upgrade = is_workload(steps.current()) == is_workload(steps.target());
    let is_running = steps.is_running();
    let adopt = |it: &mut Intent, new: &Intent| {
        (it.mode, it.declared_mode, it.is_federated) = (new.mode.clone(), new.declared_mode.clone(), new.is_federated);
        (it.components, it.encryption.kms) = (new.components.clone(), new.encryption.kms.clone());
        (it.credentials_vault, it.service_principal) = (new.credentials_vault.clone(), new.service_principal.clone());
    };
    strands_resources(steps.step("the way of signing in", read, adopt).filter(|_| is_running && !is_upgrade));

    step!(steps, "the vault of the credentials", credentials_vault, |vault: &Option<CredentialsVault>| {
        let Some(vault) = vault else { return Fact::default() };
        Fact::of(&vault.name.zip(&vault.tenant, |name, tenant| format!("{name}, in the tenant {tenant}")))
    });
    step!(steps, "the Secret of the service principal", service_principal, Fact::optional);
}

fn release(steps: &mut Steps<'_>) {
    let (old, new) = (steps.current().release.clone(), &steps.target().release);
    let read = |it: &Intent| {
        let images = images(&it.release);
        Fact::shown_as(&it.release.version, |version| match (version, images) {
            (Some(version), Some(images)) => Some(format!("{version} ({images})")),
            (version, images) => version.map(|it| it.to_string()).or(images),
        })
    };
    let (is_running, target) = (steps.is_running(), steps.target());
    let Some(change) = steps.step("the release", read, |it, new| it.release.clone_from(&new.release)) else { return };
    if images(&old) != images(new) && is_running {
        if let Some(LackingMode { name, first_in }) = target.lost_mode(ReleaseChange::between(&old, new)) {
            let note = format!("the cluster could no longer sign in: {name} came with {}", first_in.version());
            change.raise(Impact::Destructive).note(note);
        }
        change.raise(Impact::Disruptive).note("the whole control plane restarts with the images of the new release");
        let running = target.components.iter().filter(|it| it.runs.written() == Some(&true));
        change.restarts.extend(running.map(|it| it.component.deployment.to_owned()));
        change.restart_api_server();
    }
    if old.known_version().is_none() || new.known_version().is_none() {
        change.note(
            "a release without a version is taken to have the newest wiring; `hcp-identity.io/release` names one",
        );
    }
}

fn images(release: &ClusterRelease) -> Option<String> {
    let labelled =
        [("", &release.image), ("control plane: ", &release.pinned_image), ("operator: ", &release.operator_image)];
    let set: Vec<_> =
        labelled.iter().filter_map(|(label, image)| Some(format!("{label}{}", image.as_ref()?))).collect();
    (!set.is_empty()).then(|| set.join(", "))
}

fn network(steps: &mut Steps<'_>) {
    fn resource(id: &Value<ResourceId>) -> Fact {
        Fact::shown_as(id, |id| Some(format!("{}, in {}/{}", id.name, id.subscription, id.group)))
    }
    let zone = |zone: &Option<Value<ResourceId>>| zone.as_ref().map(resource).unwrap_or_default();
    step!(steps, "the virtual network", network.vnet, resource);
    step!(steps, "the subnet", network.subnet, resource);
    step!(steps, "the network security group", network.security_group, resource);
    step!(steps, "the public DNS zone", network.public_zone, zone);
    step!(steps, "the private DNS zone", network.private_zone, zone);
    step!(steps, "the topology", network.is_private, |it| Fact::switch(it, "private", "public"));
    step!(steps, "the health probe of the load balancer", network.probe, |it| Fact::shown_as(it, fact::probe));
    step!(steps, "the identity that pulls images", network.registry_identity, Fact::optional);
}

fn issuer(steps: &mut Steps<'_>) {
    step!(steps, "the issuer", issuer, Fact::of);
    let is_running = steps.is_running();
    if let Some(change) = step!(steps, "the signing key", signing_key, Fact::of).filter(|_| is_running) {
        signs_with_another_key(change);
    }
}

pub(super) fn signs_with_another_key(change: &mut Change) {
    change.restart_api_server();
    change.restarts.insert("kube-controller-manager".into());
    change
        .note("the management cluster's HyperShift operator must be of 4.22 or later; an older one stops reconciling");
    change.note("Azure refuses new tokens until the issuer publishes the new key; keep the old one there beside it");
}

fn identity(steps: &mut Steps<'_>, component: &'static Component) {
    let (index, key) = (component.id as usize, component.key);
    let adopt_all = |it: &mut Intent, new: &Intent| it.components[index].clone_from(&new.components[index]);
    let runs = |it: &Intent| Fact::switch(&it.components[index].runs, "on", "off");
    steps.step(&format!("the capability of {key}"), runs, adopt_all);

    let has_identity = |it: &Intent| {
        let own = &it.components[index];
        let client_id = own.client_id.written().map_or_else(|| "no client ID yet".into(), ToString::to_string);
        Fact::at(own.client_id.location(), (own.has_identity.written() == Some(&true)).then_some(client_id))
    };
    if has_identity(steps.current()).text.is_some() != has_identity(steps.target()).text.is_some() {
        steps.step(&format!("the identity of {key}"), has_identity, adopt_all);
    }

    let adopt_client_id = |it: &mut Intent, new: &Intent| {
        let (own, new) = (&mut it.components[index], &new.components[index]);
        (own.client_id, own.is_named) = (new.client_id.clone(), new.is_named);
    };
    let client_id = |it: &Intent| Fact::of(&it.components[index].client_id);
    hands_on(component, steps.step(&format!("the client ID of {key}"), client_id, adopt_client_id));

    let credential = |it: &Intent| {
        let Some(credential) = &it.components[index].vault_credential else { return Fact::default() };
        Fact::of(&credential.name.zip(&credential.encoding, |name, encoding| match encoding {
            Some(encoding) => format!("{name} ({encoding})"),
            None => name.to_string(),
        }))
    };
    let adopt_credential = |it: &mut Intent, new: &Intent| {
        it.components[index].vault_credential.clone_from(&new.components[index].vault_credential);
    };
    hands_on(component, steps.step(&format!("the credential of {key}"), credential, adopt_credential));

    let data_plane = |it: &Intent| Fact::optional(&it.components[index].data_plane_client_id);
    steps.step(&format!("the data-plane client ID of {key}"), data_plane, adopt_all);
}

/// Some operators never sign in themselves, so it is their operands that take the change.
fn hands_on(component: &Component, change: Option<&mut Change>) {
    if let Some(change) = change.filter(|change| component.pod.is_none() && !change.wiring.is_empty()) {
        change.note(format!("{} hands this on to the operands that sign in with it", component.deployment));
    }
}
