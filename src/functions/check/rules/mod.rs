//! One rule a file, named for its ID. Each carries its manual page, whose example is run as a test.

mod api_combination;
mod api_kind;
mod api_name;
mod api_required;
mod api_schema;
mod api_services;
mod api_value;
mod aro_attached_identities;
mod aro_encryption;
mod aro_integration_subnet;
mod aro_missing_assignment;
mod aro_operators;
mod aro_order;
mod aro_placement;
mod aro_reference;
mod aro_repeated_identity;
mod aro_shared_resource;
mod aro_version;
mod aso_credential;
mod aso_export;
mod aso_from_config;
mod aso_frozen_field;
mod aso_name;
mod aso_owner;
mod aso_reconcile_policy;
mod aso_spec;
mod capz_allow_all;
mod capz_identity_fields;
mod capz_identity_ref;
mod capz_identity_type;
mod capz_machine_identity;
mod capz_workload_identity;
mod cluster_default_resource_group;
mod cluster_invalid_field;
mod cluster_missing_field;
mod cluster_misspelt_field;
mod cluster_namespace;
mod cluster_node_pool;
mod cluster_release_mode;
mod cluster_shared_infra_id;
mod cluster_subnet;
mod cluster_unknown_field;
mod cluster_unsupported_cloud;
mod csi_cloud_name;
mod csi_credentials_path;
mod csi_encoding_mismatch;
mod csi_identity;
mod csi_missing_class;
mod csi_objects;
mod csi_parameters;
mod csi_provider;
mod csi_secret_objects;
mod csi_sign_in;
mod csi_synced_secret;
mod csi_vault_name;
mod csi_volume;
mod csi_wrong_class;
mod federation_audience;
mod federation_credential_limit;
mod federation_duplicate_credential;
mod federation_issuer_mismatch;
mod federation_issuer_unreachable;
mod federation_issuer_url;
mod federation_parallel_writes;
mod federation_shared_issuer;
mod federation_signing_key;
mod federation_subject;
mod identity_shared;
mod identity_two_tenants;
mod kms_backup_release;
mod kms_hsm_release;
mod kms_mode;
mod kms_socket;
mod package_placeholder;
mod roles_assignment_name;
mod roles_changed_assignment;
mod roles_definition_id;
mod roles_duplicate_assignment;
mod roles_missing_assignment;
mod roles_principal;
mod roles_vault_access;
mod secrets_admin_kubeconfig;
mod secrets_literal_env;
mod secrets_plain_key;
mod workload_annotation;
mod workload_client_id;
mod workload_credential;
mod workload_pod_label;
mod workload_service_account;

pub use api_kind::misspelt_clusters;

use super::Check;
use crate::krm::Kind;

pub const MACHINE_CONFIG: Kind = Kind::new("machineconfiguration.openshift.io/v1", "MachineConfig");

pub(super) static ALL: &[&[Check]] = &[
    api_combination::CHECKS,
    api_kind::CHECKS,
    api_name::CHECKS,
    api_required::CHECKS,
    api_schema::CHECKS,
    api_services::CHECKS,
    api_value::CHECKS,
    aro_attached_identities::CHECKS,
    aro_encryption::CHECKS,
    aro_integration_subnet::CHECKS,
    aro_missing_assignment::CHECKS,
    aro_operators::CHECKS,
    aro_order::CHECKS,
    aro_placement::CHECKS,
    aro_reference::CHECKS,
    aro_repeated_identity::CHECKS,
    aro_shared_resource::CHECKS,
    aro_version::CHECKS,
    aso_credential::CHECKS,
    aso_export::CHECKS,
    aso_from_config::CHECKS,
    aso_frozen_field::CHECKS,
    aso_name::CHECKS,
    aso_owner::CHECKS,
    aso_reconcile_policy::CHECKS,
    aso_spec::CHECKS,
    capz_allow_all::CHECKS,
    capz_identity_fields::CHECKS,
    capz_identity_ref::CHECKS,
    capz_identity_type::CHECKS,
    capz_machine_identity::CHECKS,
    capz_workload_identity::CHECKS,
    cluster_default_resource_group::CHECKS,
    cluster_invalid_field::CHECKS,
    cluster_missing_field::CHECKS,
    cluster_misspelt_field::CHECKS,
    cluster_namespace::CHECKS,
    cluster_node_pool::CHECKS,
    cluster_release_mode::CHECKS,
    cluster_shared_infra_id::CHECKS,
    cluster_subnet::CHECKS,
    cluster_unknown_field::CHECKS,
    cluster_unsupported_cloud::CHECKS,
    csi_cloud_name::CHECKS,
    csi_credentials_path::CHECKS,
    csi_encoding_mismatch::CHECKS,
    csi_identity::CHECKS,
    csi_missing_class::CHECKS,
    csi_objects::CHECKS,
    csi_parameters::CHECKS,
    csi_provider::CHECKS,
    csi_secret_objects::CHECKS,
    csi_sign_in::CHECKS,
    csi_synced_secret::CHECKS,
    csi_vault_name::CHECKS,
    csi_volume::CHECKS,
    csi_wrong_class::CHECKS,
    federation_audience::CHECKS,
    federation_credential_limit::CHECKS,
    federation_duplicate_credential::CHECKS,
    federation_issuer_mismatch::CHECKS,
    federation_issuer_unreachable::CHECKS,
    federation_issuer_url::CHECKS,
    federation_parallel_writes::CHECKS,
    federation_shared_issuer::CHECKS,
    federation_signing_key::CHECKS,
    federation_subject::CHECKS,
    identity_shared::CHECKS,
    identity_two_tenants::CHECKS,
    kms_backup_release::CHECKS,
    kms_hsm_release::CHECKS,
    kms_mode::CHECKS,
    kms_socket::CHECKS,
    package_placeholder::CHECKS,
    roles_assignment_name::CHECKS,
    roles_changed_assignment::CHECKS,
    roles_definition_id::CHECKS,
    roles_duplicate_assignment::CHECKS,
    roles_missing_assignment::CHECKS,
    roles_principal::CHECKS,
    roles_vault_access::CHECKS,
    secrets_admin_kubeconfig::CHECKS,
    secrets_literal_env::CHECKS,
    secrets_plain_key::CHECKS,
    workload_annotation::CHECKS,
    workload_client_id::CHECKS,
    workload_credential::CHECKS,
    workload_pod_label::CHECKS,
    workload_service_account::CHECKS,
];

/// What nearly every rule needs.
mod prelude {
    pub use std::cell::LazyCell;
    pub use std::collections::{BTreeMap, HashMap, HashSet};

    pub use crate::azure::{aso, capz};
    pub use crate::cluster::{COMPONENTS, Cluster, ComponentId, HOSTED_CLUSTER, Mode};
    pub use crate::functions::check::aro::AroCluster;
    pub use crate::functions::check::index::Index;
    pub use crate::functions::check::repository::Repository;
    pub(in crate::functions::check) use crate::functions::check::{Check, Run};
    pub use crate::intent::Intent;
    pub use crate::krm::placeholder::{is_dummy, is_unfinished, names_a_value};
    pub use crate::krm::{
        Example, Family, Field, FieldState, Finding, Item, Kind, Object, Report, Rule, Severity, pod,
    };
    pub use crate::workload::Chain;
}
