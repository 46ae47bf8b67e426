"""Pickles an estimator, with the user's own code inside and the versions that it needs beside it."""

import contextlib
import functools
import io
import sys
from collections.abc import Callable, Mapping
from importlib import metadata
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from .errors import InvalidError

# The runtime has these packages, and what they pickle does not depend on their version.
VERSION_INDEPENDENT = {"cloudpickle", "joblib", "threadpoolctl"}
# The runtime has these packages without listing them. They are pinned only if another package is.
UNLISTED = {"scipy", "python-dateutil", "pytz", "tzdata"}


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Notes the top-level module of everything that it writes."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, protocol=4)
        self.modules: set[str] = set()

    def reducer_override(self, value: Any) -> Any:
        named = value.__name__ if isinstance(value, ModuleType) else None
        owner = value if isinstance(value, (type, FunctionType)) else type(value)
        self.modules.add((named or owner.__module__ or "").partition(".")[0])
        return super().reducer_override(value)


@functools.cache
def providers() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()


def distribution_of(module: str) -> str | None:
    """Return None for the user's own module, also one that is installed from a folder or a repository."""
    for name in providers().get(module, []):
        if not metadata.distribution(name).read_text("direct_url.json") or is_from_conda(name):
            return name
    return None


def is_from_conda(name: str) -> bool:
    return (metadata.distribution(name).read_text("INSTALLER") or "").strip() == "conda"


def dump(model: Any) -> tuple[bytes, set[str]]:
    """Return the pickle and the distributions that it names. The user's modules go in by value."""
    own: set[str] = set()
    with contextlib.ExitStack() as registered:
        while True:
            pickler = Pickler(stream := io.BytesIO())
            try:
                pickler.dump(model)
            except Exception as error:
                raise InvalidError(f"the model cannot be pickled: {error}") from error
            used = {
                m: distribution_of(m)
                for m in pickler.modules - sys.stdlib_module_names - {"__main__"}
                if m in sys.modules
            }
            found = {m for m, name in used.items() if name is None} - own
            if not found:
                return stream.getvalue(), {name for name in used.values() if name}
            own |= found
            for module in found - cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(sys.modules[module])
                registered.callback(cloudpickle.unregister_pickle_by_value, sys.modules[module])


def save(model: Any, pin: bool, libraries: Callable[[], dict[str, str]]) -> dict[str, bytes]:
    if not hasattr(model, "predict"):
        raise InvalidError(f"a {type(model).__name__} has no predict; save it with its own library, and give the path")
    data, used = dump(model)
    runtime, python = libraries(), "{}.{}".format(*sys.version_info)
    # cloudpickle stores such code as bytecode, which another Python would crash on.
    if b"_make_function" in data and ".".join(runtime.get("python", python).split(".")[:2]) != python:
        raise InvalidError(
            f"the model holds code of your own, which needs Python {python}, and the runtime has {runtime['python']}; "
            "use that version, or deploy a folder with the pickle and your modules"
        )
    files = {"model.pkl": data}
    if pin and (pins := requirements(used, runtime)):
        files["requirements.txt"] = pins.encode()
    return files


def requirements(used: set[str], runtime: dict[str, str]) -> str:
    """Pin all or nothing: the runtime's pandas might not work with another numpy."""
    versions = {name.lower().replace("_", "-").removesuffix("-cpu"): metadata.version(name) for name in used}
    versions = {name: version for name, version in versions.items() if name not in VERSION_INDEPENDENT}
    if all(runtime.get(name) == version or (runtime and name in UNLISTED) for name, version in versions.items()):
        return ""
    for name in ("numpy", "scipy", "pandas"):
        with contextlib.suppress(metadata.PackageNotFoundError):
            versions.setdefault(name, metadata.version(name))
    # A local suffix, such as +cpu, is not on the public index.
    return "".join(f"{name}=={version.partition('+')[0]}\n" for name, version in sorted(versions.items()))
