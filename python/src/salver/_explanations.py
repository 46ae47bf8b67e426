"""The bodies of V1's :explain."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _rows
from ._schema import Json


def request(rows: Any, signature: Json, on_warning: Callable[[str], None]) -> Json:
    inputs = _rows.to_inputs(rows, signature, on_warning)
    names = [spec["name"] for spec in signature.get("inputs") or []]
    if list(inputs) == [_rows.MATRIX]:
        return {"instances": inputs[_rows.MATRIX].tolist()}
    table = zip(*(array.tolist() for array in inputs.values()), strict=True)
    if names == [_rows.MATRIX]:
        return {"instances": [list(row) for row in table]}
    return {"instances": [dict(zip(inputs, row, strict=True)) for row in table]}


def to_result(rows: Any, answer: Json) -> Any:
    """An answer of another form, from an explainer of the user's own, is returned as it is."""
    explanations = answer.get("explanations")
    if not isinstance(explanations, list) or not explanations:
        return answer
    nested = isinstance(explanations[0], list)
    each = [one for row in explanations for one in (row if nested else [row])]
    if not all(isinstance(one, dict) and one.keys() == {"base_value", "contributions"} for one in each):
        return answer
    names = [*each[0]["contributions"], "base_value"]
    table = np.array([[*one["contributions"].values(), one["base_value"]] for one in each], dtype=float)
    if nested:
        table = table.reshape(len(explanations), -1, len(names))
    if not _rows.is_pandas(rows):
        return table.tolist() if isinstance(rows, (list, tuple)) else table
    pd = sys.modules["pandas"]
    columns = pd.MultiIndex.from_product([range(table.shape[1]), names]) if nested else names
    return pd.DataFrame(table.reshape(len(rows), -1), index=rows.index, columns=columns)
