//! The fields of each deployer that are followed, or that cannot change what it builds. Any other might, so it stops
//! the build: a field that a later Flux or Argo CD adds is never passed over.

use super::data::Data;
use crate::krm::Finding;
use crate::krm::rules::NOT_FOLLOWED;
use crate::yaml::Value;

/// The keys of a mapping, or of each mapping in a list. Names are separated by spaces.
pub struct Fields {
    followed: &'static str,
    /// They say when, where and as whom the output is applied.
    harmless: &'static str,
    /// Followed too, and with fields of their own.
    blocks: &'static [(&'static str, &'static Fields)],
}

const fn only(followed: &'static str) -> Fields {
    Fields { followed, harmless: "", blocks: &[] }
}

const COMMON_METADATA: Fields = only("labels annotations");
const SOURCE_REF: Fields = only("apiVersion kind name namespace");
const FLUX_PATCH: Fields = only("patch target");
const FLUX_IMAGE: Fields = only("name newName newTag digest");

pub const FLUX_KUSTOMIZATION: Fields = Fields {
    followed: "path targetNamespace namePrefix nameSuffix components ignoreMissingComponents buildMetadata \
        patchesStrategicMerge patchesJson6902",
    harmless: "interval retryInterval timeout suspend dependsOn wait healthChecks healthCheckExprs prune deletionPolicy \
        force ignore kubeConfig serviceAccountName decryption validation",
    blocks: &[
        ("sourceRef", &SOURCE_REF),
        ("commonMetadata", &COMMON_METADATA),
        ("patches", &FLUX_PATCH),
        ("images", &FLUX_IMAGE),
        (
            "postBuild",
            &Fields {
                blocks: &[("substituteFrom", &only("kind name optional"))],
                ..only("substitute substituteStrategy")
            },
        ),
    ],
};

pub const HELM_CHART: Fields = Fields {
    followed: "chart version valuesFile valuesFiles ignoreMissingValuesFiles",
    harmless: "interval reconcileStrategy verify suspend accessFrom",
    blocks: &[("sourceRef", &SOURCE_REF)],
};

const HELM_ACTION: Fields = Fields {
    followed: "crds skipCRDs disableSchemaValidation preserveValues",
    harmless: "timeout strategy remediation disableTakeOwnership disableWait disableWaitForJobs disableHooks \
        disableOpenAPIValidation replace force cleanupOnFail createNamespace serverSideApply chartNameChangeStrategy",
    blocks: &[],
};

const POST_RENDERER: Fields = Fields {
    blocks: &[("patches", &FLUX_PATCH), ("images", &FLUX_IMAGE)],
    ..only("patchesStrategicMerge patchesJson6902")
};

pub const HELM_RELEASE: Fields = Fields {
    followed: "releaseName targetNamespace values postRenderStrategy",
    harmless: "interval timeout suspend dependsOn kubeConfig serviceAccountName storageNamespace maxHistory \
        persistentClient driftDetection test rollback uninstall waitStrategy healthCheckExprs",
    blocks: &[
        ("chart", &Fields { followed: "", harmless: "metadata", blocks: &[("spec", &HELM_CHART)] }),
        ("chartRef", &SOURCE_REF),
        ("valuesFrom", &only("kind name valuesKey targetPath literal optional")),
        ("postRenderers", &Fields { blocks: &[("kustomize", &POST_RENDERER)], ..only("") }),
        ("commonMetadata", &COMMON_METADATA),
        ("install", &HELM_ACTION),
        ("upgrade", &HELM_ACTION),
    ],
};

/// A GitRepository, OCIRepository or Bucket.
pub const FLUX_SOURCE: Fields = Fields {
    followed: "url ref ignore sparseCheckout",
    harmless: "interval timeout suspend provider secretRef certSecretRef proxySecretRef serviceAccountName verify \
        insecure accessFrom gitImplementation recurseSubmodules layerSelector bucketName endpoint region sts",
    blocks: &[],
};

const ARTIFACT: Fields = Fields {
    followed: "name",
    harmless: "revision originRevision",
    blocks: &[("copy", &only("from to exclude strategy"))],
};

