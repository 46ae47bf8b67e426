"""What a loader returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

import numpy as np

from . import results
from .arrays import Array, Arrays, RefusalError, to_argument
from .dtypes import cell_builder
from .frames import Frames
from .schemas import Schema
from .signature import Spec

Export = tuple[dict[str, Any], Arrays]


@dataclass
class Settings:
    """What came with a model."""

    schema: Schema
    # The fields of Go's python.MLflow, if an MLmodel names the file.
    mlflow: dict[str, Any]
    # Whether other models live in this process, so that its folder must not be imported from.
    shared: bool = False
    # The fields of Go's engine.TextOptions that are set.
    text: dict[str, Any] = field(default_factory=dict)

    def tensors(self) -> Schema:
        """Return the schema of a model whose own file describes its inputs."""
        if self.schema.columns:
            raise TypeError("salver-schema.json has columns, and this model takes no table; keep only its example")
        return self.schema


def methods_of(target: Any) -> dict[str, Callable[..., Any]]:
    return {name: getattr(target, name) for name in ("predict", "predict_proba") if hasattr(target, name)}


@dataclass
class Model:
    # "predict", and any other that a client may ask for as an output.
    methods: dict[str, Callable[..., Any]]
    # Turns the inputs into the methods' one argument. With a schema that has columns, it is frames.
    prepare: Callable[[Arrays], Any] = to_argument
    # The exceptions that mean a client's mistake, and a test for any others that do.
    input_errors: tuple[type[Exception], ...] = (ValueError,)
    refuses: Callable[[Exception], bool] = lambda error: False
    schema: Schema = field(default_factory=Schema)
    frames: Frames | None = None
    # The columns whose types are left to the request, and a test for the inputs that hold them.
    guessed: list[str] = field(default_factory=list)
    untyped: Callable[[str], bool] = lambda name: False
    # Whether predict takes the schema's params, as keywords.
    takes_params: bool = False
    # Whether the library wrote each space in a name as an underscore.
    underscored: bool = False
    # The name, datatype and shape of each input, for a model that takes tensors and knows them.
    inputs: list[Spec] = field(default_factory=list)
    # What clients are told, where nothing is to be checked against it.
    takes: list[Spec] = field(default_factory=list)
    gives: list[Spec] = field(default_factory=list)
    # Whether it may be tried on made-up rows, and whether its outputs have the same form for any rows.
    tries: bool = False
    steady: bool = False
    # Whether it runs code of its owner's, and the path of each step by its id.
    own_code: bool = False
    steps: dict[int, str] = field(default_factory=dict)
    # Whether every output must have one entry for each row. If None, that holds for a request that is a table.
    per_row: bool | None = False
    # Whether the methods are its only outputs. Otherwise predict's result may hold more, by name.
    closed: bool = False
    # The labels of predict_proba's columns.
    classes: list[str] = field(default_factory=list)
    # Notes go to the log. Warnings also reach whoever deploys the model.
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    exporter: Callable[[], Export] | None = None
    # The fields of Go's engine.Text, for a model that tokenizes text.
    text: dict[str, Any] | None = None

    def describe(self) -> dict[str, Any]:
        return {
            "schema": self.schema.to_json(),
            "guessed": self.guessed,
            "underscored": self.underscored,
            "inputs": self.inputs,
            "outputs": [{"name": name} for name in self.methods if self.closed],
            "declared": {"inputs": self.takes, "outputs": self.gives},
            "tries": self.tries,
            "steady": self.steady,
            "own_code": self.own_code,
            "classes": self.classes,
            "notes": self.notes,
            "warnings": self.warnings,
            "text": self.text,
            "exports": self.exporter is not None,
        }

    def call(self, inputs: Arrays, wanted: list[str], params: dict[str, Any]) -> dict[str, Any]:
        """Return the result of each method that the outputs need."""
        if self.closed and (unknown := set(wanted) - self.methods.keys()):
            raise RefusalError(f"the model has no output {min(unknown)!r}; it has {', '.join(self.methods)}")
        builders = {param.name: cell_builder(param) for param in self.schema.params if self.takes_params and params}
        keywords = {name: build(params[str(name)]) for name, build in builders.items() if name in params}
        groups = self.frames.groups(inputs) if self.frames else []

        def result(method: str) -> Any:
            own = keywords if method == "predict" else {}
            if not groups:
                return self.call_one(method, inputs, own)
            parts = [self.call_one(method, {name: x[rows] for name, x in inputs.items()}, own) for rows in groups]
            return results.merge(method, parts, groups)

        return {
            name: result(name) for name in {x if x in self.methods else "predict": 0 for x in wanted or ["predict"]}
        }

    def call_one(self, method: str, inputs: Arrays, keywords: dict[Any, Any]) -> Any:
        """Each call gets an argument of its own, as a step may change it."""
        try:
            result = self.methods[method](self.prepare(inputs), **keywords)
        except Exception as error:
            # A column of nulls has no type, and comes as floats. A step for texts cannot take those.
            texts = {name: np.full(x.shape, None) for name, x in inputs.items() if self.untyped(name) and is_empty(x)}
            if not texts or isinstance(error, MemoryError):
                raise
            try:
                result = self.methods[method](self.prepare(inputs | texts), **keywords)
            except Exception:  # noqa: BLE001 - the first failure is the one to report
                raise error from None
        return results.by_row(method, result, results.rows_of(inputs))

    def pick(self, answers: dict[str, Any], wanted: list[str], rows: int | None) -> Arrays:
        named = {method: results.from_result(method, result) for method, result in answers.items()}
        outputs: Arrays = {}
        for name in wanted or ["predict"]:
            if name in named:
                outputs |= named[name]
            elif name in named["predict"]:
                outputs[name] = named["predict"][name]
            else:
                known = ", ".join(dict.fromkeys([*self.methods, *named["predict"]]))
                raise RefusalError(f"the model has no output {name!r}; it has {known}")
        if rows is None:
            return outputs
        return {name: results.with_rows(name, x, rows, squeezes=bool(self.per_row)) for name, x in outputs.items()}

    def counted_rows(self, inputs: Arrays) -> int | None:
        """Return how many entries each output must have, if that is fixed."""
        shapes = [x.ndim for x in inputs.values()]
        is_table = self.frames or set(shapes) == {1} or (list(inputs) == ["input"] and shapes == [2])
        declared_otherwise = any(spec["shape"][:1] != [-1] for spec in self.takes + self.gives)
        checked = self.per_row or (self.per_row is None and is_table and not declared_otherwise)
        return results.rows_of(inputs) if checked else None

    def answer(self, inputs: Arrays, wanted: list[str], params: dict[str, Any]) -> Arrays:
        return self.pick(self.call(inputs, wanted, params), wanted, self.counted_rows(inputs))

    def answer_parts(self, inputs: Arrays, wanted: list[str], rows: list[int]) -> list[Arrays]:
        """Answer a batch. Each request's rows are cut out before they become arrays, whose type follows the values."""
        answers, ends = self.call(inputs, wanted, {}), list(accumulate(rows))
        try:
            parts = [results.cut(answers, slice(end - n, end), ends[-1]) for n, end in zip(rows, ends, strict=True)]
        except (TypeError, IndexError):
            return []
        return [self.pick(part, wanted, None) for part in parts]


def is_empty(values: Array) -> bool:
    return values.dtype.kind == "f" and values.ndim == 1 and bool(np.isnan(values).all())
