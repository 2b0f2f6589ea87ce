"""Holds `guard`'s policy and `check` to the same verdict on generated changes of a cluster's keys and release.

usage: agreement.py CLUSTER.json SERVER CA_FILE [--seed N] [--count N], with the API server's token in TOKEN

The API server has the policies, and the namespace of CLUSTER.json, which encrypts with Azure KMS.
"""

import argparse
import copy
import http.client
import json
import os
import random
import ssl
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

Json = dict[str, Any]

KEYS = ("one", "two", "three")
TAGS = ("4.19.9", "4.20.5", "4.21.5", "4.22.3", "4.22.9", "4.23.1", "5.0.2")
IMAGES = (*(f":{tag}-multi" for tag in TAGS), "@sha256:" + "a" * 64, "@sha256:" + "b" * 64)
# Each field of a State, and what it may be. A value that is there several times is drawn more often.
CHOICES: dict[str, tuple[Any, ...]] = {
    "provider": ("kms",) * 5 + ("aescbc",) * 3 + (None,),
    "active": KEYS,
    "backup": (*KEYS, None, None),
    "retired": ((),) * 4 + (("one",), ("two",), ("three",), ("one", "two"), ("all",)),
    "image": IMAGES,
    "control_plane_image": (None,) * 30 + IMAGES,
    "operator_image": (None,) * 15 + ("example.com/operator:a", "example.com/operator:b"),
    "annotated": (None,) * 12 + ("4.19", "4.21", "4.22", "4.23"),
}
# The policy has this many validations for a cluster that the review knows as well, and each must refuse something.
REFUSALS = 7


@dataclass(frozen=True)
class State:
    provider: str | None
    active: str
    backup: str | None
    retired: tuple[str, ...]
    image: str
    control_plane_image: str | None
    operator_image: str | None
    annotated: str | None

    def operator(self) -> tuple[str, str | None]:
        return self.control_plane_image or self.image, self.operator_image

    def tagged(self) -> str | None:
        image = self.operator()[0]
        return image[1:] if image.startswith(":") and not self.operator_image else None


def tracks(version: str | None) -> bool:
    return version is not None and tuple(map(int, version.split(".")[:2])) >= (4, 23)


def is_tracked(state: State) -> bool:
    """Whether the cluster gets the status that its operator would have written."""
    return state.provider is not None and tracks(state.annotated or state.tagged())


def both_know_the_same(old: State, new: State) -> bool:
    """Git has the releases to go by, and the API server the status. They differ while tracking starts or ends."""
    changes_operator = old.operator() != new.operator()
    claims_tracking = tracks(new.annotated or new.tagged())
    if not tracks(old.annotated or old.tagged()):
        return not tracks(old.tagged()) and (changes_operator or not claims_tracking)
    confirmed = new.tagged() or (new.annotated if new.annotated == old.annotated else None)
    return is_tracked(old) and claims_tracking and (not changes_operator or tracks(confirmed))


def generate(draw: random.Random) -> tuple[State, State]:
    while True:
        old = new = State(**{field: draw.choice(values) for field, values in CHOICES.items()})
        if old.backup and draw.random() < 0.2:
            new = replace(new, active=old.backup, backup=old.active)
        elif draw.random() < 0.15:
            new = replace(new, active=draw.choice(KEYS), backup=old.active)
        for field in draw.sample(sorted(CHOICES), draw.randint(0, 3)):
            new = replace(new, **{field: draw.choice(CHOICES[field])})
        # The CRD refuses to lose `secretEncryption`, or the KMS identity in it, before any policy is asked.
        if old != new and (new.provider or not old.provider) and both_know_the_same(old, new):
            return old, new


def azure_key(version: str) -> Json:
    return {"keyVaultName": "demo-etcd", "keyName": "etcd", "keyVersion": version}


