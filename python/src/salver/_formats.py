"""Chooses a model's format when the caller gives none."""

import os
import re
from collections.abc import Mapping
from typing import Any

from . import _spec
from ._paths import SUFFIXES
from ._runtimes import LIBRARIES, Runtimes
from ._schema import Json
from .types import InferenceService

# The server accepts each of these spellings of the flag.
NATIVE_OFF = {f"--native={word}" for word in ("0", "f", "false")}


def format_of_uri(uri: str) -> str | None:
    if re.search(r"\.gguf($|[:?])", uri, re.IGNORECASE):
        return "gguf"
    return "huggingface" if uri.lower().startswith("hf://") else None


def inherited_format(isvc: InferenceService, uri: str) -> str | None:
    """Return the format for a service's new URI: the current one, except between a pickle and an export."""
    present = isvc.spec.predictor.to_dict()
    current, by_suffix = _spec.format_of(present), SUFFIXES.get(os.path.splitext(uri.partition("?")[0])[1].lower())
    model = _spec.find_model(present)
    if current == _spec.GRAPH:
        return None
    if current == _spec.PICKLED and by_suffix == _spec.EXPORTED and not any(map(model.get, _spec.RUNTIME_FIELDS)):
        return by_suffix
    if current != _spec.EXPORTED or uri == model["storageUri"] or by_suffix == current:
        return current
    # The format sklearn serves pickles and exports, and a caller who never asked for an export expects sklearn.
    exported_from = (isvc.metadata.annotations or {}).get(_spec.EXPORTED_FROM)
    return by_suffix if by_suffix == _spec.PICKLED else exported_from or current


def pickle_reason_in_spec(present: Json, fields: Mapping[str, Any]) -> str | None:
    """Return the setting that requires a pickle, or None. Runtime fields of another format do not count."""
    model = _spec.find_model(present)
    kept = _spec.pickled_model(present)
    for name, key in _spec.MODEL_FIELDS.items():
        if key in _spec.RUNTIME_FIELDS and fields.get(name, kept.get(key)):
            return f"the service sets {name}"
    if NATIVE_OFF & {str(arg).lower() for arg in fields.get("args", model.get("args")) or []}:
        return "the service's args turn the native engine off"
    return None


def pickle_reason_in_cluster(runtimes: Runtimes, present: Json) -> str | None:
    if _spec.format_of(present) == _spec.EXPORTED and present["model"].get("runtime"):
        return None
    if runtimes.scopes is None:
        return "you may not list the runtimes"
    if not runtimes.select(_spec.EXPORTED):
        return f"the cluster has no runtime for the format {_spec.EXPORTED}"
    # Another project's server may have other routes and answers, so the SDK never moves a service off it.
    other = runtimes.select(_spec.PICKLED)
    if other and other.metadata.name != "salver-python" and LIBRARIES not in (other.metadata.annotations or {}):
        return f"the runtime {other.metadata.name} serves the pickles here"
    return None
