"""The user's own class, in a model.py."""

import importlib.util
import inspect
import os
import sys
from pathlib import Path

from .model import Model, methods_of
from .signature import declared


def load(path: Path) -> Model:
    os.chdir(path.parent)
    sys.path.insert(0, str(path.parent))
    spec = importlib.util.spec_from_file_location(path.stem, path)
    assert spec and spec.loader
    module = sys.modules[path.stem] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)

    found = [
        kind
        for _, kind in inspect.getmembers(module, inspect.isclass)
        if kind.__module__ == module.__name__ and hasattr(kind, "load") and hasattr(kind, "predict")
    ]
    leaves = {kind for kind in found if not any(other is not kind and issubclass(other, kind) for other in found)}
    if len(leaves) != 1:
        names = ", ".join(sorted(kind.__name__ for kind in leaves)) or "none"
        raise TypeError(f"{path.name} must define one class with load and predict, and has: {names}")
    instance = leaves.pop()()
    instance.load(*([path.parent] if inspect.signature(instance.load).parameters else []))
    return Model(
        methods_of(instance),
        input_errors=(ValueError, KeyError),
        takes=declared(instance, "input_specs"),
        gives=declared(instance, "output_specs"),
    )
