//! The identity wiring of a Deployment's pod.

use serde_json::{Value as Json, json};

use super::mismatch::{self, Mismatch, NO_SIGN_IN, NOTHING, is_open};
use super::rules::POD;
use super::{Audit, DRIFT_FIX, kubectl};
use crate::krm::pod::{self, Container, EnvVar, PodAdditions, VolumeMount};
use crate::krm::{Field, Key};

/// The flags that decide a sign-in. Those that name a KMS key are checked with the keys; the rest varies by build.
const IDENTITY_FLAGS: [&str; 6] = [
    "--token-audience",
    "--service-account-namespace",
    "--service-account-name",
    "--token-file",
    "--config-file-path",
    "--encryption-provider-config",
];

/// A live pod, and what it should have.
pub(super) struct Pod<'t> {
    pub key: &'t Key,
    pub spec: Field<'t>,
    pub additions: &'t PodAdditions,
}

impl<'t> Pod<'t> {
    /// `main` is the name of the container that the additions are for.
    pub fn compare(&self, audit: &mut Audit<'_>, main: &str) {
        let additions = self.additions;
        match self.container(main) {
            Some(live) => self.compare_container(audit, &live, &additions.args, &additions.env, &additions.mounts),
            None => self.report_absent(audit, main, kubectl::restart_operator(self.key)),
        }
        // A sidecar may stand in either list: the management cluster's version decides, and Git does not know it.
        for sidecar in additions.sidecars.iter().chain(&additions.init_containers) {
            match self.container(sidecar.name) {
                Some(live) => self.compare_container(audit, &live, &sidecar.args, &sidecar.env, &sidecar.volume_mounts),
                // Which KMS providers should run depends on the live status, so the keys decide that.
                None if is_kms_provider(sidecar) => {}
                None => self.report_absent(audit, sidecar.name, self.add_sidecar(sidecar)),
            }
        }
        self.compare_service_account(audit);
        self.compare_host_aliases(audit);
    }

    fn container(&self, name: &str) -> Option<Field<'t>> {
        pod::containers(&self.spec).find(|container| container.get("name").text() == name)
    }

    fn compare_container(
        &self,
        audit: &mut Audit<'_>,
        live: &Field<'t>,
        args: &[String],
        env: &[EnvVar],
        mounts: &[VolumeMount],
    ) {
        let flags = args.iter().filter_map(|arg| arg.split_once('=')).filter(|(flag, _)| IDENTITY_FLAGS.contains(flag));
        for (flag, value) in flags {
            let found = pod::flag_value(live, flag);
            if let Some(mismatch) = Mismatch::between(flag, value, found.as_ref().map_or("", |(_, value)| value)) {
                let command = kubectl::edit_arguments(live, vec![set_flag(live, flag, value)]);
                self.report(audit, live, found.as_ref().map_or(live, |(word, _)| word), mismatch, command);
            }
        }
        env.iter().for_each(|variable| self.compare_variable(audit, live, variable));
        mounts.iter().for_each(|mount| self.compare_mount(audit, live, mount));
    }

    fn compare_variable(&self, audit: &mut Audit<'_>, live: &Field<'t>, variable: &EnvVar) {
        // Of two variables with one name, the last counts.
        let found = live.get("env").items().filter(|entry| entry.get("name").text() == variable.name).last();
        let wanted = json!(variable);
        let Some(value) = wanted["value"].as_str() else { return };
        if found.as_ref().is_some_and(|entry| entry.get("valueFrom").exists()) {
            return audit.not_dumped(format!("the object from which {1} takes `{0}`", variable.name, self.key));
        }
        let text = found.as_ref().map_or("", |entry| entry.get("value").text());
        if let Some(mismatch) = Mismatch::between(variable.name, value, text) {
            let entry = json!({"name": live.get("name").text(), "env": [wanted]});
            let command = kubectl::merge_into_pod(self.key, json!({live.name(): [entry]}));
            self.report(audit, live, found.as_ref().unwrap_or(live), mismatch, command);
        }
    }

    /// A mount is right if it shows the expected volume, and that volume has the expected source.
    fn compare_mount(&self, audit: &mut Audit<'_>, live: &Field<'t>, mount: &VolumeMount) {
        // A mount of one of the pod's own volumes, such as its kubeconfig, is no identity wiring.
        let Some(volume) = self.added_volume(&mount.name) else { return };
        let is_at_path = |it: &Field<'_>| it.get("mountPath").text().trim_end_matches('/') == mount.mount_path;
        let found_name = live.get("volumeMounts").items().find(is_at_path).map(|it| it.get("name").text());
        let found_volume = found_name.and_then(|name| pod::named(&self.spec.get("volumes"), name));
        let text_at = |path| found_volume.as_ref().map(|it| it.at(path)).filter(Field::exists).map(|it| it.text());
        let found = found_name.map(|name| described(name, text_at)).unwrap_or_default();
        let expected = described(&mount.name, |path| {
            volume.pointer(&format!("/{}", path.replace('.', "/"))).map(|it| it.as_str().unwrap_or_default())
        });
        if let Some(mismatch) = Mismatch::between(mount.mount_path, &expected, &found) {
            let entry = json!({"name": live.get("name").text(), "volumeMounts": [mount]});
            let command =
                kubectl::merge_into_pod(self.key, json!({live.name(): [entry], "volumes": [replacing(volume)]}));
            self.report(audit, live, found_volume.as_ref().unwrap_or(live), mismatch, command);
        }
    }

    fn added_volume(&self, name: &str) -> Option<Json> {
        self.additions.volumes.iter().find(|volume| volume.name == name).map(|volume| json!(volume))
    }

    fn compare_service_account(&self, audit: &mut Audit<'_>) {
        let (Some(account), field) = (self.additions.service_account, self.spec.get("serviceAccountName")) else {
            return;
        };
        if let Some(mismatch) = Mismatch::between("account", account, field.text()) {
            let problem = format!("{} runs as another service account than its release gives", self.key);
            let finding = mismatch::detailed(field.finding(&POD, problem, DRIFT_FIX), &[mismatch]);
            audit.add(
                finding.with_detail("cure", kubectl::merge_into_pod(self.key, json!({"serviceAccountName": account}))),
            );
        }
    }

    /// The address is the router's, which only the cluster knows, so the host name alone is compared.
    fn compare_host_aliases(&self, audit: &mut Audit<'_>) {
        let aliases = self.spec.get("hostAliases");
        for alias in &self.additions.host_aliases {
            let [host] = &alias.hostnames;
            if aliases.items().flat_map(|it| it.get("hostnames").items()).any(|name| name.text() == host) {
                continue;
            }
            let command = match is_open(&alias.ip) {
                true => kubectl::restart_operator(self.key),
                false => kubectl::merge_into_pod(self.key, json!({"hostAliases": [alias]})),
            };
            let finding = aliases.finding(&POD, format!("{} has no alias for its private vault", self.key), DRIFT_FIX);
            let finding = finding.with_detail("expected", host).with_detail("found", NOTHING);
            audit.add(finding.with_detail("causes", "ForbiddenByConnection").with_detail("cure", command));
        }
    }

    /// The command that adds `sidecar` last. Without a config its image is not known, and only the operator can.
    pub fn add_sidecar(&self, sidecar: &Container) -> String {
        if is_open(&sidecar.image) {
            return kubectl::restart_operator(self.key);
        }
        let is_init = self.additions.init_containers.iter().any(|it| it.name == sidecar.name);
        let list = if is_init { "initContainers" } else { "containers" };
        let names = self.spec.get(list).items().map(|it| it.get("name").text()).chain([sidecar.name]);
        let volumes = sidecar.volume_mounts.iter().filter_map(|mount| self.added_volume(&mount.name));
        let patch = json!({
            format!("$setElementOrder/{list}"): names.map(|name| json!({"name": name})).collect::<Json>(),
            list: [sidecar],
            "volumes": volumes.map(replacing).collect::<Json>(),
        });
        kubectl::merge_into_pod(self.key, patch)
    }

    fn report_absent(&self, audit: &mut Audit<'_>, container: &str, command: String) {
        let problem = format!("{} has no container `{container}`", self.key);
        let found: Vec<_> = pod::containers(&self.spec).map(|it| it.get("name").text()).collect();
        let finding = self.spec.get("containers").finding(&POD, problem, DRIFT_FIX);
        let finding = finding.with_detail("expected", container).with_detail("found", found.join(", "));
        audit.add(finding.with_detail("causes", NO_SIGN_IN).with_detail("cure", command));
    }

    fn report(
        &self,
        audit: &mut Audit<'_>,
        container: &Field<'_>,
        field: &Field<'_>,
        mismatch: Mismatch,
        command: String,
    ) {
        let (container, name) = (container.get("name").text(), &mismatch.name);
        let problem = format!("`{container}` of {} has another `{name}` than Git gives", self.key);
        audit
            .add(mismatch::detailed(field.finding(&POD, problem, DRIFT_FIX), &[mismatch]).with_detail("cure", command));
    }
}

