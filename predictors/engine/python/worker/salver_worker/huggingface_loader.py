"""Hugging Face text models, as save_pretrained writes them or with an ONNX file. The architecture decides the task."""

from dataclasses import replace
from pathlib import Path

from .arguments import texts
from .model import Model, Settings
from .signature import TEXTS, spec
from .text import classifier, embedder
from .text.folder import Folder


def load(path: Path, settings: Settings) -> Model:
    folder = Folder(path, settings.text, settings.shared)
    architecture = folder.architecture()
    generates = architecture.endswith(("ForCausalLM", "LMHeadModel"))
    if folder.has_step("Pooling") or (architecture.endswith(("Model", "ForMaskedLM")) and not generates):
        model = embedder.load(folder)
    elif architecture.endswith("ForSequenceClassification"):
        model = classifier.load(folder)
    elif generates:
        from .text.on_torch import generator

        folder.refuse_flags("pooling", "normalize", "max-length")
        # It is too slow to try on made-up rows.
        methods = {"predict": generator(folder)}
        return Model(methods, texts, schema=settings.tensors(), takes=TEXTS, gives=[spec("predict", object)])
    else:
        raise TypeError(f"the architecture {architecture} is not supported; serve it with a model.py of your own")
    schema = replace(settings.tensors(), independent=True)
    return replace(model, schema=schema, tries=True, steady=True, notes=folder.notes)
