"""The worker's loop. It imports only the standard library, so that it can report any missing module."""

import importlib
import sys
import traceback
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from .wire import Channel

if TYPE_CHECKING:
    from .model import Model

MAX_ERROR = 2000


def explain(error: BaseException) -> str:
    text = f"{type(error).__name__}: {error}".partition("\nStack trace:")[0][:MAX_ERROR]
    if isinstance(error, ModuleNotFoundError):
        text += ". Name its package in a requirements.txt beside the model"
    return ". ".join([text, *getattr(error, "__notes__", [])])


def load(channel: Channel, loader: str, path: Path) -> "Model":
    channel.receive()
    try:
        model: Model = importlib.import_module(f".{loader}_loader", __package__).load(path)
    except Exception as error:  # noqa: BLE001 - whatever a model raises goes to its owner
        traceback.print_exc()
        channel.send({"error": explain(error)})
        sys.exit(1)
    channel.send(model.describe())
    return model


def serve(loader: str, path: Path) -> None:
    channel = Channel(3)
    model = load(channel, loader, path)
    from . import arrays

    # A library's warning would otherwise be logged for every request.
    warnings.simplefilter("once")
    while True:
        request, data = channel.receive()
        reply, bad_input = {}, False
        try:
            if request["call"] == "export":
                reply["description"], exported = model.export()
                parts = [exported]
            else:
                try:
                    inputs, wanted = arrays.decode(request["layout"], data), request.get("wanted", [])
                    rows = request.get("parts")
                    parts = model.answer_parts(inputs, wanted, rows) if rows else [model.answer(inputs, wanted)]
                except model.input_errors:
                    bad_input = True
                    raise
            layout, encoded = arrays.encode(item for part in parts for item in part.items())
            channel.send({**reply, "layout": layout, "parts": [len(part) for part in parts]}, encoded)
        except Exception as error:  # noqa: BLE001 - it fails this request alone
            if not bad_input:
                traceback.print_exc()
            channel.send({"error": explain(error), "bad_input": bad_input})
