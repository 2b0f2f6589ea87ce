//! What a function adds to one pod, and what in the pod would stand in its way.

use serde::Serialize;

use super::{Container, EnvVar, HostAlias, Volume, VolumeMount, containers, flag_value, named};
use crate::krm::desired::flag_of;
use crate::krm::{Desired, Field, Report, rules};
use crate::yaml::Value;

#[derive(Clone, Debug, Default)]
pub struct PodAdditions {
    /// For the main container, as are `env` and `mounts`.
    pub args: Vec<String>,
    pub env: Vec<EnvVar>,
    pub mounts: Vec<VolumeMount>,
    pub sidecars: Vec<Container>,
    pub init_containers: Vec<Container>,
    pub volumes: Vec<Volume>,
    pub host_aliases: Vec<HostAlias>,
    pub service_account: Option<&'static str>,
}

fn entries<T: Serialize>(list: &[T], name: impl Fn(&T) -> &str) -> Vec<(String, Desired)> {
    list.iter().map(|entry| (name(entry).to_owned(), Desired::Value(Value::of(entry)))).collect()
}

fn lists<const N: usize>(lists: [(&str, Vec<(String, Desired)>); N]) -> Vec<(String, Desired)> {
    let filled = lists.into_iter().filter(|(_, entries)| !entries.is_empty());
    filled.map(|(key, entries)| (key.to_owned(), Desired::Entries(entries))).collect()
}

impl PodAdditions {
    pub fn is_empty(&self) -> bool {
        let on_main = self.args.len() + self.env.len() + self.mounts.len();
        on_main + self.added_containers().count() + self.volumes.len() + self.host_aliases.len() == 0
            && self.service_account.is_none()
    }

    fn added_containers(&self) -> impl Iterator<Item = &Container> {
        self.sidecars.iter().chain(&self.init_containers)
    }

    /// The additions as the desired state of the pod spec, with `main` as the first container. `spec` is the pod, if there is one.
    pub fn to_desired(&self, main: &str, spec: Option<&Field<'_>>) -> Desired {
        let on_main = lists([
            ("args", entries(&self.args, |arg| flag_of(arg))),
            ("env", entries(&self.env, |var| var.name)),
            ("volumeMounts", entries(&self.mounts, |mount| mount.mount_path)),
        ]);
        // A name is unique across both lists of containers.
        let absent =
            |others: &[Container]| others.iter().map(|other| (other.name.to_owned(), Desired::Absent)).collect();
        let containers = [
            vec![(main.into(), Desired::Fields(on_main))],
            entries(&self.sidecars, |it| it.name),
            absent(&self.init_containers),
        ];
        let init_containers = [entries(&self.init_containers, |it| it.name), absent(&self.sidecars)];
        let host_aliases = [entries(&self.host_aliases, |alias| &alias.ip), self.rival_aliases(spec)];
        let mut fields = lists([
            ("containers", containers.concat()),
            ("initContainers", init_containers.concat()),
            ("volumes", entries(&self.volumes, |volume| volume.name)),
            ("hostAliases", host_aliases.concat()),
        ]);
        fields.extend(self.service_account.map(|name| ("serviceAccountName".into(), Desired::Value(name.into()))));
        Desired::Fields(fields)
    }

    /// Aliases that send one of our host names to another address.
    fn rival_aliases(&self, spec: Option<&Field<'_>>) -> Vec<(String, Desired)> {
        let is_rival = |alias: &Field<'_>| {
            let names = |ours: &HostAlias| alias.get("hostnames").items().any(|name| name.text() == ours.hostnames[0]);
            self.host_aliases.iter().any(|ours| alias.get("ip").text() != ours.ip && names(ours))
        };
        let aliases = spec.into_iter().flat_map(|spec| spec.get("hostAliases").items());
        aliases.filter(is_rival).map(|alias| (alias.get("ip").text().to_owned(), Desired::Absent)).collect()
    }

    /// The volumes that an added container mounts, and that neither these additions nor the pod have.
    pub fn missing_volumes<'s>(&'s self, spec: &Field<'_>) -> Vec<(&'s Container, &'s str)> {
        let exists =
            |name: &str| self.volumes.iter().any(|it| it.name == name) || named(&spec.get("volumes"), name).is_some();
        let mounts =
            self.added_containers().flat_map(|it| it.volume_mounts.iter().map(move |mount| (it, mount.name.as_str())));
        mounts.filter(|(_, volume)| !exists(volume)).collect()
    }

    /// Reports the conflicts that overwriting one entry would not settle.
    pub fn report_obstacles(&self, spec: &Field<'_>, main: &Field<'_>, report: &mut Report) {
        for flag in self.args.iter().map(|arg| flag_of(arg)) {
            let Some((word, _)) = flag_value(main, flag) else { continue };
            if word.name() == "command" || word.text() == flag {
                let problem = format!("`{flag}` is already given here");
                let fix = format!("remove it, or write it as one `{flag}=VALUE` under `args`");
                report.add(word.finding(&rules::CONFLICT, problem, fix));
            }
        }
        for added in self.added_containers() {
            let ports =
                added.ports.iter().map(|port| port.container_port).chain(added.undeclared_ports.iter().copied());
            for port in ports {
                let others = containers(spec).filter(|other| other.get("name").text() != added.name);
                let declared = others.flat_map(|other| other.get("ports").items());
                let is_taken = |it: &Field<'_>| {
                    it.get("containerPort").text() == port.to_string()
                        && matches!(it.get("protocol").text(), "" | "TCP")
                };
                for taken in declared.filter(is_taken) {
                    let problem = format!("port {port} is taken, and `{}` has to listen on it", added.name);
                    let fix = "move this container to another port";
                    report.add(taken.get("containerPort").finding(&rules::CONFLICT, problem, fix));
                }
            }
        }
    }
}
