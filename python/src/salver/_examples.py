"""Writes salver-schema.json from rows like those that a model was trained on."""

import json
import math
import re
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from salver_schema import steps
from salver_schema.boosters import booster_of, category_columns
from salver_schema.columns import Column, describe, is_missing, plain
from salver_schema.parts import has_own_code, is_a

from ._rows import dense, index_columns, is_pandas, slice_rows
from ._schema import Json
from ._warnings import warn
from .errors import InvalidError

FILE = "salver-schema.json"
# These limit the size of the stored example, because every pod runs it at each start.
MAX_ROWS, MAX_VALUES = 1000, 200_000
TABULAR = ("sklearn", "xgboost", "lightgbm", "catboost", "mlflow", "python")


def write(model: Any, example: Any, format_name: str) -> bytes:
    """model is None if it is a file already, and then no answers are recorded."""
    example = validated(model, example)
    try:
        table = describe_table(model, example, format_name) if format_name in TABULAR else {}
        rows = first_rows(example)
        stored: Json = {"rows": to_rows(model, rows, table, format_name)}
    except TypeError as error:
        raise InvalidError(f"the example cannot be used: {error}") from None
    if hasattr(model, "predict"):
        stored["answers"] = answers(model, rows)
        if table.get("container") == "DataFrame":
            table["columns"] += probe(model, rows, table["columns"], stored)
    if "columns" in table:
        table["columns"] = [column.to_json() for column in table["columns"]]
    return to_text({"formatVersion": 1, **table, "example": stored}).encode()


def names_of(model: Any) -> list[str] | None:
    """Return the columns that a fitted model has recorded."""
    return steps.columns_of(model)[1] or getattr(model, "feature_names_", None)  # the latter is CatBoost's


def validated(model: Any, example: Any) -> Any:
    """Check the example, and leave out the columns that the model is known not to take, such as the label."""
    if isinstance(example, tuple):
        example = list(example)
    if not (is_pandas(example) or isinstance(example, (np.ndarray, list, Mapping)) or hasattr(example, "tocsr")):
        raise InvalidError(
            f"example is a {type(example).__name__}; give a pandas DataFrame, an array or a list of rows"
        )
    if not count(example):
        raise InvalidError("example has no rows; give some that the model was trained on, such as X.head(200)")
    if hasattr(example, "columns"):
        if not example.columns.is_unique or example.columns.nlevels > 1:
            raise InvalidError("the example's columns need one name each, and no two the same")
        names = names_of(model)
        if names and set(names) <= set(example.columns):
            return example[names]
    return example


def count(rows: Any) -> int:
    if isinstance(rows, Mapping):
        return min(map(len, rows.values()), default=0)
    return int(rows.shape[0]) if getattr(rows, "shape", ()) else len(rows) if isinstance(rows, list) else 0


