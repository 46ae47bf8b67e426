"""Builds what an estimator was trained on from a request's tensors."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .arrays import Arrays, is_missing, to_argument
from .categories import converters, worded_columns
from .columns import Column, learn, steps_of
from .signature import Spec, spec


def preparer(estimator: Any, width: int, names: list[str]) -> Callable[[Arrays], Any]:
    if width:
        return Table(estimator, width, names)
    first = steps_of(estimator)[0]
    if hasattr(first, "build_analyzer"):
        return texts
    return dictionaries if type(first).__name__ in ("DictVectorizer", "FeatureHasher") else to_argument


def texts(inputs: Arrays) -> list[str]:
    first, *others = inputs.values()
    if others or first.shape[1:] not in ((), (1,)) or not first.size or not all(isinstance(x, str) for x in first.flat):
        raise ValueError("the model takes one string for each row")
    return list(first.flat)


def dictionaries(inputs: Arrays) -> list[dict[str, Any]]:
    """A null leaves its key out."""
    if list(inputs) == ["input"]:
        raise ValueError("the model takes an object for each row")
    rows = zip(*(array.tolist() for array in inputs.values()), strict=True)
    return [{name: x for name, x in zip(inputs, row, strict=True) if not is_missing(x)} for row in rows]


class Table:
    def __init__(self, estimator: Any, width: int, names: list[str]) -> None:
        self.named = bool(names)
        self.columns = [Column(name) for name in names or map(str, range(width))]
        learn(estimator, self.columns)
        self.plain = not self.named and not any(column.boxed for column in self.columns)

        # A ColumnTransformer puts its own name before a column's, and LightGBM writes spaces as underscores.
        steps = steps_of(estimator)
        known = {name.replace(" ", "_"): name for name in names}
        self.categories = {}
        # The category columns whose values are strings.
        self.worded = {known.get(name.replace(" ", "_")) for name in worded_columns(steps[-1])}
        for name, convert in converters(steps[-1], direct=len(steps) == 1).items():
            name = name.replace(" ", "_")
            if found := known.get(name) or known.get(name.partition("__")[2]):
                self.categories[found] = convert

    def specs(self) -> list[Spec]:
        if not self.named and not any(column.text for column in self.columns):
            return [spec("input", float, [None, len(self.columns)])]
        return [spec(c.name, object if c.text or c.name in self.worded else float) for c in self.columns]

    def example(self, rows: int) -> Arrays:
        """Categories are missing, which XGBoost and LightGBM always take."""
        return {
            column.name: np.full(
                rows, None if column.name in self.categories else column.example, object if column.text else float
            )
            for column in self.columns
        }

    def __call__(self, inputs: Arrays) -> Any:
        """The server has put the columns in order, or sent one array of rows."""
        arrays = list(inputs.values())
        if arrays[0].ndim == 2:
            if self.plain and arrays[0].dtype != object:
                return arrays[0]
            arrays = list(arrays[0].T)
        values = {column.name: column.convert(array) for column, array in zip(self.columns, arrays, strict=True)}
        if not self.named:
            return np.column_stack(list(values.values()))

        import pandas as pd

        # Left to itself, pandas would make a string column of an object one, and NaN of each None.
        frame = pd.DataFrame(
            {name: pd.Series(x, dtype=object) if x.dtype == object else x for name, x in values.items()}
        )
        for name, convert in self.categories.items():
            frame[name] = convert(frame[name])
        return frame
