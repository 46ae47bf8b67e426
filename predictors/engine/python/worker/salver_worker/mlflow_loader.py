"""MLflow model folders, through their pyfunc flavour. The server has read the signature into a schema."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import mlflow.pyfunc
from mlflow.exceptions import MlflowException

from .arrays import Arrays, cast, to_argument
from .model import Model, Settings, methods_of
from .schemas import SIGNATURE
from .signature import Spec, spec
from .sklearn_loader import around


def load(path: Path, settings: Settings) -> Model:
    loaded = mlflow.pyfunc.load_model(str(path))
    boosted = loaded.metadata.flavors.keys() & {"xgboost", "lightgbm"}
    # pyfunc's own check of the signature would take a category for a mistake.
    estimator = loaded._model_impl.get_raw_model() if boosted and hasattr(loaded._model_impl, "get_raw_model") else None
    if hasattr(estimator, "get_params"):
        model = around(estimator, methods_of(estimator), settings.schema)
        defaults = {param.name: param.default for param in loaded.metadata.get_params_schema() or []}
        model.methods["predict"] = lambda rows, **params: loaded._model_impl.predict(rows, defaults | params)
        model.takes_params = True
        return model

    schema, signature = settings.schema, loaded.metadata.get_input_schema()
    model = Model(
        {"predict": lambda rows, **params: loaded.predict(rows, params or None)},
        schema=schema,
        input_errors=(ValueError,),
        refuses=is_input_error,
        gives=describe(loaded.metadata.get_output_schema(), "predict"),
        tries=True,
        own_code=True,
        per_row=False if signature and signature.is_tensor_spec() else None,
        takes_params=True,
    )
    if schema.source == SIGNATURE and schema.width:
        schema.columns, schema.width = [], 0
    if not schema.columns:
        model.prepare, model.takes = tensors(signature), describe(signature, "input")
        model.input_errors, model.tries = (ValueError, KeyError), bool(signature and signature.is_tensor_spec())
        return model
    if schema.source == SIGNATURE:
        schema.container = "DataFrame"
        schema.columns = [replace(column, missing="None") for column in schema.columns]
    model.frames = model.prepare = schema.frames(omits=schema.source == SIGNATURE)
    return model


def is_input_error(error: Exception) -> bool:
    """MLflow gives this code when its own check of the inputs or the params fails."""
    return isinstance(error, MlflowException) and error.error_code in ("INVALID_PARAMETER_VALUE", "BAD_REQUEST")


def tensors(signature: Any) -> Any:
    """Return what prepares the inputs of a model that takes no table."""
    is_tensors = signature is not None and signature.is_tensor_spec()
    # MLflow refuses to narrow a type, and JSON has only the widest.
    dtypes = {one.name or "input": dtype_of(one.type) for one in signature.inputs} if signature else {}

    def prepare(inputs: Arrays) -> Any:
        if len(inputs) == len(dtypes) == 1 and is_tensors:
            inputs = dict(zip(dtypes, inputs.values(), strict=True))
        inputs = {name: x if dtypes.get(name) is None else cast(name, x, dtypes[name]) for name, x in inputs.items()}
        return inputs if is_tensors and "input" not in inputs else to_argument(inputs)

    return prepare


def describe(signature: Any, unnamed: str) -> list[Spec]:
    return [
        spec(
            str(entry.name or unnamed),
            object if dtype_of(entry.type) is None else dtype_of(entry.type),
            getattr(entry, "shape", [None]),
        )
        for entry in (signature.inputs if signature else [])
    ]


def dtype_of(kind: Any) -> Any:
    """Return the numpy type of a column or a tensor, or None for a nested one."""
    dtype = kind.to_numpy() if hasattr(kind, "to_numpy") else kind
    if not hasattr(dtype, "kind"):
        return None
    return object if dtype.kind in "USO" else dtype
