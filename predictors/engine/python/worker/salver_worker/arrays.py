"""Tensors as numpy arrays. Strings are object arrays, with None where there is no value."""

import datetime
import json
import math
import struct
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Arrays = dict[str, Array]

DTYPES = {
    "BOOL": np.dtype("?"),
    **{f"UINT{8 * size}": np.dtype(f"<u{size}") for size in (1, 2, 4, 8)},
    **{f"INT{8 * size}": np.dtype(f"<i{size}") for size in (1, 2, 4, 8)},
    **{f"FP{8 * size}": np.dtype(f"<f{size}") for size in (2, 4, 8)},
}
DATATYPES = {dtype: name for name, dtype in DTYPES.items()}
LENGTH = struct.Struct("<I")
MISSING = 0xFFFFFFFF


def decode(layout: list[dict[str, Any]], data: memoryview) -> Arrays:
    arrays = {}
    for entry in layout:
        part, data = data[: entry["size"]], data[entry["size"] :]
        if entry["name"] in arrays:
            raise ValueError(f"the input {entry['name']!r} occurs twice")
        flat = decode_strings(part) if entry["datatype"] == "BYTES" else np.frombuffer(part, DTYPES[entry["datatype"]])
        arrays[entry["name"]] = (flat if flat.flags.aligned else flat.copy()).reshape(entry["shape"] or ())
    return arrays


def decode_strings(data: memoryview) -> Array:
    strings: list[str | None] = []
    position = 0
    while position < len(data):
        (length,) = LENGTH.unpack_from(data, position)
        position += LENGTH.size
        if length == MISSING:
            strings.append(None)
        else:
            strings.append(str(data[position : position + length], "utf-8", "surrogateescape"))
            position += length
    return np.array(strings, dtype=object)


def encode(arrays: Iterable[tuple[str, Array]]) -> tuple[list[dict[str, Any]], bytes]:
    layout, parts = [], []
    for name, array in arrays:
        datatype = DATATYPES.get(array.dtype, "BYTES")
        parts.append(b"".join(map(encode_string, array.flat)) if datatype == "BYTES" else array.tobytes())
        layout.append({"name": name, "datatype": datatype, "shape": array.shape, "size": len(parts[-1])})
    return layout, b"".join(parts)


def is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def encode_string(value: Any) -> bytes:
    """Write what is no string, such as a list of entities, as JSON."""
    if is_missing(value):
        return LENGTH.pack(MISSING)
    if not isinstance(value, (str, bytes)):
        value = json.dumps(value, default=lambda other: other.tolist() if hasattr(other, "tolist") else str(other))
    data = value.encode("utf-8", "surrogateescape") if isinstance(value, str) else value
    return LENGTH.pack(len(data)) + data


def to_array(value: Any) -> Array:
    if type(value) is np.ndarray and value.dtype.kind in "biuf":
        return value
    if hasattr(value, "detach"):  # a PyTorch tensor, which may be of a type that numpy lacks
        value = value.detach().cpu()
        value = (value.float() if "bfloat" in str(value.dtype) else value).numpy()
    try:
        array = np.asarray(value)
    except ValueError:  # rows of different lengths
        return np.fromiter(value, dtype=object)
    if array.dtype.kind == "U" and isinstance(value, (list, tuple)):
        array = np.array(value, dtype=object)  # numpy would write any number among the strings as one
    if array.dtype.kind == "M":
        array = array.astype("datetime64[us]").astype(object)
    if array.dtype == object and not set(map(type, array.flat)) <= {str, int, float, type(None)}:
        array = np.fromiter(map(plain_cell, array.flat), dtype=object).reshape(array.shape)
    if array.dtype == object and array.size and all(isinstance(x, (int, float, np.number)) for x in array.flat):
        return np.asarray(array.tolist())
    if (
        array.dtype == object
        and all(x is None or fits_float(x) for x in array.flat)
        and any(map(fits_float, array.flat))
    ):
        return array.astype(float)  # None is a missing number here
    return array


def plain_cell(value: Any) -> Any:
    """Return None for pandas' missing values, and a date as an ISO string."""
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    return value.isoformat() if isinstance(value, datetime.date) else value


def fits_float(value: Any) -> bool:
    whole = isinstance(value, (int, np.integer)) and not isinstance(value, bool) and abs(int(value)) <= 2**53
    return bool(whole) or isinstance(value, (float, np.floating))


def cut(result: Any, rows: slice, total: int) -> Any:
    """Return some rows of what a model returned, in the same form."""
    if isinstance(result, Mapping):
        return {key: cut(values, rows, total) for key, values in result.items()}
    if isinstance(result, tuple):
        return tuple(cut(values, rows, total) for values in result)
    if isinstance(result, (str, bytes)) or len(result) != total:
        raise IndexError
    return getattr(result, "iloc", result)[rows]


def from_result(name: str, result: Any) -> Arrays:
    """Name what a model returned. A table or a mapping gives an array for each key."""
    if result is None:
        raise RuntimeError(f"{name} returned None")
    if type(result) is np.ndarray:
        return {name: to_array(result)}
    if isinstance(result, list) and result and all(isinstance(row, Mapping) for row in result):
        keys = dict.fromkeys(key for row in result for key in row)
        result = {key: [row.get(key) for row in result] for key in keys}
    if isinstance(result, Mapping) or hasattr(result, "columns"):
        columns = [(str(key), to_array(values)) for key, values in result.items()]
        if len(dict(columns)) < len(columns):
            raise RuntimeError(f"{name} returned two columns of one name")
        return dict(columns)
    if isinstance(result, tuple):
        return {f"output_{i}": to_array(values) for i, values in enumerate(result)}
    return {name: to_array(result)}


def to_argument(inputs: Arrays) -> Any:
    """Return one unnamed array as it is, columns as a DataFrame, and anything else as a dict."""
    if list(inputs) == ["input"]:
        return inputs["input"]
    if all(array.ndim == 1 for array in inputs.values()):
        import pandas as pd

        return pd.DataFrame(inputs)
    return inputs


def cast(name: str, array: Array, dtype: Any) -> Array:
    """Convert an input, but never by cutting a fraction off or wrapping around."""
    with np.errstate(invalid="ignore"):
        converted: Array = array.astype(dtype)
    if converted.dtype.kind in "iub" and not np.array_equal(converted, array):
        raise ValueError(f"the input {name!r} has values that are not {converted.dtype}")
    return converted
