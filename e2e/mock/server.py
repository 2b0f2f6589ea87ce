"""A mock of Azure Resource Manager on loopback: as much of it as az needs for identities, roles and vaults.
It also serves an issuer's two documents.

usage: server.py CERTIFICATE KEY TENANT SUBSCRIPTION...
"""

import base64
import json
import re
import ssl
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from estate import ASSIGNMENT, CREDENTIAL, DEFINITION, IDENTITY, VAULT, Estate, Refusal, Resource, is_within

ADDRESS = ("127.0.0.1", 8443)


@dataclass
class Request:
    path: str
    # The part of the path before `/providers/`, where the route names it.
    scope: str
    filter: str
    body: Resource


# An HTTP status, and the JSON that goes with it.
Reply = tuple[int, Any]


def listed(resources: list[Resource]) -> Reply:
    return 200, {"value": resources}


def filter_value(request: Request, key: str) -> str | None:
    found = re.search(f"{key} eq '(.*?)'", request.filter)
    return found[1] if found else None


class ResourceManager:
    def __init__(self, tenant: str, subscriptions: list[str]) -> None:
        self.estate = estate = Estate(tenant)
        self.subscriptions = subscriptions
        # What an issuer serves, by path.
        self.documents: dict[str, Resource] = {}
        document = r".*/(\.well-known/openid-configuration|openid/v1/jwks)"
        under = "(?P<scope>.*)/providers"
        identity = f"{under}/{IDENTITY}/[^/]+"
        self.routes: list[tuple[str, str, Callable[[Request], Reply]]] = [
            ("GET", "/token", self.token),
            ("POST", "/login/[^/]+/oauth2/v2.0/token", self.token),
            ("GET", "/metadata/endpoints", self.describe_cloud),
            ("GET", "/subscriptions/[^/]+", self.get_subscription),
            ("GET", "/subscriptions/[^/]+/providers", lambda _: listed([])),
            ("GET", "/subscriptions", self.list_subscriptions),
            ("POST", "/graph/v1.0/directoryObjects/getByIds", lambda _: listed([])),
            ("GET", "/mock/resources", lambda _: (200, list(estate.resources.values()))),
            ("GET", document, self.get_document),
            ("PUT", document, self.put_document),
            ("DELETE", document, lambda it: (200, self.documents.pop(it.path, {}))),
            ("GET", f"{under}/{IDENTITY}", lambda it: listed(estate.of_type(IDENTITY, it.scope))),
            ("PUT", identity, lambda it: (200, estate.put_identity(it.path, it.body))),
            ("GET", f"{identity}/federatedIdentityCredentials", self.list_credentials),
            ("PUT", f"{identity}/[^/]+/[^/]+", lambda it: (200, estate.put_credential(it.path, it.body))),
            ("GET", f"{under}/{ASSIGNMENT}", self.list_assignments),
            ("PUT", f"{under}/{ASSIGNMENT}/[^/]+", lambda it: (201, estate.put_assignment(it.path, it.body))),
            ("GET", f"{under}/{DEFINITION}", self.list_definitions),
            ("GET", f"{under}/{DEFINITION}/[^/]+", self.get_definition),
            ("PUT", f"{under}/{DEFINITION}/[^/]+", lambda it: (201, estate.put_definition(it.path, it.body))),
            ("GET", f"{under}/{VAULT}", lambda it: listed(estate.of_type(VAULT, it.scope))),
            ("PUT", f"{under}/{VAULT}/[^/]+", lambda it: (200, estate.put_vault(it.path, it.body))),
            ("PATCH", f"{under}/Microsoft.Resources/tags/default", self.merge_tags),
            ("PATCH", f"{under}/{VAULT}/[^/]+", self.patch_vault),
            ("PUT", f"{under}/[^/]+/virtualNetworks/[^/]+/subnets/[^/]+", self.put_subnet),
            ("GET", "(?P<scope>/subscriptions/[^/]+)/resources", self.list_resources),
            ("GET", f"{under}/.+", lambda it: (200, estate.get(it.path))),
            ("DELETE", f"{under}/.+", self.delete),
        ]

    def answer(self, method: str, url: str, body: Resource) -> Reply:
        parts = urlsplit(url)
        path = re.sub("/+", "/", unquote(parts.path))
        odata_filter = parse_qs(parts.query).get("$filter", [""])[0]
        subscription = re.match("/subscriptions/([^/]+)", path)
        if subscription and subscription[1].lower() not in self.subscriptions:
            raise Refusal(404, "SubscriptionNotFound", f"There is no subscription {subscription[1]}.")
        for route_method, pattern, handle in self.routes:
            if route_method == method and (found := re.fullmatch(pattern, path, re.IGNORECASE)):
                return handle(Request(path, found.groupdict().get("scope", ""), odata_filter, body))
        raise Refusal(400, "NotInTheMock", f"The mock has no route for {method} {path}.")

    def token(self, _: Request) -> Reply:
        """What az and the azurerm provider sign in with. They read IDs from the token, and check no signature."""
        parts = [{"alg": "none"}, {"tid": self.estate.tenant, "oid": self.estate.tenant}, "unsigned"]
        token = ".".join(base64.urlsafe_b64encode(json.dumps(it).encode()).decode().rstrip("=") for it in parts)
        expiry = {"expires_in": 86400, "expires_on": str(int(time.time()) + 86400)}
        return 200, {"access_token": token, "token_type": "Bearer"} | expiry

    def describe_cloud(self, _: Request) -> Reply:
        """Where the azurerm provider learns that every endpoint is this server."""
        url = "https://{}:{}".format(*ADDRESS)
        login = {"loginEndpoint": f"{url}/login", "audiences": [url], "tenant": "common", "identityProvider": "AAD"}
        endpoints = {"resourceManager": url, "microsoftGraphResourceId": f"{url}/graph"}
        suffixes = {"keyVaultDns": "vault.invalid", "storage": "storage.invalid"}
        return 200, {"name": "mock", "authentication": login, "suffixes": suffixes} | endpoints

    def get_subscription(self, request: Request) -> Reply:
        return 200, {"id": request.path, "subscriptionId": request.path.split("/")[2], "tenantId": self.estate.tenant}

    def list_subscriptions(self, _: Request) -> Reply:
        common = {"tenantId": self.estate.tenant, "state": "Enabled"}
        named = [{"id": f"/subscriptions/{it}", "subscriptionId": it, "displayName": it} for it in self.subscriptions]
        return listed([common | it for it in named])

    def get_document(self, request: Request) -> Reply:
        if request.path not in self.documents:
            raise Refusal(404, "BlobNotFound", f"There is no {request.path}.")
        return 200, self.documents[request.path]

    def put_document(self, request: Request) -> Reply:
        self.documents[request.path] = request.body
        return 201, None

    def list_credentials(self, request: Request) -> Reply:
        identity = self.estate.get(request.path.rsplit("/", 1)[0])
        return listed(self.estate.of_type(CREDENTIAL, identity["id"]))

    def list_assignments(self, request: Request) -> Reply:
        """Those at and above the scope, and without `atScope()` also those below it."""
        principal = filter_value(request, "principalId")

        def is_listed(assignment: Resource) -> bool:
            properties = assignment["properties"]
            is_above = is_within(request.scope, properties["scope"])
            is_below = is_within(properties["scope"], request.scope) and "atScope()" not in request.filter
            return (is_above or is_below) and principal in (None, properties["principalId"])

        return listed([it for it in self.estate.of_type(ASSIGNMENT) if is_listed(it)])

    def list_definitions(self, request: Request) -> Reply:
        roles = self.estate.definitions(request.scope)
        for key in ("roleName", "type"):
            roles = [it for it in roles if filter_value(request, key) in (None, it["properties"][key])]
        return listed(roles)

    def get_definition(self, request: Request) -> Reply:
        for role in self.estate.definitions(request.scope):
            if request.path.lower().endswith(role["name"]):
                return 200, role
        raise Refusal(404, "RoleDefinitionDoesNotExist", f"There is no {request.path}.")

    def list_resources(self, request: Request) -> Reply:
        """This list tells where a resource is, and none of its properties."""
        found = self.estate.of_type(filter_value(request, "resourceType") or "", request.scope)
        return listed([{key: it[key] for key in ("id", "name", "type", "location")} for it in found])

    def merge_tags(self, request: Request) -> Reply:
        if request.body["operation"] != "Merge":
            raise Refusal(400, "NotInTheMock", "The mock only merges tags.")
        resource = self.estate.get(request.scope)
        resource["tags"] |= request.body["properties"]["tags"]
        return 200, {"properties": {"tags": resource["tags"]}}

    def patch_vault(self, request: Request) -> Reply:
        vault = self.estate.get(request.path)
        vault["properties"] |= request.body.get("properties", {})
        return 200, vault

    def put_subnet(self, request: Request) -> Reply:
        return 200, self.estate.store(request.path, "Microsoft.Network/virtualNetworks/subnets", request.body)

    def delete(self, request: Request) -> Reply:
        deleted = self.estate.delete(request.path)
        return (200, deleted) if deleted else (204, None)


def serve(manager: ResourceManager, tls: ssl.SSLContext) -> None:
    lock = threading.Lock()

    class Handler(BaseHTTPRequestHandler):
        def handle_any(self) -> None:
            text = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            is_form = self.path.startswith("/login/")
            try:
                with lock:
                    status, reply = manager.answer(self.command, self.path, {} if is_form else json.loads(text or "{}"))
            except Refusal as refusal:
                status, reply = refusal.status, {"error": {"code": refusal.code, "message": str(refusal)}}
            content = b"" if reply is None else json.dumps(reply).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_PUT = do_POST = do_PATCH = do_DELETE = handle_any

    server = ThreadingHTTPServer(ADDRESS, Handler)
    server.socket = tls.wrap_socket(server.socket, server_side=True)
    server.serve_forever()


if __name__ == "__main__":
    certificate, key, tenant, *subscriptions = sys.argv[1:]
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    serve(ResourceManager(tenant, subscriptions), context)
