"""Turns the user's rows into a model's inputs, and its outputs into the same kind of container as the rows."""

import datetime
import decimal
import json
import numbers
import sys
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from salver_schema.columns import NESTED, WHOLE, is_missing, plain

from ._schema import Json
from ._tensors import DTYPES, Array, Arrays
from .errors import InvalidError

# The server arranges the columns of these platforms itself, by name and in any type.
TABULAR = ("xgboost", "lightgbm", "catboost", "sklearn")
MATRIX = "input"


def is_pandas(rows: Any) -> bool:
    return "pandas" in sys.modules and isinstance(rows, (sys.modules["pandas"].DataFrame, sys.modules["pandas"].Series))


def slice_rows(rows: Any, first: int, end: int) -> Any:
    if isinstance(rows, Mapping):
        return {name: slice_rows(values, first, end) for name, values in rows.items()}
    return (rows.iloc if is_pandas(rows) else rows.tocsr() if hasattr(rows, "tocsr") else rows)[first:end]


def to_json(name: str, value: Any) -> Any:
    try:
        return plain(value)
    except TypeError as error:
        raise InvalidError(f"{name!r}: {error}") from None


def from_arrow_or_polars(values: Any) -> Any:
    """Return a column of Polars or Arrow as numbers or objects. Their own arrays would lose a time's zone."""
    if hasattr(values, "to_pylist") and hasattr(values, "type"):
        kinds = sys.modules["pyarrow"].types
        numeric = kinds.is_floating(values.type) or (kinds.is_integer(values.type) and not values.null_count)
        return np.asarray(values) if numeric else values.to_pylist()
    if type(values).__module__.startswith("polars.") and hasattr(values, "dtype"):
        numeric = values.dtype.is_float() or (values.dtype.is_integer() and not values.null_count())
        return values.to_numpy() if numeric else values.to_list()
    return values


def to_array(name: str, values: Any, column: Json | None = None) -> Array:
    """Return numbers with NaN for no value, or strings with None. column is the schema's, if there is one."""
    column, values = column or {}, from_arrow_or_polars(values)
    dtype = (column.get("items", {}) if column.get("dtype") == "category" else column).get("dtype", "")
    if dtype in (*NESTED, "decimal"):
        write = str if dtype == "decimal" else json.dumps
        return np.array([None if is_missing(x) else write(to_json(name, x)) for x in values], dtype=object)
    if is_pandas(values) or hasattr(values, "nlevels"):
        plain_numbers = isinstance(values.dtype, np.dtype) and values.dtype.kind in "biuf"
        values = values.to_numpy() if plain_numbers else values.astype(object).to_numpy()
    array = np.asarray(values) if hasattr(values, "__array__") else np.array(values, dtype=object)
    if array.dtype.kind in "Mm":
        array = array.astype(f"{array.dtype.kind}8[us]")
    if array.dtype.kind not in "OUSMmT":
        return array
    items = array.astype(object).ravel().tolist()
    items = [None if is_missing(x) else plain(x) if is_sent_as_text(x) else x for x in items]
    present = [x for x in items if x is not None]
    if all(isinstance(x, (numbers.Real, np.bool_, decimal.Decimal)) for x in present):
        return to_numbers(items, present, exactly=bool(WHOLE.fullmatch(dtype))).reshape(array.shape)
    if all(isinstance(x, (str, bytes)) for x in present):
        return np.array(items, dtype=object).reshape(array.shape)
    kinds = ", ".join(sorted({type(x).__name__ for x in present}))
    raise InvalidError(f"{name!r} holds {kinds}; send numbers or strings, in rows of one length")


def is_sent_as_text(value: Any) -> bool:
    """Whether a value is sent as its text."""
    kinds = (datetime.date, datetime.time, datetime.timedelta, np.datetime64, np.timedelta64)
    return isinstance(value, kinds) or type(value).__name__ in ("Period", "Interval")


def to_numbers(items: list[Any], present: list[Any], *, exactly: bool) -> Array:
    """With exactly, integers too large for a float are kept, and a mask marks the missing values."""
    exact = np.array(present)
    if len(present) == len(items) and exact.dtype != object:
        return exact
    if exactly and all(isinstance(x, numbers.Integral) for x in present) and any(abs(int(x)) > 2**53 for x in present):
        whole = np.array([x or 0 for x in items], np.uint64 if max(present) >= 2**63 else np.int64)
        return np.ma.MaskedArray(whole, [x is None for x in items])
    return np.array(items, dtype=float)


def index_columns(frame: Any) -> dict[Any, Any]:
    """Return each level of the index under its name."""
    levels = [frame.index.get_level_values(i) for i in range(frame.index.nlevels)]
    return {x.name if x.name is not None else f"level_{i}" if i else "index": x for i, x in enumerate(levels)}


def columns_of(rows: Any, known: dict[str, Json], on_warning: Callable[[str], None]) -> Arrays | None:
    """Return the columns of rows that have names for them. known has the schema's, by name."""
    if isinstance(rows, Mapping):
        pairs = list(rows.items())
    elif hasattr(rows, "column_names"):  # Arrow's
        pairs = list(zip(rows.column_names, rows.columns, strict=True))
    elif hasattr(rows, "columns"):
        pairs = list(rows.items()) if is_pandas(rows) else [(name, rows[name]) for name in rows.columns]
    elif isinstance(rows, (list, tuple)) and rows and all(isinstance(row, Mapping) for row in rows):
        names = dict.fromkeys(name for row in rows for name in row)
        pairs = [(name, [row.get(name) for row in rows]) for name in names]
    else:
        return None
    given = {str(name): values for name, values in pairs}
    if len(given) < len(pairs):
        raise InvalidError("two columns have the same name")
    if is_pandas(rows) and any(column.get("index") for column in known.values()):
        given = {str(name): x for name, x in index_columns(rows).items() if str(name) in known} | given
    # LightGBM writes each space in a name as an underscore.
    own = {name: name if name in known else name.replace(" ", "_") for name in given}
    required = {name for name, column in known.items() if not column.get("optional")}
    if required <= set(own.values()) and set() < (taken := {name for name in given if own[name] in known}) < set(given):
        on_warning(
            f"the model does not take these columns, so they are not sent: {', '.join(sorted(given.keys() - taken))}"
        )
        given = {name: values for name, values in given.items() if name in taken}
    return {name: to_array(name, values, known.get(own[name])) for name, values in given.items()}