pub const ARTIFACT_GENERATOR: Fields = Fields {
    followed: "pathPattern",
    harmless: "commonMetadata",
    blocks: &[("sources", &only("alias kind name namespace")), ("artifacts", &ARTIFACT)],
};

/// Its sources are looked at one by one, once their folders' files have overridden them.
pub const APPLICATION: Fields = Fields {
    followed: "source sources project",
    harmless: "syncPolicy ignoreDifferences info revisionHistoryLimit",
    blocks: &[
        ("destination", &only("server name namespace")),
        ("sourceHydrator", &Fields { followed: "drySource", harmless: "syncSource hydrateTo", blocks: &[] }),
    ],
};

pub const ARGO_HELM: Fields = Fields {
    followed: "valueFiles ignoreMissingValueFiles values valuesObject releaseName namespace skipCrds kubeVersion \
        apiVersions skipSchemaValidation",
    harmless: "version passCredentials skipTests",
    blocks: &[("parameters", &only("name value forceString")), ("fileParameters", &only("name path"))],
};

pub const ARGO_KUSTOMIZE: Fields = Fields {
    followed: "namePrefix nameSuffix namespace images replicas patches components ignoreMissingComponents commonLabels \
        labelWithoutSelector labelIncludeTemplates commonAnnotations commonAnnotationsEnvsubst kubeVersion apiVersions",
    harmless: "version forceCommonLabels forceCommonAnnotations",
    blocks: &[],
};

pub const ARGO_SOURCE: Fields = Fields {
    followed: "repoURL path chart targetRevision tagPrefix ref",
    harmless: "name",
    blocks: &[
        ("helm", &ARGO_HELM),
        ("kustomize", &ARGO_KUSTOMIZE),
        ("directory", &only("recurse include exclude disableExtensionFilter jsonnet")),
        ("plugin", &Fields { followed: "name parameters", harmless: "env", blocks: &[] }),
    ],
};

pub const APPLICATION_SET: Fields = Fields {
    followed: "generators template templatePatch goTemplate",
    harmless: "goTemplateOptions applyNestedSelectors syncPolicy strategy preservedFields ignoreApplicationDifferences",
    blocks: &[],
};

/// The generators in a matrix are looked at one by one.
pub const GENERATOR: Fields = Fields {
    followed: "",
    harmless: "",
    blocks: &[
        ("selector", &only("matchLabels matchExpressions")),
        ("list", &only("elements elementsYaml template")),
        ("matrix", &only("generators template")),
        (
            "git",
            &Fields {
                followed: "repoURL revision pathParamPrefix values template",
                harmless: "requeueAfterSeconds",
                blocks: &[("directories", &only("path exclude")), ("files", &only("path exclude"))],
            },
        ),
    ],
};

impl Fields {
    /// The finding for the first unknown field of `value`, which a message calls `place`.
    pub fn check(&self, value: &Value, place: &str) -> Option<Finding> {
        let path = self.first_unknown(value)?;
        Some(not_followed(&format!("the field `{place}.{path:.100}`")))
    }

    fn first_unknown(&self, value: &Value) -> Option<String> {
        let of_entry = |(key, value): &(String, Value)| match self.blocks.iter().find(|(name, _)| name == key) {
            Some((_, fields)) => Some(format!("{key}.{}", fields.first_unknown(value)?)),
            None => {
                let mut names = self.followed.split_whitespace().chain(self.harmless.split_whitespace());
                (!names.any(|name| name == key) && !value.is_blank()).then(|| key.clone())
            }
        };
        let in_items = || value.items().iter().find_map(|item| self.first_unknown(item));
        value.entries().iter().find_map(of_entry).or_else(in_items)
    }
}

/// Among the gaps of a deployer's inputs, this keeps its environment from being built.
pub fn not_followed(what: &str) -> Finding {
    let fix = "do without it, or render both revisions with the deployer and pass them as PATH and --previous";
    Finding::new(&NOT_FOLLOWED, format!("{what} may change the output, and is not followed"), fix)
}
