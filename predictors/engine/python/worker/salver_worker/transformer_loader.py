"""A file with preprocess and postprocess. The server calls the predictor between them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import scripts
from .arrays import Arrays, from_result, is_missing
from .model import Model
from .signature import declared


def of_one_kind(preprocess: Callable[[Any], Any]) -> Callable[[Any], Arrays]:
    """A tensor of strings would give the predictor each number as text."""

    def checked(rows: Any) -> Arrays:
        arrays = from_result("preprocess", preprocess(rows))
        for name, array in arrays.items():
            kinds = {isinstance(x, str) for x in array.flat if not is_missing(x)} if array.dtype == object else ()
            if len(kinds) > 1:
                raise TypeError(f"{name} mixes strings and numbers; return a DataFrame, or a dict for each row")
        return arrays

    return checked


def load(path: Path) -> Model:
    owner, functions = scripts.functions(path, "preprocess", "postprocess")
    for function in functions.values():
        scripts.check_arguments(function, "rows")
    if "preprocess" in functions:
        functions["preprocess"] = of_one_kind(functions["preprocess"])
    return Model(
        functions,
        input_errors=(ValueError, KeyError),
        closed=True,
        takes=declared(owner, "input_specs"),
        gives=declared(owner, "output_specs"),
    )
