"""The keys of a service's callers, as "salver keys" manages them."""

from __future__ import annotations

import base64
import builtins
import os
import re
import secrets
from collections.abc import Callable, Mapping
from typing import Protocol

from . import _display, _kube
from ._kube import Kube
from ._schema import Json
from .errors import InvalidError, NotFoundError
from .resources import Resource
from .types import InferenceService

VARIABLE = "SALVER_API_KEY"
# The entry with which a service's pods call each other.
OWN = "salver-internal"
MAX_BYTES = 4096
SYNC_NOTE = "Running pods follow within the kubelet's sync period, usually a minute or two."


def _clean(text: str) -> str:
    """Return a key as the server reads it, or "" if the text is not a valid key."""
    key = text.removeprefix("\ufeff").strip()
    return key if len(text) <= MAX_BYTES and re.fullmatch(r"[!-~]+", key) else ""


def _is_caller(name: object) -> bool:
    return isinstance(name, str) and bool(re.fullmatch(r"[\w-][\w.-]{0,252}", name, re.ASCII))


def _key_in(entries: Mapping[str, str], caller: str) -> str:
    return _clean(base64.b64decode(entries.get(caller) or "").decode(errors="replace"))


def _new_key() -> str:
    return "salver_" + base64.b32encode(secrets.token_bytes(16)).decode().rstrip("=")


def _with_key(headers: Mapping[str, str], api_key: str | None) -> dict[str, str]:
    """Return the headers with the API key. The caller's Authorization header overrides the environment variable."""
    if any(name.lower() == "authorization" for name in headers):
        if api_key:
            raise InvalidError("api_key and the header Authorization both give a key; leave one out")
        return dict(headers)
    if not (given := api_key or os.environ.get(VARIABLE)):
        return dict(headers)
    if not isinstance(given, str) or not (key := _clean(given)):
        raise InvalidError(f"the key in api_key or {VARIABLE} must be one word of ASCII text")
    return {**headers, "authorization": f"Bearer {key}"}


class _Client(Protocol):
    """The part of a Client that Keys uses."""

    _kube: Kube
    services: Resource[InferenceService]
    progress: bool


class Keys:
    """A Secret with an entry for each caller. A change restarts no pod, and takes a minute or two to reach them."""

    def __init__(self, client: _Client, namespace: str, service: str, secret: str | None = None) -> None:
        self._client, self._namespace, self._service = client, namespace, service
        try:
            auth = client.services.get(service, namespace=namespace).spec.auth
        except NotFoundError:  # keys may be made before the service, so that the service is never unprotected
            auth = None
        self._active_secret = auth.secret_name if auth else None
        self.secret: str = secret or self._active_secret or f"{service}-keys"

    def __repr__(self) -> str:
        return f"<Keys of {self._namespace}/{self._service}, in the Secret {self.secret}>"

    def _read(self, name: str) -> Json:
        """Return the Secret. If it does not exist, return an empty Secret with no resourceVersion."""
        try:
            found = self._client._kube.call("GET", _kube.path("v1", "secrets", self._namespace, name))
        except NotFoundError:
            found = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}}
        return {**found, "data": found.get("data") or {}}

    def _change(self, edit: Callable[[Json], None], done: str) -> None:
        def attempt() -> None:
            edit((secret := self._read(self.secret))["data"])
            name = self.secret if "resourceVersion" in secret["metadata"] else None
            url = _kube.path("v1", "secrets", self._namespace, name)
            self._client._kube.write("PUT" if name else "POST", url, secret)

        _kube.until_no_conflict(attempt)
        unused = f" {self._service} does not ask for these keys until you deploy it with auth={self.secret!r}."
        _display.say(f"{done} {SYNC_NOTE}{unused * (self.secret != self._active_secret)}", shown=self._client.progress)

    def _internal_key(self) -> str:
        return _key_in(self._read(self._active_secret)["data"], OWN) if self._active_secret else ""

    def add(self, caller: str, *, rotate: bool = False) -> str:
        """Make a key for a caller, and return it. rotate replaces the key that the caller has."""
        if not _is_caller(caller):
            raise InvalidError(
                f"{caller!r} cannot be a caller's name; use letters, digits, '-', '_' and '.', and no '.' first"
            )
        # Pods of the old Secret and of the new one call each other while the service changes over.
        internal_key = (self._internal_key() if self._active_secret != self.secret else "") or _new_key()
        key = internal_key if caller == OWN else _new_key()

        def edit(entries: Json) -> None:
            # Every entry would become a key, such as the region in a store's credentials.
            if entries and OWN not in entries and self.secret != self._active_secret and caller != OWN:
                raise InvalidError(
                    f"the Secret {self.secret} has other entries, each of which would be a caller's key; "
                    f"name another Secret or, if they are keys, first add({OWN!r})"
                )
            if caller in entries and not rotate:
                raise InvalidError(f"{caller} has a key in the Secret {self.secret} already; rotate=True replaces it")
            if caller not in entries and rotate:
                raise InvalidError(f"{caller} has no key in the Secret {self.secret}, so there is none to rotate")
            entries[caller] = base64.b64encode(key.encode()).decode()
            if not _key_in(entries, OWN):
                entries[OWN] = base64.b64encode(internal_key.encode()).decode()

        self._change(edit, f"The Secret {self.secret} has a new key for {caller}.")
        return key

    def list(self) -> builtins.list[str]:
        """Return the names of the callers who have a key."""
        entries = self._read(self.secret)["data"]
        return sorted(name for name in entries if name != OWN and _is_caller(name) and _key_in(entries, name))

    def revoke(self, caller: str) -> None:
        """Take a caller's key away."""
        if caller == OWN:
            raise InvalidError(f"the service's pods call each other with {OWN}; to replace it, add it with rotate=True")

        def edit(entries: Json) -> None:
            if entries.pop(caller, None) is None:
                raise InvalidError(f"{caller!r} has no key in the Secret {self.secret}")

        self._change(edit, f"Revoked the key of {caller}.")
