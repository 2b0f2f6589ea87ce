//! Azure Service Operator's objects, joined: each identity with its exports, its credentials and its roles.
//! Manifests and dumps are both read through this.
//!
//! A fleet has dozens of these objects for each cluster, and a tree is larger than its text. So only items are kept,
//! and a rule opens the few that it compares.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

pub use crate::azure::aso::azure_name;
use crate::azure::aso::{ASSIGNMENT, CREDENTIAL, IDENTITY, RECONCILE_POLICY, RESOURCE_GROUP, SKIP};
use crate::azure::{ArmId, ResourceId, is_guid};
use crate::inventory::{FederatedCredential, read};
use crate::krm::{Directory, Entry, Field, Item, Key, Kind, Object, Package};

pub const KINDS: [Kind; 3] = [IDENTITY, CREDENTIAL, ASSIGNMENT];

/// One identity in Azure, which several objects may adopt.
#[derive(Default)]
pub struct IdentityObject<'p> {
    pub credentials: Vec<&'p Item<'p>>,
    pub assignments: Vec<&'p Item<'p>>,
    /// `None` when credentials name an owner that is outside the input.
    pub item: Option<&'p Item<'p>>,
    /// No object in the input manages it, so its credentials and roles may well be made elsewhere too.
    pub is_adopted: bool,
}

impl<'p> IdentityObject<'p> {
    pub fn open_credentials(&self) -> Vec<Object<'p>> {
        self.credentials.iter().map(|item| item.open()).collect()
    }

    pub fn open_assignments(&self) -> Vec<Object<'p>> {
        self.assignments.iter().map(|item| item.open()).collect()
    }

    /// What [`Self::credentials`] ask for, in their order.
    pub fn trusted(&self) -> Vec<FederatedCredential> {
        self.credentials.iter().map(|item| read::aso::credential(&item.open())).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Store {
    ConfigMap,
    Secret,
}

impl Store {
    /// Each with the keys of `operatorSpec` that export to it: by a value's name, and by an expression.
    pub const ALL: [(Self, &str, &str); 2] =
        [(Self::ConfigMap, "configMaps", "configMapExpressions"), (Self::Secret, "secrets", "secretExpressions")];

    pub fn kind(self) -> Kind {
        match self {
            Self::ConfigMap => Kind::CONFIG_MAP,
            Self::Secret => Kind::SECRET,
        }
    }
}

/// One key of a ConfigMap or a Secret that the operator writes.
pub struct Export<'p> {
    /// Empty for an expression that makes several keys.
    pub key: String,
    pub identity: &'p Key,
    /// Which of the identity's values it holds, such as `principalId`. Empty if an expression does not tell.
    pub value: &'static str,
}

const VALUES: [&str; 4] = ["clientId", "principalId", "tenantId", "subscriptionId"];

/// The copies of an object that stands several times, as a base and its patches do.
pub struct Copies<'p> {
    /// The one with the most fields, which is the base rather than a patch.
    fullest: &'p Item<'p>,
    pub any_has_azure_name: bool,
    pub any_has_guid: bool,
}

/// A resource group as an owner gives it. An object's name does not say in which subscription it lies.
#[derive(Clone, PartialEq, Eq)]
struct Group {
    subscription: Option<String>,
    name: String,
}

pub struct Aso<'p> {
    package: &'p Package<'p>,
    items: Vec<&'p Item<'p>>,
    repeated: HashMap<&'p Key, Copies<'p>>,
    /// By the `namespace/name` of the first object that stands for it, or else by resource ID.
    pub identities: BTreeMap<String, IdentityObject<'p>>,
    /// The objects that stand for an identity which an earlier one stands for too.
    aliases: HashMap<&'p Key, String>,
    /// By name in Azure, in lower case: the first identity that has it.
    by_azure_name: HashMap<String, String>,
    /// By name and resource group in Azure, in lower case: the identity, and its subscription where that is stated.
    by_place: HashMap<(String, String), (String, Option<String>)>,
    /// By store, namespace and name.
    exports: HashMap<(Store, &'p str), HashMap<String, Vec<Export<'p>>>>,
    /// What an `owner.name` can refer to, each with its name in Azure.
    pub identity_objects: Directory<'p, String>,
    pub resource_groups: Directory<'p, String>,
    /// What a `...FromConfig` can refer to: the input's ConfigMaps, and those that identities export.
    pub config_maps: Directory<'p, ()>,
    /// The identities' client IDs that the input shows, in lower case.
    pub client_ids: HashMap<String, String>,
    /// Their principal IDs, likewise.
    pub principal_ids: HashMap<String, String>,
}

