"""Calls to the Kubernetes API, through the official client."""

import contextlib
import json
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from ._schema import Json
from .errors import ApiError, ConflictError, ForbiddenError, InvalidError, NotFoundError, UnreachableError

R = TypeVar("R")

GROUP_VERSION = "serving.salver.dev/v1beta1"
SERVICE_LABEL = "serving.salver.dev/inferenceservice"
COMPONENT_LABEL = "serving.salver.dev/component"
MODE_ANNOTATION = "serving.mode"

ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
WRITE = {"fieldManager": "salver-python", "fieldValidation": "Strict"}
CONNECT_SECONDS, READ_SECONDS = 10, 60
ERRORS: dict[int, type[ApiError]] = {
    400: InvalidError,
    401: ForbiddenError,
    403: ForbiddenError,
    404: NotFoundError,
    409: ConflictError,
    422: InvalidError,
}


def path(api_version: str, plural: str = "", namespace: str | None = None, name: str | None = None) -> str:
    # An empty name would address the whole collection, which DELETE would then empty.
    for part in (namespace, name):
        if part is not None and (not isinstance(part, str) or part in ("", ".", "..") or "/" in part):
            raise InvalidError(f"{part!r} is not a name")
    parts = ["namespaces" if namespace else None, namespace, plural, name]
    root = ("/apis/" if "/" in api_version else "/api/") + quote(api_version)
    return "/".join([root, *(quote(part, safe="") for part in parts if part)])


def error_of(status: int, body: bytes | str | None) -> ApiError:
    text = body.decode(errors="replace") if isinstance(body, bytes) else body or ""
    with contextlib.suppress(ValueError, KeyError, TypeError):
        text = json.loads(text)["message"]
    if status == 404 and text.startswith("404 page not found"):
        text = "the cluster does not know this kind of object; is Salver installed there?"
    # Server-side apply reports a misspelt field as an internal server error.
    kind = InvalidError if "failed to create typed patch object" in text else ERRORS.get(status, ApiError)
    return kind(text.strip() or f"the Kubernetes API answered {status}", status)


def until_no_conflict(read_and_write: Callable[[], R]) -> R:
    """Retry on a conflict. Conflicts are common, because the controller's status updates change the resourceVersion."""
    for tries in range(1, 10):
        with contextlib.suppress(ConflictError):
            return read_and_write()
        time.sleep(0.05 * tries)
    return read_and_write()


class Kube:
    """A connection to one cluster."""

    def __init__(self, kubeconfig: str | os.PathLike[str] | None, context: str | None) -> None:
        from kubernetes import client, config, dynamic

        self.configuration: Any = client.Configuration()
        file = os.fspath(kubeconfig) if kubeconfig else os.environ.get("KUBECONFIG") or "~/.kube/config"
        in_pod = "KUBERNETES_SERVICE_HOST" in os.environ
        has_file = any(Path(part).expanduser().is_file() for part in file.split(os.pathsep))
        # Whether the cluster's own addresses can be reached from here.
        self.inside = in_pod and not (has_file or kubeconfig or context)
        settings: Any = config
        try:
            if self.inside:
                settings.load_incluster_config(client_configuration=self.configuration)
                self.namespace = (ACCOUNT / "namespace").read_text().strip()
            elif not has_file:
                raise UnreachableError(f"there is no kubeconfig at {file}; set KUBECONFIG, or pass kubeconfig=")
            else:
                merger = settings.kube_config.KubeConfigMerger(file)
                # Of several files, kubectl takes the first one's context, and this library the last one's.
                current = (part.get("current-context") for part in merger.config_files.values())
                context = context or next(filter(None, current), None)
                settings.load_kube_config(file, context, self.configuration)
                chosen = merger.config["contexts"].get_with_name(context)
                self.namespace = chosen["context"].safe_get("namespace") or "default"
        except settings.ConfigException as error:
            raise UnreachableError(f"the cluster's configuration cannot be used: {error}") from error
        self._api: Any = client.ApiClient(self.configuration)
        untyped: Any = dynamic.DynamicClient
        self._dynamic: Any = untyped(self._api, discoverer=lambda *_: None)

    def close(self) -> None:
        self._api.rest_client.pool_manager.clear()

    @contextlib.contextmanager
    def open(
        self, method: str, url: str, body: Any, content_type: str, query: Json, seconds: float | None
    ) -> Iterator[Any]:
        """Yield the unread response. Errors become the SDK's exceptions, also while the response is read."""
        from kubernetes.client.exceptions import ApiException
        from urllib3.exceptions import HTTPError

        pairs = [(key, str(x).lower() if isinstance(x, bool) else x) for key, x in query.items() if x is not None]
        try:
            response = self._dynamic.request(
                method,
                url,
                body,
                query_params=pairs,
                content_type=content_type,
                serialize=False,
                _request_timeout=(min(CONNECT_SECONDS, seconds or CONNECT_SECONDS), seconds),
            )
            try:
                yield response
            finally:
                response.close()
                response.release_conn()
        except ApiException as error:
            if not error.status:
                raise UnreachableError(f"{self.configuration.host} cannot be reached: {error.reason}") from None
            raise error_of(error.status, error.body) from None
        except HTTPError as error:
            cause = getattr(error, "reason", error)
            raise UnreachableError(f"{self.configuration.host} cannot be reached: {cause}") from error

    def call(
        self,
        method: str,
        url: str,
        body: Any = None,
        content_type: str = "application/json",
        seconds: float = READ_SECONDS,
        **query: Any,
    ) -> Json:
        with self.open(method, url, body, content_type, query, seconds) as response:
            result: Json = json.loads(response.data)
            return result

    def lines(self, url: str, seconds: float | None, **query: Any) -> Iterator[bytes]:
        with self.open("GET", url, None, "application/json", query, seconds) as response:
            yield from response

    def apply(self, url: str, body: Json, force: bool) -> Json:
        return self.call("PATCH", url, body, "application/apply-patch+yaml", READ_SECONDS, force=force, **WRITE)

    def write(self, method: str, url: str, body: Any, content_type: str = "application/json") -> Json:
        return self.call(method, url, body, content_type, READ_SECONDS, **WRITE)

    def pods(self, namespace: str, service: str, component: str) -> list[Json]:
        selector = f"{SERVICE_LABEL}={service},{COMPONENT_LABEL}={component}"
        pods: list[Json] = self.call("GET", path("v1", "pods", namespace), labelSelector=selector)["items"]
        return pods
