"""The user's own Python file."""

import importlib.util
import inspect
import os
import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any


def run(path: Path) -> ModuleType:
    """Import the file, whatever its ending, from within its folder."""
    os.chdir(path.parent)
    sys.path.insert(0, str(path.parent))
    spec = importlib.util.spec_from_loader(path.stem, SourceFileLoader(path.stem, str(path)))
    assert spec and spec.loader
    module = sys.modules[path.stem] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def classes(module: ModuleType, suits: Callable[[type], bool]) -> list[type]:
    """Return the file's own classes that suit, without those that another of them extends."""
    found = {kind for _, kind in inspect.getmembers(module, inspect.isclass) if kind.__module__ == module.__name__}
    found = set(filter(suits, found))
    return [kind for kind in found if not any(other is not kind and issubclass(other, kind) for other in found)]


def loaded(owner: Any, path: Path) -> Any:
    owner.load(*([path.parent] if inspect.signature(owner.load).parameters else []))
    return owner


def functions(path: Path, *names: str) -> tuple[Any, dict[str, Callable[..., Any]]]:
    """Return those that the file has, at its top or in its one class, and what holds them."""

    def has_any(owner: Any) -> bool:
        return any(hasattr(owner, name) for name in names)

    owner: Any = run(path)
    if not has_any(owner):
        kinds = classes(owner, has_any)
        if len(kinds) != 1:
            raise TypeError(f"{path.name} must define {' or '.join(names)}, as functions or in one class")
        owner = kinds[0]()
    # A load that the file has only imported, such as joblib's, is not meant.
    if getattr(getattr(owner, "load", None), "__module__", None) == path.stem:
        loaded(owner, path)
    found = {name: getattr(owner, name) for name in names if hasattr(owner, name)}
    for name, function in found.items():
        if inspect.iscoroutinefunction(function):
            raise TypeError(f"{name} is async; make it a plain function")
    return owner, found


def check_arguments(function: Callable[..., Any], *arguments: str) -> None:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        raise TypeError(f"{function.__name__} must take ({', '.join(arguments)})") from None
