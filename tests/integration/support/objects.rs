use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Run, assert_contains, read, run};

/// Reads YAML with a reader that shares no code with the product's.
pub fn yaml(text: &str) -> Json {
    let mut value: serde_yaml::Value = serde_yaml::from_str(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    value.apply_merge().unwrap();
    serde_json::to_value(value).unwrap()
}

/// The `name` of each entry of a list.
pub fn names(list: &Json) -> Vec<&str> {
    list.as_array().into_iter().flatten().map(|entry| entry["name"].as_str().unwrap()).collect()
}

/// Objects, each addressed as `Kind/name`. A path has dots, and picks from a list by index or by name.
/// In it `pod` is short for `spec.template.spec`, and `azure` for `spec.platform.azure`.
#[derive(Clone, Debug, PartialEq)]
pub struct Objects(pub Vec<Json>);

fn id_of(object: &Json) -> String {
    let text = |json: &Json| json.as_str().unwrap_or_default().to_owned();
    text(&object["kind"]) + "/" + &text(&object["metadata"]["name"])
}

fn steps(path: &str) -> Vec<&str> {
    let (step, rest) = path.split_once('.').unwrap_or((path, ""));
    match step {
        "" => Vec::new(),
        // Their keys have dots.
        "annotations" | "data" | "stringData" if !rest.is_empty() => vec![step, rest],
        _ => [vec![step], steps(rest)].concat(),
    }
}

fn expanded(path: &str) -> Vec<&str> {
    match steps(path).split_first() {
        Some((&"pod", rest)) => [&["spec", "template", "spec"], rest].concat(),
        Some((&"azure", rest)) => [&["spec", "platform", "azure"], rest].concat(),
        _ => steps(path),
    }
}

fn index_in(list: &[Json], step: &str) -> usize {
    step.parse().ok().or_else(|| list.iter().position(|entry| entry["name"] == step)).unwrap_or(list.len())
}

fn descend<'j>(json: &'j mut Json, step: &&str) -> &'j mut Json {
    match json {
        Json::Array(list) => {
            let index = index_in(list, step);
            list.resize(list.len().max(index + 1), Json::Null);
            &mut list[index]
        }
        other => &mut other[*step],
    }
}

impl Objects {
    pub fn parse(documents: &str) -> Self {
        Self(serde_yaml::Deserializer::from_str(documents).map(|it| Json::deserialize(it).unwrap()).collect())
    }

    pub fn from_files(paths: &[&str]) -> Self {
        Self(paths.iter().flat_map(|path| Self::parse(&read(path)).0).collect())
    }

    /// A cluster of `testdata/parts`, with the `wire` config and the eight Deployments.
    pub fn control_plane(cluster: &str) -> Self {
        let paths = ["config", cluster, "deployments"].map(|part| format!("testdata/parts/{part}.yaml"));
        Self::from_files(&paths.each_ref().map(String::as_str))
    }

    pub fn ids(&self) -> Vec<String> {
        self.0.iter().map(id_of).collect()
    }

    pub fn has(&self, id: &str) -> bool {
        self.0.iter().any(|object| id_of(object) == id)
    }

    pub fn of_kind(&self, kind: &str) -> Vec<&Json> {
        self.0.iter().filter(|object| object["kind"] == kind).collect()
    }

    #[track_caller]
    fn place(&self, id: &str) -> usize {
        self.0.iter().position(|object| id_of(object) == id).unwrap_or_else(|| panic!("no {id} in {:?}", self.ids()))
    }

    #[track_caller]
    pub fn get(&self, id: &str, path: &str) -> &Json {
        expanded(path).into_iter().fold(&self.0[self.place(id)], |json, step| match json {
            Json::Array(list) => &json[index_in(list, step)],
            _ => &json[step],
        })
    }

    /// A value of a Secret, decoded.
    #[track_caller]
    pub fn secret(&self, name: &str, key: &str) -> String {
        let encoded = self.get(&format!("Secret/{name}"), "data")[key].as_str().unwrap();
        String::from_utf8(STANDARD.decode(encoded).unwrap()).unwrap()
    }

    #[track_caller]
    pub fn set_json(mut self, id: &str, path: &str, value: Json) -> Self {
        let place = self.place(id);
        *expanded(path).iter().fold(&mut self.0[place], descend) = value;
        self
    }

    /// `value` is YAML.
    #[track_caller]
    pub fn set(self, id: &str, path: &str, value: &str) -> Self {
        self.set_json(id, path, yaml(value))
    }

    #[track_caller]
    pub fn unset(mut self, id: &str, path: &str) -> Self {
        let (place, mut steps) = (self.place(id), expanded(path));
        let key = steps.pop().unwrap();
        steps.iter().fold(&mut self.0[place], descend).as_object_mut().unwrap().shift_remove(key).unwrap();
        self
    }

    pub fn with(mut self, documents: &str) -> Self {
        self.0.extend(Self::parse(documents).0);
        self
    }

    #[track_caller]
    pub fn without(mut self, id: &str) -> Self {
        self.0.remove(self.place(id));
        self
    }

    pub fn sorted(mut self) -> Self {
        self.0.sort_by_key(id_of);
        self
    }

    pub fn to_documents(&self) -> String {
        self.0.iter().flat_map(|object| ["---\n".into(), serde_yaml::to_string(object).unwrap()]).collect()
    }

    pub fn to_list(&self) -> String {
        let list = json!({"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": self.0});
        serde_yaml::to_string(&list).unwrap()
    }

    /// Runs the function, which has to succeed, and to change no byte of the items on a second run.
    #[track_caller]
    pub fn evaluate(&self) -> Run {
        let first = run(&[], self.to_list()).exits(0);
        let second = run(&[], &*first.stdout).exits(0);
        let items = |run: &Run| run.stdout.split("\nresults:").next().unwrap().trim_end().to_owned();
        assert!(items(&first) == items(&second), "a second run changed something:\n{}", second.stdout);
        first
    }

    #[track_caller]
    pub fn output(&self) -> Self {
        self.evaluate().items()
    }

    /// The function has to fail by `rule` with every item unchanged, and `render` has to print nothing.
    #[track_caller]
    pub fn refused(&self, rule: &str, message: &str) -> Run {
        let list = self.to_list();
        let failed = run(&[], &*list).exits(1);
        let line =
            failed.stderr.lines().find(|line| line.contains(&format!("error[{rule}]")) && line.contains(message));
        assert!(line.is_some(), "no error[{rule}] with {message:?} in:\n{}", failed.stderr);
        assert!(failed.stdout.starts_with(&(list + "results:\n")), "the items changed:\n{}", failed.stdout);
        let rendered = run(&["render", "-"], self.to_documents()).exits(1);
        assert_eq!(rendered.stdout, "");
        assert_contains(&rendered.stderr, rule);
        failed
    }

    pub fn check(&self) -> Run {
        run(&["check", "--format", "json", "-"], self.to_documents())
    }
}
