"""The user's own class, in a model.py."""

from pathlib import Path

from . import scripts
from .model import Model, methods_of
from .signature import declared


def load(path: Path) -> Model:
    kinds = scripts.classes(scripts.run(path), lambda kind: hasattr(kind, "load") and hasattr(kind, "predict"))
    if len(kinds) != 1:
        names = ", ".join(sorted(kind.__name__ for kind in kinds)) or "none"
        raise TypeError(f"{path.name} must define one class with load and predict, and has: {names}")
    instance = scripts.loaded(kinds[0](), path)
    return Model(
        methods_of(instance),
        input_errors=(ValueError, KeyError),
        takes=declared(instance, "input_specs"),
        gives=declared(instance, "output_specs"),
    )
