"""Turns the user's rows into a model's inputs, and its outputs into the like of those rows."""

import datetime
import decimal
import numbers
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._schema import Json
from ._tensors import DTYPES, Array, Arrays
from .errors import InvalidError

# The server arranges the columns of these platforms itself, by name and in any type.
TABULAR = ("xgboost", "lightgbm", "sklearn")
MATRIX = "input"


def is_pandas(rows: Any) -> bool:
    return "pandas" in sys.modules and isinstance(rows, (sys.modules["pandas"].DataFrame, sys.modules["pandas"].Series))


def is_missing(value: Any) -> bool:
    if isinstance(value, (float, np.floating)):
        return bool(np.isnan(value))
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def to_array(name: str, values: Any) -> Array:
    """Return numbers with NaN for no value, or strings with None."""
    if is_pandas(values):
        plain = isinstance(values.dtype, np.dtype) and values.dtype.kind in "biuf"
        values = values.to_numpy() if plain else values.to_numpy(dtype=object)
    array = np.asarray(values) if hasattr(values, "__array__") else np.array(values, dtype=object)
    if array.dtype.kind == "M":
        array = array.astype("datetime64[us]")
    if array.dtype.kind not in "OUSMT":
        return array
    items = array.astype(object).ravel().tolist()
    items = [None if is_missing(x) else x.isoformat() if isinstance(x, datetime.date) else x for x in items]
    present = [x for x in items if x is not None]
    if all(isinstance(x, (numbers.Real, np.bool_, decimal.Decimal)) for x in present):
        exact = np.array(present)
        whole = len(present) == len(items) and exact.dtype != object
        return (exact if whole else np.array(items, dtype=float)).reshape(array.shape)
    if all(isinstance(x, (str, bytes)) for x in present):
        return np.array(items, dtype=object).reshape(array.shape)
    kinds = ", ".join(sorted({type(x).__name__ for x in present}))
    raise InvalidError(f"{name!r} holds {kinds}; send numbers or strings, in rows of one length")


def columns_of(rows: Any) -> Arrays | None:
    """Return the columns of rows that have names for them."""
    if isinstance(rows, Mapping):
        pairs = list(rows.items())
    elif hasattr(rows, "columns"):
        pairs = list(rows.items()) if is_pandas(rows) else [(name, rows[name]) for name in rows.columns]
    elif isinstance(rows, (list, tuple)) and rows and all(isinstance(row, Mapping) for row in rows):
        if odd := [i for i, row in enumerate(rows) if row.keys() != rows[0].keys()]:
            raise InvalidError(f"row {odd[0]} has other keys than row 0; send None for a missing value")
        pairs = [(name, [row[name] for row in rows]) for name in rows[0]]
    else:
        return None
    columns = {str(name): to_array(str(name), values) for name, values in pairs}
    if len(columns) < len(pairs):
        raise InvalidError("two columns have the same name")
    return columns


def dense(matrix: Any, platform: str | None) -> Array:
    """XGBoost takes the absent entries of a sparse matrix as missing, and the others as zero."""
    entries = matrix.tocsr().tocoo()
    table = np.full(entries.shape, np.nan if platform == "xgboost" else 0.0)
    table[entries.row, entries.col] = entries.data
    return table


def unnamed(rows: Any, specs: list[Json], platform: str | None) -> Arrays:
    if hasattr(rows, "tocsr"):
        return {MATRIX: dense(rows, platform)}
    boxed = not is_pandas(rows) and getattr(getattr(rows, "dtype", None), "kind", "O") == "O"
    table = np.asarray(rows, dtype=object) if boxed else rows
    if np.ndim(table) == 0:
        raise InvalidError(f"rows is a {type(rows).__name__}; give a DataFrame, an array or a list of rows")
    if np.ndim(table) == 2:
        names = [spec["name"] for spec in specs]
        by_spec = len(names) == table.shape[1] > 1 and (boxed or platform not in TABULAR)
        if by_spec or (boxed and len({isinstance(x, str) for x in table.flat if not is_missing(x)}) > 1):
            names = names if by_spec else [str(i) for i in range(table.shape[1])]
            return {name: to_array(name, table[:, i]) for i, name in enumerate(names)}
    return {MATRIX: to_array("rows", table)}


def takes_by_place(rows: Any, specs: list[Json], platform: str | None) -> bool:
    """Whether a frame's labels mean nothing to the model, though the server would read 2, 0, 1 as places."""
    if not hasattr(rows, "columns"):
        return False
    names = [spec["name"] for spec in specs]
    if names == [MATRIX]:
        return len(specs[0]["shape"]) == 2
    numbered = names == [str(i) for i in range(len(names))]
    return platform == "sklearn" and bool(names) and numbered and not any(isinstance(x, str) for x in rows.columns)


def to_inputs(rows: Any, described: Json) -> Arrays:
    specs, platform = described.get("inputs") or [], described.get("platform")
    columns = columns_of(rows)
    inputs = unnamed(rows, specs, platform) if columns is None else columns
    if platform in TABULAR:
        by_place = takes_by_place(rows, specs, platform)
        return {f"column {i}": array for i, array in enumerate(inputs.values())} if by_place else inputs
    if len(specs) == 1 and specs[0]["name"] not in inputs:
        arrays = list(inputs.values())
        stack = columns is not None and len(specs[0]["shape"]) == 2 and all(array.ndim == 1 for array in arrays)
        if stack or len(arrays) == 1:
            inputs = {specs[0]["name"]: np.column_stack(arrays) if stack else arrays[0]}
    by_name = {spec["name"]: spec for spec in specs}
    return {name: fitted(name, array, by_name[name]) if name in by_name else array for name, array in inputs.items()}


def fitted(name: str, array: Array, spec: Json) -> Array:
    """Give an input the declared type and rank, but never by cutting a fraction off or wrapping around."""
    if array.ndim == 1 and spec["shape"][1:] == [1]:
        array = array[:, None]
    dtype = DTYPES.get(spec["datatype"], array.dtype)
    if dtype.kind == "O" and array.dtype.kind == "f" and np.isnan(array).all():
        return np.full(array.shape, None, dtype)
    if "O" in (dtype.kind, array.dtype.kind):
        return array
    with np.errstate(invalid="ignore"):
        converted: Array = array.astype(dtype, copy=False)
    if dtype.kind in "iub" and not np.array_equal(converted, array):
        raise InvalidError(f"{name!r} has values that are not {dtype}, which the model takes")
    return converted


def like(rows: Any, outputs: Arrays) -> Any:
    """Several outputs give a dict of them, or a DataFrame if each is one column."""
    if not is_pandas(rows):
        values = {name: array.tolist() if isinstance(rows, (list, tuple)) else array for name, array in outputs.items()}
        return next(iter(values.values())) if len(values) == 1 else values
    pd = sys.modules["pandas"]
    if all(array.shape == (len(rows),) for array in outputs.values()):
        frame = pd.DataFrame(outputs, index=rows.index)
        return frame.iloc[:, 0] if len(outputs) == 1 else frame
    first = next(iter(outputs.values()))
    if len(outputs) > 1:
        return outputs
    return pd.DataFrame(first, index=rows.index) if first.ndim == 2 and len(first) == len(rows) else first
