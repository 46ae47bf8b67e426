"""Reads off a fitted estimator what its columns held in training, which JSON does not say."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Array


@dataclass
class Column:
    name: str
    # True for strings and False for numbers, where an encoder would take the other kind as an unknown category.
    text: bool | None = None
    # Whether it had the dtype object, and what stood for a missing value.
    boxed: bool = False
    missing: Any = np.nan
    # A value that the model is likely to take.
    example: Any = 1.0

    def convert(self, values: Array) -> Array:
        given_text = values.dtype == object
        absent = np.equal(values, np.array(None)) if given_text else np.isnan(values)
        if self.text not in (None, given_text) and not absent.all():
            given, wanted = ("strings", "numbers") if given_text else ("numbers", "strings")
            raise ValueError(f"the column {self.name!r} holds {given}; the model was trained on {wanted} there")
        if not (given_text or self.boxed):
            return values
        return np.where(absent, np.array(self.missing, dtype=object), values.astype(object))


def steps_of(estimator: Any) -> list[Any]:
    """Return the fitted steps that the data passes through, out of any search or nested Pipeline."""
    fields = getattr(estimator, "__dict__", {})
    if "best_estimator_" in fields:
        return steps_of(fields["best_estimator_"])
    if "steps" in fields:
        return [inner for _, step in fields["steps"] if step not in (None, "passthrough") for inner in steps_of(step)]
    return [estimator]


def learn(estimator: Any, columns: list[Column]) -> None:
    """Fill in the columns from the steps that see the request's own values: an imputer passes those on."""
    for step in steps_of(estimator):
        fields = getattr(step, "__dict__", {})
        if fields.get("n_features_in_", len(columns)) != len(columns):
            return
        if "statistics_" in fields:
            for column in columns:
                column.boxed |= fields["statistics_"].dtype == object
                if fields.get("missing_values", np.nan) is None:
                    column.missing = None
            continue
        for column, values in zip(columns, fields.get("categories_", []), strict=False):
            column.text = any(isinstance(value, str) for value in values)
            column.boxed |= values.dtype.kind in "OU"
            column.example = values[0]
            if any(value is None for value in values):
                column.missing = None
        for name, inner, _ in fields.get("transformers_", []):
            learn(inner, [columns[i] for i in fields.get("_transformer_to_input_indices", {}).get(name, [])])
        for _, inner in fields.get("transformer_list", []):
            learn(inner, columns)
        if fields.get("_preprocessor") is not None:  # histogram gradient boosting's own encoder
            learn(fields["_preprocessor"], columns)
        return
