"""What a loader returns."""

import contextlib
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from .arrays import Arrays, cut, from_result, to_argument
from .signature import Spec, specs_of

Export = tuple[dict[str, Any], Arrays]


def methods_of(target: Any) -> dict[str, Callable[[Any], Any]]:
    return {name: getattr(target, name) for name in ("predict", "predict_proba") if hasattr(target, name)}


@dataclass
class Model:
    # "predict", and any other that a client may ask for as an output.
    methods: dict[str, Callable[[Any], Any]]
    # Turns the inputs into the methods' one argument.
    prepare: Callable[[Arrays], Any] = to_argument
    # The exceptions that mean a client's mistake.
    input_errors: tuple[type[Exception], ...] = (ValueError,)
    # The width and the names of a table's columns.
    columns: int = 0
    names: list[str] = field(default_factory=list)
    # Whether the library wrote each space in a name as an underscore.
    underscored: bool = False
    # The name, datatype and shape of each input, for a model that takes tensors and knows them.
    inputs: list[Spec] = field(default_factory=list)
    # What clients are told, where nothing is to be checked against it.
    takes: list[Spec] = field(default_factory=list)
    gives: list[Spec] = field(default_factory=list)
    # Makes up inputs of that many rows, from whose answers the outputs are learnt.
    example: Callable[[int], Arrays] | None = None
    # Whether the methods are its only outputs. Otherwise predict's result may hold more, by name.
    closed: bool = False
    notes: list[str] = field(default_factory=list)
    exporter: Callable[[], Export] | None = None

    def describe(self) -> dict[str, Any]:
        return {
            "columns": self.columns,
            "names": self.names,
            "underscored": self.underscored,
            "inputs": self.inputs,
            "outputs": [{"name": name} for name in self.methods if self.closed],
            "declared": {"inputs": self.takes, "outputs": self.probe() or self.gives},
            "notes": self.notes,
            "exports": self.exporter is not None,
        }

    def probe(self) -> list[Spec]:
        if self.example:
            # A model may refuse made-up rows in any way, and then its outputs stay undeclared.
            with contextlib.suppress(Exception), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return specs_of(*(self.answer(self.example(rows), list(self.methods)) for rows in (2, 3)))
        return []

    def export(self) -> Export:
        assert self.exporter
        return self.exporter()

    def call(self, inputs: Arrays, wanted: list[str]) -> dict[str, Any]:
        """Return the result of each method that the outputs need."""
        argument = self.prepare(inputs)
        needed = dict.fromkeys(name if name in self.methods else "predict" for name in wanted or ["predict"])
        return {method: self.methods[method](argument) for method in needed}

    def pick(self, results: dict[str, Any], wanted: list[str]) -> Arrays:
        named = {method: from_result(method, result) for method, result in results.items()}
        outputs: Arrays = {}
        for name in wanted or ["predict"]:
            if name in named:
                outputs |= named[name]
            elif name in named["predict"]:
                outputs[name] = named["predict"][name]
            else:
                known = ", ".join(dict.fromkeys([*self.methods, *named["predict"]]))
                raise ValueError(f"the model has no output {name!r}; it has {known}")
        return outputs

    def answer(self, inputs: Arrays, wanted: list[str]) -> Arrays:
        return self.pick(self.call(inputs, wanted), wanted)

    def answer_parts(self, inputs: Arrays, wanted: list[str], rows: list[int]) -> list[Arrays]:
        """Answer a batch. Each request's rows are cut out before they become arrays, whose type follows the values."""
        results, ends = self.call(inputs, wanted), list(accumulate(rows))
        try:
            parts = [cut(results, slice(end - count, end), ends[-1]) for count, end in zip(rows, ends, strict=True)]
        except (TypeError, IndexError):
            return []
        return [self.pick(part, wanted) for part in parts]
