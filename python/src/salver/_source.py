"""Turns the model arguments of deploy and canary into a storage URI and a format, with an upload if needed."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from . import _display, _formats, _names, _paths, _registry, _spec
from ._runtimes import Runtimes
from ._schema import Json
from .errors import InvalidError
from .graph import Graph
from .types import InferenceService


@dataclass
class Source:
    model: Any
    upload_to: str | None
    storage_uri: str | None
    format: str | None
    storage_options: Mapping[str, Any] | None
    requirements: list[str] | None
    example: Any = None
    # The method store sets the fields below.
    engine: str = ""
    auto_exported: bool = False
    stored: tuple[str, str] = ("", "")
    files: Collection[str] = ()
    runtime: str | None = None
    nodes: list[Json] = field(default_factory=list)

    def __post_init__(self) -> None:
        if _registry.is_uri(self.model) and self.storage_uri is None:
            self.model, self.storage_uri = None, self.model

    def is_all_fitted(self) -> bool:
        """Whether every model is a fitted object, and none is a path or a URI."""
        models = [self.model]
        if isinstance(self.model, Graph):
            models = [node.source["model"] for node in self.model.nodes.values() if node.source]
        return not any(model is None or _paths.is_path(model) for model in models)

    def set_model_in(self, predictor: Json) -> None:
        """Write the stored model or graph into a predictor's spec."""
        if self.nodes:
            _spec.set_graph(predictor, self.nodes)
        else:
            _spec.set_model(predictor, *self.stored, uploaded=self.model is not None)
            if self.runtime:
                _spec.model_of(predictor)["runtime"] = self.runtime

    def annotate(self, isvc: Json) -> None:
        """Record on the service whether the SDK chose the format salver, and the address of MLflow."""
        predictor = isvc["spec"]["predictor"]
        _registry.pass_tracking(_spec.model_of(predictor), _spec.uris_of(predictor))
        if self.auto_exported:
            isvc["metadata"].setdefault("annotations", {})[_spec.EXPORTED_FROM] = _spec.PICKLED
        elif (self.format or "").strip().lower() == _spec.EXPORTED:
            isvc["metadata"].get("annotations", {}).pop(_spec.EXPORTED_FROM, None)

    def with_multi_model(self, present: Json, fields: Mapping[str, Any]) -> dict[str, Any]:
        """Return the fields with multi_model set for a dict. Refuse to replace many models with one by accident."""
        if _names.is_many(self.model):
            if not fields.get("multi_model", True):
                raise InvalidError("a dict of models needs a multi-model service; leave multi_model out")
            return {**fields, "multi_model": True}
        if self.model is not None and "multi_model" not in fields and _spec.serves_many(present):
            raise InvalidError(
                "the service has many models, and this would replace them all; give a dict of all the models, "
                "multi_model=True for a folder that holds them, or multi_model=False to serve only this one"
            )
        return dict(fields)

    def store(
        self, runtimes: Runtimes, isvc: InferenceService | None, fields: Mapping[str, Any], *, progress: bool
    ) -> None:
        """Upload the model if it is local. isvc is the existing service, if any, and fields are about to be set."""
        if not isinstance(self.model, Graph):
            self.stored = self.store_model(runtimes, isvc, fields, progress=progress)
            uri, format_name = self.stored[0], self.stored[1].strip().lower()
            is_new = not isvc or _spec.format_of(isvc.spec.predictor.to_dict()) != format_name
            if is_new and not any(_spec.MODEL_FIELDS.get(name) in _spec.RUNTIME_FIELDS for name in fields):
                self.runtime = runtimes.required_for(format_name, uri, self.files)
            return
        if self.storage_uri or self.format or self.requirements is not None:
            raise InvalidError("a graph takes storage_uri, format and requirements for each model, in graph.model()")
        from . import _graphs

        graph = isvc.spec.predictor.to_dict().get(_spec.GRAPH, {}) if isvc else {}
        kept = {name: graph[key] for name, key in _spec.MODEL_FIELDS.items() if key in graph}
        _spec.set_fields({_spec.GRAPH: {"nodes": []}}, fields, None, None)  # to fail before any upload

        def store_one(arguments: Json) -> tuple[str, str]:
            one = Source(upload_to=None, storage_options=None, **arguments)
            if one.model is not None:
                one.upload_to, one.storage_options = self.upload_to, self.storage_options
            if _names.is_many(one.model):
                raise InvalidError("it is a dict; give a fitted model, a local path, or a node of salver.graph")
            return one.store_model(runtimes, None, {**kept, **fields}, progress=progress)

        self.nodes = _graphs.store(self.model, self.example, store_one)

    def store_model(
        self, runtimes: Runtimes, isvc: InferenceService | None, fields: Mapping[str, Any], *, progress: bool
    ) -> tuple[str, str]:
        present = isvc.spec.predictor.to_dict() if isvc else {}
        if isinstance(self.model, str) and "://" in self.model:
            raise InvalidError("model takes a fitted model or a local path; give a URI as storage_uri=")
        if (self.model is None) == (self.storage_uri is None):
            raise InvalidError("give either a model with upload_to=, or storage_uri=")
        if self.storage_uri is not None:
            if self.upload_to or self.storage_options or self.requirements is not None:
                raise InvalidError("upload_to, storage_options and requirements have no effect with storage_uri")
            if self.example is not None:
                raise InvalidError("example is stored beside the model: use salver.export, and upload its folder")
            if _registry.is_uri(self.storage_uri):
                if (version := _registry.pinned(self.storage_uri)) != self.storage_uri:
                    message = f"{self.storage_uri} is now {version}, so that is what the service gets."
                    _display.say(message, shown=progress)
                return version, self.format or "mlflow"
            format_name = self.format or (isvc and _formats.inherited_format(isvc, self.storage_uri))
            if not (format_name := format_name or _formats.format_of_uri(self.storage_uri)):
                raise InvalidError('say what is stored there with format=, such as format="xgboost"')
            return self.storage_uri, format_name
        if not self.upload_to:
            raise InvalidError('say where the pod can fetch the model from, such as upload_to="s3://models/churn"')

        from . import _locations, _native, _upload

        kept = _spec.pickled_model(present)
        # The runtime's list of libraries does not apply to another image.
        other_image = fields.get("image", kept.get("image")) or fields.get(
            "runtime_version", kept.get("runtimeVersion")
        )
        runtime = fields.get("runtime", kept.get("runtime"))

        def versions() -> dict[str, str]:
            return {} if other_image else runtimes.libraries(runtime)

        def pickle_reason() -> str | None:
            return _formats.pickle_reason_in_spec(present, fields) or _formats.pickle_reason_in_cluster(
                runtimes, present
            )

        if fields.get("multi_model") and not _names.is_many(self.model):
            saved = _locations.save_folder(self.model, self.format, self.requirements, self.example)
        else:
            saved = _native.save(self.model, self.format, self.requirements, versions, self.example, pickle_reason)
        self.engine, self.files = saved.engine, saved.files.keys()
        self.auto_exported = bool(saved.engine) and saved.format == _spec.EXPORTED and not self.format
        return _upload.upload(saved.files, self.upload_to, self.storage_options or {}), saved.format
