"""Models that give a vector for each text."""

from functools import partial
from importlib.util import find_spec

import numpy as np

from salver_worker.arrays import Array
from salver_worker.model import Model
from salver_worker.signature import TEXTS

from .batches import Network, batched
from .folder import Folder, FolderError
from .pooling import normalized, pooler
from .tokens import Encoded, Encoder, Rows, Tokens, rows_of
from .weights import onnx_to_use, open_weights

# An ONNX file from sentence-transformers has this output, with all of the model's steps applied.
POOLED = "sentence_embedding"


def load(folder: Folder) -> Model:
    normalizes = folder.normalizes()
    if folder.prompt():
        folder.notes.append(f"each text is embedded after the model's default prompt {folder.prompt()!r}")
    network, encoder = open_network(folder)
    tokens = Tokens(encoder)
    run = batched(network, tokens, folder.notes)

    def embed(rows: Rows) -> Array:
        vectors = run(tokens.of(rows))
        return normalized(vectors) if normalizes else vectors

    trial = embed((("A short text.",),))
    if not np.isfinite(trial).all():
        raise FolderError("the model's embedding of a short text has values that are not numbers")
    text = {"task": "embed", "dimensions": trial.shape[1], "normalized": normalizes}
    methods = {"predict": embed, "usage": tokens.usage}
    return Model(methods, partial(rows_of, widths=(1,)), takes=TEXTS, text=text, warnings=folder.warnings())


def open_network(folder: Folder) -> tuple[Network, Encoder]:
    length, special = folder.max_length(), folder.needs_library()
    if folder.steps and not onnx_to_use(folder) and (special or find_spec("sentence_transformers")):
        from . import on_torch

        if folder.pooler:
            folder.pooling()  # to refuse a flag that contradicts it
        return on_torch.sentence_transformer(folder, length)

    weights = open_weights(folder, classifies=False)
    encoder = weights.encoder(length, folder.prompt())
    if POOLED in weights.outputs and (special or not folder.pooler) and "pooling" not in folder.flags:
        return partial(weights.run, output=POOLED), encoder
    if special:
        raise FolderError(f"the ONNX file lacks {special}; serve the PyTorch weights with runtime: salver-torch")
    if weights.outputs[0] == "logits":
        raise FolderError("the ONNX file gives logits, and no embeddings; export it for the task feature-extraction")
    pool = pooler(folder.pooling())

    def network(texts: list[Encoded]) -> Array:
        states = weights.run(texts, weights.outputs[0])
        if states.ndim != 3:
            raise FolderError(f"the output {weights.outputs[0]} has no vector for each token; use the format onnx")
        return np.stack([pool(x[: max(1, len(text.ids))]) for x, text in zip(states, texts, strict=True)])

    return network, encoder
