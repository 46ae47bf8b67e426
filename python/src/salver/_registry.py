"""URIs of MLflow's registry. The Go package internal/mlregistry does the same for the CLI."""

import os
import re
import sys
from typing import Any

from ._schema import Json
from .errors import ForbiddenError, InvalidError, NotFoundError, UnreachableError

TRACKING = "MLFLOW_TRACKING_URI"
# An alias, a stage or "latest".
MUTABLE_URI = re.compile(r"(?i:models):/(?P<name>[^/@]+)(?:@(?P<alias>[\w-]+)|/(?P<stage>[^\d/@][^/@]*))/*")


def is_uri(value: Any) -> bool:
    return isinstance(value, str) and value.strip().lower().startswith(("models:/", "runs:/"))


def tracking_uri() -> str:
    """Return the server that this process uses, or "" if that is no server."""
    uri = str(sys.modules["mlflow"].get_tracking_uri()) if "mlflow" in sys.modules else os.environ.get(TRACKING, "")
    return uri.strip() if uri.strip().lower().startswith(("http://", "https://")) else ""


def without_credentials(url: str) -> str:
    return re.sub(r"//[^/]*@", "//", url, count=1)


def pinned(uri: str) -> str:
    """Return the URI of the version that an alias now stands for. Any other URI comes back as it is."""
    if not (found := MUTABLE_URI.fullmatch(uri.strip())):
        return uri
    if not (server := tracking_uri()):
        raise InvalidError(f"to find the version of {uri}, set {TRACKING} to the address of MLflow's tracking server")
    import httpx

    path, query = "get-latest-versions", {"name": found["name"]}
    if found["alias"]:
        path, query["alias"] = "alias", found["alias"]
    elif found["stage"].lower() != "latest":
        query["stages"] = found["stage"]
    user, password, token = (os.environ.get(f"MLFLOW_TRACKING_{x}", "") for x in ("USERNAME", "PASSWORD", "TOKEN"))
    # httpx logs the URL, so the URL's credentials are passed separately.
    user, password = user or httpx.URL(server).username, password or httpx.URL(server).password
    try:
        response = httpx.get(
            f"{without_credentials(server).rstrip('/')}/api/2.0/mlflow/registered-models/{path}",
            params=query,
            auth=(user, password) if user and password else None,
            headers={"authorization": f"Bearer {token.strip()}"} if token.strip() else {},
            timeout=60,
        )
        if response.status_code in (401, 403):
            raise ForbiddenError(f"MLflow refuses the credentials for {uri}", response.status_code)
        answer = response.json()
    except (httpx.HTTPError, ValueError) as error:  # the error's text may hold credentials
        raise UnreachableError(f"MLflow does not answer at {httpx.URL(server).host}: {type(error).__name__}") from None
    versions = [int(one["version"]) for one in [*answer.get("model_versions", []), answer.get("model_version")] if one]
    if not versions:
        raise NotFoundError(f"the registry has no {uri}. {answer.get('message', '')}".strip(), response.status_code)
    return f"models:/{found['name']}/{max(versions)}"


def pass_tracking(model: Json, uris: list[str]) -> None:
    """Give the pods this process's tracking server, unless they may have one already. Pass no credentials."""
    configured = model.get("envFrom") or any(variable["name"] == TRACKING for variable in model.get("env", []))
    if any(map(is_uri, uris)) and not configured and (server := tracking_uri()):
        model.setdefault("env", []).append({"name": TRACKING, "value": without_credentials(server)})
