//! `diff` leaves out the environments that a change cannot affect. It must still say what building all would.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

const FOLDERS: [&str; 4] = ["east", "west", "shared", "shop"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Thing {
    Cluster,
    AescbcCluster,
    KeySecret,
    Namespace,
    IamConfig,
    WireConfig,
    EncryptionConfig,
    Comment,
}

const THINGS: [Thing; 8] = [
    Thing::Cluster,
    Thing::AescbcCluster,
    Thing::KeySecret,
    Thing::Namespace,
    Thing::IamConfig,
    Thing::WireConfig,
    Thing::EncryptionConfig,
    Thing::Comment,
];

impl Thing {
    /// Every cluster is called `demo`, so that `--cluster` selects them all.
    fn text(self, folder: &str, version: &str) -> String {
        let config = |kind, spec| {
            format!("{{apiVersion: hcp-identity.io/v1, kind: {kind}, metadata: {{name: {folder}}}, spec: {{{spec}}}}}")
        };
        match self {
            Self::Cluster => {
                let cluster = Objects::from_files(&["testdata/parts/workload-kms.yaml"]).to_documents();
                let cluster = cluster.replace("keyVersion: v1", &format!("keyVersion: {version}"));
                cluster.replace("4.23", "4.22").replace("x7k2p", folder).replace(": clusters", &format!(": {folder}"))
            }
            Self::AescbcCluster => aescbc(),
            Self::KeySecret => secret(&format!("key: {version}")),
            Self::Namespace => NAMESPACE.replace("clusters", if version == "v1" { "clusters" } else { "east" }),
            Self::IamConfig => config("AzureIAMConfig", format!("identityResourceGroup: {version}")),
            Self::WireConfig => config("AzureIdentityConfig", format!("images: {{tokenMinter: {version}}}")),
            Self::EncryptionConfig => {
                let providers = format!("[{{resources: [secrets], providers: [{{kms: {{name: {version}}}}}]}}]");
                let secret = secret(&format!("config.yaml: '{{resources: {providers}}}'"));
                secret.replace("name: etcd", "name: kas-secret-encryption-config").replace("clusters", "east-demo")
            }
            Self::Comment => format!(
                "# kind: HostedCluster, {version}\n{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {folder}}}}}"
            ),
        }
    }
}

/// A thing in a folder, in a version or absent.
type Placement = ((&'static str, Thing), Option<&'static str>);

fn placements(counts: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Placement>> {
    let version = select(&[Some("v1"), Some("v1"), Some("v2"), None][..]);
    prop::collection::vec(((select(&FOLDERS[..]), select(&THINGS[..])), version), counts)
}

/// Each folder is a kustomization that needs no builder. A later placement wins.
fn write(repository: &Repository, placements: &[Placement]) {
    let things: BTreeMap<_, _> = placements.iter().copied().collect();
    for folder in FOLDERS {
        let own = things.iter().filter(|((place, _), _)| *place == folder);
        let mut texts = vec![NAMESPACE.replace("clusters", &format!("of-{folder}"))];
        texts.extend(own.filter_map(|((_, thing), version)| Some(thing.text(folder, (*version)?))));
        repository.write(&[
            (&format!("{folder}/kustomization.yaml"), "resources: [all.yaml]"),
            (&format!("{folder}/all.yaml"), &texts.join("\n---\n")),
        ]);
    }
}

/// The exit status, the changes and the errors.
fn verdict(repository: &Repository, flags: &str) -> (i32, serde_json::Value, Vec<String>) {
    let run = repository.run(&format!("diff --format json --fail-on destructive --previous-ref HEAD {flags}."));
    let errors = run.placed_findings().into_iter().filter(|finding| finding.starts_with("error")).collect();
    (run.status, yaml(&run.stdout)["changes"].clone(), errors)
}

#[test]
fn an_environment_is_skipped_whatever_its_comments_say() {
    let repository = Repository::with(&[]);
    let base = [(("east", Thing::Cluster), Some("v1")), (("west", Thing::Cluster), Some("v1"))];
    write(&repository, &base);
    repository.commit();
    write(
        &repository,
        &[&base[..], &[(("east", Thing::Cluster), Some("v2")), (("east", Thing::Comment), Some("v1"))]].concat(),
    );
    let shown = repository.run("diff --fail-on destructive --previous-ref HEAD .").exits(1).stdout;
    assert_contains(&shown.replace('\n', " "), "3 environments were skipped");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 64, ..ProptestConfig::with_cases(128) })]

    /// With `--cluster`, nothing is skipped.
    #[test]
    fn skipping_changes_no_result(
        base in placements(0..7),
        edited in prop::collection::vec((any::<prop::sample::Index>(), select(&[Some("v2"), None][..])), 0..3),
        added in placements(0..2),
    ) {
        let base = [vec![(("east", Thing::Cluster), Some("v1"))], base].concat();
        let edits = edited.iter().map(|(index, version)| (index.get(&base).0, *version));
        let head: Vec<_> = base.iter().copied().chain(edits).chain(added).collect();
        prop_assume!(base.iter().rfind(|it| it.0 == base[0].0).is_some_and(|it| it.1.is_some()));
        let repository = Repository::with(&[]);
        write(&repository, &base);
        write(repository.commit(), &head);
        prop_assert_eq!(verdict(&repository, ""), verdict(&repository, "--cluster demo "));
    }
}
