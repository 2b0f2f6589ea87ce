"""What the mock holds, and the rules by which Azure Resource Manager refuses a write."""

import re
import uuid
from typing import Any

Resource = dict[str, Any]

IDENTITY = "Microsoft.ManagedIdentity/userAssignedIdentities"
CREDENTIAL = f"{IDENTITY}/federatedIdentityCredentials"
ASSIGNMENT = "Microsoft.Authorization/roleAssignments"
DEFINITION = "Microsoft.Authorization/roleDefinitions"
VAULT = "Microsoft.KeyVault/vaults"

CREDENTIALS_PER_IDENTITY = 20
CREATED = "2026-01-01T00:00:00Z"
HOSTED = "Azure Red Hat OpenShift Hosted Control Planes"

# The actions are left out, except where a role has all of them or may use a key.
BUILT_IN_ROLES: dict[str, tuple[str, dict[str, list[str]]]] = {
    "8e3af657-a8ff-443c-a75c-2fe8c4bcb635": ("Owner", {"actions": ["*"]}),
    "b24988ac-6180-42a0-ab88-20f7382dd24c": ("Contributor", {"actions": ["*"]}),
    "acdd72a7-3385-48ef-bd42-f606fba81ae7": ("Reader", {"actions": ["*/read"]}),
    "12338af0-0e69-4776-bea7-57ae8d297424": (
        "Key Vault Crypto User",
        {"dataActions": [f"{VAULT}/keys/{verb}" for verb in ("read", "encrypt/action", "decrypt/action")]},
    ),
    "4633458b-17de-408a-b874-0445c86b69e6": ("Key Vault Secrets User", {}),
    "a1f96423-95ce-4224-ab27-4e3dc72facd4": ("Azure Red Hat OpenShift Cloud Controller Manager", {}),
    "0336e1d3-7a87-462b-b6db-342b63f7802c": ("Azure Red Hat OpenShift Cluster Ingress Operator", {}),
    "5b7237c5-45e1-49d6-bc18-a1f62f400748": ("Azure Red Hat OpenShift Disk Storage Operator", {}),
    "0d7aedc0-15fd-4a67-a412-efad370c947e": ("Azure Red Hat OpenShift File Storage Operator", {}),
    "8b32b316-c2f5-4ddf-b05b-83dacd2d08b5": ("Azure Red Hat OpenShift Image Registry Operator", {}),
    "be7a6435-15ae-4171-8f30-4a343eff9e8f": ("Azure Red Hat OpenShift Network Operator", {}),
    "88366f10-ed47-4cc0-9fab-c8a06148393e": (f"{HOSTED} Cluster API Provider", {}),
    "fc0c873f-45e9-4d0d-a7d1-585aab30c6ed": (f"{HOSTED} Control Plane Operator", {}),
    "c0ff367d-66d8-445e-917c-583feb0ef0d4": (f"{HOSTED} Service Managed Identity", {}),
    "ef318e2a-8334-4a05-9e4a-295a196c6a6e": ("Azure Red Hat OpenShift Federated Credential", {}),
}


