"""After a deploy, shows which engine serves the model and which warnings its pod reports."""

import contextlib
from collections.abc import Callable

from . import _display, _routes, _spec, _waiting, keys
from ._kube import Kube
from ._schema import Json
from ._warnings import IN_PYTHON, UNKNOWN_TYPES, warn
from .errors import SalverError
from .predictor import Predictor
from .types import InferenceService

TIMEOUT_SECONDS = 5


def show(
    isvc: InferenceService, fetch: Callable[[], Json], *, expected_engine: str, types_checked: bool, progress: bool
) -> None:
    """fetch returns the model's state from a pod. expected_engine is shown if the pod does not name its engine.

    types_checked says that the SDK has already warned about unknown column types, when it saved the model.
    """
    name, predictor = isvc.metadata.name, isvc.spec.predictor.to_dict()
    format_name = _spec.format_of(predictor)
    # A booster whose answers differ does not start, so it has no warnings. Many models would all have to be loaded.
    skip = format_name in ("xgboost", "lightgbm", "gguf") or _spec.serves_many(predictor)
    state = fetch() if not skip and _waiting.is_ready(isvc) else {}
    has_two_engines = format_name in (_spec.PICKLED, _spec.EXPORTED, "mlflow")
    if has_two_engines and (engine := engine_of(state, format_name, expected_engine)):
        _display.say(f"{name}: {engine}", shown=progress)
    for message in state.get("warnings", []):
        if not (types_checked and UNKNOWN_TYPES in message):
            warn(f"{name}: {message}")


def engine_of(state: Json, format_name: str | None, expected: str) -> str:
    if state.get("engine") == "python" and state.get("why_python"):
        return f"{IN_PYTHON}: {state['why_python']}"
    if state.get("engine") != "native":
        return expected
    if format_name == _spec.EXPORTED:
        return "The native engine serves the model, with no Python in the pod"
    return "The native engine serves the model, in the runtime for Python models"


def fetch_state(kube: Kube, isvc: InferenceService, api_key: str | None, connect: Callable[..., Predictor]) -> Json:
    """Return the model's state from a pod of the new template, or {} if no pod answers.

    The service's URL may be unreachable, or lead to a transformer or the previous model. So connect, which is
    Service.predictor, is used only if the user may not port-forward.
    """
    import httpx

    from ._forward import Forward

    name, template = isvc.metadata.name or "", _routes.components(isvc)["predictor"].template
    headers = keys._with_key({}, api_key) if isvc.spec.auth else {}
    if isvc.spec.auth and not headers:
        warn(f"{name}: the model's warnings cannot be shown without a key; give api_key=, or see logs()")
        return {}
    tunnel = Forward(kube, isvc.metadata.namespace or "", name, "predictor", template, 0)
    with (
        contextlib.closing(tunnel),
        contextlib.suppress(httpx.HTTPError, ValueError, LookupError, TypeError),
        httpx.Client(base_url=tunnel.url, headers=headers, timeout=TIMEOUT_SECONDS, trust_env=False) as pod,
    ):
        model = pod.get("/v1/models").json()["models"][0]
        return dict(pod.get(f"/v1/models/{model}").json())
    if "Forbidden" in str(tunnel.error):
        side = "latest" if any(target.tag for target in _routes.targets(isvc)) else None
        options = {"api_key": headers["authorization"].removeprefix("Bearer ")} if headers else {}
        with (
            contextlib.suppress(SalverError),
            connect(side, port_forward=False, timeout=TIMEOUT_SECONDS, **options) as client,
        ):
            return dict(client.metadata())
    return {}
