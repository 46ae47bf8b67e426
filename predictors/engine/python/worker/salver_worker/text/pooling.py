"""From a vector for each token to one for the text, as sentence-transformers computes it."""

from collections.abc import Callable

import numpy as np

from salver_worker.arrays import Array

from .folder import FolderError


def weighted_mean(states: Array) -> Array:
    weights = np.arange(1, len(states) + 1, dtype=np.float32)
    mean: Array = weights @ states / weights.sum()
    return mean


# Each takes the states of one text, without its padding.
MODES: dict[str, Callable[[Array], Array]] = {
    "mean": lambda states: states.mean(axis=0),
    "cls": lambda states: states[0],
    "max": lambda states: states.max(axis=0),
    "lasttoken": lambda states: states[-1],
    "mean_sqrt_len_tokens": lambda states: states.sum(axis=0) / len(states) ** 0.5,
    "weightedmean": weighted_mean,
}


def pooler(modes: list[str]) -> Callable[[Array], Array]:
    if unknown := [mode for mode in modes if mode not in MODES]:
        raise FolderError(f"the pooling {unknown[0]} is not supported; use a model.py of your own")
    return lambda states: np.concatenate([MODES[mode](states) for mode in modes])


def normalized(vectors: Array) -> Array:
    unit: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return unit
