"""Saves a model in the form whose served answers equal its own predict."""

import json
import math
import os
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from salver_schema.parts import HIDDEN_PRECISION, hides_precision

from . import _examples, _paths, _pickling, _warnings
from .errors import InvalidError
from .graph import Graph

# This file beside the model has the settings of a scikit-learn estimator that the booster's own file lacks.
ESTIMATOR_FILE = "salver-estimator.json"
WITHOUT_PYTHON = ("xgboost", "lightgbm", "onnx", "salver", "gguf")


@dataclass
class Saved:
    format: str
    files: dict[str, bytes | Path]
    # What will serve a fitted model that could have been exported, in a sentence for the user.
    engine: str = ""


def save(
    model: Any,
    format_name: str | None,
    requirements: list[str] | None,
    libraries: Callable[[], dict[str, str]],
    example: Any = None,
) -> Saved:
    """libraries gives the runtime's versions, and is called only for a pickle."""
    if isinstance(model, Graph):
        raise InvalidError("a graph is no file; deploy it, or export each of its models and name those in its YAML")
    wanted = format_name and format_name.strip().lower()
    if _paths.is_path(model):
        files = _paths.files_of(Path(model).expanduser())
        saved = Saved(wanted or _paths.format_of(files), dict(files))
    else:
        native = None if wanted == "sklearn" else save_native(model)
        saved = native or Saved("sklearn", dict(_pickling.save(model, requirements is None, libraries)))
        if wanted not in (None, saved.format):
            raise InvalidError(
                f"this {type(model).__name__} is saved as {saved.format}, not {wanted}; leave format out"
            )
    add_requirements(saved, requirements)
    add_schema(saved, model, example)
    return saved


def add_requirements(saved: Saved, requirements: list[str] | None) -> None:
    if isinstance(requirements, (str, bytes, os.PathLike)):
        raise InvalidError('requirements takes a list of lines, such as ["numpy==2.3.0"]')
    if requirements:
        if saved.format in WITHOUT_PYTHON:
            raise InvalidError(f"{saved.format} is served with no Python, so requirements would have no effect")
        saved.files[_paths.REQUIREMENTS] = "".join(f"{line}\n" for line in requirements).encode()


def add_schema(saved: Saved, model: Any, example: Any) -> None:
    stored = _paths.is_path(model)
    if saved.format == "salver" and example is not None:
        raise InvalidError("an exported model has its schema inside it; give example= when you export the model")
    schema = None if example is None else _examples.write(None if stored else model, example, saved.format)
    if schema:
        saved.files[(_paths.folder_of(saved.files) if stored else "") + _examples.FILE] = schema
    if saved.format == "sklearn" and not stored and (unknown := _examples.unknown_columns(model, schema)):
        advice = "Give an example that has values in them" if schema else "Pass example=X.head(200)"
        _warnings.warn(
            f"{_warnings.UNKNOWN_TYPES}, as a step of your own reads them: {', '.join(unknown[:20])}. "
            f"Each request then decides them, which can change answers. {advice}"
        )
    elif saved.format == "sklearn" and not (stored or schema) and hides_precision(model):
        _warnings.warn(f"{HIDDEN_PRECISION}. Pass example=X.head(200)")


def save_native(model: Any) -> Saved | None:
    """A subclass may predict in its own way, so only the libraries' own classes count."""
    library = type(model).__module__.partition(".")[0]
    if not is_fitted(model, library):
        raise InvalidError(f"this {type(model).__name__} is not fitted; call fit first")
    if type(model).__name__ == "ModelProto":
        return Saved("onnx", {"model.onnx": model.SerializeToString()})
    # The class CatBoost itself gives raw scores, where the file's loss would suggest labels. So it is pickled.
    if library == "catboost" and type(model).__name__ != "CatBoost":
        with tempfile.TemporaryDirectory() as folder:
            model.save_model(str(file := Path(folder, "model.cbm")))
            return Saved("catboost", {file.name: file.read_bytes()})
    if library == "xgboost":
        return save_xgboost(model) if hasattr(model, "get_booster") else booster_file("xgboost", model, {})
    if library == "lightgbm":
        return save_lightgbm(model) if hasattr(model, "booster_") else booster_file("lightgbm", model, {})
    return None


def is_fitted(model: Any, library: str) -> bool:
    if library == "catboost":
        return bool(model.is_fitted())
    if library != "sklearn":
        return not hasattr(model, "__sklearn_is_fitted__") or bool(model.__sklearn_is_fitted__())
    try:
        sys.modules["sklearn.utils.validation"].check_is_fitted(model)
    except (ValueError, TypeError):
        return False
    return True


def booster_file(format_name: str, booster: Any, estimator: dict[str, Any]) -> Saved:
    if type(booster).__name__ != "Booster":
        raise InvalidError(f"a {type(booster).__name__} is no model; give the Booster or the estimator")
    if format_name == "xgboost":
        saved = Saved(format_name, {"model.ubj": bytes(booster.save_raw("ubj"))})
    else:  # model_to_string stops at best_iteration, as predict does
        saved = Saved(format_name, {"model.txt": booster.model_to_string().encode()})
    if estimator:
        saved.files[ESTIMATOR_FILE] = json.dumps({"formatVersion": 1, **estimator}).encode()
    return saved


def save_xgboost(model: Any) -> Saved | None:
    """Return None for the classifiers whose predict is not the likeliest of several classes."""
    booster = model.get_booster()
    estimator: dict[str, Any] = {}
    learner = json.loads(booster.save_config())["learner"]
    if hasattr(model, "predict_proba"):
        parameters, objective = learner["learner_model_param"], learner["objective"]["name"]
        binary = objective == "binary:logistic" and int(parameters.get("num_target", 1)) == 1
        several = objective in ("multi:softprob", "multi:softmax") and int(parameters["num_class"]) > 2
        if not (binary or several):
            return None
        estimator["classes"] = list(range(max(2, int(parameters["num_class"]))))
    if model.missing is not None and not math.isnan(model.missing):
        if math.isinf(model.missing):
            return None
        estimator["missing"] = float(model.missing)
    if booster.attr("best_iteration") is not None and learner["gradient_booster"]["name"] != "gblinear":
        booster = booster[: int(booster.attr("best_iteration")) + 1]
    return booster_file("xgboost", booster, estimator)


def save_lightgbm(model: Any) -> Saved | None:
    if model.get_params().get("pred_early_stop"):  # the native engine adds up every tree
        return None
    if not hasattr(model, "predict_proba"):
        return booster_file("lightgbm", model.booster_, {})
    classes = model.classes_.tolist()
    objectives = ("binary",) if len(classes) == 2 else ("multiclass", "softmax", "multiclassova")
    kinds = {type(label) for label in classes}
    if model.objective_ not in objectives or len(kinds) > 1 or not kinds <= {str, int, float, bool}:
        return None
    return booster_file("lightgbm", model.booster_, {"classes": classes})
