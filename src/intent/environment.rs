//! What is applied together, and the Intent of each cluster in it.

use super::{Intent, resolve};
use crate::config::Configs;
use crate::krm::{Finding, Package, Report};

pub struct Environment<'a> {
    /// The same in every revision. Empty for the files that belong to no build, and for a KRM function's input.
    pub name: String,
    pub package: Package<'a>,
    pub configs: Configs,
    /// Those of `configs` that have run already, as functions of its kustomization.
    pub applied: Configs,
    pub intents: Vec<Intent>,
    pub deployment: Deployed,
    /// Its objects are exactly what is applied. If not, some may be patches, bases, or copies for another place.
    pub is_complete: bool,
    pub build_inputs: BuildInputs,
}

/// What an environment is built from.
#[derive(Default)]
pub struct BuildInputs {
    /// Named alike in every revision. The last is its own, such as its kustomization. Empty for the loose files.
    pub files: Vec<String>,
    /// Without one, it is only taken to be deployed.
    pub deployer: Option<Deployer>,
}

/// The Flux or Argo CD object that deploys an environment.
#[derive(Clone, PartialEq, Eq)]
pub struct Deployer {
    /// As in `Kustomization flux-system/apps`.
    pub title: String,
    /// The field that names the management cluster, and its value.
    pub destination: (&'static str, String),
    /// The folders that it is reached from and that deploy themselves, as one of `flux bootstrap` does.
    /// Each stands for a management cluster. One that only one of two revisions has is left out.
    pub bootstraps: Vec<String>,
    /// It is reached from a file that something applied in the base revision, and nothing applies now.
    pub is_orphan: bool,
}

/// Whether anything applies an environment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Deployed {
    Yes,
    /// A kustomization that another includes. It may be a mere base, so only changes to it are checked, as warnings.
    PossiblyBase,
    /// Manifests beside a kustomization that does not list them.
    No,
}

impl<'a> Environment<'a> {
    /// Files as they are: unnamed, deployed and not complete. `report` gets the faults in the selection of configs.
    pub fn new(package: Package<'a>, configs: Configs, report: &mut Report) -> Self {
        let intents = resolve(&package, &configs, report);
        Self {
            name: String::new(),
            package,
            configs,
            applied: Configs::default(),
            intents,
            deployment: Deployed::Yes,
            is_complete: false,
            build_inputs: BuildInputs::default(),
        }
    }

    /// `finding`, as one about this environment.
    pub fn attribute(&self, finding: Finding) -> Finding {
        let environment = Some(self.name.clone()).filter(|name| !name.is_empty());
        Finding { environment, ..finding }.warning_if(self.deployment == Deployed::PossiblyBase)
    }
}
