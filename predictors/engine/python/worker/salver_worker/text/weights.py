"""Chooses between a folder's PyTorch weights and its ONNX file."""

from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from salver_worker.arrays import Array

from .folder import Folder, FolderError
from .tokens import Encoded, Encoder


class Weights(Protocol):
    outputs: list[str]

    def encoder(self, length: int, prompt: str) -> Encoder: ...

    def run(self, texts: list[Encoded], output: str) -> Array: ...


def onnx_to_use(folder: Folder) -> Path | None:
    """PyTorch's weights come first where they can run, as they are what was trained."""
    if folder.has_torch_weights() and find_spec("torch") and find_spec("transformers"):
        return None
    file, has_tokenizer = folder.onnx_file(), (folder.path / "tokenizer.json").exists()
    if not folder.has_torch_weights() and not (file and has_tokenizer):
        lacks = f"{file.name} needs a tokenizer.json beside it" if file else "the folder has no weights"
        raise FolderError(f"{lacks}; store all that save_pretrained writes")
    return file if has_tokenizer else None


def open_weights(folder: Folder, *, classifies: bool) -> Weights:
    if file := onnx_to_use(folder):
        from . import on_onnx

        return on_onnx.Weights(folder, file)
    from . import on_torch

    return on_torch.Weights(folder, classifies=classifies)
