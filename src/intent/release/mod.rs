//! Which OpenShift release a cluster runs, and what follows from that.

mod change;
pub mod rules;
mod table;

pub use change::ReleaseChange;
pub use table::{RELEASES, Release};

use std::fmt;

use serde::Serialize;

use super::{Intent, Value};
use crate::cluster::components::Operator;
use crate::cluster::rules::INVALID_FIELD;
use crate::cluster::{Cluster, Component, Mode};
use crate::krm::{Field, Parsed};
use crate::yaml::Type;

const ANNOTATION: &str = "hcp-identity.io/release";
/// It outranks both release images, and says nothing of its own release.
const OPERATOR_IMAGE: &str = "hypershift.openshift.io/control-plane-operator-image";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    major: u8,
    minor: u8,
}

impl Version {
    pub const fn new(major: u8, minor: u8) -> Self {
        Self { major, minor }
    }

    /// Whether an upgrade from this to `later` passes over a minor release. One to another major release is not
    /// checked.
    pub fn skips_to(self, later: Self) -> bool {
        self.major == later.major && later.minor.saturating_sub(self.minor) > 1
    }

    /// 4.22 as 4022000, which leaves room for a z-stream.
    pub fn as_number(self) -> u32 {
        u32::from(self.major) * 1_000_000 + u32::from(self.minor) * 1_000
    }

    /// Reads `4.21`, `v4.21` or `4.21.3-multi`. A date such as `2026.01` or `26.1` is not a version of OpenShift.
    fn parse(text: &str) -> Option<Self> {
        let mut numbers = text.strip_prefix('v').unwrap_or(text).split(['.', '-', '_', '+']);
        let mut number = || numbers.next().filter(|it| *it == "0" || !it.starts_with('0'))?.parse().ok();
        let version = Self::new(number()?, number()?);
        (4..=9).contains(&version.major).then_some(version)
    }

    fn in_image_tag(image: &str) -> Option<Self> {
        let without_digest = image.split('@').next()?;
        let (_, tag) = without_digest.rsplit('/').next()?.split_once(':')?;
        tag.split(['-', '_']).find_map(Self::parse)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum VersionSource {
    Annotation,
    ImageTag,
    Status,
}

/// The release of the control plane, which may be another than that of the nodes.
#[derive(Clone, Debug)]
pub struct ClusterRelease {
    /// `None` if nothing names one. It is then placed at the release image.
    pub version: Value<Option<Version>>,
    pub source: Option<VersionSource>,
    /// `spec.release.image`.
    pub image: Option<String>,
    /// `spec.controlPlaneRelease.image`.
    pub pinned_image: Option<String>,
    /// The image that an annotation puts in the place of the release's control-plane operator.
    pub operator_image: Option<String>,
    /// The version in the tag of the image that the control-plane operator comes from.
    tagged: Option<Version>,
}

impl ClusterRelease {
    pub(super) fn of(cluster: &Cluster<'_>) -> Self {
        let annotations = cluster.object.at("metadata.annotations");
        let (annotation, operator) = (annotations.get(ANNOTATION), annotations.get(OPERATOR_IMAGE));
        let (image, pinned) = (cluster.spec.at("release.image"), cluster.spec.at("controlPlaneRelease.image"));
        let deciding = [&operator, &pinned].into_iter().find(|field| !field.is_blank());
        let tagged = Version::in_image_tag(deciding.unwrap_or(&image).text()).filter(|_| operator.is_blank());
        let (field, version, source) = if annotation.exists() {
            (annotation.clone(), annotated(&annotation).map(Some), Some(VersionSource::Annotation))
        } else if tagged.is_none()
            && deciding.is_none()
            && let Some((field, version)) = in_status(cluster)
        {
            (field, Ok(Some(version)), Some(VersionSource::Status))
        } else {
            (deciding.unwrap_or(&image).clone(), Ok(tagged), tagged.map(|_| VersionSource::ImageTag))
        };
        let [image, pinned_image, operator_image] =
            [image, pinned, operator].map(|field| (!field.is_blank()).then(|| field.text().to_owned()));
        Self { version: Value::read(&field, version), source, image, pinned_image, operator_image, tagged }
    }

    /// The release image that the control plane runs.
    pub fn control_plane_image(&self) -> Option<&str> {
        self.pinned_image.as_deref().or(self.image.as_deref())
    }

    /// The release that `field` states as a version, where there is no image.
    pub(super) fn stated_at(field: &Field<'_>) -> Self {
        let version = if field.exists() { annotated(field).map(Some) } else { Ok(None) };
        Self {
            version: Value::read(field, version),
            source: None,
            image: None,
            pinned_image: None,
            operator_image: None,
            tagged: None,
        }
    }

    pub fn known_version(&self) -> Option<Version> {
        *self.version.written()?
    }

    /// The row of the cluster's release, or the newest if that is not known.
    pub fn row(&self) -> &'static Release {
        self.known_version().map_or(Release::newest(), Release::of)
    }
}

impl Intent {
    /// The release whose wiring the cluster gets: its own or, if that lacks its mode, the nearest that has it.
    pub fn wired_release(&self) -> &'static Release {
        self.lacking_mode().map_or_else(|| self.release.row(), |lacking| lacking.first_in)
    }

