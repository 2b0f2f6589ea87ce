//! The ways into the reference other than a rule's ID: its family, and what its fault looks like in a cluster.

use crate::krm::Family;

pub fn described(family: Family) -> &'static str {
    match family {
        Family::Api => "What the API server would refuse",
        Family::Aro => "ARO HCP clusters: what the service refuses at once, on update, or in flight",
        Family::Aso => "Azure Service Operator's objects: their fields, owners, exports and credentials",
        Family::Azure => "Git against dumps of Azure, in `verify --azure`",
        Family::Bootstrap => "The kubelet's bootstrap kubeconfig",
        Family::Build => "Environments that could not be built, or only in part",
        Family::Capz => "Cluster API Provider Azure's identities, and who may use them",
        Family::Cluster => "HostedClusters and NodePools that the API server accepts, and that would not work",
        Family::Config => "The configs of hcp-identity itself",
        Family::Csi => "The Key Vault CSI provider: SecretProviderClasses, volumes and synced Secrets",
        Family::Diff => "What `diff` could not compare",
        Family::Federation => "Federated credentials and token issuers",
        Family::Iam => "Generating the Azure side, and reading client IDs back",
        Family::Identity => "Identities that are shared, or used under the wrong tenant",
        Family::Import => "Writing client IDs into a HostedCluster, in `import-ids`",
        Family::Issuer => "The issuer's documents and signing keys",
        Family::Kms => "The keys that encrypt etcd, and their sidecars",
        Family::Live => "Git against dumps of the management cluster, in `verify --live`",
        Family::Log => "Azure's errors in logs, in `verify --log`",
        Family::Package => "Files and objects that cannot be read, checked or edited",
        Family::Roles => "Role assignments",
        Family::Secrets => "Credentials that are kept where too many can read them",
        Family::Wire => "Wiring a cluster's Deployments",
        Family::Workload => "Pods that sign in through Azure Workload Identity",
    }
}

pub struct Symptom {
    /// Words in backticks are those of the message.
    pub text: &'static str,
    pub rules: &'static [&'static str],
}

const fn symptom(text: &'static str, rules: &'static [&'static str]) -> Symptom {
    Symptom { text, rules }
}

pub const SYMPTOMS: &[Symptom] = &[
    symptom("Applying a HostedCluster fails", &["api/required", "api/value", "api/combination", "api/services"]),
    symptom("Applying a change fails: `immutable`", &["api/immutable", "aso/frozen-field", "capz/identity-type"]),
    symptom("A field of the HostedCluster has no effect", &["cluster/misspelt-field", "cluster/unknown-field"]),
    symptom("kube-apiserver never becomes ready", &["kms/socket", "kms/mode", "kms/stranded-key"]),
    symptom("Secrets cannot be read after a key rotation", &["kms/stranded-key"]),
    symptom(
        "A pod stays in `ContainerCreating`, with `FailedMount`",
        &[
            "csi/missing-class",
            "csi/parameters",
            "csi/objects",
            "csi/identity",
            "csi/vault-name",
            "csi/provider",
            "csi/volume",
            "csi/sign-in",
        ],
    ),
    symptom("`nodePublishSecretRef secret is not set`", &["csi/sign-in", "csi/identity"]),
    symptom(
        "A pod stays in `CreateContainerConfigError`, or a Secret is not synced",
        &["csi/synced-secret", "csi/secret-objects", "csi/volume"],
    ),
    symptom("`file matching objectName ... not found in the pod`", &["csi/secret-objects"]),
    symptom("`Forbidden` from Key Vault while mounting", &["roles/vault-access"]),
    symptom(
        "A pod has no `AZURE_CLIENT_ID` or no token file",
        &["workload/pod-label", "workload/annotation", "workload/service-account"],
    ),
    symptom(
        "`No matching federated identity record found`",
        &[
            "workload/credential",
            "workload/service-account",
            "federation/issuer-url",
            "federation/subject",
            "federation/audience",
            "capz/workload-identity",
        ],
    ),
    symptom("A workload's client ID is not found in the directory", &["workload/client-id"]),
    symptom("`WaitingForOwner`", &["aso/owner"]),
    symptom("`ConfigMapNotFound`", &["aso/from-config", "aso/export"]),
    symptom("`SubscriptionMismatch`", &["aso/credential"]),
    symptom("`unknown field`, or `no matches for kind`", &["api/schema", "api/kind"]),
    symptom("A NodePool waits for a cluster that does not exist", &["cluster/node-pool"]),
    symptom("`Multiple user assigned identities exist`", &["csi/identity"]),
    symptom("`illegal base64 data` while mounting", &["csi/encoding-mismatch"]),
    symptom("A component finds no credentials file", &["csi/credentials-path"]),
    symptom("The 21st federated credential is refused", &["federation/credential-limit"]),
    symptom("`InvalidRoleAssignmentId`", &["roles/assignment-name"]),
    symptom("Deleting an object deleted the resource in Azure", &["aso/reconcile-policy"]),
    symptom(
        "CAPZ does not reconcile a cluster",
        &["capz/identity-ref", "capz/identity-fields", "capz/workload-identity"],
    ),
];

#[cfg(test)]
mod tests {
    use super::SYMPTOMS;
    use crate::azure::error_codes::ERROR_CODES;
    use crate::functions::catalog;

    #[test]
    fn an_id_starts_with_the_name_of_its_family() {
        for rule in catalog::all() {
            assert!(rule.id.starts_with(&format!("{}/", rule.family)), "{}", rule.id);
        }
    }

    #[test]
    fn the_indexes_name_only_rules_that_exist() {
        let by_symptom = SYMPTOMS.iter().flat_map(|symptom| symptom.rules);
        for id in by_symptom.chain(ERROR_CODES.iter().flat_map(|row| row.refusal.rules())) {
            assert!(catalog::all().any(|rule| rule.id == *id), "{id}");
        }
    }
}
