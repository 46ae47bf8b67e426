"""What the SDK needs to know of a cluster's runtimes."""

from __future__ import annotations

import os
from collections.abc import Collection
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from . import _spec
from .errors import ForbiddenError

if TYPE_CHECKING:
    from .client import Client

LIBRARIES = "serving.salver.dev/libraries"
# These have the libraries that salver-python lacks. No format selects them, so that no stored service changes.
LIBRARY_RUNTIMES = {"pytorch": "salver-torch", "huggingface": "salver-torch", "tensorflow": "salver-tensorflow"}


def libraries(client: Client, namespace: str, name: str | None) -> dict[str, str]:
    """Return the versions in the runtime that would load a pickle, or none if they cannot be known."""
    runtime = selected(runtimes(client, namespace) or [], _spec.PICKLED, name)
    listed = (runtime.metadata.annotations or {}).get(LIBRARIES, "") if runtime else ""
    return dict(word.split("=", 1) for word in listed.split() if "=" in word)


def runtimes(client: Client, namespace: str) -> list[list[Any]] | None:
    """Return the namespace's and then the cluster's, or None if they cannot be known."""
    try:
        return [client.runtimes.list(namespace=namespace), client.cluster_runtimes.list()]
    except ForbiddenError:
        return None


def selected(scopes: list[list[Any]], format_name: str, name: str | None) -> Any:
    """Return the runtime that the controller would pick for a format, or None."""
    for scope in scopes:
        fitting = [
            (entry.priority or 0, runtime)
            for runtime in scope
            for entry in runtime.spec.supported_model_formats
            if entry.name.lower() == format_name and (runtime.metadata.name == name if name else entry.auto_select)
        ]
        if fitting:
            return max(fitting, key=lambda pair: pair[0])[1]
    return None


def library_runtime(client: Client, namespace: str, format_name: str, uri: str, files: Collection[str]) -> str | None:
    """Return the runtime that a model must name to find its library. files are those of an upload."""
    name = LIBRARY_RUNTIMES.get(format_name)
    if not name or any(PurePosixPath(file).name == "requirements.txt" for file in files):
        return None
    if (scopes := runtimes(client, namespace)) is not None:
        usual = selected(scopes, format_name, None)
        if not usual or usual.metadata.name != "salver-python" or not selected(scopes, format_name, name):
            return None
    return None if format_name == "huggingface" and runs_on_onnx(files or hub_files(uri)) else name


def runs_on_onnx(names: Collection[str]) -> bool:
    """The server has the same rule, in storage.ONNXFileOf."""
    if "tokenizer.json" not in names or "generation_config.json" in names or any("_Dense/" in x for x in names):
        return False
    files = [x for x in map(PurePosixPath, names) if x.suffix == ".onnx" and str(x.parent) in (".", "onnx")]
    return len(files) == 1 or any(file.name == "model.onnx" for file in files)


def hub_files(uri: str) -> list[str]:
    """Return none where they cannot be known, as salver-torch runs both kinds of weights."""
    import httpx

    scheme, _, rest = uri.partition("://")
    name, _, revision = rest.partition(":")
    parts = name.strip("/").split("/", 2)
    if scheme.lower() != "hf" or len(parts) < 2:
        return []
    endpoint, token = os.environ.get("HF_ENDPOINT") or "https://huggingface.co", os.environ.get("HF_TOKEN", "").strip()
    url = f"{endpoint.rstrip('/')}/api/models/{quote('/'.join(parts[:2]))}/tree/{quote(revision or 'main', safe='')}"
    folder = "".join(f"{part}/" for part in parts[2:])
    try:
        headers = {"authorization": f"Bearer {token}"} if token else {}
        answer = httpx.get(url, params={"recursive": "true"}, headers=headers, timeout=10, follow_redirects=True)
        paths = [entry["path"] for entry in answer.raise_for_status().json()]
    except (httpx.HTTPError, ValueError, LookupError, TypeError):
        return []
    return [path.removeprefix(folder) for path in paths if path.startswith(folder)]