/// The assignment's GUID, where the object settles it.
pub fn guid_of(assignment: &Object<'_>) -> Option<String> {
    Some(azure_name(assignment).text()).filter(|name| is_guid(name)).map(str::to_ascii_lowercase)
}

/// Whether the operator only reads the resource.
pub fn is_only_read(object: &Object<'_>) -> bool {
    object.at("metadata.annotations").get(RECONCILE_POLICY).text() == SKIP
}

fn owner_entry<'p>(object: &Object<'p>) -> Entry<'p, String> {
    Entry::new(object.item, azure_name(object).text().into())
}

fn repeated<'p>(items: &[&'p Item<'p>]) -> HashMap<&'p Key, Copies<'p>> {
    let mut sorted = items.to_vec();
    sorted.sort_by_key(|item| item.key());
    let mut repeated = HashMap::new();
    for items in sorted.chunk_by(|a, b| a.key() == b.key()).filter(|items| items.len() > 1) {
        let objects: Vec<_> = items.iter().map(|item| item.open()).collect();
        let fullest = objects.iter().min_by_key(|copy| Reverse(copy.at("spec").entries().count()));
        let copies = Copies {
            fullest: fullest.map_or(items[0], |object| object.item),
            any_has_azure_name: objects.iter().any(|copy| copy.at("spec.azureName").exists()),
            any_has_guid: objects.iter().any(|copy| guid_of(copy).is_some()),
        };
        repeated.insert(items[0].key(), copies);
    }
    repeated
}

impl<'p> Aso<'p> {
    pub fn new(package: &'p Package<'p>) -> Self {
        let items: Vec<_> = package.items().filter(|item| KINDS.iter().any(|&kind| item.key().is(kind))).collect();
        let mut aso = Self {
            package,
            repeated: repeated(&items),
            items,
            identities: BTreeMap::new(),
            aliases: HashMap::new(),
            by_azure_name: HashMap::new(),
            by_place: HashMap::new(),
            exports: HashMap::new(),
            identity_objects: Directory::default(),
            resource_groups: package.of_kind(RESOURCE_GROUP).map(|id| owner_entry(&package.item(id).open())).collect(),
            config_maps: Directory::default(),
            client_ids: HashMap::new(),
            principal_ids: HashMap::new(),
        };
        aso.add_identities();
        let [credentials, assignments] = [CREDENTIAL, ASSIGNMENT].map(|kind| aso.distinct(kind).collect::<Vec<_>>());
        for credential in credentials {
            let Some(id) = aso.owner_of(&credential.open()) else { continue };
            let outside = || IdentityObject { is_adopted: true, ..IdentityObject::default() };
            aso.identities.entry(id).or_insert_with(outside).credentials.push(credential);
        }
        for assignment in assignments {
            if let Some(identity) = aso.principal_of(&assignment.open()).and_then(|id| aso.identities.get_mut(&id)) {
                identity.assignments.push(assignment);
            }
        }
        aso
    }

    pub fn all(&self, kind: Kind) -> impl Iterator<Item = &'p Item<'p>> {
        self.items.iter().copied().filter(move |item| item.key().is(kind))
    }

    /// One copy of each object: the fullest.
    pub fn distinct(&self, kind: Kind) -> impl Iterator<Item = &'p Item<'p>> {
        self.all(kind).filter(|item| self.is_fullest(item))
    }

    fn is_fullest(&self, item: &Item<'p>) -> bool {
        self.copies(item.key()).is_none_or(|copies| std::ptr::eq(copies.fullest, item))
    }

