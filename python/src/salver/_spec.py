"""Edits of a component's spec, from the arguments of deploy and canary."""

from collections.abc import Mapping
from typing import Any

from ._schema import Json, plain, unknown_name
from .errors import InvalidError
from .history import CANARY, model_key
from .types import Graph, Model, Predictor, Rollout

MODEL_FIELDS = {field.name: field.metadata["key"] for field in Model.wire_fields()}
PREDICTOR_FIELDS = {
    field.name: field.metadata["key"]
    for field in Predictor.wire_fields()
    if field.metadata["holds"] not in ("Model", "ModelSource", "Graph", "[]Container")
}
GRAPH = "graph"
# The fields of a model that a graph has too.
GRAPH_KEYS = {field.metadata["key"] for field in Graph.wire_fields()} & set(MODEL_FIELDS.values())
ROLLOUT_FIELDS = {field.name: field.metadata["key"] for field in Rollout.wire_fields()}
# A change of format removes these fields, because they rarely suit another format's runtime.
RUNTIME_FIELDS = ("runtime", "runtimeVersion", "image", "command")
PICKLED, EXPORTED = "sklearn", "salver"
# When the SDK chooses to export a model, this annotation holds the format that the caller would expect.
EXPORTED_FROM = "serving.salver.dev/exported-from"


def check_fields(fields: Mapping[str, Any]) -> None:
    known = MODEL_FIELDS.keys() | PREDICTOR_FIELDS.keys()
    for name in fields.keys() - known:
        raise InvalidError(unknown_name("a predictor", name, known))
    rollout_of(fields.get("rollout"))


def rollout_of(given: Any) -> Json | None:
    """Return the rollout block as JSON. A dict may have the field names of types.Rollout or of the YAML."""
    if given is None or isinstance(given, Rollout):
        return None if given is None else given.to_dict()
    if not isinstance(given, Mapping):
        raise InvalidError(f"rollout is a {type(given).__name__}; give a dict, {{}} for the defaults, or None")
    for name in given.keys() - ROLLOUT_FIELDS.keys() - set(ROLLOUT_FIELDS.values()):
        raise InvalidError(unknown_name("rollout", str(name), ROLLOUT_FIELDS))
    return {str(ROLLOUT_FIELDS.get(name, name)): plain(value) for name, value in given.items() if value is not None}


def served_key(component: Json) -> str | None:
    """Return the key of the component's model or graph."""
    return GRAPH if GRAPH in component else model_key(component)


def model_of(component: Json) -> Json:
    """Return the component's model or graph, for editing. A shorthand such as xgboost: is expanded first."""
    key = served_key(component)
    if key is None:
        raise InvalidError("the service runs its own container, and has no model to change")
    if key not in ("model", GRAPH):
        component["model"] = {"modelFormat": {"name": key}, **component.pop(key)}
    model: Json = component.get(GRAPH) or component["model"]
    return model


def format_of(component: Json) -> str | None:
    key = served_key(component)
    name: str | None = component[key]["modelFormat"]["name"].strip().lower() if key == "model" else key
    return name


def find_model(component: Json) -> Json:
    """Return the component's model without editing the component, or {} for a graph or a custom container."""
    model: Json = component.get(model_key(component) or "", {})
    return model


def pickled_model(component: Json) -> Json:
    """Return the component's model if its format is sklearn, and otherwise {}."""
    return find_model(component) if format_of(component) == PICKLED else {}


def serves_many(component: Json) -> bool:
    return bool(find_model(component).get("multiModel"))


def uris_of(component: Json) -> list[str]:
    models = [node.get("model") for node in component.get(GRAPH, {}).get("nodes", [])]
    return [model["storageUri"] for model in [*models, find_model(component)] if model]


def container_of(model: Json) -> Json:
    """Return the settings that a service keeps when it goes from one model to a graph, or back."""
    return {key: value for key, value in model.items() if key in GRAPH_KEYS and key not in RUNTIME_FIELDS}


def drop_best_iteration(model: Json) -> None:
    if "--best-iteration" in model.get("args", []):
        model["args"].remove("--best-iteration")


def set_graph(component: Json, nodes: list[Json]) -> None:
    if GRAPH not in component:
        component.pop("containers", None)
        component[GRAPH] = container_of(component.pop(model_key(component) or "", {}))
        drop_best_iteration(component[GRAPH])  # the flag applied only to the replaced model
    component[GRAPH]["nodes"] = nodes


def set_model(component: Json, uri: str, format_name: str, *, uploaded: bool) -> None:
    if GRAPH in component:
        kept = container_of(component.pop(GRAPH))
        component["model"] = {"modelFormat": {"name": format_name}, "storageUri": uri, **kept}
    if model_key(component) is None:
        component.pop("containers", None)
        component["model"] = {"modelFormat": {"name": format_name}, "storageUri": uri}
    model = model_of(component)
    if format_of(component) != format_name.strip().lower():
        model["modelFormat"] = {"name": format_name}
        for key in RUNTIME_FIELDS:
            model.pop(key, None)
    if uploaded:  # a saved estimator is already cut at its best iteration
        drop_best_iteration(model)
    model["storageUri"] = uri


def set_fields(component: Json, fields: Mapping[str, Any], secret: str | None, service_account: str | None) -> None:
    """None removes a field. A field of both pod and container, such as security_context, is set on the container."""
    for name, value in fields.items():
        if name == "env" and isinstance(value, Mapping):
            value = [{"name": key, "value": str(text)} for key, text in value.items()]
        if name == "rollout":
            value = rollout_of(value)
        if name == "multi_model":  # history omits false, so a spec with false would never match its entry
            value = value or None
        if GRAPH in component and value is not None and MODEL_FIELDS.get(name, "env") not in GRAPH_KEYS:
            raise InvalidError(f"{name} is for one model, and the service is a graph; leave it out")
        holder, key = (
            (model_of(component), MODEL_FIELDS[name]) if name in MODEL_FIELDS else (component, PREDICTOR_FIELDS[name])
        )
        holder.pop(key, None)
        if value is not None:
            holder[key] = plain(value)
    if service_account:
        component["serviceAccountName"] = service_account
    if secret:
        # The last source wins, so a new Secret overrides the one before it.
        source, model = {"secretRef": {"name": secret}}, model_of(component)
        model["envFrom"] = [*(other for other in model.get("envFrom", []) if other != source), source]


def set_canary(component: Json, percent: int | None) -> None:
    component.pop(CANARY, None)
    if percent is not None:
        component[CANARY] = plain(percent)
