"""Fills the mock with what a plan describes, as someone else would have made it: under other names and random GUIDs.
Writes the client IDs that the mock assigns into the cluster's file.

usage: seed.py PLAN MOCK_URL CERTIFICATE CLUSTER
"""

import json
import re
import ssl
import sys
import urllib.request
import uuid
from pathlib import Path
from typing import Any

from resources import identity_id

Json = Any

plan, mock, certificate, cluster = sys.argv[1:]
tls = ssl.create_default_context(cafile=certificate)

TAGS = [{"team": "platform"}, {"cost centre": "it's ${a} 50%", "@odd": "@/etc/hostname", "empty": ""}, {}]


def put(resource_id: str, body: Json) -> Json:
    request = urllib.request.Request(mock + resource_id, json.dumps(body).encode(), method="PUT")
    with urllib.request.urlopen(request, context=tls) as reply:
        return json.load(reply)


def seed(number: int, planned: Json) -> str:
    subscription = f"/subscriptions/{planned['subscriptionID']}"
    own_id = identity_id(f"{subscription}/resourceGroups/Legacy-{number % 2}", f"Old_{number}")
    made = put(own_id, {"location": "northeurope", "tags": TAGS[number % len(TAGS)]})["properties"]
    for index, it in enumerate(planned["credentials"]):
        claims = {"issuer": it["issuer"], "subject": it["subject"], "audiences": [it["audience"]]}
        put(f"{own_id}/federatedIdentityCredentials/trust-{index}", {"properties": claims})
    for it in planned["grants"]:
        role = f"{subscription}/providers/Microsoft.Authorization/roleDefinitions/{it['role']}"
        given = {"roleDefinitionId": role, "principalId": made["principalId"], "principalType": "ServicePrincipal"}
        put(f"{it['scope']}/providers/Microsoft.Authorization/roleAssignments/{uuid.uuid4()}", {"properties": given})
    return str(made["clientId"])


text = Path(cluster).read_text()
for number, planned in enumerate(json.loads(Path(plan).read_text())["identities"]):
    key = planned["usedBy"][0]["component"].replace("kms", "workloadIdentity")
    text, count = re.subn(rf"(\b{key}:\s*{{?\s*clientID: )[\w-]+", rf"\g<1>{seed(number, planned)}", text)
    assert count == 1, key
Path(cluster).write_text(text)
