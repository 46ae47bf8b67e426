"""What a loader returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from .arrays import Arrays, from_result, to_argument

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
    inputs: list[dict[str, Any]] = field(default_factory=list)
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
            "notes": self.notes,
            "exports": self.exporter is not None,
        }

    def export(self) -> Export:
        assert self.exporter
        return self.exporter()

    def answer(self, inputs: Arrays, wanted: list[str]) -> Arrays:
        argument = self.prepare(inputs)
        results: dict[str, Arrays] = {}
        outputs: Arrays = {}
        for name in wanted or ["predict"]:
            method = name if name in self.methods else "predict"
            if method not in results:
                results[method] = from_result(method, self.methods[method](argument))
            if name == method:
                outputs |= results[method]
            elif name in results[method]:
                outputs[name] = results[method][name]
            else:
                known = ", ".join(dict.fromkeys([*self.methods, *results[method]]))
                raise ValueError(f"the model has no output {name!r}; it has {known}")
        return outputs
