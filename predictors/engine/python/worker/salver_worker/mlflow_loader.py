"""MLflow model folders, through their pyfunc flavour."""

from pathlib import Path
from typing import Any

from .arrays import Arrays, cast, to_argument
from .model import Model
from .signature import Spec, spec


def load(path: Path) -> Model:
    import mlflow.pyfunc
    import pandas as pd
    from mlflow.exceptions import MlflowException

    loaded = mlflow.pyfunc.load_model(str(path))
    schema = loaded.metadata.get_input_schema()
    specs = list(schema.inputs) if schema else []
    # MLflow refuses to narrow a type, and JSON has only the widest.
    dtypes = {spec.name or "input": dtype_of(spec.type) for spec in specs}
    is_table = schema is not None and not schema.is_tensor_spec()
    fixed = is_table and all(spec.name and dtype_of(spec.type) is not None for spec in specs)
    names = list(dtypes) if fixed else []

    def prepare(inputs: Arrays) -> Any:
        first = next(iter(inputs.values()))
        if names and first.ndim == 2:
            inputs = dict(zip(names, first.T, strict=True))
        elif len(inputs) == len(dtypes) == 1:
            inputs = dict.fromkeys(dtypes, first)
        inputs = {
            name: array if dtypes.get(name) is None else cast(name, array, dtypes[name])
            for name, array in inputs.items()
        }
        if names:
            return pd.DataFrame(inputs)
        return inputs if schema and not is_table and "input" not in inputs else to_argument(inputs)

    return Model(
        {"predict": loaded.predict},
        prepare,
        input_errors=(ValueError, TypeError, KeyError, MlflowException),
        columns=len(names),
        names=names,
        takes=describe(schema, "input"),
        gives=describe(loaded.metadata.get_output_schema(), "predict"),
    )


def describe(schema: Any, unnamed: str) -> list[Spec]:
    return [
        spec(
            str(entry.name or unnamed),
            object if dtype_of(entry.type) is None else dtype_of(entry.type),
            getattr(entry, "shape", [None]),
        )
        for entry in (schema.inputs if schema else [])
    ]


def dtype_of(kind: Any) -> Any:
    """Return the numpy type of a column or a tensor, or None for a nested one."""
    dtype = kind.to_numpy() if hasattr(kind, "to_numpy") else kind
    if not hasattr(dtype, "kind"):
        return None
    return object if dtype.kind in "USO" else dtype