def dense(matrix: Any, platform: str | None) -> Array:
    """XGBoost takes the absent entries of a sparse matrix as missing, and the others as zero."""
    entries = matrix.tocsr().tocoo()
    table = np.full(entries.shape, np.nan if platform == "xgboost" else 0.0)
    table[entries.row, entries.col] = entries.data
    return table


def as_booster_reads(table: Array, columns: list[Json], platform: str | None) -> Array:
    """In an array, the libraries take a number for a category's code, and LightGBM rounds integers to 32 bits."""
    if platform == "lightgbm" and table.dtype.kind != "f":
        table = table.astype(np.float32)
    for i, column in enumerate(columns if len(columns) == table.shape[1] else []):
        levels = column.get("categories", [])
        if column.get("dtype") != "category" or not levels or isinstance(levels[0], str):
            continue
        table = table.astype(float)
        is_code = np.isin(table[:, i], range(len(levels)))
        # A level that could not be a code means itself.
        if set(levels) & set(range(len(levels))) and not (is_code | np.isnan(table[:, i])).all():
            raise InvalidError(f"column {i} of an array holds codes from 0 to {len(levels) - 1}; or send a DataFrame")
        table[is_code, i] = np.array(levels, float)[table[is_code, i].astype(int)]
    return table


def unnamed_inputs(rows: Any, specs: list[Json], platform: str | None, columns: list[Json]) -> Arrays:
    if hasattr(rows, "tocsr"):
        return {MATRIX: dense(rows, platform)}
    if len(columns) == 1 and (columns[0].get("dtype") in NESTED or is_pandas(rows)):
        return {MATRIX: to_array("rows", rows, columns[0])}
    boxed = not is_pandas(rows) and getattr(getattr(rows, "dtype", None), "kind", "O") == "O"
    table = np.asarray(rows, dtype=object) if boxed else rows
    if np.ndim(table) == 0:
        raise InvalidError(f"rows is a {type(rows).__name__}; give a DataFrame, an array or a list of rows")
    if np.ndim(table) == 2:
        if platform in ("xgboost", "lightgbm") and isinstance(rows, np.ndarray) and rows.dtype.kind in "biuf":
            return {MATRIX: as_booster_reads(rows, columns, platform)}
        names = [spec["name"] for spec in specs]
        by_spec = len(names) == table.shape[1] > 1 and (boxed or not (platform in TABULAR or columns))
        if by_spec or (boxed and len({isinstance(x, str) for x in table.flat if not is_missing(x)}) > 1):
            names = names if by_spec else [str(i) for i in range(table.shape[1])]
            schemas = columns if len(columns) == len(names) else [{}] * len(names)
            return {name: to_array(name, table[:, i], schemas[i]) for i, name in enumerate(names)}
    return {MATRIX: to_array("rows", table)}


def takes_by_position(rows: Any, specs: list[Json], platform: str | None) -> bool:
    """Whether a frame's labels mean nothing to the model, though the server would read 2, 0, 1 as positions."""
    if not hasattr(rows, "columns"):
        return False
    names = [spec["name"] for spec in specs]
    if names == [MATRIX]:
        return len(specs[0]["shape"]) == 2
    numbered = names == [str(i) for i in range(len(names))]
    return (
        platform in ("sklearn", "catboost", "graph")
        and bool(names)
        and numbered
        and is_pandas(rows)
        and not any(isinstance(x, str) for x in rows.columns)
    )


def to_inputs(rows: Any, signature: Json, on_warning: Callable[[str], None]) -> Arrays:
    specs, platform = signature.get("inputs") or [], signature.get("platform")
    schema = (signature.get("schema") or {}).get("columns", [])
    known = {str(column["name"]): column for column in schema if "name" in column}
    holds_dicts = len(schema) == 1 and not known and schema[0].get("dtype") in NESTED and not hasattr(rows, "columns")
    # A model with no schema may still name its columns, as an ONNX graph does.
    named = known or {spec["name"]: {} for spec in specs if len(specs) > 1 and not schema}
    columns = None if holds_dicts else columns_of(rows := from_arrow_or_polars(rows), named, on_warning)
    inputs = unnamed_inputs(rows, specs, platform, schema) if columns is None else columns
    if platform in TABULAR or schema:
        by_position = not known and takes_by_position(rows, specs, platform)
        return {f"column {i}": array for i, array in enumerate(inputs.values())} if by_position else inputs
    if len(specs) == 1 and specs[0]["name"] not in inputs:
        arrays = list(inputs.values())
        stack = columns is not None and len(specs[0]["shape"]) == 2 and all(array.ndim == 1 for array in arrays)
        if stack or len(arrays) == 1:
            inputs = {specs[0]["name"]: np.column_stack(arrays) if stack else arrays[0]}
    by_name = {spec["name"]: spec for spec in specs}
    return {
        name: cast_to_spec(name, array, by_name[name]) if name in by_name else array for name, array in inputs.items()
    }


def cast_to_spec(name: str, array: Array, spec: Json) -> Array:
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


def to_result(rows: Any, outputs: Arrays) -> Any:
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
