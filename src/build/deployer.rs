//! The objects that deploy others: Flux's and Argo CD's. Each becomes the plan of an environment.

use std::rc::Rc;

use super::argocd::{application, application_set};
use super::data::Data;
use super::flux;
use super::lookup::{Found, Lookup, Test};
use super::plan::{Deployment, Inputs, Plan};
use super::recipe::{Builder, Recipe};
use super::repository::Repository;
use crate::intent;
use crate::krm::Parsed;
use crate::krm::build_rules::ELSEWHERE;
use crate::krm::rules::NOT_FOLLOWED;
use crate::krm::{LOCAL_CONFIG, is_local_config};
use crate::yaml::{self, Value};

/// A text without any of these holds no deployer.
pub const WORDS: [&str; 3] = [FLUX_KUSTOMIZE, FLUX_HELM, ARGO_CD];
pub const FLUX_KUSTOMIZE: &str = "kustomize.toolkit.fluxcd.io/v";
const FLUX_HELM: &str = "helm.toolkit.fluxcd.io/v";
pub const ARGO_CD: &str = "argoproj.io/v";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Kustomization,
    HelmRelease,
    Application,
    ApplicationSet,
}

/// What a deployer is read with.
pub struct Context<'c> {
    pub object: &'c Value,
    pub repository: &'c Repository<'c>,
    lookup: &'c Lookup<'c>,
    /// The place, among the lookup's plans, of the environment that holds the object.
    parent: usize,
}

impl Context<'_> {
    pub fn namespace(&self) -> &str {
        self.object.at("metadata.namespace").text()
    }

    /// Another object of the same management cluster.
    pub fn find(&self, kind: &str, namespace: &str, name: &str) -> Option<Rc<Found>> {
        self.find_where(kind, namespace, name, &|_| true)
    }

    pub fn find_where(&self, kind: &str, namespace: &str, name: &str, test: Test<'_>) -> Option<Rc<Found>> {
        self.lookup.find(self.parent, kind, namespace, name, test)
    }

    pub fn mentions(&self, word: &str) -> bool {
        yaml::to_document(self.object).contains(word)
    }
}

pub struct Deployer {
    pub object: Value,
    kind: Kind,
    pub parent: usize,
}

impl Deployer {
    pub fn of(object: Value, parent: usize) -> Option<Self> {
        let is_in = |group| object.get("apiVersion").text().starts_with(group);
        let kind = match object.get("kind").text() {
            "Kustomization" if is_in(FLUX_KUSTOMIZE) => Kind::Kustomization,
            "HelmRelease" if is_in(FLUX_HELM) => Kind::HelmRelease,
            "Application" if is_in(ARGO_CD) => Kind::Application,
            "ApplicationSet" if is_in(ARGO_CD) => Kind::ApplicationSet,
            _ => return None,
        };
        if object.at("metadata.annotations").get(LOCAL_CONFIG).as_str().is_some_and(is_local_config) {
            return None;
        }
        // Without one of these it is a patch, or an export of the status alone.
        let sources =
            ["sourceRef", "chart.spec.sourceRef", "chartRef", "source", "sources", "sourceHydrator", "template"];
        sources.iter().any(|path| object.get("spec").at(path).exists()).then_some(Self { object, kind, parent })
    }

    /// Whether it reads ConfigMaps or Secrets, which another environment may make.
    pub fn reads_objects(&self) -> bool {
        ["spec.postBuild.substituteFrom", "spec.valuesFrom"].iter().any(|path| self.object.at(path).exists())
    }

    /// One plan, or for an ApplicationSet one for each Application and each generator that fails.
    pub fn plans(&self, repository: &Repository<'_>, builder: &Builder, lookup: &Lookup<'_>) -> Vec<Plan> {
        let context = Context { object: &self.object, repository, lookup, parent: self.parent };
        let parent = lookup.plan(self.parent);
        let (kind, name) = (self.object.get("kind").text(), self.object.at("metadata.name").text());
        let mut own_texts = lookup.texts_naming(self.parent, kind, name);
        if own_texts.is_empty() {
            own_texts.extend(parent.inputs.texts.last().cloned());
        }
        let plan = |context: &Context<'_>,
                    mut inputs: Inputs,
                    recipe: &dyn Fn(&Context<'_>, &mut Inputs) -> Parsed<Recipe>| {
            let more_texts = std::mem::take(&mut inputs.texts);
            let recipe = if_followed(recipe(context, &mut inputs), &mut inputs);
            // Only a remote chart is built from no folder.
            inputs.is_opaque |= recipe.is_ok() && inputs.folder.is_none();
            inputs.texts.extend(own_texts.iter().cloned().chain(more_texts));
            let title = title(context.object);
            let deployment = Deployment {
                deployer: intent::Deployer {
                    title: title.clone(),
                    destination: destination(context.object),
                    bootstraps: Vec::new(),
                    is_orphan: false,
                },
                object: context.object.clone(),
                start: lookup.plan(0).name.clone(),
                start_file: lookup.start_file.into(),
            };
            Plan { deployment: Some(deployment), ..Plan::new(repository.tree, title, recipe, inputs) }
        };
        match self.kind {
            Kind::Kustomization => vec![plan(&context, Inputs::default(), &flux::kustomization_recipe)],
            Kind::HelmRelease => vec![plan(&context, Inputs::default(), &flux::helm_release_recipe)],
            Kind::Application => vec![plan(&context, Inputs::default(), &application::recipe)],
            Kind::ApplicationSet => {
                let mut plans = Vec::new();
                for of_generator in application_set::applications(&self.object, repository, builder) {
                    match of_generator {
                        Ok(generated) => plans.extend(generated.into_iter().map(|it| {
                            plan(&Context { object: &it.application, ..context }, it.inputs, &application::recipe)
                        })),
                        Err(finding) => plans.push(plan(&context, Inputs::default(), &|_, _| Err(finding.clone()))),
                    }
                }
                plans
            }
        }
    }
}

/// What is not followed stops the build only now, so that `inputs` has all that is known to belong to it.
fn if_followed(recipe: Parsed<Recipe>, inputs: &mut Inputs) -> Parsed<Recipe> {
    let not_followed: Vec<_> = inputs.gaps.extract_if(.., |gap| gap.rule == &NOT_FOLLOWED).collect();
    match not_followed.into_iter().next() {
        Some(gap) if !recipe.as_ref().is_err_and(|cause| cause.rule == &ELSEWHERE) => Err(gap.into()),
        _ => recipe,
    }
}

/// Argo CD names a management cluster in one of two ways. Flux names a kubeconfig, or nothing for its own.
fn destination(object: &Value) -> (&'static str, String) {
    const FIELDS: [&str; 4] = [
        "spec.destination.server",
        "spec.destination.name",
        "spec.kubeConfig.configMapRef.name",
        "spec.kubeConfig.secretRef.name",
    ];
    let field = FIELDS.into_iter().find(|field| !object.at(field).text().is_empty()).unwrap_or(FIELDS[3]);
    (field, object.at(field).text().trim_end_matches('/').trim_end_matches(":443").into())
}

/// As in `Kustomization flux-system/apps`.
fn title(object: &Value) -> String {
    let [kind, namespace, name] = ["kind", "metadata.namespace", "metadata.name"].map(|path| object.at(path).text());
    format!("{kind} {}", [namespace, name].join("/").trim_start_matches('/'))
}
