//! An "app of apps" chart deploys the folders that its values list. If it is remote, only those values can be compared.

use std::path::Path;

use super::clusters::Clusters;
use super::content::Content;
use crate::build::data::Data;
use crate::build::plan::{EnvironmentRole, Plan};
use crate::yaml::Value;

/// The keys under which a deployer or a kustomization holds a chart's values.
const VALUES_KEYS: [&str; 3] = ["values", "valuesInline", "valuesObject"];

/// Those of the values of `plan` that list a folder with a cluster, less the entries for other folders.
/// `settings` are what its deployer gives it.
pub fn of<'c>(plan: &Plan, settings: Vec<Content>, clusters: &dyn Fn() -> &'c Clusters) -> Vec<Value> {
    let files = plan.inputs.texts.iter().filter(|text| text.role == EnvironmentRole::Settings);
    let mut values = Vec::new();
    for content in files.map(|text| Content::of_source(text.source)) {
        values.extend(content.documents);
    }
    // The deployer's own `path` is in the other repository.
    for content in settings {
        content.any(|keys, value| {
            let holds_values = keys.last().is_some_and(|key| VALUES_KEYS.contains(key)) || keys == ["data"];
            values.extend(holds_values.then(|| value.clone()));
            false
        });
    }
    let names_cluster = |value: &Value| paths(value).iter().any(|path| clusters().are_below(Path::new(path)));
    values.into_iter().filter(names_cluster).map(|value| without_others(value, &names_cluster)).collect()
}

/// As Argo CD and Flux take them: from the root of the repository.
fn paths(value: &Value) -> Vec<String> {
    let content = Content::of_value(value);
    let paths = content.scalars().into_iter().filter(|(key, _)| *key == "path");
    paths.map(|(_, path)| path.trim_start_matches("./").to_owned()).filter(|path| !path.is_empty()).collect()
}

fn without_others(value: Value, names_cluster: &dyn Fn(&Value) -> bool) -> Value {
    let children = || value.items().iter().chain(value.entries().iter().map(|(_, child)| child));
    let own: Vec<_> = children().filter(|child| names_cluster(child)).cloned().collect();
    // Defaults name no folder or chart, and a part of the cluster's own entry has other keys than that.
    let is_other_entry = |child: &Value| {
        let is_alike = |own: &Value| own.entries().iter().any(|(key, _)| child.get(key).exists());
        own.iter().any(is_alike) && !own.contains(child) && !Content::of_value(child).named_paths().is_empty()
    };
    let pruned = |child| (!is_other_entry(&child)).then(|| without_others(child, names_cluster));
    match value {
        Value::Sequence(items) => Value::Sequence(items.into_iter().filter_map(pruned).collect()),
        Value::Mapping(entries) => {
            Value::Mapping(entries.into_iter().filter_map(|(key, child)| Some((key, pruned(child)?))).collect())
        }
        scalar => scalar,
    }
}
