"""The API's verbs, for each of Salver's kinds."""

from __future__ import annotations

import builtins
import json
import math
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from . import _kube
from ._manifests import Manifest, documents
from ._schema import Json, Schema, plain
from .errors import ApiError, InvalidError, UnreachableError

T = TypeVar("T", bound=Schema)
WATCH_SECONDS = 60
LONGEST_PAUSE = 5.0


@dataclass(frozen=True)
class Event(Generic[T]):
    type: Literal["ADDED", "MODIFIED", "DELETED"]
    object: T


class Resource(Generic[T]):
    """The objects of one kind. An object's own namespace overrides the client's."""

    def __init__(self, kube: _kube.Kube, kind: type[T], namespace: str | None) -> None:
        self._kube, self._kind, self._namespace = kube, kind, namespace

    def _path(self, name: str | None = None, namespace: str | None = None) -> str:
        plural = self._kind.__name__.lower() + "s"
        return _kube.path(_kube.GROUP_VERSION, plural, self._namespace and (namespace or self._namespace), name)

    def _read(self, data: Json) -> T:
        return self._kind.from_dict(data, strict=False)

    def _one(self, manifest: Manifest) -> tuple[Json, str, str | None]:
        found = documents(manifest)
        if [document["kind"] for document in found] != [self._kind.__name__]:
            kinds = ", ".join(document["kind"] for document in found) or "nothing"
            raise InvalidError(f"this takes one {self._kind.__name__}, and was given {kinds}; see Client.apply_all")
        metadata = found[0]["metadata"]
        return found[0], metadata.get("name") or "", metadata.get("namespace")

    def create(self, manifest: Manifest) -> T:
        body, _, namespace = self._one(manifest)
        return self._read(self._kube.write("POST", self._path(None, namespace), body))

    def apply(self, manifest: Manifest, *, force: bool = True) -> T:
        """Apply on the server. Without force, a field that another tool has set is a ConflictError."""
        body, name, namespace = self._one(manifest)
        body["metadata"].pop("managedFields", None)
        return self._read(self._kube.apply(self._path(name, namespace), body, force))

    def replace(self, manifest: Manifest) -> T:
        """Overwrite the object. With a resourceVersion, only if it has not changed since."""
        body, name, namespace = self._one(manifest)
        url = self._path(name, namespace)
        if body["metadata"].get("resourceVersion"):
            return self._read(self._kube.write("PUT", url, body))

        def overwrite() -> T:
            body["metadata"]["resourceVersion"] = self._kube.call("GET", url)["metadata"]["resourceVersion"]
            return self._read(self._kube.write("PUT", url, body))

        return _kube.until_no_conflict(overwrite)

    def patch(self, name: str, patch: Mapping[str, Any] | builtins.list[Any], *, namespace: str | None = None) -> T:
        """A mapping is a merge patch, in which None removes a field. A list is a JSON patch."""
        kind = "application/json-patch+json" if isinstance(patch, list) else "application/merge-patch+json"
        return self._read(self._kube.write("PATCH", self._path(name or "", namespace), plain(patch), kind))

    def get(self, name: str, *, namespace: str | None = None) -> T:
        return self._read(self._kube.call("GET", self._path(name or "", namespace)))

    def list(self, *, labels: str | None = None, namespace: str | None = None) -> builtins.list[T]:
        """labels is a selector, such as "team=risk"."""
        items = self._kube.call("GET", self._path(None, namespace), labelSelector=labels)["items"]
        return [self._read(item) for item in items]

    def delete(self, name: str, *, namespace: str | None = None) -> None:
        self._kube.call("DELETE", self._path(name or "", namespace))

    def watch(
        self,
        name: str | None = None,
        *,
        labels: str | None = None,
        namespace: str | None = None,
        timeout: float | None = None,
    ) -> Iterator[Event[T]]:
        """Yield an ADDED event for each existing object, and then an event for each change, until the timeout.

        A watch that drops is resumed. After one that has expired, what changed meanwhile is given as events.
        """
        self._path(name)
        url = self._path(None, namespace)
        query: Json = {"labelSelector": labels, "fieldSelector": name and f"metadata.name={name}"}
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        known: dict[str, Json] = {}
        version, pause, begun = None, 0.0, False
        while (left := min(deadline - time.monotonic(), WATCH_SECONDS)) > 0 or not begun:
            try:
                if version is None:
                    listed = self._kube.call("GET", url, seconds=max(left, 5), **query)
                    version, begun = listed["metadata"]["resourceVersion"], True
                    yield from self._differences(known, listed["items"])
                    continue
                resume = {"resourceVersion": version, "allowWatchBookmarks": True, "timeoutSeconds": math.ceil(left)}
                for line in self._kube.lines(url, left + 2, watch=True, **query, **resume):
                    event = json.loads(line)
                    kind, item = event["type"], event["object"]
                    if kind == "ERROR":
                        raise _kube.error_of(item["code"], item["message"])
                    version, pause = item["metadata"]["resourceVersion"], 0.0
                    if kind == "BOOKMARK":
                        continue
                    known[item["metadata"]["uid"]] = item
                    if kind == "DELETED":
                        del known[item["metadata"]["uid"]]
                    yield Event(kind, self._read(item))
            except (UnreachableError, json.JSONDecodeError):
                if not begun:
                    raise
            except ApiError as error:
                status = error.status or 0
                if not begun or not (status in (410, 429) or status >= 500):
                    raise
                if status in (410, 504):  # the version is too old, or too new for a restored cluster
                    version = None
            time.sleep(max(0, min(pause, deadline - time.monotonic())))
            pause = min(2 * pause + 0.1, LONGEST_PAUSE)

    def _differences(self, known: dict[str, Json], items: builtins.list[Json]) -> Iterator[Event[T]]:
        before = dict(known)
        known.clear()
        known.update((item["metadata"]["uid"], item) for item in items)
        for uid in before.keys() - known.keys():
            yield Event("DELETED", self._read(before[uid]))
        for uid, item in known.items():
            if uid not in before:
                yield Event("ADDED", self._read(item))
            elif before[uid]["metadata"]["resourceVersion"] != item["metadata"]["resourceVersion"]:
                yield Event("MODIFIED", self._read(item))
