//! What two revisions show of the control-plane operator's release.

use super::{ClusterRelease, Feature, Release, VersionSource};

#[derive(Clone, Copy, Debug)]
pub struct ReleaseChange {
    /// Another image of the operator will run.
    pub changes_operator: bool,
    /// `None` where the release is not known.
    before: Option<&'static Release>,
    /// As the head says, and as far as that is borne out without an annotation that comes with the change. A step has
    /// to be safe for both, so that a change cannot weaken its own review.
    after: [Option<&'static Release>; 2],
}

impl ReleaseChange {
    pub fn between(base: &ClusterRelease, head: &ClusterRelease) -> Self {
        let changes_operator =
            (base.control_plane_image(), &base.operator_image) != (head.control_plane_image(), &head.operator_image);
        let annotated =
            |it: &ClusterRelease| it.known_version().filter(|_| it.source == Some(VersionSource::Annotation));
        let confirmed = if changes_operator {
            head.tagged.or(annotated(head).filter(|&version| Some(version) == annotated(base)))
        } else {
            base.known_version()
        };
        Self {
            changes_operator,
            before: base.known_version().map(Release::of),
            after: [head.known_version(), confirmed].map(|version| version.map(Release::of)),
        }
    }

    fn all(&self) -> impl Iterator<Item = Option<&'static Release>> {
        [self.before].into_iter().chain(self.after)
    }

    /// Whether the operator is known to track the keys in both revisions.
    pub fn is_tracked(&self) -> bool {
        self.all().all(|release| release.is_some_and(|it| it.tracks_keys))
    }

    pub fn starts_tracking(&self) -> bool {
        let was_tracked = self.before.is_some_and(|it| it.tracks_keys);
        self.changes_operator && !was_tracked && self.after.iter().flatten().any(|it| it.tracks_keys)
    }

    /// Whether the new release is known to go on serving `backupKey`.
    pub fn cannot_start_tracking(&self) -> bool {
        self.after.iter().all(|release| release.is_some_and(|it| !it.may_track_keys))
    }

    /// Whether the new release lacks something that the old one has, or may have had.
    pub fn loses(&self, has: Feature) -> bool {
        self.changes_operator && self.before.is_none_or(has) && self.after.into_iter().flatten().any(|it| !has(it))
    }

    pub fn serves_backup_kms_key(&self) -> bool {
        self.all().flatten().all(|it| it.backup_kms_key)
    }

    pub fn is_unknown(&self) -> bool {
        self.all().any(|release| release.is_none())
    }
}
