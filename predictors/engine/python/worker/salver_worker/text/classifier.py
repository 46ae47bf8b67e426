"""Models that classify a text. One with a single output is a cross-encoder too, and scores pairs."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from salver_worker.arrays import Array
from salver_worker.model import Model
from salver_worker.signature import TEXTS, spec

from .batches import batched
from .folder import Folder, FolderError
from .tokens import Rows, Tokens, rows_of
from .weights import open_weights


def sigmoid(logits: Array) -> Array:
    result: Array = np.exp(-np.logaddexp(0, -logits))
    return result


def softmax(logits: Array) -> Array:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    result: Array = powers / powers.sum(axis=1, keepdims=True)
    return result


ACTIVATIONS: dict[str, Callable[[Array], Array]] = {"Identity": np.asarray, "Sigmoid": sigmoid, "Tanh": np.tanh}


def stored_activation(folder: Folder) -> str:
    """Only a model that sentence-transformers saved as a CrossEncoder has one."""
    return str(
        folder.library.get("activation_fn")
        or folder.config.get("sentence_transformers", {}).get("activation_fn")
        or folder.config.get("sbert_ce_default_activation_function")
        or ""
    )


def pair_activation(folder: Folder) -> Callable[[Array], Array] | None:
    """Return what sentence-transformers' CrossEncoder applies to a score, or None if it would do more than that."""
    activation = ACTIVATIONS.get(stored_activation(folder).rpartition(".")[2] or "Sigmoid")
    if activation and not folder.prompt() and len(folder.steps) <= 1:
        return activation
    folder.notes.append("the model cannot rerank, as it has a prompt, steps or an activation that are not supported")
    return None


def load(folder: Folder) -> Model:
    folder.refuse_flags("pooling", "normalize")
    weights = open_weights(folder, classifies=True)
    tokens = Tokens(weights.encoder(folder.max_length(), ""))
    run = batched(partial(weights.run, output=weights.outputs[0]), tokens, folder.notes)
    trial = run(tokens.of((("A short text.",),)))
    if trial.ndim != 2 or not np.isfinite(trial).all():
        raise FolderError(f"the output {weights.outputs[0]} is not a row of numbers for each text")
    names, kind = folder.config.get("id2label") or {}, folder.config.get("problem_type")
    labels = [names.get(str(i), f"LABEL_{i}") for i in range(trial.shape[1])]
    score = pair_activation(folder) if len(labels) == 1 else None

    def probabilities(rows: Rows) -> Array:
        """These are the scores of transformers' text-classification pipeline."""
        logits = run(tokens.of(rows))
        if kind != "regression":
            logits = sigmoid(logits) if kind == "multi_label_classification" or len(labels) == 1 else softmax(logits)
        return logits.astype(float)

    def predict(rows: Rows) -> Any:
        if score and len(rows[0]) == 2:
            return score(run(tokens.of(rows))[:, 0])
        return [{"label": labels[row.argmax()], "score": float(row.max())} for row in probabilities(rows)]

    methods = {"predict": predict, "predict_proba": probabilities, "usage": tokens.usage}
    text = {"task": "rerank" if score else "classify"}
    if score and stored_activation(folder):
        return Model(methods, partial(rows_of, widths=(2,)), takes=[spec("input", object, [-1, 2])], text=text)
    return Model(methods, partial(rows_of, widths=(1, 2) if score else (1,)), takes=TEXTS, text=text)
