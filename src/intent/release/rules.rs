//! What there is to say about a cluster's release.

use super::{ANNOTATION, RELEASES, Release};
use crate::cluster::Mode;
use crate::intent::Intent;
use crate::krm::{Example, Family, Report, Rule, Severity};

pub static UNSUPPORTED_MODE: Rule = Rule {
    id: "cluster/release-mode",
    family: Family::Cluster,
    severity: Severity::Warning,
    summary: "The cluster signs in in a way that its OpenShift release does not have.",
    help: "Workload identities came with 4.21, and KMS with a workload identity with 4.23. The API server accepts \
        either on any release, but an older control-plane operator then mounts Key Vault volumes and mints no token. \
        A late z-stream may have a backport, so this is a warning. `wire` gives the wiring of the first release that \
        has the mode.",
    example: Example::of(
        r#"
 apiVersion: hypershift.openshift.io/v1beta1
 kind: HostedCluster
 metadata: {name: prod, namespace: clusters}
 spec:
-  release: {image: "quay.io/openshift-release-dev/ocp-release:4.20.8-multi"}
+  release: {image: "quay.io/openshift-release-dev/ocp-release:4.21.2-multi"}
   platform:
     type: Azure
     azure:
       azureAuthenticationConfig: {azureAuthenticationConfigType: WorkloadIdentities}
"#,
    ),
};

pub static UNKNOWN: Rule = Rule {
    id: "wire/unknown-release",
    family: Family::Wire,
    severity: Severity::Info,
    summary: "The cluster's release is not stated, or is not one whose wiring is known.",
    help: "The release comes from the annotation `hcp-identity.io/release`, else from a version in the tag of \
        `spec.controlPlaneRelease.image` or `spec.release.image`, else from `status.version`. An image that is pinned by digest has no version, so set \
        the annotation. Without a release, or with a newer one, the cluster gets the newest wiring.",
    example: None,
};

impl Intent {
    /// Reports an annotation that names no release, and a mode that the release lacks.
    pub fn report_release_faults(&self, report: &mut Report) {
        let Some(Some(version)) = self.release.version.need(report) else { return };
        let Some(lacking) = self.lacking_mode().filter(|_| self.declared_mode.written().is_some()) else { return };
        let (mode, first) = (lacking.name, lacking.first_in.version());
        let problem = format!("OpenShift {version} does not have {mode}, which came with {first}");
        let fix = format!("upgrade to {first}, unless this z-stream has a backport");
        report.add(self.release.version.location().finding(&UNSUPPORTED_MODE, problem, fix));
    }

    /// Notes that the wiring is that of another release, since the cluster's own is not known.
    pub fn report_unknown_release(&self, report: &mut Report) {
        let Some(&version) = self.release.version.written() else { return };
        // Certificates have a wiring of their own, which is that of 4.18.
        if self.mode.written() == Some(&Mode::Certificate) {
            return;
        }
        let (oldest, newest) = (RELEASES[0].version(), Release::newest().version());
        let (problem, fix) = match version {
            Some(version) if self.release.row().versions.contains(&version) => return,
            Some(version) if version < oldest => {
                (format!("OpenShift {version} is older than {oldest}, the first whose wiring is known"), String::new())
            }
            Some(version) => (
                format!("the wiring of OpenShift {version} is not known, so that of {newest} is taken"),
                "see whether a later hcp-identity knows it".into(),
            ),
            None => (
                format!("nothing says which release the cluster runs, so the wiring of {newest} is taken"),
                format!("name it in the annotation `{ANNOTATION}`, as in \"4.21\""),
            ),
        };
        report.add(self.release.version.location().finding(&UNKNOWN, problem, fix));
    }
}
