"""The names, datatypes and shapes that model metadata shows."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from .arrays import DATATYPES, DTYPES, Arrays

Spec = dict[str, Any]
ANY_SIZE = -1


def spec(name: str, dtype: Any, shape: Iterable[Any] = (ANY_SIZE,)) -> Spec:
    """A size that is no plain integer may be any."""
    sizes = [size if isinstance(size, int) else ANY_SIZE for size in shape]
    return {"name": name, "datatype": DATATYPES.get(np.dtype(dtype), "BYTES"), "shape": sizes}


def specs_of(first: Arrays, second: Arrays) -> list[Spec]:
    """Take two answers to different numbers of rows. A size that differs between them may be any."""
    return [
        spec(name, array.dtype, (a if a == b else None for a, b in zip(array.shape, second[name].shape, strict=True)))
        for name, array in first.items()
    ]


def example(specs: list[Spec], rows: int) -> Arrays:
    """Make inputs of ones and of a word."""
    return {
        s["name"]: np.full(
            [rows if size == ANY_SIZE else size for size in s["shape"]],
            "word" if s["datatype"] == "BYTES" else 1,
            DTYPES.get(s["datatype"], object),
        )
        for s in specs
    }


def declared(owner: Any, attribute: str) -> list[Spec]:
    """Read the user's own list of (name, datatype, shape)."""
    specs = []
    for name, datatype, shape in getattr(owner, attribute, []):
        if datatype not in (*DTYPES, "BYTES"):
            raise ValueError(f"{attribute} gives {name!r} the datatype {datatype!r}; use one such as FP32 or BYTES")
        specs.append(spec(str(name), DTYPES.get(datatype, object), shape))
    return specs


TEXTS = [spec("input", object)]
