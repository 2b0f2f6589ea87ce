//! The functions that write, in their order, and what is applied of their result.

use super::{bootstrap, capz, check, guard, iam, wire};
use crate::cluster::{HOSTED_CLUSTER, aro};
use crate::config::{self, Configs};
use crate::intent::Intent;
use crate::krm::{Finding, ItemId, Package, Report, Severity, rules};

type Step<'s, 'a> = &'s dyn Fn(&mut Package<'a>, &mut Report);

/// Runs iam, wire, capz, bootstrap and guard, as far as `configs` has any for them, until `report` has an error.
/// `earlier` is what the last run wrote, where that is kept apart from the input.
pub fn generate<'a>(
    package: &mut Package<'a>,
    configs: &Configs,
    intents: &[Intent],
    earlier: &Package<'_>,
    report: &mut Report,
) {
    if configs.write_anything() {
        package.check_records(report);
    }
    let (has_iam, has_wire) = (!configs.iam.is_empty(), !configs.wire.is_empty());
    let steps: [(bool, Step<'_, 'a>); 6] = [
        (has_iam, &|package, report| iam::run(package, &configs.iam, intents, report)),
        (has_wire, &|package, report| wire::run(package, &configs.wire, intents, earlier, report)),
        (true, &|package, report| capz::run(package, &configs.capz, report)),
        (true, &|package, report| bootstrap::run(package, &configs.bootstrap, report)),
        (true, &|package, report| guard::run(package, &configs.guard, report)),
        (true, &|package, report| wire::guard_earlier_output(package, intents, earlier, report)),
    ];
    for (is_wanted, step) in steps {
        if is_wanted && !report.has_errors() {
            step(package, report);
        }
    }
    if configs.wire.iter().any(|config| !config.is_given()) {
        let bare = intents.iter().filter(|intent| intent.aro.as_ref().is_some_and(|aro| !aro.names_identities));
        let problem = "the cluster names none of its 13 identities, and no config is given";
        let unpatched =
            |intent: &Intent| intent.platform.finding(&aro::rules::OPERATORS, problem, "add an AzureIAMConfig");
        report.extend(bare.map(|intent| unpatched(intent).with_severity(Severity::Warning)));
    }
    for (function, ran) in [(iam::NAME, has_iam), (wire::NAME, has_wire)] {
        if ran {
            package.report_orphans(function, &[HOSTED_CLUSTER, aro::HCP_CLUSTER, aro::CONTROL_PLANE], report);
        }
    }
}

/// The items that are to be applied. Whatever else is no config, build file or local config is reported.
pub fn manifests(package: &Package<'_>, report: &mut Report) -> Vec<ItemId> {
    let is_applied = |&id: &ItemId| {
        let item = package.item(id);
        !(item.header.local_config || item.is_build_file() || config::is_config(item))
    };
    let mut manifests = Vec::new();
    for id in package.ids().filter(is_applied) {
        let (item, key) = (package.item(id), package.item(id).key());
        let is_something_else = key.kind.is_empty() && item.header.api_version.is_empty();
        let parts =
            [("apiVersion", item.header.api_version.as_str()), ("kind", &key.kind), ("metadata.name", &key.name)];
        if is_something_else && item.source.is_some_and(|source| source.walked) && key.name.is_empty() {
            let problem = "this is not a Kubernetes object, and is left out";
            let fix = "move it if it is not meant to be here";
            report.add(Finding::new(&check::UNREADABLE, problem, fix).about(item).with_severity(Severity::Warning));
        } else if let Some((path, _)) = parts.iter().find(|(path, value)| {
            value.is_empty() && !(*path == "metadata.name" && item.open().at("metadata.generateName").exists())
        }) {
            let problem = format!("`{path}` is missing, so this could not be applied");
            let fix = "add it, and check that the file is whole";
            report.add(item.open().at(path).finding(&rules::MALFORMED, problem, fix));
        } else {
            let first = package.all(key).find(is_applied).filter(|&first| first != id && !key.name.is_empty());
            report.extend(first.map(|first| package.duplicate(first, id)));
            manifests.push(id);
        }
    }
    manifests
}
