//! The same wiring as a team would keep it without the function: static resources and strategic-merge patches.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value as Json, json};

use crate::generator::objects;
use crate::measure::{BINARY, Job};

/// Writes both set-ups for the ResourceList `list` beside it, and gives the jobs of `render` and of kustomize.
pub fn render_and_build(list: &Path) -> Result<[Job; 2]> {
    let write = |name: &str, objects: &[Json]| -> Result<()> {
        let documents: Result<Vec<_>, _> = objects.iter().map(serde_yaml::to_string).collect();
        Ok(fs::write(list.with_file_name(name), documents?.join("---\n"))?)
    };
    let envelope = objects(&fs::read_to_string(list)?)?.remove(0);
    let unwired = envelope["items"].as_array().cloned().unwrap_or_default();
    write("unwired.yaml", &unwired)?;
    write("config.yaml", &[envelope["functionConfig"].clone()])?;
    let render = Job::new(&[BINARY, "render", "unwired.yaml", "config.yaml"], list);

    let rendered = objects(&render.output()?)?;
    let (wired, generated) = rendered.split_at(unwired.len());
    let patch = |(old, new): (&Json, &Json)| {
        let mut patch = additions(old, new);
        (patch["apiVersion"], patch["kind"]) = (new["apiVersion"].clone(), new["kind"].clone());
        patch["metadata"] = new["metadata"].clone();
        patch
    };
    let patches: Vec<_> = unwired.iter().zip(wired).filter(|(old, new)| old != new).map(patch).collect();
    write("generated.yaml", generated)?;
    write("patches.yaml", &patches)?;
    let kustomization = json!({"resources": ["unwired.yaml", "generated.yaml"], "patches": [{"path": "patches.yaml"}]});
    write("kustomization.yaml", &[kustomization])?;
    let build = Job::new(&["kustomize", "build"], list);

    ensure!(canonical(objects(&build.output()?)?.into()) == canonical(rendered.into()), "the two set-ups differ");
    Ok([render, build])
}

fn additions(old: &Json, new: &Json) -> Json {
    match (old, new) {
        (Json::Object(_), Json::Object(fields)) => {
            let changed = fields.iter().filter(|(key, value)| *key == "name" || old[key] != **value);
            changed.map(|(key, value)| (key, additions(&old[key], value))).collect()
        }
        // A list of strings, such as `args`, is replaced whole.
        (Json::Array(_), Json::Array(entries)) if entries.iter().all(Json::is_object) => {
            let changed = entries.iter().enumerate().filter(|(index, entry)| old[index] != **entry);
            changed.map(|(index, entry)| additions(&old[index], entry)).collect()
        }
        _ => new.clone(),
    }
}

/// kustomize sorts keys and objects, and puts a patch's entries first.
fn canonical(mut json: Json) -> Json {
    match &mut json {
        Json::Object(fields) => {
            fields.values_mut().for_each(|value| *value = canonical(value.take()));
            fields.sort_keys();
        }
        Json::Array(entries) => {
            entries.iter_mut().for_each(|entry| *entry = canonical(entry.take()));
            entries.sort_by_cached_key(Json::to_string);
        }
        _ => {}
    }
    json
}
