"""Finds out whether a Hugging Face model can run on ONNX Runtime, from the names of its files."""

import os
from collections.abc import Collection
from pathlib import PurePosixPath
from urllib.parse import quote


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
