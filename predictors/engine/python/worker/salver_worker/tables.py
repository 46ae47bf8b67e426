"""Builds the table that an estimator was trained on from a request's tensors."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from .arrays import Array, Arrays

MAX_CODES = 2**16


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


def category_columns(estimator: Any) -> dict[int, Callable[[Any], Any]]:
    """Return the columns that XGBoost or LightGBM was given as pandas categories, each with its converter."""
    library = type(estimator).__module__.partition(".")[0]
    if library == "xgboost":
        booster = booster_of(estimator)
        columns = [i for i, kind in enumerate(booster.feature_types or []) if kind == "c"]
        stored = stored_categories(booster) if columns else []
        return {i: partial(as_known_category, stored[i] if stored else []) for i in columns}
    if library == "lightgbm" and booster_of(estimator).pandas_categorical:
        # LightGBM matches them to those of training by value.
        params = booster_of(estimator).params
        columns = params.get("categorical_column") or params.get("categorical_feature") or []
        return dict.fromkeys(columns, lambda column: column.astype("category"))
    return {}


def stored_categories(booster: Any) -> list[list[Any]]:
    """Read each column's categories from the model itself, since get_categories needs pyarrow."""
    saved = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]
    columns = []
    for column in saved.get("gbtree", saved)["model"].get("cats", {}).get("enc", []):
        if "offsets" in column:
            text = bytes(byte & 0xFF for byte in column["values"])
            columns.append([text[start:end].decode() for start, end in pairwise(column["offsets"])])
        else:
            columns.append(column["values"])
    return columns


def as_known_category(known: list[Any], column: Any) -> Any:
    """Where the model stores no names, the column holds codes: a request's own order would mean nothing."""
    import pandas as pd

    categories = pd.Index(known or range(MAX_CODES))
    codes = categories.get_indexer(column)
    if (unknown := column[(codes < 0) & column.notna()]).size:
        raise ValueError(f"{unknown.iloc[0]!r} in the column {column.name!r} is not a category or code of the model's")
    return pd.Categorical.from_codes(codes, categories if known else categories[: max(codes.max(), 0) + 1])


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
        for i, convert in self.categories.items():
            frame[names[i]] = convert(frame[names[i]])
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