def first_rows(example: Any) -> Any:
    width = math.prod(getattr(example, "shape", ())[1:])
    max_rows = max(1, min(MAX_ROWS, MAX_VALUES // max(1, width)))
    if isinstance(example, Mapping):
        return {name: values[:max_rows] for name, values in example.items()}
    return slice_rows(example, 0, max_rows)


def describe_column(name: Any, values: Any) -> Column:
    try:
        column = describe(values)
    except TypeError as error:
        raise TypeError(f"the column {name!r}: {error}") from None
    column.name = int(name) if isinstance(name, (int, np.integer)) else None if name is None else str(name)
    return column


def describe_table(model: Any, example: Any, format_name: str) -> Json:
    if hasattr(example, "columns"):
        return {
            "container": "DataFrame",
            "columns": [describe_column(name, values) for name, values in example.items()],
        }
    if is_pandas(example):
        return {"container": "Series", "columns": [describe_column(example.name, example)]}
    if isinstance(example, Mapping):
        return {}
    if format_name in ("xgboost", "lightgbm") and (booster := booster_of(model)) and category_columns(booster) != {}:
        raise TypeError("the model was trained on a DataFrame with categories, so give one")
    container = "list" if isinstance(example, list) else "sparse" if hasattr(example, "tocsr") else "array"
    if container == "list":
        if all(isinstance(row, Mapping) for row in example):
            return {"container": "dicts"}
        lengths = {len(row) if isinstance(row, (list, tuple, np.ndarray)) else 0 for row in example}
        cells = np.fromiter(example, dtype=object) if len(lengths) > 1 or 0 in lengths else np.array(example, object)
        numbers = all(isinstance(x, (int, float, np.number)) for x in cells.flat)
        example = np.array(example) if numbers else cells
    if example.ndim == 1:
        return {"container": "list" if container == "list" else "vector", "columns": [describe_column(None, example)]}
    if example.ndim > 2:
        return {}
    if example.dtype.kind not in "biuf":
        return {"container": container, "columns": [describe_column(None, values) for values in example.T]}
    # LightGBM converts an array of integers to float32.
    dtype = "float32" if format_name == "lightgbm" and example.dtype.kind != "f" else example.dtype.name
    return {"container": container, "width": example.shape[1], "columns": [Column(dtype=dtype)]}


def to_rows(model: Any, rows: Any, table: Json, format_name: str) -> list[Any]:
    """Return the instances of a V1 request."""
    if hasattr(rows, "columns"):
        inputs = [one.name for one in model.graph.input] if is_a(model, "ModelProto") else []
        by_name = bool(table) or (len(inputs) > 1 and set(inputs) <= set(rows.columns))
        columns = {str(name): list(x) for name, x in rows.items() if table or not by_name or name in inputs}
        if not by_name:
            return [plain(row) for row in zip(*columns.values(), strict=True)]
        rows = columns
    if isinstance(rows, Mapping):
        return [plain(dict(zip(rows, row, strict=True))) for row in zip(*rows.values(), strict=True)]
    if hasattr(rows, "tocsr"):
        rows = dense(rows, format_name)
    if table.get("container") == "dicts":
        keys = dict.fromkeys(key for row in rows for key in row)
        rows = [keys | dict(row) for row in rows]
    return [plain(row) for row in rows]


def answers(model: Any, rows: Any) -> Json:
    recorded = {}
    for method in ("predict", "predict_proba"):
        if hasattr(model, method):
            try:
                result = call(model, method, rows)
            except Exception as error:
                raise InvalidError(
                    f"the model's {method} fails on the example: {type(error).__name__}: {error}"
                ) from error
            if result is not None:
                recorded[method] = result
    return recorded


def call(model: Any, method: str, rows: Any) -> list[Any] | None:
    """Return the predictions as V1 has them, or None for a result whose form only the server can settle."""
    argument = rows.copy()  # a step may modify its input
    if hasattr(model, "inplace_predict"):
        argument = sys.modules["xgboost"].DMatrix(argument, enable_categorical=True)
    result = getattr(model, method)(argument)
    if hasattr(result, "toarray"):
        result = result.toarray()
    if hasattr(result, "columns"):
        result = result.to_dict("records") if result.shape[1] > 1 else result.iloc[:, 0]
    elif method == "predict_proba" and isinstance(result, list) and all(np.ndim(x) == 2 for x in result):
        by_row = [list(row) for row in zip(*result, strict=True)]
        alike = len({np.shape(table) for table in result}) == 1
        result = by_row if alike else [{f"{method}_{i}": x for i, x in enumerate(row)} for row in by_row]
    elif not isinstance(result, (np.ndarray, list)) and not is_pandas(result):
        return None
    if isinstance(result, np.ndarray) and result.dtype.kind == "M":
        result = result.astype("datetime64[us]").tolist()
    try:  # an infinity is answered as null
        written = list(json.loads(json.dumps([plain(x) for x in result]), parse_constant=lambda _: None))
    except TypeError:
        return None
    keys = written[0] if written and all(isinstance(row, dict) for row in written) else None
    outputs = [[row.get(key) for row in written] for key in keys] if keys else [written]
    return written if all(map(is_tensor, outputs)) else None


def is_tensor(values: list[Any]) -> bool:
    """Whether the values are all strings or all numbers. The server sends other values as JSON text."""
    kinds = {type(x) for x in np.array(values, dtype=object).flat} - {type(None)}
    return kinds <= {str} or kinds <= {bool, int, float}


def probe(model: Any, rows: Any, columns: list[Column], stored: Json) -> list[Column]:
    """Find out whether the model reads the order of a category's levels, or the index. Return the index's columns."""

    def try_answers(frame: Any) -> Json | None:
        try:
            return answers(model, frame)
        except InvalidError:
            return None

    # A model that reads the clock or draws random numbers shows only whether it fails.
    deterministic = try_answers(rows) == stored["answers"]
    own_code = has_own_code(model)

    def answers_unchanged(frame: Any) -> bool:
        changed = try_answers(frame)
        return changed is not None and (not deterministic or changed == stored["answers"])

    for name, column in zip(rows.columns, columns, strict=True):
        if column.dtype == "category" and not column.ordered and (deterministic or not own_code):
            frame, levels = rows.copy(), rows[name].cat.categories
            frame[name] = frame[name].cat.set_categories([*another_level(levels), *levels[::-1]])
            column.unseen = "keep" if answers_unchanged(frame) else None
        elif rows[name].dtype == object and deterministic and own_code:
            served = [as_served(cell, column) for cell in rows[name]]
            if not answers_unchanged(with_cells(rows, name, served)):
                warn(
                    f"the column {name!r} will not reach the model as it is, and that changes answers: a request has "
                    "no tuples, only strings as keys, and one kind of missing value. Convert it before training"
                )
            gaps = [try_answers(with_cells(rows, name, [gap, *served[1:]])) for gap in (None, np.nan)]
            if not column.missing and gaps[0] is not None and gaps[0] != gaps[1]:
                warn(
                    f"the model tells None from NaN in the column {name!r}, and the example has neither, so null will "
                    "be NaN. If the column had missing values, give an example with one"
                )
    if not own_code or answers_unchanged(rows.reset_index(drop=True)):
        return []
    index = index_columns(rows)
    found = [describe_column(name, values) for name, values in index.items()]
    for column, values in zip(found, index.values(), strict=True):
        column.index = True
        for row, value in zip(stored["rows"], values, strict=True):
            row[str(column.name)] = plain(value)
    return found


def as_served(cell: Any, column: Column) -> Any:
    if is_missing(cell):
        return column.missing_value(np.nan)
    if isinstance(cell, Mapping):
        return {str(key): value for key, value in cell.items()}
    return list(cell) if isinstance(cell, tuple) else cell


def with_cells(rows: Any, name: Any, cells: list[Any]) -> Any:
    frame = rows.copy()
    frame[name] = sys.modules["pandas"].Series(cells, index=rows.index, dtype=object)
    return frame


def another_level(levels: Any) -> list[Any]:
    if len(levels) and isinstance(levels[0], str):
        return [max(levels) + " unseen"]
    return [levels.max() + 1] if len(levels) and levels.dtype.kind in "iuf" else []


def to_text(schema: Json) -> str:
    """Write a line for each column and each row, as people will read and edit it."""

    def write(value: Any, indent: str) -> str:
        inner = indent + "  "
        if isinstance(value, dict):
            lines = [f"{inner}{json.dumps(key)}: {write(item, inner)}" for key, item in value.items()]
            return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
        if isinstance(value, list) and value and isinstance(value[0], (dict, list)):
            return "[\n" + ",\n".join(inner + json.dumps(item) for item in value) + f"\n{indent}]"
        return json.dumps(value)

    # JSON has no infinity, but a number that overflows is read as one.
    return re.sub(r'("(?:[^"\\]|\\.)*")|Infinity', lambda found: found[1] or "1e999", write(schema, "")) + "\n"


def unknown_columns(model: Any, schema: bytes | None) -> list[str]:
    """Return the columns of a pickled model whose types neither its steps nor its schema show."""
    width, names = steps.columns_of(model)
    first = steps.first_step(model)
    declared = json.loads(schema).get("columns", []) if schema else None
    if declared is not None:
        names, width = [str(column.get("name", i)) for i, column in enumerate(declared)], len(declared)
        if all("dtype" in column for column in declared):
            return []
    elif not width:
        return [] if hasattr(first, "build_analyzer") or is_a(first, "DictVectorizer", "FeatureHasher") else ["all"]
    shown = steps.learn(model, names or [str(i) for i in range(width)])
    typed = {names[i] for i, column in enumerate(declared or []) if "dtype" in column}
    return [column.name for column in shown if column.used and not column.column().dtype and column.name not in typed]
