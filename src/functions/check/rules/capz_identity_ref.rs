use super::prelude::*;
use crate::functions::check::index::MAX_COPIES;
use crate::krm::{Header, Key};
use crate::workload::{Directory, is_open};

static RULE: Rule = Rule {
    id: "capz/identity-ref",
    family: Family::Capz,
    severity: Severity::Error,
    summary: "A CAPZ cluster refers to no identity, or to one that its namespace may not use.",
    help: "Without `allowedNamespaces` no namespace may, not even the identity's own. A list and a selector add up. \
        A selector can be checked only when the Namespace is in the input. For a template CAPZ checks the \
        namespace of the Cluster that uses it, so that is a note. The reference's `namespace` defaults to the \
        cluster's own.",
    example: Example::of(
        r#"
 apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
 kind: AzureClusterIdentity
 metadata: {name: team-a, namespace: capz-system}
 spec:
   type: UserAssignedMSI
   clientID: c11e0000-0000-4000-8000-000000000001
   tenantID: 7e4a0000-0000-4000-8000-000000000001
-  allowedNamespaces: {list: [team-b]}
+  allowedNamespaces: {list: [team-a]}
 ---
 apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
 kind: AzureCluster
 metadata: {name: web, namespace: team-a}
 spec:
   identityRef: {kind: AzureClusterIdentity, name: team-a, namespace: capz-system}
"#,
    ),
};

pub(super) const CHECKS: &[Check] = &[Check { rule: &RULE, run: Run::Environment(check) }];

/// Whether `selector` matches `labels`. One that is empty or invalid matches nothing.
fn selects(selector: &Field<'_>, label: impl Fn(&str) -> Option<String>) -> bool {
    let by_label = selector.get("matchLabels").entries().map(|(name, value)| {
        value.is_placeholder() || label(name).is_some_and(|own| is_unfinished(&own) || own == value.text())
    });
    let by_expression = selector.get("matchExpressions").items().map(|expression| {
        let (value, values) = (label(expression.get("key").text()), expression.get("values"));
        let is_among = values.items().any(|it| value.as_deref() == Some(it.text()));
        let is_open = value.as_deref().is_some_and(is_unfinished) || values.items().any(|it| it.is_placeholder());
        match (expression.get("operator").text(), values.items().next().is_some()) {
            ("In" | "NotIn", true) if is_open => true,
            ("In", true) => is_among,
            ("NotIn", true) => !is_among,
            ("Exists", false) => value.is_some(),
            ("DoesNotExist", false) => value.is_none(),
            _ => false,
        }
    });
    by_label.chain(by_expression).reduce(|all, one| all && one).unwrap_or(false)
}

/// An identity's `allowedNamespaces`, read once for all the clusters that refer to it.
struct Allowed<'t> {
    /// True too where the input cannot tell.
    is_any: bool,
    listed: HashSet<&'t str>,
    selector: Field<'t>,
}

impl<'t> Allowed<'t> {
    fn by(identity: &'t Object<'t>) -> Self {
        let allowed = identity.at("spec.allowedNamespaces");
        let (list, selector) = (allowed.get("list"), allowed.get("selector"));
        // In v1alpha3 the field was a plain list, and its absence allowed all.
        let is_any = identity.item.header.api_version.ends_with("/v1alpha3")
            || allowed.exists() && !list.exists() && !selector.exists()
            || list.is_placeholder()
            || list.items().any(|entry| entry.is_placeholder());
        Self { is_any, listed: list.items().map(|entry| entry.text()).collect(), selector }
    }

    fn may_include(&self, index: &Index<'_>, namespace: &str) -> bool {
        if self.is_any || self.listed.contains(namespace) {
            return true;
        }
        let selector = &self.selector;
        let has_terms = selector.get("matchLabels").entries().next().is_some()
            || selector.get("matchExpressions").items().next().is_some();
        let mut headers =
            index.package.all(&Kind::NAMESPACE.key("", namespace)).map(|id| &index.package.item(id).header).peekable();
        let is_selected = |header: &Header| {
            selects(selector, |name| {
                header.label(name).or((name == "kubernetes.io/metadata.name").then_some(namespace)).map(String::from)
            })
        };
        has_terms && (headers.peek().is_none() || headers.any(is_selected))
    }
}

