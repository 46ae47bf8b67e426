"""The objects that a fitted model is made of."""

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np

LIBRARIES = ("sklearn", "xgboost", "lightgbm")
# These steps look at all rows together, or draw random numbers, even when they only transform or predict.
JOINT = ("NMF", "MiniBatchNMF", "IterativeImputer", "DummyClassifier")


def library_of(value: Any) -> str:
    """Return the top module of an object's class, or of a function."""
    if isinstance(value, functools.partial):
        return library_of(value.func)
    owner = value if callable(value) and hasattr(value, "__qualname__") else type(value)
    return str(getattr(owner, "__module__", None) or "").partition(".")[0]


def is_a(value: Any, *names: str) -> bool:
    """Go by the names of the classes, so that no library need be imported."""
    return any(kind.__name__ in names for kind in type(value).__mro__)


def fields_of(value: Any) -> dict[str, Any]:
    return getattr(value, "__dict__", {})


def is_step(value: Any) -> bool:
    if isinstance(value, type) or not hasattr(value, "__dict__"):
        return False
    return any(hasattr(type(value), method) for method in ("transform", "predict", "predict_proba"))


def parts(model: Any) -> Iterator[tuple[str, Any]]:
    """Yield the model and every step inside it, each with its path, such as "columns > dates"."""
    seen: set[int] = set()

    def visit(value: Any, path: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
        if isinstance(value, tuple) and len(value) > 1 and isinstance(value[0], str) and is_step(value[1]):
            yield from visit(value[1], (*path, value[0]))
        elif isinstance(value, (list, tuple)) and value and not isinstance(value[0], (str, int, float)):
            for item in value:
                yield from visit(item, path)
        elif (value is model or is_step(value)) and id(value) not in seen:
            seen.add(id(value))
            yield " > ".join(path), value
            for inner in fields_of(value).values():
                yield from visit(inner, path)

    return visit(model, ())


def works_on_numbers(function: Any) -> bool:
    """Whether a FunctionTransformer's function is one of NumPy's element-wise ones, or scikit-learn's own check."""
    return isinstance(function, np.ufunc) or library_of(function) == "sklearn"


def changes_nothing(function: Any) -> bool:
    return function is None or function is np.ravel


def is_own(step: Any) -> bool:
    """Whether a step runs code that is not the libraries', and so may do anything with its rows."""
    if library_of(step) not in LIBRARIES:
        return True
    functions = [fields_of(step).get(name) for name in ("func", "inverse_func")]
    return not all(changes_nothing(function) or works_on_numbers(function) for function in functions)


def has_own_code(model: Any) -> bool:
    return any(is_own(step) for _, step in parts(model))


def has_independent_rows(model: Any) -> bool:
    return not any(is_own(step) or is_a(step, *JOINT) for _, step in parts(model))


HIDDEN_PRECISION = (
    "the model does not show whether it was trained on float32 or float64, and with a scaler before trees or bins "
    "that changes answers"
)


def hides_precision(model: Any) -> bool:
    """Whether a scaler that does not record its input's precision is combined with thresholds that depend on it."""
    inside = [step for _, step in parts(model)]
    scales = any(is_a(step, "StandardScaler", "PowerTransformer", "QuantileTransformer") for step in inside)
    splitters = ("XGBModel", "LGBMModel", "BaseDecisionTree", "BaseGradientBoosting", "BaseHistGradientBoosting")
    return scales and any(is_a(step, *splitters, "KBinsDiscretizer") for step in inside)
