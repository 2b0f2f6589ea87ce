//! A Flux Kustomization edits the kustomization of its path, and fills variables into what that builds.

use std::path::Path;

use super::source::Place;
use super::{Variables, add_common_metadata, add_patches, referenced_data};
use crate::build::data::{self, Data};
use crate::build::deployer::Context;
use crate::build::known_fields::FLUX_KUSTOMIZATION;
use crate::build::kustomize::{self, Scan};
use crate::build::plan::Inputs;
use crate::build::recipe::Recipe;
use crate::build::repository::Repository;
use crate::build::tree::{Kind, relative};
use crate::krm::Parsed;
use crate::yaml::Value;

pub fn recipe(context: &Context<'_>, inputs: &mut Inputs) -> Parsed<Recipe> {
    let spec = context.object.get("spec");
    inputs.gaps.extend(FLUX_KUSTOMIZATION.check(spec, "spec"));
    let place = Place::of(context, spec.get("sourceRef"), spec.get("path").text(), inputs)?;
    let (repository, folder) = (&place.repository, place.folder()?);
    inputs.folder = Some(folder.clone());
    let mut kustomization = match kustomize::visible_file_in(repository, &folder) {
        Some(_) => Scan::read(repository, &folder, inputs)?,
        None => generated(repository, &folder),
    };
    for (field, key) in [
        ("targetNamespace", "namespace"),
        ("namePrefix", "namePrefix"),
        ("nameSuffix", "nameSuffix"),
        ("buildMetadata", "buildMetadata"),
    ] {
        if !spec.get(field).is_blank() {
            kustomization.set(key, spec.get(field).clone());
        }
    }
    let is_wanted = |component: &&Value| {
        !spec.get("ignoreMissingComponents").is_true()
            || repository.find(&folder.join(component.text()), Kind::Folder).is_some()
    };
    kustomization.append("components", spec.get("components").items().iter().filter(is_wanted).cloned());
    add_patches(&mut kustomization, spec);
    add_common_metadata(&mut kustomization, spec);
    let base = Scan::edited(repository, &folder, kustomization, inputs)?;
    if !inputs.may_mention(&["$"]) && !context.mentions("$") {
        return Ok(base);
    }
    Ok(match variables(context, spec.get("postBuild"), inputs) {
        Some(variables) => Recipe::Substituted { base: base.into(), variables },
        None => base,
    })
}

/// What Flux writes into a folder that has no kustomization: its YAML files, and each folder below that has one.
fn generated(repository: &Repository<'_>, folder: &Path) -> Value {
    let mut resources = std::collections::BTreeSet::new();
    for (file, _) in repository.files_below(folder, &|_| true) {
        let is_yaml = file.extension().is_some_and(|ending| ending == "yaml" || ending == "yml");
        if !(is_yaml || file.ends_with("Kustomization")) {
            continue;
        }
        let above = file.ancestors().skip(1).take_while(|above| *above != folder);
        let unit = above.filter(|above| kustomize::visible_file_in(repository, above).is_some()).last();
        resources.insert(relative(unit.unwrap_or(&file), folder));
    }
    let resources = resources.iter().map(|path| Value::String(format!("./{}", path.display())));
    data::mapping([("resources", Value::Sequence(resources.collect()))])
}

/// `None` if Flux would replace nothing.
fn variables(context: &Context<'_>, post_build: &Value, inputs: &mut Inputs) -> Option<Variables> {
    let mut variables = Variables::default();
    for reference in post_build.get("substituteFrom").items() {
        match referenced_data(context, reference, inputs) {
            Some(data) => variables.extend(data),
            None => variables.is_partial |= !reference.get("optional").is_true(),
        }
    }
    let written = post_build.get("substitute").entries();
    variables.extend(written.iter().map(|(name, value)| (name.clone(), value.text().into())));
    (!variables.is_empty() || post_build.get("substituteStrategy").text() == "Always").then_some(variables)
}