fn check(index: &Index<'_>, report: &mut Report) {
    let identities = LazyCell::new(|| Directory::of_kind(index.package, capz::IDENTITY));
    let mut allowed = HashMap::new();
    for (cluster, reference) in
        capz::USERS.iter().flat_map(|&(kind, path)| index.objects.all(kind).map(move |it| (it, it.at(path))))
    {
        report.extend(shape_fault(index, &reference));
        let namespace = cluster.key().namespace.as_str();
        let key =
            capz::IDENTITY.key(reference.get("namespace").as_str().unwrap_or(namespace), reference.get("name").text());
        let copies = index.objects.copies(&key);
        if copies.is_empty() {
            report.extend(not_found(&identities, &reference, &key.namespace));
            continue;
        }
        // Patches alone do not show what is allowed.
        let allowed: &Option<Vec<_>> = allowed.entry(key.clone()).or_insert_with(|| {
            let is_checked = copies.len() <= MAX_COPIES && copies.iter().any(|it| index.unfinished.is_whole(it));
            is_checked.then(|| copies.iter().map(|identity| Allowed::by(identity)).collect())
        });
        let Some(allowed) = allowed.as_ref().filter(|_| !is_open(namespace)) else { continue };
        if !allowed.iter().any(|it| it.may_include(index, namespace)) {
            let may_be_patched = index.unfinished.may_be_patched(capz::IDENTITY)
                || allowed.iter().any(|it| it.selector.exists()) && index.unfinished.may_be_patched(Kind::NAMESPACE);
            report.add(not_allowed(&reference, &key).warning_if(may_be_patched));
        }
    }
}

fn is_template(cluster: &Object<'_>) -> bool {
    cluster.key().kind.ends_with("Template")
}

fn shape_fault(index: &Index<'_>, reference: &Field<'_>) -> Option<Finding> {
    let (cluster, kind) = (reference.object, reference.get("kind"));
    // A patch has no location, a ClusterClass fills its templates in, and the first versions needed no identity.
    let is_whole = cluster.at("spec.location").exists()
        && index.unfinished.is_whole(cluster)
        && !cluster.item.header.api_version.contains("/v1alpha");
    let has_patches =
        index.objects.copies(cluster.key()).iter().take(MAX_COPIES).any(|it| !it.at("spec.location").exists());
    let finding = if !reference.exists() && is_whole {
        let finding = reference.finding(&RULE, "CAPZ requires `identityRef`", "name an AzureClusterIdentity");
        // A config that selects it later would add one.
        finding.warning_if(!index.configs.capz.is_empty())
    } else if kind.known().is_some_and(|kind| kind != capz::IDENTITY.name)
        || !kind.exists() && is_whole && cluster.key().is(capz::USERS[0].0)
    {
        kind.finding(&RULE, "CAPZ's webhook takes only the kind AzureClusterIdentity here", "use that")
    } else {
        return None;
    };
    let may_be_added = has_patches || index.unfinished.may_be_changed(cluster.item);
    (finding.field_state != FieldState::Missing || !may_be_added).then_some(finding)
}

fn not_found(identities: &Directory<'_, ()>, reference: &Field<'_>, namespace: &str) -> Option<Finding> {
    let (from, field) = (reference.object.item, reference.get("name"));
    let name = field.known().filter(|name| !identities.may_have_in(from, namespace, name))?;
    let finding = match identities.namesake(from, name) {
        Some(other) => {
            let problem = format!("the input has {}, and this looks in `{namespace}`", other.item.key());
            reference.finding(&RULE, problem, "set the reference's `namespace`")
        }
        None => {
            let meant = identities.near_miss(from, name)?;
            field.finding(&RULE, "the input has no such identity", format!("did you mean `{meant}`?"))
        }
    };
    Some(finding.with_severity(Severity::Warning))
}

fn not_allowed(reference: &Field<'_>, identity: &Key) -> Finding {
    let refusal = format!("{identity} does not allow the namespace `{}`", reference.object.key().namespace);
    if is_template(reference.object) {
        let problem = format!("{refusal}, so a Cluster of this namespace cannot use the template");
        return reference.finding(&RULE, problem, "add it, if one is to").with_severity(Severity::Info);
    }
    reference.finding(
        &RULE,
        format!("{refusal}, so CAPZ cannot reconcile this cluster"),
        "add it to `allowedNamespaces`",
    )
}