    /// The release of the program that writes the Deployment of `component`.
    pub fn release_of(&self, component: &Component) -> &'static Release {
        match component.written_by {
            Operator::HyperShift => Release::newest(),
            Operator::ControlPlane => self.wired_release(),
        }
    }

    pub fn lacking_mode(&self) -> Option<LackingMode> {
        self.first_lacking(|has| !has(self.release.row()))
    }

    /// The way to sign in that `change` takes from this cluster.
    pub fn lost_mode(&self, change: ReleaseChange) -> Option<LackingMode> {
        self.first_lacking(|has| change.loses(has))
    }

    fn first_lacking(&self, is_lacking: impl Fn(Feature) -> bool) -> Option<LackingMode> {
        let is_workload = self.mode.written() == Some(&Mode::Workload);
        let has_kms = self.encryption.azure_kms().is_some();
        let ways: [(_, _, Feature); 2] = [
            ("KMS with a workload identity", is_workload && has_kms, |release| release.workload_kms),
            ("workload identities", is_workload, |release| release.workload_identities),
        ];
        let (name, _, has) = ways.into_iter().find(|&(_, is_used, has)| is_used && is_lacking(has))?;
        Some(LackingMode { name, first_in: Release::first_with(has) })
    }
}

/// Whether a release has something.
pub type Feature = fn(&Release) -> bool;

/// A way to sign in that a cluster uses, and that its release does not have.
pub struct LackingMode {
    pub name: &'static str,
    pub first_in: &'static Release,
}

fn annotated(annotation: &Field<'_>) -> Parsed<Version> {
    // Unquoted, `4.20` is the number 4.2.
    let Some(text) = annotation.as_str() else {
        return Err(annotation.type_mismatch(&INVALID_FIELD, Type::String).into());
    };
    match Version::parse(text.trim()) {
        Some(version) => Ok(version),
        None => annotation.fail(&INVALID_FIELD, "this is not a version of OpenShift", "write one such as \"4.21\""),
    }
}

/// The version that the cluster is moving to, or else the last that it ran.
fn in_status<'t>(cluster: &Cluster<'t>) -> Option<(Field<'t>, Version)> {
    let status = cluster.object.at("status.version");
    let latest = status.get("history").items().next().map(|entry| entry.get("version"));
    let mut fields = [status.at("desired.version")].into_iter().chain(latest).chain([status]);
    fields.find_map(|field| Some((field.clone(), Version::parse(field.as_str()?)?)))
}

#[cfg(test)]
mod tests {
    use super::{RELEASES, Version};

    #[test]
    fn a_tag_gives_a_version_only_if_it_holds_one() {
        let cases = [
            ("quay.io/ocp/release:4.21.3-multi", Some("4.21")),
            ("mirror.example.com:5000/ocp:v4.20", Some("4.20")),
            ("mirror.example.com/ocp:5.0.0-0.nightly-2026-08-01@sha256:4a19", Some("5.0")),
            ("mirror.example.com/ocp:prod-4.22.1_x86_64", Some("4.22")),
            ("mirror.example.com/ocp:2026.01", None),
            ("mirror.example.com/ocp:26.1", None),
            ("mirror.example.com/ocp:5.01", None),
            ("mirror.example.com/ocp:1.2.3", None),
            ("mirror.example.com/4.20/ocp@sha256:4419", None),
            ("mirror.example.com:4.20/ocp", None),
        ];
        for (image, version) in cases {
            assert_eq!(Version::in_image_tag(image).map(|it| it.to_string()).as_deref(), version, "{image}");
        }
    }

    #[test]
    fn the_table_is_in_order() {
        assert!(RELEASES.iter().flat_map(|release| release.versions).is_sorted_by(|a, b| a < b));
    }
}
