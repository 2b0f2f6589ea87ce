//! `bootstrap`: puts the kubelet's bootstrap kubeconfig, and never an admin one, into a Secret.

use std::collections::HashSet;

use serde_json::json;

use crate::cluster::kubeconfig::{Verdict, classify_token, classify_users, mentions_admin};
use crate::config::bootstrap::Spec;
use crate::config::{self, Config};
use crate::krm::rules::UNREADABLE_SECRET;
use crate::krm::secret::{self, SecretData};
use crate::krm::{
    Family, Generated, Kind, Object, Owner, Package, Parsed, Reconciler, Report, Rule, Severity, placeholder,
};
use crate::yaml::{self, Patch, Value};

pub const NAME: &str = "bootstrap";

const KEY: &str = "kubeconfig";

pub static CREDENTIAL: Rule = Rule {
    id: "bootstrap/credential",
    family: Family::Bootstrap,
    severity: Severity::Error,
    summary: "The source holds a credential that is not the node bootstrapper's.",
    help: "Whatever goes into this Secret ends up on every node. Each user is identified by its certificate's subject \
        or its token's claims. An admin is always refused, and so is a credential whose subject cannot be read. Any \
        other subject has to be named in `allowedSubjects`.",
    example: None,
};

pub fn run(package: &mut Package<'_>, configs: &[Config<Spec>], report: &mut Report) {
    let mut targets = HashSet::new();
    for config in configs {
        let mut own = Report::default();
        let owner = Owner::of_config(NAME, "kubeconfig", config.name());
        let mut reconciler = Reconciler::new(package, owner, config.spec.on_conflict, config.host_path());
        let (namespace, name) = config.spec.target();
        if !targets.insert((namespace, name)) {
            own.add(config.finding(
                "target",
                &config::rules::OVERLAP,
                "another config has the same target",
                "change one",
            ));
        } else if let Some(kubeconfig) = own.take(kubeconfig(package, config)) {
            reconciler
                .generate(Generated::secret(namespace, name, &SecretData::default().with(KEY, kubeconfig)), &mut own);
        }
        let changes = reconciler.finish(&mut own);
        package.apply_unless_failed(vec![(changes, own)], report);
    }
}

fn kubeconfig(package: &Package<'_>, config: &Config<Spec>) -> Parsed<String> {
    let source = config.needed(
        &config.spec.source,
        "source",
        "name the Secret that holds the node bootstrapper's token or kubeconfig",
    )?;
    if config.spec.server.as_deref().is_some_and(placeholder::is_unfinished) {
        return Err(config
            .finding(
                "server",
                &config::rules::INVALID,
                "this placeholder would be sealed inside base64",
                "write the URL out",
            )
            .into());
    }
    let key = Kind::SECRET.key(source.namespace.as_deref().unwrap_or_default(), &source.name);
    let absent = || {
        config.finding(
            "source.name",
            &UNREADABLE_SECRET,
            format!("{key} is not in the input"),
            "add it, as local config",
        )
    };
    let secret = package.item(package.find(&key)?.ok_or_else(absent)?).open();
    if secret::field(&secret, KEY).exists() { from_kubeconfig(&secret, config) } else { from_token(&secret, config) }
}

fn from_token(secret: &Object<'_>, config: &Config<Spec>) -> Parsed<String> {
    let (token, ca) = (secret::value(secret, "token")?, secret::value(secret, "ca.crt")?);
    admit(&[classify_token(token.reveal())], secret, "token", &config.spec)?;
    if !ca.reveal().contains("-----BEGIN CERTIFICATE-----") {
        return secret::field(secret, "ca.crt").fail(
            &UNREADABLE_SECRET,
            "this is not a PEM certificate",
            "give the API server's CA",
        );
    }
    if ca.reveal().contains("PRIVATE KEY") {
        let problem = "this holds a private key, which every node would get";
        let fix = "give the CA's certificates alone";
        return secret::field(secret, "ca.crt").fail(&CREDENTIAL, problem, fix);
    }
    let server = config.needed(
        &config.spec.server,
        "server",
        "a token does not say where the API server is, so give its URL",
    )?;
    let kubeconfig = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "local", "cluster": {"server": server, "certificate-authority-data": ca.to_base64().as_str()}}],
        "users": [{"name": "kubelet", "user": {"token": token.reveal().trim()}}],
        "contexts": [{"name": "kubelet", "context": {"cluster": "local", "user": "kubelet"}}],
        "current-context": "kubelet",
    });
    Ok(yaml::to_document(&kubeconfig.into()))
}

fn from_kubeconfig(secret: &Object<'_>, config: &Config<Spec>) -> Parsed<String> {
    let text = secret::value(secret, KEY)?;
    let unreadable = || {
        secret::field(secret, KEY).finding(
            &UNREADABLE_SECRET,
            "this is not one kubeconfig with a cluster",
            "correct it",
        )
    };
    let mut documents = yaml::documents(text.reveal());
    let mut piece = documents.next().filter(|_| documents.next().is_none()).ok_or_else(unreadable)?;
    let tree =
        piece.parse().ok().filter(|tree| tree.root().items_at("clusters").next().is_some()).ok_or_else(unreadable)?;
    // The whole text is copied, so an admin counts in a comment or a stray key too.
    let mut verdicts = classify_users(tree.root());
    verdicts.extend(mentions_admin(text.reveal()).then_some(Verdict::Admin));
    admit(&verdicts, secret, KEY, &config.spec)?;
    if tree.root().items_at("clusters").any(|entry| entry.get("cluster").and_then(|it| it.str_at("server")).is_none()) {
        config.needed(&config.spec.server, "server", "the kubeconfig names no server, so give its URL")?;
    }
    let Some(server) = config.spec.server.as_deref() else { return Ok(text.reveal().into()) };
    let set_server = Patch::at(&["cluster", "server"], Patch::Set(Value::from(server)));
    let changed = (0..tree.root().items_at("clusters").count()).map(|index| (index, set_server.clone())).collect();
    let edit = piece
        .edit(&tree, Patch::at(&["clusters"], Patch::Items { changed, appended: Vec::new() }))
        .ok_or_else(unreadable)?;
    piece.apply(edit);
    Ok(piece.text().into_owned())
}

fn admit(verdicts: &[Verdict], secret: &Object<'_>, key: &'static str, spec: &Spec) -> Parsed<()> {
    let refusal = |verdict: &Verdict| match verdict {
        Verdict::Bootstrapper => None,
        Verdict::Other(subject) if spec.allowed_subjects.iter().any(|allowed| **allowed == **subject) => None,
        Verdict::Other(subject) => Some((
            format!("signs in as `{subject:.200}`, which is not just the node bootstrapper"),
            "if that is meant, add it to `allowedSubjects`",
        )),
        Verdict::Unknown(what) => Some((
            format!("holds {what}, whose rights cannot be checked"),
            "use the node bootstrapper's token or certificate",
        )),
        Verdict::Admin => Some((
            "holds an admin credential, which would give every node the whole cluster".into(),
            "use the node bootstrapper's",
        )),
    };
    let gravest =
        verdicts.iter().find(|verdict| **verdict == Verdict::Admin).into_iter().chain(verdicts).find_map(refusal);
    match gravest.or_else(|| verdicts.is_empty().then(|| ("holds no credential".into(), "add the node bootstrapper's")))
    {
        Some((problem, fix)) => secret::field(secret, key).fail(&CREDENTIAL, format!("`{key}` {problem}"), fix),
        None => Ok(()),
    }
}
