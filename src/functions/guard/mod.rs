//! `guard`: admission policies with which the management cluster itself refuses to lose a key or a cluster.

use std::collections::HashSet;

use serde_json::{Value as Json, json};

use crate::config::guard::{BINDING, POLICY, SELECTOR_ANNOTATION, Spec};
use crate::config::{ClusterSelector, Config, rules};
use crate::intent::release::{Feature, Release};
use crate::krm::format::{Format, Name};
use crate::krm::{Generated, NEVER_PRUNE, OnConflict, Owner, Package, Parsed, Reconciler, Report};
use crate::yaml;

pub const NAME: &str = "guard";

pub fn run(package: &mut Package<'_>, configs: &[Config<Spec>], report: &mut Report) {
    let mut names = HashSet::new();
    for config in configs {
        let mut own = Report::default();
        let owner = Owner::of_config(NAME, "policies", config.name());
        let mut reconciler = Reconciler::new(package, owner, OnConflict::Fail, config.host_path());
        if !names.insert(config.name()) {
            let problem = "another config has the same name, and so would its policies";
            own.add(config.finding("", &rules::OVERLAP, problem, "rename one"));
        } else if let Some(objects) = own.take(objects(config)) {
            objects.into_iter().for_each(|object| reconciler.generate(object.hinted(&NEVER_PRUNE), &mut own));
        }
        let changes = reconciler.finish(&mut own);
        package.apply_unless_failed(vec![(changes, own)], report);
    }
}

fn objects(config: &Config<Spec>) -> Parsed<Vec<Generated>> {
    let Spec { action, cluster_selector } = &config.spec;
    let selector = config.data().get("clusterSelector").map_or("{}".into(), Json::to_string);
    let mut objects = Vec::new();
    for (purpose, mut policy) in [("keys", keys_policy()), ("deletion", parse(include_str!("deletion.yaml")))] {
        let name = format!("hcp-identity-{}-{purpose}", config.name());
        if config.name().is_empty() || Name::parse(&name).is_none() {
            let problem =
                format!("the policies are named after this config, and `{name:.80}` is not valid in a policy's name");
            let fix = "give it a `metadata.name` of lower-case letters, digits and hyphens";
            return Err(config.finding("", &rules::INVALID, problem, fix).into());
        }
        policy["failurePolicy"] = json!("Fail");
        prepend(&mut policy["matchConditions"], selection(cluster_selector));
        let binding = json!({"policyName": name, "validationActions": [action]});
        objects.push(Generated::with_spec(POLICY, "", &name, &policy).annotated(SELECTOR_ANNOTATION, &selector));
        objects.push(Generated::with_spec(BINDING, "", &name, &binding));
    }
    Ok(objects)
}

fn keys_policy() -> Json {
    let first = |name: &str, has: Feature| json!({"name": name, "expression": Release::first_with(has).version().as_number().to_string()});
    let releases = [
        first("firstWithBackupKey", |it| it.backup_kms_key),
        first("firstThatMayTrack", |it| it.may_track_keys),
        first("firstThatTracks", |it| it.tracks_keys),
    ];
    let mut policy = parse(include_str!("keys.yaml"));
    prepend(&mut policy["variables"], releases);
    policy
}

/// A condition, since a binding's `resourceNames` would miss the deletion of a whole collection. It asks the old
/// object, so an update does not escape by dropping a label. A JSON string is a CEL string too.
fn selection(selector: &ClusterSelector) -> Option<Json> {
    let fields = [("name", &selector.name), ("namespace", &selector.namespace)].into_iter();
    let of_fields =
        fields.filter_map(|(field, value)| Some(format!("oldObject.metadata.{field} == {}", json!(value.as_ref()?))));
    let of_labels = (selector.match_labels.iter()).map(|(label, value)| {
        format!("oldObject.metadata.?labels[?{}] == optional.of({})", json!(label), json!(value))
    });
    let terms: Vec<_> = of_fields.chain(of_labels).collect();
    (!terms.is_empty()).then(|| json!({"name": "is-selected", "expression": terms.join(" && ")}))
}

/// For the two files beside this one, which the golden case shows to parse.
fn parse(text: &str) -> Json {
    let spec = yaml::documents(text).next().and_then(|piece| Some(piece.parse().ok()?.root().to_value()));
    spec.map_or(Json::Null, |spec| spec.to_json())
}

fn prepend(list: &mut Json, entries: impl IntoIterator<Item = Json>) {
    if let Json::Array(list) = list {
        list.splice(..0, entries);
    }
}
