//! From a reference of Azure Service Operator to a resource ID, through the object and its owners.

use super::Link;
use crate::azure::aso::{self, RESOURCE_GROUP, azure_name};
use crate::azure::{ArmId, ResourceId, group_scope};
use crate::cluster::aro::rules::{REFERENCE, UNRESOLVED};
use crate::intent::Value;
use crate::krm::{Field, Item, Key, Kind, Object, Package, Parsed, paths};

/// A type of resource in a resource group, with the kind of its objects.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ResourceType {
    pub kind: Kind,
    name: &'static str,
    /// `None` if the owner is a resource group.
    parent: Option<&'static ResourceType>,
}

const fn in_group(api_version: &'static str, kind: &'static str, name: &'static str) -> ResourceType {
    ResourceType { kind: Kind::new(api_version, kind), name, parent: None }
}

const NETWORK: &str = "network.azure.com/v1api20201101";
const KEY_VAULT: &str = "keyvault.azure.com/v1api20230701";

impl ResourceType {
    pub const IDENTITY: Self = Self { kind: aso::IDENTITY, name: ResourceId::IDENTITY, parent: None };
    pub const VNET: Self = in_group(NETWORK, "VirtualNetwork", ResourceId::VNET);
    pub const SUBNET: Self =
        Self { parent: Some(&Self::VNET), ..in_group(NETWORK, "VirtualNetworksSubnet", ResourceId::SUBNET) };
    pub const SECURITY_GROUP: Self = in_group(NETWORK, "NetworkSecurityGroup", ResourceId::SECURITY_GROUP);
    pub const ROUTE_TABLE: Self = in_group(NETWORK, "RouteTable", "Microsoft.Network/routeTables");
    pub const NAT_GATEWAY: Self = in_group(NETWORK, "NatGateway", "Microsoft.Network/natGateways");
    pub const VAULT: Self = in_group(KEY_VAULT, "Vault", ResourceId::VAULT);
    pub const KEY: Self =
        Self { parent: Some(&Self::VAULT), ..in_group(KEY_VAULT, "VaultKey", "Microsoft.KeyVault/vaults/keys") };
    pub const DISK_ENCRYPTION_SET: Self =
        in_group("compute.azure.com/v1api20240302", "DiskEncryptionSet", "Microsoft.Compute/diskEncryptionSets");

    const ALL: [Self; 9] = [
        Self::IDENTITY,
        Self::VNET,
        Self::SUBNET,
        Self::SECURITY_GROUP,
        Self::ROUTE_TABLE,
        Self::NAT_GATEWAY,
        Self::VAULT,
        Self::KEY,
        Self::DISK_ENCRYPTION_SET,
    ];

    /// The ID of the resource `name` below `owner`.
    pub fn below(self, owner: &ArmId, name: &str) -> ArmId {
        let (provider, _) = self.name.split_once('/').unwrap_or_default();
        let collection = ResourceId::last_segment(self.name);
        let owner = if self.parent.is_some() { owner.clone() } else { owner.child("providers", provider) };
        owner.child(collection, name)
    }

    /// `text` in Azure's own spelling, which Terraform insists on. `None` unless it is an ID of this type.
    fn parse(self, text: &str) -> Option<ArmId> {
        let id = ResourceId::parse(text, self.name)?;
        let owner = match self.parent {
            Some(parent) => parent.parse(&ArmId::parse(text)?.enclosing(parent.name)?.to_string())?,
            None => ArmId::parse(&group_scope(&id.subscription, &id.group))?,
        };
        Some(self.below(&owner, &id.name))
    }

    /// `text`, which stands at `field`, as an ID of this type.
    pub fn read(self, field: &Field<'_>, text: &str) -> Value<ArmId> {
        let malformed = || {
            let problem = format!("this is not a resource ID of the type {}", self.name);
            field.finding(&REFERENCE, problem, format!("it must have the form {}", ResourceId::pattern(self.name)))
        };
        Value::read(field, self.parse(text).ok_or_else(|| malformed().into()))
    }
}

/// Resolves references among the objects of one package, the embedded ones included.
#[derive(Clone, Copy)]
pub struct References<'r> {
    pub package: &'r Package<'r>,
    /// That of the operator's credential, in which a ResourceGroup object lies.
    pub subscription: &'r str,
}

impl<'r> References<'r> {
    pub fn link(self, reference: &Field<'_>, wanted: ResourceType) -> Link {
        Link {
            location: reference.location(),
            object: object_key(reference, wanted.kind).ok(),
            id: self.id(reference, wanted),
        }
    }

    /// The ID that `reference` gives: `{armId}`, `{group, kind, name}` or, as Resource Manager has it, an ID.
    pub fn id(self, reference: &Field<'_>, wanted: ResourceType) -> Value<ArmId> {
        match written_id(reference) {
            Some(id) => wanted.read(&id, id.text()),
            None => self.follow(reference, wanted.kind, |object| self.id_of(object, wanted)),
        }
    }

    /// The resource group that `reference` gives or, if that is an ID of something in one, that it lies in.
    pub fn group(self, reference: &Field<'_>) -> Value<ArmId> {
        match written_id(reference) {
            Some(id) => read_group(&id),
            None => self.follow(reference, RESOURCE_GROUP, |group| self.id_of_group(group)),
        }
    }

