"""A stand-in for Azure's KMS v2 plugin. It takes the real sidecar's arguments, and derives its key from the key's name.

So it reads exactly what a sidecar of the same key has written. It keeps nothing secret, and is for tests alone.
"""

import argparse
import hashlib
import hmac
import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc  # type: ignore[import-not-found, import-untyped, unused-ignore]

NONCE, TAG = 16, 32


def message(*fields: bytes) -> bytes:
    """A protobuf message of strings or bytes, numbered from 1."""
    encoded = bytearray()
    for number, value in enumerate(fields, start=1):
        encoded.append(number << 3 | 2)
        length = len(value)
        while length > 0x7F:
            encoded.append(length & 0x7F | 0x80)
            length >>= 7
        encoded += bytes([length]) + value
    return bytes(encoded)


def first_field(request: bytes) -> bytes:
    """The plaintext of an EncryptRequest, or the ciphertext of a DecryptRequest. Both are shorter than 128 bytes."""
    return request[2 : 2 + request[1]]


class Plugin:
    def __init__(self, key_id: bytes) -> None:
        self.key_id = key_id

    def masked(self, nonce: bytes, data: bytes) -> bytes:
        mask = hashlib.shake_256(self.key_id + nonce).digest(len(data))
        return bytes(a ^ b for a, b in zip(data, mask, strict=True))

    def tag(self, sealed: bytes) -> bytes:
        return hmac.digest(self.key_id, sealed, "sha256")

    def status(self, _request: bytes, _context: Any) -> bytes:  # noqa: ANN401
        return message(b"v2", b"ok", self.key_id)

    def encrypt(self, request: bytes, _context: Any) -> bytes:  # noqa: ANN401
        nonce = os.urandom(NONCE)
        sealed = nonce + self.masked(nonce, first_field(request))
        return message(sealed + self.tag(sealed), self.key_id)

    def decrypt(self, request: bytes, context: Any) -> bytes:  # noqa: ANN401
        ciphertext = first_field(request)
        sealed, tag = ciphertext[:-TAG], ciphertext[-TAG:]
        if tag != self.tag(sealed):
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, "this was written with another key")
        return message(self.masked(sealed[:NONCE], sealed[NONCE:]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag in ("--keyvault-name", "--key-name", "--key-version", "--listen-addr"):
        parser.add_argument(flag, required=True)
    arguments, _ = parser.parse_known_args()
    plugin = Plugin(f"{arguments.keyvault_name}/{arguments.key_name}/{arguments.key_version}".encode())
    methods = {"Status": plugin.status, "Encrypt": plugin.encrypt, "Decrypt": plugin.decrypt}
    handlers = {name: grpc.unary_unary_rpc_method_handler(method) for name, method in methods.items()}
    server = grpc.server(
        ThreadPoolExecutor(2), [grpc.method_handlers_generic_handler("v2.KeyManagementService", handlers)]
    )
    server.add_insecure_port(arguments.listen_addr)
    server.start()
    server.wait_for_termination()


if __name__ == "__main__":
    main()
