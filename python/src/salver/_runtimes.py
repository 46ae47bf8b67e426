"""Predicts which runtime the controller will select for a model."""

import functools
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from . import _spec
from ._huggingface import hub_files, runs_on_onnx
from ._paths import REQUIREMENTS
from .errors import ForbiddenError
from .resources import Resource
from .types import ClusterServingRuntime, ServingRuntime

LIBRARIES = "serving.salver.dev/libraries"
# These runtimes have the libraries that salver-python lacks. The controller never selects them by format, so that
# existing services keep their runtime. A new service must name one.
LIBRARY_RUNTIMES = {"pytorch": "salver-torch", "huggingface": "salver-torch", "tensorflow": "salver-tensorflow"}


@dataclass
class Runtimes:
    """The runtimes that one deploy can use. They are listed once, when they are first needed."""

    namespaced: Resource[ServingRuntime]
    cluster_wide: Resource[ClusterServingRuntime]
    namespace: str

    @functools.cached_property
    def scopes(self) -> list[list[Any]] | None:
        """The namespace's runtimes and then the cluster's, or None if the user may not list them."""
        try:
            return [self.namespaced.list(namespace=self.namespace), self.cluster_wide.list()]
        except ForbiddenError:
            return None

    def select(self, format_name: str, name: str | None = None) -> Any:
        """Return the runtime that the controller would select for a format, or None."""
        for scope in self.scopes or []:
            matches = [
                (entry.priority or 0, runtime)
                for runtime in scope
                for entry in runtime.spec.supported_model_formats
                if entry.name.lower() == format_name and (runtime.metadata.name == name if name else entry.auto_select)
            ]
            if matches:
                return max(matches, key=lambda pair: pair[0])[1]
        return None

    def libraries(self, name: str | None) -> dict[str, str]:
        """Return the library versions of the runtime that would load a pickle, or {} if they are unknown."""
        runtime = self.select(_spec.PICKLED, name)
        listed = (runtime.metadata.annotations or {}).get(LIBRARIES, "") if runtime else ""
        return dict(word.split("=", 1) for word in listed.split() if "=" in word)

    def required_for(self, format_name: str, uri: str, files: Collection[str]) -> str | None:
        """Return the runtime that a model must name to find its library. files has the names of the uploaded files."""
        name = LIBRARY_RUNTIMES.get(format_name)
        if not name or any(PurePosixPath(file).name == REQUIREMENTS for file in files):
            return None
        if self.scopes is not None:
            default = self.select(format_name)
            if not default or default.metadata.name != "salver-python" or not self.select(format_name, name):
                return None
        return None if format_name == "huggingface" and runs_on_onnx(files or hub_files(uri)) else name
