use super::prelude::*;
use crate::cluster::encryption;

static RULE: Rule = Rule {
    id: "kms/socket",
    family: Family::Kms,
    severity: Severity::Error,
    summary: "The KMS sidecars do not fit the encryption config, or each other.",
    help: "Each endpoint of the config needs exactly one sidecar that listens there, on a volume that \
        kube-apiserver mounts too, and each sidecar its own health port and metrics port. Otherwise kube-apiserver never becomes ready.",
    example: Example::of(
        r#"
 apiVersion: v1
 kind: Pod
 metadata: {name: app, namespace: apps}
 spec:
   containers:
   - name: app
     image: registry.example.com/app:1
   - name: active
     image: registry.example.com/kms:1
     args:
     - --listen-addr=unix:///opt/active.socket
     - --healthz-port=8787
   - name: backup
     image: registry.example.com/kms:1
     args:
     - --listen-addr=unix:///opt/backup.socket
-    - --healthz-port=8787
+    - --healthz-port=8788
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Chain(check) }];

const LISTEN: &str = "--listen-addr";
/// Where Azure's KMS provider listens without that flag.
const DEFAULT_ADDRESS: &str = "unix:///opt/azurekms.socket";
/// The flags that give an address, each with the default of Azure's KMS provider.
const ADDRESSES: [(&str, &str); 3] =
    [(LISTEN, DEFAULT_ADDRESS), ("--healthz-port", "8787"), ("--metrics-addr", "8095")];
/// Only Azure's KMS provider has this flag.
const VAULT: &str = "--keyvault-name";

struct Sidecar<'t> {
    container: Field<'t>,
    /// The flag that gives the address, or else one that shows what the container is.
    flag: Field<'t>,
    address: &'t str,
}

impl<'t> Sidecar<'t> {
    fn of(container: Field<'t>) -> Option<Self> {
        let by_default = || pod::flag_value(&container, VAULT).map(|(flag, _)| (flag, DEFAULT_ADDRESS));
        let (flag, address) = pod::flag_value(&container, LISTEN).or_else(by_default)?;
        (address.starts_with("unix://") || is_unfinished(address)).then_some(Self { container, flag, address })
    }
}

fn check(index: &Index<'_>, chain: &Chain<'_>, report: &mut Report) {
    let sidecars: Vec<_> = chain.pod.containers().filter_map(Sidecar::of).collect();
    report_shared_addresses(&sidecars, report);
    let names_config = |volume: &Field<'_>| {
        volume.node().and_then(|it| it.get("secret")?.str_at("secretName")) == Some(encryption::SECRET)
    };
    if let Some(volume) = chain.pod.spec.get("volumes").items().find(names_config)
        && index.unfinished.is_whole(volume.object)
        && !sidecars.iter().any(|sidecar| is_unfinished(sidecar.address))
    {
        report.extend(unshared(&sidecars).or_else(|| unserved(index, chain, &sidecars, &volume)));
    }
}

/// The containers of a pod share one network, so a port can be taken once, by whichever flag.
fn report_shared_addresses(sidecars: &[Sidecar<'_>], report: &mut Report) {
    let mut taken = HashSet::new();
    for Sidecar { container, .. } in sidecars {
        for (flag, default) in ADDRESSES {
            let given = pod::flag_value(container, flag);
            let is_default = given.is_none();
            let by_default = || pod::flag_value(container, VAULT).map(|(word, _)| (word, default));
            let Some((word, address)) = given.or_else(by_default) else { continue };
            if !taken.insert(address) {
                let origin = if is_default { "the default" } else { "the value" };
                let problem = format!("a sidecar already listens on {address:.100}, {origin} of this one's `{flag}`");
                report.add(word.finding(&RULE, problem, format!("give this sidecar a `{flag}` of its own")));
            }
        }
    }
}

fn unshared(sidecars: &[Sidecar<'_>]) -> Option<Finding> {
    let sidecar = sidecars.iter().find(|it| socket(&it.container, it.address).is_none())?;
    let problem = "this sidecar's socket is on no volume, so kube-apiserver cannot reach it";
    Some(sidecar.flag.finding(&RULE, problem, "mount the volume that kube-apiserver has for its sockets"))
}

fn unserved(index: &Index<'_>, chain: &Chain<'_>, sidecars: &[Sidecar<'_>], volume: &Field<'_>) -> Option<Finding> {
    let sockets: HashSet<_> = sidecars.iter().filter_map(|it| socket(&it.container, it.address)).collect();
    let clients: Vec<_> = chain.pod.containers().filter(|it| Sidecar::of(it.clone()).is_none()).collect();
    let is_served =
        |endpoint: &str| clients.iter().any(|it| socket(it, endpoint).is_some_and(|it| sockets.contains(&it)));
    let first_unserved = |secret: Object<'_>| {
        let providers = encryption::providers(&secret, encryption::KEY).unwrap_or_default();
        providers.into_iter().find(|provider| provider.kind == "kms" && !is_served(&provider.endpoint))
    };
    // With several copies of the Secret, one that fits is enough.
    let copies = index.open_copies(&Kind::SECRET.key(&chain.pod.item().key().namespace, encryption::SECRET));
    let provider = copies.map(first_unserved).collect::<Option<Vec<_>>>()?.into_iter().next()?;
    let problem = format!(
        "no sidecar listens on the endpoint of the provider {:.60}, so kube-apiserver never becomes ready",
        provider.name
    );
    let fix = "match `--listen-addr` to it, on a volume that both containers mount";
    Some(sidecars.first().map_or(volume, |sidecar| &sidecar.flag).finding(&RULE, problem, fix))
}

/// The volume and the file of a socket, which two containers may mount at different paths.
fn socket(container: &Field<'_>, address: &str) -> Option<[String; 2]> {
    pod::volume_file(container, address.strip_prefix("unix://")?).map(|(volume, file)| [volume.into(), file.into()])
}
