//! Finds the configs of a run, and reads each into its struct.

use std::collections::HashSet;

use serde_json::Value as Json;

use super::source::Source;
use super::{Config, Configs, KINDS, Setting, Spec, adopted, iam, is_config, rules, schema, settings, wire};
use crate::krm::names::suggest;
use crate::krm::{Finding, Item, Kind, Package, Report};
use crate::yaml::Type;

impl Configs {
    /// The configs that are `given`, or else those in `package`, or else `wire` with its defaults.
    /// A setting goes to each config whose kind knows its key.
    pub fn find<'a>(given: &[&Item<'a>], package: &Package<'a>, settings: &[Setting], report: &mut Report) -> Self {
        let mut items: Vec<_> = given.iter().copied().filter(|item| !is_empty_shorthand(item)).collect();
        if items.is_empty() {
            items.extend(package.items().filter(|item| is_config(item)));
        } else if needs_pins(items.iter().copied()) {
            let given: HashSet<_> = items.iter().map(|item| item.key()).collect();
            items.extend(package.items().filter(|item| only_pins(item) && !given.contains(item.key())));
        }
        let kinds = KINDS.map(|(kind, _)| kind);
        for item in items.iter().filter(|item| !kinds.contains(&kind_of(item))) {
            let kind = &item.key().kind;
            let problem = format!("`{kind:.60}` is not a config kind of hcp-identity");
            let fix = suggest(kind, &kinds);
            report.add(item.open().at("kind").finding(&rules::UNKNOWN_KIND, problem, fix));
        }
        let mut reader =
            Reader { items, settings, unused: settings.iter().map(|(key, _)| key.as_str()).collect(), report };
        let mut configs = Self {
            iam: reader.all(),
            wire: reader.all(),
            capz: reader.all(),
            bootstrap: reader.all(),
            guard: reader.all(),
            check: reader.all(),
        };
        if reader.items.is_empty() {
            configs.wire.push(reader.one(None, &schema::of::<wire::Spec>()));
        }
        for (key, _) in settings.iter().filter(|(key, _)| reader.unused.contains(key.as_str())) {
            let problem = format!("the parameter `{key:.60}` is not a key of any config here");
            let fix = "`hcp-identity schema KIND` lists the keys";
            reader.report.add(Finding::new(&rules::UNKNOWN_KEY, problem, fix));
        }
        configs
    }
}

/// Whether `item` is the ConfigMap that a host passes when the user gives no config.
pub fn is_empty_shorthand(item: &Item<'_>) -> bool {
    item.key().is(Kind::CONFIG_MAP)
        && item
            .open()
            .at("data")
            .node()
            .is_none_or(|data| data.kind() == Type::Mapping && data.entries().next().is_none())
}

/// Whether the pins in the input count beside these `given` configs. Without them, `iam` would create what exists.
pub fn needs_pins<'i, 'a: 'i>(mut given: impl Iterator<Item = &'i Item<'a>>) -> bool {
    given.any(|item| kind_of(item) == iam::Spec::KIND && !only_pins(item))
}

/// Whether `item` is an `iam` config with nothing but `adopted`, which adds to another.
pub fn only_pins(item: &Item<'_>) -> bool {
    kind_of(item) == iam::Spec::KIND && adopted::only_pins(item.open().at("spec").entries().map(|(key, _)| key))
}

fn kind_of<'i>(item: &'i Item<'_>) -> &'i str {
    if item.key().is(Kind::CONFIG_MAP) { wire::Spec::KIND } else { &item.key().kind }
}

struct Reader<'r, 'a> {
    items: Vec<&'r Item<'a>>,
    settings: &'r [Setting],
    unused: HashSet<&'r str>,
    report: &'r mut Report,
}

impl<'a> Reader<'_, 'a> {
    fn all<T: Spec>(&mut self) -> Vec<Config<T>> {
        let items: Vec<_> = self.items.iter().copied().filter(|item| kind_of(item) == T::KIND).collect();
        let schema = if items.is_empty() { Json::Null } else { schema::of::<T>() };
        items.into_iter().map(|item| self.one(Some(item), &schema)).collect()
    }

    /// What is wrong is reported and left out, so that the run goes on to find the other problems.
    fn one<T: Spec>(&mut self, item: Option<&Item<'a>>, schema: &Json) -> Config<T> {
        let (object, spec_schema) = (item.map(Item::open), &schema["properties"]["spec"]);
        let source = object.as_ref().map(|object| Source::of(object, spec_schema).into());
        let mut config = Config { source, ..Config::default() };
        let (map, object) = match object {
            Some(map) if map.key().is(Kind::CONFIG_MAP) => (Some(map), None),
            object => (None, object),
        };
        let data = map.as_ref().map(|map| map.at("data"));
        if let Some(data) = data.as_ref().filter(|data| data.kind() != Type::Mapping) {
            self.report.add(data.type_mismatch(&rules::INVALID, Type::Mapping));
        }
        let shorthand: Vec<Setting> = data
            .iter()
            .flat_map(|data| data.entries())
            .filter_map(|(key, value)| Some((key.into(), value.node()?.to_value())))
            .collect();
        let mut settings: Vec<_> = shorthand.iter().collect();
        for setting in self.settings.iter().filter(|setting| settings::is_known_to(spec_schema, setting)) {
            self.unused.remove(setting.0.as_str());
            settings.push(setting);
        }
        let mut spec = object
            .as_ref()
            .and_then(|object| schema::read(&object.root(), schema, self.report)?.get_mut("spec").map(Json::take));
        if !settings.is_empty() {
            let merged = Item::generated(&settings::applied(
                object.as_ref().and_then(|object| object.root().node()),
                &settings,
                spec_schema,
            ));
            let mut faults = Report::default();
            spec = merged.and_then(|merged| schema::read(&merged.open().at("spec"), spec_schema, &mut faults));
            for Finding { field, rule, problem, fix, .. } in faults {
                let path = field.as_deref().and_then(|path| path.strip_prefix("spec.")).unwrap_or_default();
                self.report.add(config.finding(path, rule, problem, fix));
            }
        }
        match spec.map(|data| T::deserialize(&data).map(|spec| (spec, data))) {
            Some(Ok((spec, data))) => (config.spec, config.data) = (spec, data.into()),
            Some(Err(error)) => self.report.add(config.finding(
                "",
                &rules::INVALID,
                format!("the config cannot be read: {error}"),
                "correct it",
            )),
            None => {}
        }
        config
    }
}
