"""Uploads a model to a folder that is named by its content, so that no model ever overwrites another."""

import hashlib
import re
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import quote

import fsspec

from .errors import InvalidError, UnreachableError

EXTRAS = {"s3": "s3", "gs": "gcs", "az": "azure"}
# fsspec has several names for a store, and a pod knows one.
ALIASES = {"s3a": "s3", "gcs": "gs", "abfs": "az", "abfss": "az", "local": "file"}
AZURE_HOST = re.compile(r"(?:([^@/]+)@)?([a-z0-9]+)\.(?:dfs|blob)\.core\.windows\.net/(.*)")
# Small files are uploaded in parallel to hide the store's latency. Large files go one at a time, to limit memory.
PARALLEL, SMALL_BYTES = 10, 16 << 20


def digest(files: Mapping[str, bytes | Path]) -> str:
    whole = hashlib.sha256()
    for name, content in sorted(files.items()):
        one = hashlib.sha256()
        if isinstance(content, bytes):
            one.update(content)
        else:
            with content.open("rb") as stream:
                while block := stream.read(1 << 20):
                    one.update(block)
        whole.update(name.encode() + b"\0" + one.digest())
    return whole.hexdigest()[:20]


def upload(files: Mapping[str, bytes | Path], destination: str, options: Mapping[str, Any]) -> str:
    """Return the folder's URI, as a pod reads it. Files that are there already are not sent again."""
    if re.search(r"://[^/]*:.*@", destination):
        raise InvalidError("upload_to holds a password, which would be stored with the service; use storage_options=")
    scheme, separator, rest = destination.partition("://")
    if not separator:
        raise InvalidError(
            f"upload_to is {destination!r}; give a URI that the pods can read, such as s3://models/churn"
        )
    scheme = ALIASES.get(scheme.lower(), scheme.lower())
    path, account = f"{rest.rstrip('/')}/{digest(files)}", None
    if scheme == "az":
        path, account = split_azure(path, options)
        options = {**options, "account_name": account} if account else options
    uri = f"{scheme}://{path}"
    try:
        # A listing that another upload cached would hide what has been deleted since.
        store, folder = fsspec.core.url_to_fs(uri, skip_instance_cache=True, **options)
    except ImportError as error:
        extra = EXTRAS.get(scheme)
        raise InvalidError(f'{scheme}:// needs pip install "salver[{extra}]"' if extra else str(error)) from None
    except ValueError as error:
        raise InvalidError(f"upload_to cannot be used: {error}") from None

    def send(name: str, content: bytes | Path) -> None:
        target = f"{folder}/{name}"
        if is_uploaded(store, target, size_of(content)):
            return
        if scheme == "file":  # in a bucket, this would create the bucket that a typo names
            store.makedirs(target.rpartition("/")[0], exist_ok=True)
        if isinstance(content, bytes):
            store.pipe_file(target, content)
        else:
            store.put_file(str(content), target)

    # The first file is uploaded alone, so that one thread opens the connection and a wrong bucket fails once.
    together = {name: content for name, content in list(files.items())[1:] if size_of(content) <= SMALL_BYTES}
    try:
        for name, content in files.items():
            if name not in together:
                send(name, content)
        with ThreadPoolExecutor(PARALLEL) as threads:
            list(threads.map(send, together, together.values()))
    except Exception as error:  # each store's library has exceptions of its own
        raise UnreachableError(f"the upload to {destination} failed: {type(error).__name__}: {error}") from error
    return f"https://{account}.blob.core.windows.net/{quote(path)}" if account else uri


def size_of(content: bytes | Path) -> int:
    return len(content) if isinstance(content, bytes) else content.stat().st_size


def split_azure(path: str, options: Mapping[str, Any]) -> tuple[str, str | None]:
    """Return CONTAINER/PATH, and the account if the URI names it, as CONTAINER@ACCOUNT.dfs.core.windows.net does."""
    if not (match := AZURE_HOST.fullmatch(path)):
        if "@" in path.partition("/")[0]:
            raise InvalidError(
                "upload_to must be az://CONTAINER/PATH or abfs://CONTAINER@ACCOUNT.dfs.core.windows.net/PATH"
            )
        return path, None
    container, account, rest = match.groups()
    if options.get("account_name", account) != account:
        raise InvalidError(f"upload_to names the account {account}, and storage_options {options['account_name']}")
    return f"{container}/{rest}" if container else rest, account


def is_uploaded(store: Any, target: str, size: int) -> bool:
    try:
        return bool(store.size(target) == size)
    except OSError:  # the file is absent, or these credentials may only write
        return False