pub(super) fn is_kms_provider(container: &Container) -> bool {
    container.args.iter().any(|arg| arg.starts_with("--key-version="))
}

/// A volume by its source. `text_at` gives the text at a dotted path of it, if anything stands there.
fn described<'v>(name: &str, text_at: impl Fn(&'static str) -> Option<&'v str>) -> String {
    if let Some(class) = text_at("csi.volumeAttributes.secretProviderClass") {
        format!("SecretProviderClass {class}")
    } else if let Some(secret) = text_at("secret.secretName") {
        format!("Secret {secret}")
    } else if text_at("emptyDir").is_some() {
        // Only its name makes it the one that the other containers share.
        format!("emptyDir {name}")
    } else {
        format!("volume {name}, of another kind")
    }
}

/// `volume` as a patch that also drops any other source of a volume with its name.
fn replacing(mut volume: Json) -> Json {
    let keys: Json = volume.as_object().into_iter().flat_map(|fields| fields.keys().cloned()).collect();
    volume["$retainKeys"] = keys;
    volume
}

/// The operation of a JSON patch that gives `flag` this value in `container`.
pub(super) fn set_flag(container: &Field<'_>, flag: &str, value: &str) -> Json {
    let (argument, args) = (format!("{flag}={value}"), container.get("args"));
    let Some((word, _)) = pod::flag_value(container, flag) else {
        return match args.exists() {
            true => json!({"op": "add", "path": kubectl::pointer(&args) + "/-", "value": argument}),
            false => json!({"op": "add", "path": kubectl::pointer(&args), "value": [argument]}),
        };
    };
    // The value is either in the same word or in the next.
    let mut words = container.get("command").items().chain(args.items()).skip_while(|it| it.path() != word.path());
    match words.nth(1).filter(|_| !word.text().contains('=')) {
        Some(next) => json!({"op": "replace", "path": kubectl::pointer(&next), "value": value}),
        None => json!({"op": "replace", "path": kubectl::pointer(&word), "value": argument}),
    }
}
