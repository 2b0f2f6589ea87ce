//! What the `iam` config's values and templates come to for one cluster.

use super::{Intent, Value};
use crate::azure::ResourceGroup;
use crate::config::rules::INVALID;
use crate::config::template::{self, GroupTemplate, Segment, Variable};
use crate::krm::format::Format;

impl Intent {
    /// `value`, which the config has at `path`.
    pub(super) fn configured<T>(&self, path: &str, value: T) -> Value<T> {
        Value::new(self.location_in(self.configs.iam_or_default(), path), Ok(value))
    }

    /// `template`, which the config has at `path`, with this cluster's values in it.
    pub(super) fn expand(&self, template: &str, path: &str) -> Value<String> {
        let append = |text: Value<String>, part| match part {
            Segment::Text(more) => text.map(|text| format!("{text}{more}")),
            Segment::Variable(variable) => text.zip(&self.variable(variable), |text, more| format!("{text}{more}")),
        };
        template::parts(template).into_iter().fold(self.configured(path, String::new()), append)
    }

    fn variable(&self, variable: Variable) -> Value<String> {
        match variable {
            Variable::Name => self.name.map(ToString::to_string),
            Variable::Namespace => self.namespace.map(ToString::to_string),
            Variable::InfraId => self.infra_id.map(ToString::to_string),
            Variable::ResourceGroup => self.account.resource_group.map(ToString::to_string),
            Variable::SubscriptionId => self.account.subscription.map(ToString::to_string),
        }
    }

    /// The name of the group that the config has under `key`. `fix` is for a config that has none.
    pub(super) fn configured_group(&self, group: &Option<GroupTemplate>, key: &str, fix: &str) -> Value<String> {
        let config = self.configs.iam_or_default();
        let name = match config.needed(group, key, fix) {
            Ok(template) => self.expand(&template, key),
            Err(missing) => return Value::new(self.location_in(config, key), Err(missing)),
        };
        let Some(malformed) = name.known().filter(|name| ResourceGroup::parse(name).is_none()) else { return name };
        let problem = format!("for the cluster {}, `{key}` comes to `{malformed}`", self.id);
        let finding = name.location().finding(&INVALID, problem, format!("it must be {}", ResourceGroup::EXPECTED));
        Value::new(name.location().clone(), Err(finding.into()))
    }
}
