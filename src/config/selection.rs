//! The one step that gives each cluster its configs.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use super::wire::Target;
use super::{Candidates, ClusterSelector, Config, Configs, Spec, adopted, iam, rules, wire};
use crate::cluster::HOSTED_CLUSTER;
use crate::krm::{Item, ItemId, Package, Report, paths};

/// The configs that select one cluster.
#[derive(Clone, Debug, Default)]
pub struct ClusterConfigs {
    /// The `wire` config for its control plane.
    pub management: Option<Arc<Config<wire::Spec>>>,
    /// The `wire` config for the Secrets inside it.
    pub guest: Option<Arc<Config<wire::Spec>>>,
    pub iam: Option<Arc<Config<iam::Spec>>>,
    /// The one that has `adopted`. It may be `iam` too.
    pub adopted: Option<Arc<Config<iam::Spec>>>,
    /// `management` selects no other cluster, so what has no namespace belongs to this one.
    pub is_alone: bool,
}

impl ClusterConfigs {
    pub fn wire_or_default(&self) -> &Config<wire::Spec> {
        static DEFAULT: LazyLock<Config<wire::Spec>> = LazyLock::new(Config::default);
        self.management.as_deref().unwrap_or(&DEFAULT)
    }

    pub fn iam_or_default(&self) -> &Config<iam::Spec> {
        static DEFAULT: LazyLock<Config<iam::Spec>> = LazyLock::new(Config::default);
        self.iam.as_deref().unwrap_or(&DEFAULT)
    }
}

impl Configs {
    /// The configs of each of `clusters`. Reports a config that selects too few or too many, and a cluster that two
    /// configs select; that one gets the config whose file is nearest to its own.
    pub fn select(&self, package: &Package<'_>, clusters: &[ItemId], report: &mut Report) -> Vec<ClusterConfigs> {
        let candidates = Candidates::new(clusters.iter().map(|&id| &package.item(id).header));
        let selection = Selection { package, clusters, candidates };
        let mut selected = vec![ClusterConfigs::default(); clusters.len()];
        for config in self.iam.iter().cloned().map(Arc::new) {
            let spec = &config.spec;
            for index in selection.of(&config, &spec.cluster_selector, &spec.keys_for_one_cluster(), |_| true, report) {
                let (own, cluster) = (&mut selected[index], package.item(clusters[index]));
                if !adopted::only_pins(config.data().as_object().into_iter().flatten().map(|(key, _)| key.as_str())) {
                    assign(&mut own.iam, &config, cluster, report);
                }
                if !spec.adopted.is_empty() {
                    assign(&mut own.adopted, &config, cluster, report);
                }
            }
        }
        for own in selected.iter_mut().filter(|own| own.iam.is_none()) {
            own.iam.clone_from(&own.adopted);
        }
        for config in self.wire.iter().cloned().map(Arc::new) {
            let spec = &config.spec;
            let is_hosted = |cluster: &Item<'_>| cluster.key().is(HOSTED_CLUSTER);
            let indices =
                selection.of(&config, &spec.cluster_selector, &spec.keys_for_one_cluster(), is_hosted, report);
            for &index in &indices {
                let (own, cluster) = (&mut selected[index], package.item(clusters[index]));
                if spec.target == Target::Guest {
                    assign(&mut own.guest, &config, cluster, report);
                } else if assign(&mut own.management, &config, cluster, report) {
                    own.is_alone = indices.len() == 1;
                }
            }
        }
        selected
    }
}

struct Selection<'s> {
    package: &'s Package<'s>,
    clusters: &'s [ItemId],
    candidates: Candidates<'s>,
}

impl Selection<'_> {
    /// The places of the clusters that `config` selects. `keys_for_one` are its keys that need exactly one.
    fn of<T: Spec>(
        &self,
        config: &Config<T>,
        selector: &ClusterSelector,
        keys_for_one: &[&str],
        is_for: impl Fn(&Item<'_>) -> bool,
        report: &mut Report,
    ) -> Vec<usize> {
        let mut indices = self.candidates.select(selector);
        indices.retain(|&index| is_for(self.package.item(self.clusters[index])));
        let mut distinct = HashSet::new();
        for key in indices.iter().map(|&index| self.package.item(self.clusters[index]).key()) {
            // Resource Manager's JSON has no key.
            if distinct.insert(key) && !key.kind.is_empty() {
                // Reports a cluster that stands twice.
                report.take(self.package.find(key));
            }
        }
        let count = distinct.len();
        for key in keys_for_one.iter().filter(|_| count != 1) {
            let problem = format!("`{key}` describes one cluster, and {count} are selected");
            report.add(config.finding(key, &rules::ONE_CLUSTER, problem, "select exactly one with `clusterSelector`"));
        }
        // The config that is implied where there is none has nothing to select among ARO HCP clusters.
        if count == 0 && keys_for_one.is_empty() && (config.is_given() || self.clusters.is_empty()) {
            let problem = "no HostedCluster on Azure is selected, so nothing is done";
            let fix = "add one to the input, or correct `clusterSelector`";
            report.add(config.finding("clusterSelector", &rules::NO_CLUSTER, problem, fix));
        }
        indices
    }
}

/// Puts `config` into `slot`, unless one that is at least as near is there. Tells whether it did.
fn assign<T: Spec>(
    slot: &mut Option<Arc<Config<T>>>,
    config: &Arc<Config<T>>,
    cluster: &Item<'_>,
    report: &mut Report,
) -> bool {
    if let Some(other) = slot {
        let problem = format!("the {} `{}` selects {} too", T::KIND, other.name(), cluster.key());
        report.add(config.finding("clusterSelector", &rules::OVERLAP, problem, "narrow one `clusterSelector`"));
        let nearness = |config: &Config<T>| paths::shared_start(config.file(), cluster.file());
        if nearness(other) >= nearness(config) {
            return false;
        }
    }
    *slot = Some(Arc::clone(config));
    true
}
