"""Gives XGBoost and LightGBM the pandas categories that they were trained on."""

import json
from collections.abc import Callable
from functools import cache, partial
from itertools import pairwise
from typing import Any

MAX_CODES = 2**16
Converter = Callable[[Any], Any]


def library_of(estimator: Any) -> str:
    return type(estimator).__module__.partition(".")[0]


def converters(estimator: Any, direct: bool) -> dict[str, Converter]:
    """Return a converter for each category column, by name. With direct, no step comes before the estimator."""
    if library_of(estimator) == "xgboost":
        booster = booster_of(estimator)
        columns = [i for i, kind in enumerate(booster.feature_types or []) if kind == "c" and booster.feature_names]
        stored = stored_categories(booster) if columns else []
        return {
            booster.feature_names[i]: partial(as_known_category, stored[i] if stored else [])
            if direct or not stored
            else partial(as_category, stored[i][:1])
            for i in columns
        }
    if library_of(estimator) == "lightgbm" and (booster := booster_of(estimator)).pandas_categorical:
        columns = booster.params.get("categorical_column") or booster.params.get("categorical_feature") or []
        return {booster.feature_name()[i]: partial(as_category, []) for i in columns}
    return {}


def worded_columns(estimator: Any) -> list[str]:
    """Return the names of the category columns whose values are strings."""
    names = list(converters(estimator, direct=True))
    if not names:
        return []
    booster = booster_of(estimator)
    if library_of(estimator) == "xgboost":
        columns = zip(booster.feature_names, stored_categories(booster), strict=False)
    else:
        columns = zip(names, booster.pandas_categorical, strict=False)
    return [name for name, values in columns if values and isinstance(values[0], str)]


def as_category(if_empty: list[Any], column: Any) -> Any:
    """The library matches these to the categories of training by value. XGBoost needs at least one."""
    import pandas as pd

    if column.isna().all() and if_empty:
        return pd.Categorical.from_codes([-1] * len(column), if_empty)
    return column.astype("category")


@cache  # it writes the whole model out as JSON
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
