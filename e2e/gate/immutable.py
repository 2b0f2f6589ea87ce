"""Holds `api/immutable` to the CRD: it changes each field of an Azure cluster, and the CRD says which may not change.

usage: immutable.py CRD CLUSTER
"""

import copy
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

Json = dict[str, Any]
FieldPath = tuple[str, ...]

OTHER_PLATFORMS = {"agent", "aws", "gcp", "ibmcloud", "kubevirt", "openstack", "powervs"}
# For these, not any two values will do.
CHOSEN_VALUES: dict[str, tuple[str, str]] = {
    "spec.configuration.featureGate.featureSet": ("TechPreviewNoUpgrade", "CustomNoUpgrade"),
    "spec.platform.azure.topology": ("Public", "Private"),
    "spec.platform.type": ("Azure", "None"),
}
VALUES: dict[str, tuple[Any, Any]] = {
    "array": (["a"], ["b"]),
    "boolean": (True, False),
    "integer": (1, 2),
    "object": ({"a": "a"}, {"a": "b"}),
}


@dataclass(frozen=True)
class Update:
    path: FieldPath
    old: Any
    new: Any
    is_refused: bool


def transition_rules(schema: Json) -> str:
    return " ".join(it["rule"] for it in schema.get("x-kubernetes-validations", []) if "oldSelf" in it["rule"])


def two_values(schema: Json, path: FieldPath) -> tuple[Any, Any]:
    if chosen := CHOSEN_VALUES.get(".".join(path)):
        return chosen
    allowed = schema.get("enum", [])
    if len(allowed) > 1:
        return allowed[-2], allowed[-1]
    return VALUES.get(schema.get("type", ""), ("a", "b"))


def updates(schema: Json, path: FieldPath, is_frozen: bool) -> Iterator[Update]:
    """A change of each leaf below `path`, and the removal of each field that has to stay."""
    rules = transition_rules(schema)
    is_frozen = is_frozen or bool(re.search(r"oldSelf(?![.\w])", rules))
    if "properties" not in schema:
        old, new = two_values(schema, path)
        yield Update(path, old, new, is_frozen)
    for key, child in schema.get("properties", {}).items():
        if key in OTHER_PLATFORMS:
            continue
        mentions = len(re.findall(rf"oldSelf\.{key}(?![.\w])", rules))
        presence_tests = rules.count(f"has(oldSelf.{key})")
        yield from updates(child, (*path, key), is_frozen or mentions > presence_tests)
        if re.search(rf"!has\(oldSelf\.{key}\) \|\| has\(|has\(self\.{key}\) == has", rules):
            yield Update((*path, key), {} if "properties" in child else "a", None, True)


def with_value(cluster: Json, name: str, path: FieldPath, value: object) -> Json:
    cluster = copy.deepcopy(cluster)
    cluster["metadata"]["name"] = cluster["spec"]["infraID"] = name
    parent = cluster
    for key in path[:-1]:
        parent = parent.setdefault(key, {})
    parent[path[-1]] = value
    return cluster


def refused_clusters(cluster: Json, all_updates: dict[str, Update]) -> set[str]:
    with tempfile.TemporaryDirectory() as folder:
        for side in ("old", "new"):
            items = [with_value(cluster, name, it.path, getattr(it, side)) for name, it in all_updates.items()]
            Path(folder, f"{side}.json").write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
        command = ["hcp-identity", "check", "--format", "json", "new.json", "--previous", "old.json"]
        results = json.loads(subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=False).stdout)["results"]
    return {it["resourceRef"]["name"] for it in results if it["tags"]["rule"] == "api/immutable"}


def main() -> None:
    crd, cluster = (yaml.safe_load(Path(name).read_text()) for name in sys.argv[1:])
    spec = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
    all_updates = {f"c{n}": update for n, update in enumerate(updates(spec, ("spec",), False))}
    refused = refused_clusters(cluster, all_updates)
    wrong = [update for name, update in all_updates.items() if update.is_refused != (name in refused)]
    if wrong or not refused:
        sys.exit("check and the CRD differ:\n" + "\n".join(map(str, wrong)))
    print(f"ok: of {len(all_updates)} updates, check refuses the same {len(refused)} as the CRD")


if __name__ == "__main__":
    main()
