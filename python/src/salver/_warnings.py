"""Shows the user which engine serves a new model, and what its pod has doubts about."""

from __future__ import annotations

import contextlib
import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from . import _display, _routes, _spec, keys
from ._schema import Json
from .errors import ModelWarning, SalverError

if TYPE_CHECKING:
    from .service import Service, Side

SECONDS = 5
# The server's warning starts with the same words.
UNKNOWN_TYPES = "the types of these columns are not known"
IN_PYTHON = "Python serves the model, and not the native engine"


def warn(message: str) -> None:
    """Point at the user's own line."""
    level, frame = 1, sys._getframe()
    while frame.f_back and Path(frame.f_code.co_filename).parent == Path(__file__).parent:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, ModelWarning, stacklevel=level)


def show(service: Service, *, types_too: bool, engine: str = "") -> None:
    """engine is what the SDK expects to serve the model. It is shown where no pod tells.

    A booster whose answers differ does not start, so it has nothing to show. Many models would all have to load.
    """
    predictor = service.spec.predictor.to_dict()
    format_name = _spec.format_of(predictor)
    asks = format_name not in ("xgboost", "lightgbm", "gguf") and not _spec.serves_many(predictor) and service.ready
    state = fetch(service) if asks else {}
    if format_name in (_spec.PICKLED, _spec.EXPORTED, "mlflow") and (told := engine_of(state, format_name, engine)):
        _display.say(f"{service.name}: {told}", shown=service._client.progress)
    for message in state.get("warnings", []):
        if types_too or UNKNOWN_TYPES not in message:
            warn(f"{service.name}: {message}")


def engine_of(state: Json, format_name: str, expected: str) -> str:
    if state.get("engine") == "python" and state.get("why_python"):
        return f"{IN_PYTHON}: {state['why_python']}"
    if state.get("engine") != "native":
        return expected
    if format_name == _spec.EXPORTED:
        return "The native engine serves the model, with no Python in the pod"
    return "The native engine serves the model, in the runtime for Python models"


def credentials(service: Service) -> dict[str, str] | None:
    """Return the headers that let the deployer in, or None. The service's own key works even if the others are new."""
    if not service.spec.auth:
        return {}
    own = ""
    with contextlib.suppress(SalverError):
        own = service.keys()._own_in_use()
    return keys._with_key({}, own or service._client._api_key) or None


def fetch(service: Service) -> Json:
    """Ask a pod of the new template: the URL may be out of reach, or lead to a transformer or the model before."""
    import httpx

    from ._forward import Forward

    template = (service.status.components or {})["predictor"].template
    headers = credentials(service)
    if headers is None:
        warn(f"{service.name}: the model's warnings cannot be shown without a key; give api_key=, or see logs()")
        return {}
    tunnel = Forward(service._client._kube, service.namespace, service.name, "predictor", template, 0)
    with (
        contextlib.closing(tunnel),
        contextlib.suppress(httpx.HTTPError, ValueError, LookupError, TypeError),
        httpx.Client(base_url=tunnel.url, headers=headers, timeout=SECONDS, trust_env=False) as pod,
    ):
        name = pod.get("/v1/models").json()["models"][0]
        return dict(pod.get(f"/v1/models/{name}").json())
    if "Forbidden" in str(tunnel.error):
        side: Side | None = "latest" if any(target.tag for target in _routes.targets(service)) else None
        options = {"api_key": headers["authorization"].removeprefix("Bearer ")} if headers else {}
        with (
            contextlib.suppress(SalverError),
            service.predictor(side, port_forward=False, timeout=SECONDS, **options) as client,
        ):
            return dict(client.metadata())
    return {}
