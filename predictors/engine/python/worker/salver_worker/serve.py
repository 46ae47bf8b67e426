"""The worker's loop. It imports only the standard library, so that it can report any missing module."""

import importlib
import sys
import traceback
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from . import bounds, failures
from .wire import Channel, Header

if TYPE_CHECKING:
    from .model import Model

# An answer is held as arrays and as bytes, here and again in the server.
COPIES = 4


def open_model(request: Header, loader: str, path: Path, *, shared: bool = False) -> "Model":
    from .model import Settings
    from .schemas import Schema

    schema = Schema.from_json(request.get("schema"))
    settings = Settings(schema, request.get("mlflow") or {}, shared, request.get("text_options", {}))
    model: Model = importlib.import_module(f".{loader}_loader", __package__).load(path, settings)
    return model


def load(channel: Channel, loader: str, path: Path) -> "Model":
    request, _ = channel.receive()
    try:
        model = open_model(request, loader, path)
    except Exception as error:  # noqa: BLE001 - whatever a model raises goes to its owner
        traceback.print_exc()
        channel.send({"error": failures.explain(error)})
        sys.exit(1)
    channel.send(model.describe())
    return model


def answer(model: "Model", request: Header, data: memoryview) -> tuple[Header, bytes]:
    from . import arrays

    reply: Header = {}
    if request["call"] == "export":
        assert model.exporter
        reply["description"], exported = model.exporter()
        parts = [exported]
    else:
        inputs, wanted = arrays.decode(request["layout"], data), request.get("wanted", [])
        if rows := request.get("parts"):
            parts = model.answer_parts(inputs, wanted, rows)
        else:
            parts = [model.answer(inputs, wanted, request.get("params", {}))]
    layout, encoded = arrays.encode(item for part in parts for item in part.items())
    if 0 < request.get("allowance", 0) < COPIES * len(encoded):
        raise MemoryError
    return {**reply, "layout": layout, "parts": [len(part) for part in parts]}, encoded


def respond(channel: Channel, model: "Model", request: Header, data: memoryview) -> None:
    allowance = request.get("allowance", 0)
    try:
        with bounds.allowance(allowance):
            reply, encoded = answer(model, request, data)
    except Exception as error:  # noqa: BLE001 - it fails this request alone
        exhausted = allowance and failures.lacks_memory(error)
        reply, encoded = {"exhausted": True} if exhausted else failures.report(error, model), b""
        traceback.clear_frames(error.__traceback__)
    channel.send(reply, encoded)


def serve(loader: str, path: Path) -> None:
    channel = Channel(3)
    model = load(channel, loader, path)
    # A library's warning would otherwise be logged for every request.
    warnings.simplefilter("once")
    while True:
        respond(channel, model, *channel.receive())