def manifest(template: Json, name: str, state: State) -> Json:
    cluster = copy.deepcopy(template)
    spec = cluster["spec"]
    cluster["metadata"]["name"] = spec["infraID"] = name
    spec["release"] = {"image": "example.com/release" + state.image}
    if state.control_plane_image:
        spec["controlPlaneRelease"] = {"image": "example.com/release" + state.control_plane_image}
    slots = {slot: key for slot, key in (("activeKey", state.active), ("backupKey", state.backup)) if key}
    if state.provider == "kms":
        spec["secretEncryption"]["kms"]["azure"] |= {slot: azure_key(key) for slot, key in slots.items()}
    elif state.provider == "aescbc":
        spec["secretEncryption"] = {"type": "aescbc", "aescbc": {slot: {"name": key} for slot, key in slots.items()}}
    else:
        del spec["secretEncryption"]
    retired = ["aescbc" if key == "all" else f"demo-etcd/etcd/{key}, aescbc/{key}" for key in state.retired]
    annotations = {
        "hcp-identity.io/retired-keys": " ".join(retired),
        "hcp-identity.io/release": state.annotated,
        "hypershift.openshift.io/control-plane-operator-image": state.operator_image,
    }
    cluster["metadata"]["annotations"] = {key: value for key, value in annotations.items() if value}
    return cluster


class Server:
    def __init__(self, address: str, ca_file: str, namespace: str) -> None:
        self.connection = http.client.HTTPSConnection(address, context=ssl.create_default_context(cafile=ca_file))
        self.clusters = f"/apis/hypershift.openshift.io/v1beta1/namespaces/{namespace}/hostedclusters"

    def send(self, method: str, path: str, body: Json) -> Json:
        headers = {"Authorization": "Bearer " + os.environ["TOKEN"], "Content-Type": "application/json"}
        self.connection.request(method, self.clusters + path, json.dumps(body), headers)
        reply: Json = json.load(self.connection.getresponse())
        if reply["kind"] == "Status" and ("denied request" not in reply["message"] or "error" in reply["message"]):
            sys.exit(f"{method} {path}: {reply['message']}")
        return reply

    def denial(self, old: Json, new: Json, has_status: bool) -> str | None:
        path = "/" + old["metadata"]["name"]
        live = self.send("POST", "", old)
        if has_status:
            live["status"] = {"secretEncryption": {"activeKey": {"provider": "Azure", "azure": azure_key("one")}}}
            live = self.send("PUT", path + "/status", live)
        metadata = new["metadata"] | {"resourceVersion": live["metadata"]["resourceVersion"]}
        reply = self.send("PUT", path + "?dryRun=All", new | {"metadata": metadata})
        return str(reply["message"]).partition("denied request: ")[2] if reply["kind"] == "Status" else None


def refusals_of_check(base: list[Json], head: list[Json]) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        for name, clusters in (("base.yaml", base), ("head.yaml", head)):
            Path(folder, name).write_text("\n---\n".join(map(json.dumps, clusters)))
        command = ["hcp-identity", "check", "--format", "json", "--previous", "base.yaml", "head.yaml"]
        results = json.loads(subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=False).stdout)["results"]
    refusals = [it for it in results if it["tags"]["rule"] == "kms/stranded-key" and it["severity"] == "error"]
    return {it["resourceRef"]["name"]: it["message"] for it in refusals}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("cluster", "server", "ca_file"):
        parser.add_argument(name)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=600)
    arguments = parser.parse_args()
    template = json.loads(Path(arguments.cluster).read_text())
    server = Server(arguments.server, arguments.ca_file, template["metadata"]["namespace"])
    draw = random.Random(arguments.seed)
    changes = {f"s{arguments.seed}-{index}": generate(draw) for index in range(arguments.count)}
    base, head = ([manifest(template, name, pair[side]) for name, pair in changes.items()] for side in (0, 1))
    refusals = refusals_of_check(base, head)

    verdicts: Counter[str] = Counter()
    for (name, (old, new)), before, after in zip(changes.items(), base, head, strict=True):
        denial = server.denial(before, after, is_tracked(old))
        if (denial is None) == (name in refusals):
            sys.exit(f"{old}\n{new}\nguard: {denial}\ncheck: {refusals.get(name)}")
        # The last words of a denial name no key.
        verdicts[denial[-30:] if denial else "allowed"] += 1
    allowed = verdicts.pop("allowed", 0)
    if allowed < arguments.count / 4 or len(verdicts) < REFUSALS:
        sys.exit(f"the changes reach too little of the policy: {allowed} allowed, and {verdicts}")
    print(f"ok: guard and check agree on {arguments.count} changes, of which {allowed} are safe")


if __name__ == "__main__":
    main()
