use crate::azure::capz;
use crate::intent::release;
use crate::krm::{Family, Rule, Severity};
use crate::wiring::rules::{CLIENT_SECRET, ENCRYPTION};

pub static ALL: &[&Rule] = &[
    &ABSENT,
    &CLIENT_SECRET,
    &CONTAINER,
    &ENCRYPTION,
    &capz::TYPE_CHANGE,
    &KUBECONFIG,
    &MOVED,
    &MSI,
    &OPERATOR_OWNED,
    &PROXY,
    &SIMILAR_NAME,
    &release::rules::UNKNOWN,
];

pub static ABSENT: Rule = Rule {
    id: "wire/absent-workload",
    family: Family::Wire,
    severity: Severity::Info,
    summary: "Deployments that would be wired are not in the input.",
    help: "That is normal where HyperShift's operator runs them. `absentWorkloads: Fail` makes it an error, and `Patch` \
        emits partial Deployments. It is a warning for one that `workloads` names, also when the cluster does not \
        use its role.",
    example: None,
};

pub static CONTAINER: Rule = Rule {
    id: "wire/container",
    family: Family::Wire,
    severity: Severity::Error,
    summary: "A Deployment has no container to wire, or two roles would collide in it.",
    help: "Containers are found by name. Name a renamed one under `workloads`. Two roles that both mount a credential \
        need a Deployment each, since they use the same paths and sidecar names.",
    example: None,
};

pub static KUBECONFIG: Rule = Rule {
    id: "wire/kubeconfig-volume",
    family: Family::Wire,
    severity: Severity::Error,
    summary: "A token minter would mount a kubeconfig volume that the pod does not have.",
    help: "The minter asks the hosted cluster's API server for tokens, with the key `kubeconfig` of that volume. Add \
        the volume, or name another as `kubeconfigVolume` under `workloads`.",
    example: None,
};

pub static MOVED: Rule = Rule {
    id: "wire/moved",
    family: Family::Wire,
    severity: Severity::Error,
    summary: "A kustomization's `namespace:` or `namePrefix:` has moved a Deployment or its cluster.",
    help: "Those run before the function, so the names no longer fit. Put them in a parent overlay, which runs after \
        it, or tell the function the new names with `controlPlaneNamespace` and `workloads`.",
    example: None,
};

pub static MSI: Rule = Rule {
    id: "wire/msi",
    family: Family::Wire,
    severity: Severity::Warning,
    summary: "The MSI override works only with operators built before 2025.",
    help: "The ingress, image registry and network operators stopped reading `ARO_HCP_MI_CLIENT_ID` in spring 2025. \
        Put this ID in the config's `hcp-identity.io/ignore` annotation once you have checked yours.",
    example: None,
};

pub static OPERATOR_OWNED: Rule = Rule {
    id: "wire/operator-owned",
    family: Family::Wire,
    severity: Severity::Warning,
    summary: "A Deployment to wire belongs to HyperShift's operator.",
    help: "It has a HyperShift object among its `ownerReferences`, or the label `hypershift.openshift.io/managed-by`. \
        The operator undoes every change to its Deployments, so use the output only as a preview. If you have taken \
        the Deployment over, remove the reference and the label.",
    example: None,
};

pub static PROXY: Rule = Rule {
    id: "wire/proxy",
    family: Family::Wire,
    severity: Severity::Warning,
    summary: "Under the MSI override, a container would send its token requests to a proxy.",
    help: "Tokens come from the node's metadata address. Add it to the container's `NO_PROXY`, which is yours and is \
        never edited.",
    example: None,
};

pub static SIMILAR_NAME: Rule = Rule {
    id: "wire/similar-name",
    family: Family::Wire,
    severity: Severity::Warning,
    summary: "A Deployment to wire is absent, and another in the control plane's namespace nearly has its name.",
    help: "Deployments are found by their exact names, so `cloud-controller-manager` gets no identity in place of \
        `azure-cloud-controller-manager`. Rename it, or give it its role under `workloads`.",
    example: None,
};
