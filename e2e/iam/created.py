"""Prints what one format of `iam` creates, a sorted line for each resource, so that two formats can be compared.

usage: created.py json|aso|terraform|arm|mock FILE...
"""

import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import arm_template
import terraform_state
from resources import Resource, credential, grant, identity, identity_id

Json = Any


def load(path: str) -> Json:
    return json.loads(Path(path).read_text())


def from_json_view(path: str) -> Iterator[Resource]:
    for it in load(path)["identities"]:
        if not it["existing"]:
            yield identity(it["id"], it["location"])
        for each in it["credentials"]:
            yield credential(it["id"], each["name"], each["issuer"], each["subject"], [each["audience"]])
        for each in it["grants"]:
            yield grant(it["id"], each["name"], each["role"], each["scope"])


def from_aso(path: str) -> Iterator[Resource]:
    """A List of ASO's objects, as kubectl prints it."""
    items = load(path)["items"]
    by_name, by_export, waves = {}, {}, {}
    for item in (it for it in items if it["kind"] == "UserAssignedIdentity"):
        metadata, spec = item["metadata"], item["spec"]
        own_id = identity_id(spec["owner"]["armId"], spec["azureName"])
        by_name[metadata["name"]] = own_id
        by_export[json.dumps(spec["operatorSpec"]["configMaps"]["principalId"])] = own_id
        waves[own_id] = [wave_of(item)]
        if metadata["annotations"]["serviceoperator.azure.com/reconcile-policy"] != "skip":
            yield identity(own_id, spec["location"])
    for item in items:
        spec = item["spec"]
        if item["kind"] == "FederatedIdentityCredential":
            owner = by_name[spec["owner"]["name"]]
            assert wave_of(item) > waves[owner][0] and wave_of(item) not in waves[owner], item["metadata"]["name"]
            waves[owner].append(wave_of(item))
            yield credential(owner, spec["azureName"], spec["issuer"], spec["subject"], spec["audiences"])
        elif item["kind"] == "RoleAssignment":
            holder = by_export[json.dumps(spec["principalIdFromConfig"])]
            yield grant(holder, spec["azureName"], spec["roleDefinitionReference"]["armId"], spec["owner"]["armId"])


def wave_of(item: Json) -> int:
    return int(item["metadata"]["annotations"].get("argocd.argoproj.io/sync-wave", 0))


def from_mock(path: str) -> Iterator[Resource]:
    """All that the mock holds. An identity with tags was there before."""
    held = load(path)
    holders = {it["properties"]["principalId"]: it["id"] for it in held if it["type"].endswith("AssignedIdentities")}
    for it in held:
        properties = it["properties"]
        if it["type"].endswith("/userAssignedIdentities") and not it["tags"]:
            yield identity(it["id"], it["location"])
        elif it["type"].endswith("/federatedIdentityCredentials"):
            owner = it["id"].rsplit("/", 2)[0]
            yield credential(owner, it["name"], properties["issuer"], properties["subject"], properties["audiences"])
        elif it["type"].endswith("/roleAssignments"):
            holder = holders.get(properties["principalId"], "nobody")
            yield grant(holder, it["name"], properties["roleDefinitionId"], properties["scope"])


READERS: dict[str, Callable[..., Iterator[Resource]]] = {
    "json": from_json_view,
    "aso": from_aso,
    "terraform": terraform_state.created,
    "arm": arm_template.created,
    "mock": from_mock,
}

if __name__ == "__main__":
    for line in sorted(json.dumps(it, ensure_ascii=False) for it in READERS[sys.argv[1]](*sys.argv[2:])):
        print(line)