    /// `None` for an object that stands once.
    pub fn copies(&self, key: &Key) -> Option<&Copies<'p>> {
        self.repeated.get(key)
    }

    /// The key in [`Self::identities`] of what a UserAssignedIdentity stands for.
    pub fn id_of(&self, identity: &Key) -> String {
        self.aliases.get(identity).cloned().unwrap_or_else(|| identity.qualified_name())
    }

    /// The identity that has this name in Azure.
    pub fn named(&self, azure_name: &str) -> Option<&String> {
        self.by_azure_name.get(&azure_name.to_lowercase())
    }

    /// What identities export to this ConfigMap or Secret.
    pub fn exports_to(&self, store: Store, namespace: &'p str, name: &str) -> &[Export<'p>] {
        self.exports.get(&(store, namespace)).and_then(|by_name| by_name.get(name)).map_or(&[], Vec::as_slice)
    }

    /// The export that a `{name, key}` reference finds.
    pub fn export_at(&self, store: Store, reference: &Field<'p>) -> Option<&Export<'p>> {
        let exports = self.exports_to(store, &reference.object.key().namespace, reference.get("name").text());
        let with_key = |key| exports.iter().rfind(|export| export.key == key);
        with_key(reference.get("key").text()).or_else(|| with_key(""))
    }

    /// The export that an entry of a container's `env` reads.
    pub fn export_read_by(&self, variable: &Field<'p>) -> Option<&Export<'p>> {
        let from_config_map = self.export_at(Store::ConfigMap, &variable.at("valueFrom.configMapKeyRef"));
        from_config_map.or_else(|| self.export_at(Store::Secret, &variable.at("valueFrom.secretKeyRef")))
    }

    /// The value that a `{name, key}` reference finds in a ConfigMap of the input.
    pub fn value_at(&self, reference: &Field<'_>) -> Option<String> {
        let config_map = self.beside(reference.object, Kind::CONFIG_MAP, reference.get("name").as_str()?)?;
        config_map.at("data").get(reference.get("key").text()).known().map(String::from)
    }

    /// The object of this kind and name in the namespace of `object`.
    pub fn beside(&self, object: &Object<'_>, kind: Kind, name: &str) -> Option<Object<'p>> {
        Some(self.package.item(self.package.all(&kind.key(&object.key().namespace, name)).next()?).open())
    }

    /// The name, in lower case, of the resource group that is an object's owner or holds it.
    pub fn group_of(&self, object: &Object<'_>) -> Option<String> {
        self.group(object).map(|group| group.name)
    }

    fn group(&self, object: &Object<'_>) -> Option<Group> {
        let owner = object.at("spec.owner");
        if let Some(id) = owner.get("armId").known() {
            let id = ArmId::parse(&id.to_lowercase())?;
            return Some(Group { subscription: id.subscription().map(String::from), name: id.group()?.into() });
        }
        let is_group = object.key().is(IDENTITY) || owner.get("kind").text() == RESOURCE_GROUP.name;
        let group = self.beside(object, RESOURCE_GROUP, owner.get("name").known().filter(|_| is_group)?)?;
        Some(Group { subscription: None, name: azure_name(&group).known()?.to_lowercase() })
    }

    fn add_identities(&mut self) {
        let package = self.package;
        let mut config_maps: Vec<_> =
            package.of_kind(Kind::CONFIG_MAP).map(|id| Entry::new(package.item(id), ())).collect();
        let mut objects = Vec::new();
        for object in package.of_kind(IDENTITY).map(|id| package.item(id).open()) {
            objects.push(owner_entry(&object));
            let operator = object.at("spec.operatorSpec");
            let by_value = operator.get("configMaps").entries().map(|(_, export)| export);
            let exports = by_value.chain(operator.get("configMapExpressions").items());
            let names: BTreeSet<_> = exports.map(|export| export.get("name").text()).collect();
            config_maps.extend(names.into_iter().map(|name| Entry::named(name, object.item, ())));
            if self.is_fullest(object.item) {
                self.add_identity(&object);
            }
        }
        (self.identity_objects, self.config_maps) = (objects.into_iter().collect(), config_maps.into_iter().collect());
    }

    fn add_identity(&mut self, object: &Object<'p>) {
        let id = self.place(object);
        let identity = self
            .identities
            .entry(id.clone())
            .or_insert(IdentityObject { is_adopted: true, ..IdentityObject::default() });
        identity.item = identity.item.or(Some(object.item));
        identity.is_adopted &= is_only_read(object);
        for value in VALUES {
            self.learn_id(&id, value, object.at("status").get(value).known());
        }
        let operator = object.at("spec.operatorSpec");
        for (store, by_value, by_expression) in Store::ALL {
            for value in VALUES {
                self.add_export(object, &id, store, value, &operator.get(by_value).get(value));
            }
            for export in operator.get(by_expression).items() {
                let ends_with = |value: &&str| export.get("value").text().trim().ends_with(value);
                self.add_export(object, &id, store, VALUES.into_iter().find(ends_with).unwrap_or_default(), &export);
            }
        }
    }

    /// The key of the identity that `object` stands for: an earlier object's, if that is the same one in Azure.
    fn place(&mut self, object: &Object<'p>) -> String {
        let (own, name) = (object.key().qualified_name(), azure_name(object).text().to_lowercase());
        self.by_azure_name.entry(name.clone()).or_insert_with(|| own.clone());
        let Some(Group { subscription, name: group }) = self.group(object) else { return own };
        let (first, theirs) = self.by_place.entry((name, group)).or_insert((own.clone(), subscription.clone()));
        let is_same = match (&subscription, theirs) {
            (Some(own), Some(theirs)) => own == theirs,
            // Two namespaces may manage namesakes in two subscriptions, but what is adopted has to exist.
            _ => is_only_read(object) || self.identities.get(first).is_some_and(|first| first.is_adopted),
        };
        if !is_same || *first == own {
            return own;
        }
        self.aliases.insert(object.key(), first.clone());
        first.clone()
    }

    fn add_export(&mut self, object: &Object<'p>, id: &str, store: Store, value: &'static str, export: &Field<'_>) {
        let (identity, key) = (object.key(), export.get("key").text());
        let Some(name) = export.get("name").as_str() else { return };
        let by_name = self.exports.entry((store, &identity.namespace)).or_default();
        by_name.entry(name.into()).or_default().push(Export { key: key.into(), identity, value });
        if store == Store::ConfigMap {
            self.learn_id(id, value, self.value_at(export).as_deref());
        }
    }

    fn learn_id(&mut self, identity: &str, value: &str, id: Option<&str>) {
        let ids = match value {
            "clientId" => &mut self.client_ids,
            "principalId" => &mut self.principal_ids,
            _ => return,
        };
        ids.extend(id.map(|id| (id.to_lowercase(), identity.into())));
    }

    /// The identity that a credential belongs to.
    pub fn owner_of(&self, credential: &Object<'_>) -> Option<String> {
        let owner = credential.at("spec.owner");
        if let Some(name) = owner.get("name").as_str() {
            return Some(self.id_of(&IDENTITY.key(&credential.key().namespace, name)));
        }
        let arm_id = owner.get("armId").as_str().filter(|id| !id.is_empty())?.trim_end_matches('/').to_lowercase();
        let name = ResourceId::last_segment(&arm_id);
        let in_same_group = self.group(credential).and_then(|group| {
            let (id, subscription) = self.by_place.get(&(name.into(), group.name))?;
            (subscription.is_none() || *subscription == group.subscription).then_some(id)
        });
        let is_in_unknown_group = |id: &&String| {
            let item = self.identities.get(*id).and_then(|identity| identity.item);
            item.is_some_and(|item| self.group(&item.open()).is_none())
        };
        Some(in_same_group.or_else(|| self.named(name).filter(is_in_unknown_group)).unwrap_or(&arm_id).clone())
    }

    /// The identity that an assignment grants its role to.
    pub fn principal_of(&self, assignment: &Object<'_>) -> Option<String> {
        match self.export_at(Store::ConfigMap, &assignment.at("spec.principalIdFromConfig")) {
            Some(export) => Some(self.id_of(export.identity)),
            None => self.principal_ids.get(&assignment.at("spec.principalId").text().to_lowercase()).cloned(),
        }
    }
}