    /// The scope of a RoleAssignment with this `owner`. `None` if the input does not tell.
    pub fn scope(self, owner: &Field<'_>) -> Option<ArmId> {
        if let Some(id) = written_id(owner) {
            return ArmId::parse(id.text());
        }
        let of_kind = ResourceType::ALL.into_iter().find(|it| it.kind.name == owner.get("kind").text());
        of_kind.map_or_else(|| self.group(owner), |it| self.id(owner, it)).written().cloned()
    }

    /// The ID of the resource that `item` stands for, if it is a resource group or of a [`ResourceType`].
    pub fn resource(self, item: &Item<'_>) -> Option<ArmId> {
        if item.key().is(RESOURCE_GROUP) {
            return self.id_of_group(&item.open()).written().cloned();
        }
        let of_type = ResourceType::ALL.into_iter().find(|it| item.key().is(it.kind))?;
        self.id_of(&item.open(), of_type).written().cloned()
    }

    /// The ID of the resource that `object` stands for.
    pub fn id_of(self, object: &Object<'_>, of_type: ResourceType) -> Value<ArmId> {
        let owner = object.at("spec.owner");
        let owner = of_type.parent.map_or_else(|| self.group(&owner), |parent| self.id(&owner, *parent));
        read_name(&azure_name(object)).zip(&owner, |name, owner| of_type.below(owner, name))
    }

    fn id_of_group(self, group: &Object<'_>) -> Value<ArmId> {
        let observed = group.at("status.id");
        if observed.exists() {
            return read_group(&observed);
        }
        read_name(&azure_name(group)).map(|name| ArmId::of_group(self.subscription, name))
    }

    /// The object that `reference` names. Among loose files it may stand several times: the nearest copy counts.
    pub fn object(self, reference: &Field<'_>, kind: Kind) -> Option<&'r Item<'r>> {
        let key = object_key(reference, kind).ok()?;
        let copies = self.package.all(&key).map(|id| self.package.item(id));
        let distance =
            |copy: &&Item<'_>| std::cmp::Reverse(paths::shared_start(copy.file(), reference.object.item.file()));
        copies.min_by_key(distance)
    }

    fn follow(self, reference: &Field<'_>, kind: Kind, id_of: impl Fn(&Object<'_>) -> Value<ArmId>) -> Value<ArmId> {
        let key = match object_key(reference, kind) {
            Ok(key) => key,
            Err(fault) => return Value::read(reference, Err(fault)),
        };
        let name = reference.get("name");
        let Some(item) = self.object(reference, kind) else {
            let problem = format!("{key} is not in the input, so its resource ID is not known");
            return Value::read(&name, name.fail(&UNRESOLVED, problem, "add it, or refer to it by `armId`"));
        };
        Value::read(&name, Ok(())).zip(&id_of(&item.open()), |(), id| id.clone())
    }
}

fn written_id<'t>(reference: &Field<'t>) -> Option<Field<'t>> {
    [reference.clone(), reference.get("armId")].into_iter().find(|field| !field.text().is_empty())
}

/// The object that a reference names. An `owner` leaves out the group and the kind, which follow from its place.
pub fn object_key(reference: &Field<'_>, kind: Kind) -> Parsed<Key> {
    let name = reference.get("name");
    if name.text().is_empty() {
        let fault = if reference.exists() { "has neither `armId` nor `name`" } else { "is missing" };
        let fix = format!("refer to a {}", kind.name);
        return reference.fail(&REFERENCE, format!("`{}` {fault}", reference.name()), fix);
    }
    for (key, wanted) in [("kind", kind.name), ("group", kind.group())] {
        let field = reference.get(key);
        if field.text() != wanted && (field.exists() || reference.name() != "owner") {
            let problem = format!("`{}` must refer to a {} of {}", reference.name(), kind.name, kind.group());
            let place = if field.exists() { &field } else { reference };
            return place.fail(&REFERENCE, problem, format!("set `{key}` to `{wanted}`"));
        }
    }
    Ok(kind.key(&reference.object.key().namespace, name.text()))
}

/// A name that becomes one segment of an ID.
pub(super) fn read_name(field: &Field<'_>) -> Value<String> {
    let name = field.text();
    if name.is_empty() || name.contains(|c: char| c == '/' || c.is_whitespace() || c.is_control()) {
        let fault = if name.is_empty() { "is missing" } else { "is not a valid name in Azure" };
        let fix = "give a name without spaces or slashes";
        return Value::read(field, field.fail(&REFERENCE, format!("`{}` {fault}", field.name()), fix));
    }
    Value::read(field, Ok(name.into()))
}

fn read_group(field: &Field<'_>) -> Value<ArmId> {
    let group = ArmId::parse(field.text()).and_then(|id| Some(ArmId::of_group(id.subscription()?, id.group()?)));
    let fix = "it must start with /subscriptions/ID/resourceGroups/GROUP";
    Value::read(field, group.ok_or_else(|| field.finding(&REFERENCE, "this ID names no resource group", fix).into()))
}
