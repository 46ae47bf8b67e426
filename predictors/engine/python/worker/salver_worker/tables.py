"""Builds the table that an estimator was trained on from a request's tensors."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .arrays import Array, Arrays


def parts(estimator: Any) -> Iterator[Any]:
    """Yield a fitted estimator, and those inside it that are given its columns by name."""
    yield estimator
    fields = getattr(estimator, "__dict__", {})
    for step in [*fields.get("steps", []), *fields.get("transformers_", []), *fields.get("transformer_list", [])]:
        yield from parts(step[1])
    if "best_estimator_" in fields:
        yield from parts(fields["best_estimator_"])


def text_columns(estimator: Any) -> dict[str, Any]:
    """Return the columns that held strings in training, each with what stood for a missing one."""
    found: dict[str, Any] = {}
    for part in parts(estimator):
        fields = getattr(part, "__dict__", {})
        seen = fields.get("categories_", [[value] for value in fields.get("statistics_", [])])
        for name, values in zip(fields.get("feature_names_in_", []), seen, strict=False):
            if any(isinstance(value, str) for value in values):
                found[name] = None if any(value is None for value in values) else np.nan
    return found


def category_columns(estimator: Any) -> list[int]:
    """Return the columns that XGBoost or LightGBM was given as pandas categories."""
    library = type(estimator).__module__.partition(".")[0]
    if library == "xgboost":
        return [i for i, kind in enumerate(booster_of(estimator).feature_types or []) if kind == "c"]
    if library == "lightgbm" and booster_of(estimator).pandas_categorical:
        params = booster_of(estimator).params
        return sorted(params.get("categorical_column") or params.get("categorical_feature") or [])
    return []


def booster_of(estimator: Any) -> Any:
    return estimator.get_booster() if hasattr(estimator, "get_booster") else getattr(estimator, "booster_", estimator)


class Table:
    def __init__(self, estimator: Any, width: int, names: list[str]) -> None:
        self.width, self.names = width, names
        self.text = text_columns(estimator)
        self.categories = category_columns(estimator)

    def __call__(self, inputs: Arrays) -> Any:
        """The server has put the columns in order, or sent one array of rows."""
        arrays = list(inputs.values())
        whole = len(arrays) == 1 and arrays[0].ndim != 1
        if not self.width and len(arrays) == 1:  # texts, as a vectorizer takes them
            return arrays[0][:, 0] if arrays[0].dtype == object and arrays[0].shape[1:] == (1,) else arrays[0]
        if whole and not self.names:
            return with_nan(arrays[0])
        columns = list(arrays[0].T) if whole else arrays
        if self.width and not self.names:
            return np.column_stack([with_nan(column) for column in columns])

        import pandas as pd

        names = self.names or list(inputs)
        frame = pd.DataFrame({name: self.column(name, column) for name, column in zip(names, columns, strict=True)})
        for i in self.categories:
            frame[names[i]] = as_category(frame[names[i]])
        return frame

    def column(self, name: str, values: Array) -> Any:
        if name not in self.text:
            return with_nan(values)
        import pandas as pd

        missing = pd.isna(values)
        if values.dtype != object and not missing.all():
            raise ValueError(f"the column {name!r} holds numbers; the model was trained on strings there")
        return pd.Series(np.where(missing, self.text[name], values.astype(object)), dtype=object)


def with_nan(values: Array) -> Array:
    """Turn None into NaN, which is what pandas reads an empty cell as."""
    if values.dtype != object:
        return values
    return np.where(np.equal(values, np.array(None)), np.array(np.nan, dtype=object), values)


def as_category(column: Any) -> Any:
    """Give whole numbers back their type, which a missing value or a table of floats took from them."""
    if column.dtype.kind == "f" and (column.dropna() % 1 == 0).all():
        return column.astype("category").cat.rename_categories(int)
    return column.astype("category")