class Refusal(Exception):
    """An error reply: an HTTP status, and Resource Manager's code and message."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code


def last_segment(resource_id: str) -> str:
    return resource_id.rsplit("/", 1)[-1]


def is_within(resource_id: str, scope: str) -> bool:
    return f"{resource_id}/".lower().startswith(f"{scope}/".lower())


def with_lower_case_group(resource_id: str) -> str:
    """The spelling of the Managed Identity provider."""
    return re.sub("/resourceGroups/", "/resourcegroups/", resource_id, count=1, flags=re.IGNORECASE)


def granted(assignment: Resource) -> tuple[str, str, str]:
    """What an assignment gives: a role, to a principal, at a scope."""
    properties = assignment["properties"]
    role = last_segment(properties["roleDefinitionId"])
    return role.lower(), properties["principalId"].lower(), properties["scope"].lower()


class Estate:
    """The resources of one tenant. Every resource group and every scope is taken to exist."""

    def __init__(self, tenant: str) -> None:
        self.tenant = tenant
        self.resources: dict[str, Resource] = {}

    def find(self, resource_id: str) -> Resource | None:
        return self.resources.get(resource_id.lower())

    def get(self, resource_id: str) -> Resource:
        if resource := self.find(resource_id):
            return resource
        raise Refusal(404, "ResourceNotFound", f"There is no {resource_id}.")

    def of_type(self, resource_type: str, scope: str = "") -> list[Resource]:
        return [it for it in self.resources.values() if it["type"] == resource_type and is_within(it["id"], scope)]

    def store(self, resource_id: str, resource_type: str, content: Resource) -> Resource:
        resource = content | {"id": resource_id, "name": last_segment(resource_id), "type": resource_type}
        self.resources[resource_id.lower()] = resource
        return resource

    def delete(self, resource_id: str) -> Resource | None:
        """An identity's credentials go with it. The assignments to its principal stay."""
        for credential in self.of_type(CREDENTIAL, resource_id):
            if credential["id"].lower() != resource_id.lower():
                del self.resources[credential["id"].lower()]
        return self.resources.pop(resource_id.lower(), None)

    def put_identity(self, resource_id: str, body: Resource) -> Resource:
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{2,127}", last_segment(resource_id)):
            raise Refusal(400, "BadRequest", "The identity's name is not valid.")
        new_ids = {"tenantId": self.tenant, "principalId": str(uuid.uuid4()), "clientId": str(uuid.uuid4())}
        old = self.find(resource_id) or {"location": body["location"], "properties": new_ids}
        if old["location"] != body["location"]:
            raise Refusal(409, "InvalidResourceLocation", f"The identity exists in {old['location']}.")
        # A PUT replaces the tags, also with none.
        return self.store(with_lower_case_group(resource_id), IDENTITY, old | {"tags": body.get("tags", {})})

    def put_credential(self, resource_id: str, body: Resource) -> Resource:
        identity = self.get(resource_id.rsplit("/", 2)[0])
        properties = body["properties"]
        others = [it for it in self.of_type(CREDENTIAL, identity["id"]) if it is not self.find(resource_id)]
        if len(properties["audiences"]) != 1:
            raise Refusal(400, "BadRequest", "A credential has exactly one audience.")
        if len(others) >= CREDENTIALS_PER_IDENTITY:
            raise Refusal(400, "BadRequest", "The identity has too many credentials.")
        if any(all(it["properties"][key] == properties[key] for key in ("issuer", "subject")) for it in others):
            raise Refusal(409, "Conflict", "Another credential of the identity has this issuer and subject.")
        return self.store(with_lower_case_group(resource_id), CREDENTIAL, {"properties": properties})

    def put_assignment(self, resource_id: str, body: Resource) -> Resource:
        scope = resource_id.rsplit("/", 4)[0]
        name = last_segment(resource_id).lower()
        new = {"properties": body["properties"] | {"scope": scope, "createdOn": CREATED, "updatedOn": CREATED}}
        role, principal, _ = granted(new)
        if not any(it["name"] == role for it in self.definitions(scope)):
            raise Refusal(400, "RoleDefinitionDoesNotExist", f"There is no role {role}.")
        if not any(it["properties"]["principalId"] == principal for it in self.of_type(IDENTITY)):
            raise Refusal(400, "PrincipalNotFound", f"There is no principal {principal}.")
        for old in self.of_type(ASSIGNMENT):
            has_same_name = old["name"].lower() == name
            gives_the_same = granted(old) == granted(new)
            if has_same_name and not gives_the_same:
                raise Refusal(400, "RoleAssignmentUpdateNotPermitted", "Principal, role and scope cannot change.")
            if gives_the_same and not has_same_name:
                raise Refusal(409, "RoleAssignmentExists", "The role assignment already exists.")
        return self.store(resource_id, ASSIGNMENT, new)

    def put_definition(self, resource_id: str, body: Resource) -> Resource:
        return self.store(resource_id, DEFINITION, {"properties": body["properties"] | {"type": "CustomRole"}})

    def put_vault(self, resource_id: str, body: Resource) -> Resource:
        defaults = {
            "tenantId": self.tenant,
            "sku": {"family": "A", "name": "standard"},
            "enableRbacAuthorization": True,
            "accessPolicies": [],
            "provisioningState": "Succeeded",
        }
        content = {"location": body.get("location", "westeurope"), "properties": defaults | body.get("properties", {})}
        return self.store(resource_id, VAULT, content)

    def definitions(self, scope: str) -> list[Resource]:
        """The built-in and the custom roles, with the IDs that they have in the subscription of `scope`."""
        subscription = "/".join(scope.split("/")[:3]) if scope.lower().startswith("/subscriptions/") else ""
        nothing: dict[str, Any] = {"actions": [], "notActions": [], "dataActions": [], "notDataActions": []}
        roles = {
            guid: {"roleName": name, "type": "BuiltInRole", "permissions": [nothing | may], "assignableScopes": ["/"]}
            for guid, (name, may) in BUILT_IN_ROLES.items()
        }
        roles |= {it["name"].lower(): it["properties"] for it in self.of_type(DEFINITION)}
        return [
            {"id": f"{subscription}/providers/{DEFINITION}/{guid}", "name": guid, "type": DEFINITION, "properties": it}
            for guid, it in roles.items()
        ]
