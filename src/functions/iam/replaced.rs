//! The identity that a component had before `names` gave it another.

use std::str::FromStr;

use serde_json::json;

use crate::cluster::{COMPONENTS, Component};
use crate::config::template::IdentityNameTemplate;
use crate::intent::{Intent, Value};
use crate::krm::format::{Format, StandIn};
use crate::krm::names::suggest;

#[derive(Clone, Debug)]
pub struct Replaced {
    pub component: &'static Component,
    name: IdentityNameTemplate,
}

/// Reads `COMPONENT=NAME`.
impl FromStr for Replaced {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, name) = text.split_once('=').ok_or("write it as COMPONENT=NAME, such as ingress=id-old")?;
        let unknown =
            || format!("`{key:.60}` is not a component; {}", suggest(key, &COMPONENTS.each_ref().map(|it| it.key)));
        let component = COMPONENTS.iter().find(|it| it.key == key).ok_or_else(unknown)?;
        let name =
            IdentityNameTemplate::parse(name).ok_or(format!("NAME must be {}", IdentityNameTemplate::EXPECTED))?;
        Ok(Self { component, name })
    }
}

impl Replaced {
    /// `intent` as it was with this identity, or why nothing is to be deleted.
    pub fn earlier(&self, intent: &Intent) -> Result<Intent, String> {
        let (key, cluster) = (self.component.key, &intent.id);
        if !intent.is_self_managed() || intent.component(self.component.id).has_identity.written() != Some(&true) {
            return Err(format!("`iam` makes no identity for {key} of {cluster} that could be replaced"));
        }
        let config = intent.configs.iam_or_default();
        let mut data = config.data().clone();
        data["names"][key] = json!(*self.name);
        let mut earlier = intent.clone();
        earlier.configs.iam = config.with_data(data).map(Into::into);
        earlier.configs.adopted = intent.configs.adopted.as_ref().and_then(|config| {
            let mut data = config.data().clone();
            data["adopted"].as_object_mut()?.shift_remove(key);
            config.with_data(data).map(Into::into)
        });
        // The cluster has the new identity's client ID. The script looks the old one up.
        let client_id = &mut earlier.components[self.component.id as usize].client_id;
        *client_id = Value::new(client_id.location().clone(), Ok(StandIn::stand_in()));

        let [old, new] =
            [&earlier, intent].map(|it| it.identity_name(self.component).written().map(|it| it.to_lowercase()));
        if old == new {
            return Err(format!("{key} of {cluster} still has this identity; give it another under `names` first"));
        }
        Ok(earlier)
    }
}
