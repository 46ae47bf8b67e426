"""A worker that holds many models. It answers them one call at a time, and loads each on a thread of its own."""

import contextlib
import gc
import importlib
import pickle
import socket
import sys
import threading
import time
import traceback
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import failures, modules
from .serve import open_model, respond
from .wire import Channel, Header

if TYPE_CHECKING:
    from .model import Model

# Most pickles need these, and a load that has to import them takes a second longer.
USUAL_MODULES = ("pandas", "sklearn.compose", "sklearn.ensemble", "sklearn.impute", "sklearn.linear_model")
# What a Model, its schema and its functions take beside the estimator.
OVERHEAD_BYTES = 32 << 10
# Forgotten models may be held by cycles, which Python collects by their count and not by their size.
COLLECT_BYTES = 8 << 20
IMPORT_TRIES = 3


class Worker:
    def __init__(self) -> None:
        self.models: dict[int, tuple[Model, int]] = {}
        # What each load under way may take.
        self.loads: dict[Channel, int] = {}
        self.forgotten = 0

    def serve_one(self, channel: Channel) -> None:
        request, data = channel.receive()
        if request["call"] == "channel":
            self.open_channel(channel, request.get("bytes", 0))
        elif request["call"] == "forget":
            self.forget(request["model"])
            channel.send({})
        elif request["model"] in self.models:
            if request.get("allowance"):  # the bound is for the whole process
                request["allowance"] += sum(list(self.loads.values()))
            respond(channel, self.models[request["model"]][0], request, data)
        else:
            channel.send({"absent": True})

    def forget(self, key: int) -> None:
        self.forgotten += self.models.pop(key, (None, 0))[1]
        if self.forgotten > COLLECT_BYTES:
            self.forgotten = 0
            gc.collect()

    def open_channel(self, channel: Channel, size: int) -> None:
        ours, theirs = socket.socketpair()
        load_channel = Channel(ours.detach())
        self.loads[load_channel] = size
        with theirs:
            threading.Thread(target=self.serve_channel, args=(load_channel,), daemon=True).start()
            channel.send({"channel": True})
            socket.send_fds(channel.socket, [b"."], [theirs.fileno()])

    def serve_channel(self, load_channel: Channel) -> None:
        """Load one model, and answer for it until the server hangs up."""
        modules.ask_over(load_channel)
        try:
            with contextlib.suppress(OSError):
                if model := self.load(load_channel):
                    while True:
                        respond(load_channel, model, *load_channel.receive())
        finally:
            del self.loads[load_channel]
            load_channel.close()

    def load(self, load_channel: Channel) -> "Model | None":
        request, _ = load_channel.receive()
        try:
            model = self.open(request)
            size, description = weigh(model, Path(request["path"])), model.describe()
        except BaseException as error:  # noqa: BLE001 - not even sys.exit may end the other models
            traceback.print_exc()
            load_channel.send({"error": failures.explain(error, shared=True)})
            return None
        finally:
            # Two threads that change the filters at once may leave either's behind.
            warnings.simplefilter("once")
        self.models[request["model"]] = model, size
        load_channel.send(description | {"bytes": size})
        return model

    def open(self, request: Header) -> "Model":
        """Two threads that import one library at the same time can each meet the other's unfinished modules."""
        for tries_left in reversed(range(IMPORT_TRIES)):
            imported = len(sys.modules)
            try:
                return open_model(request, request["loader"], Path(request["path"]), shared=True)
            except (ImportError, AttributeError, RuntimeError, KeyError):
                if not tries_left or len(self.loads) == 1 or len(sys.modules) == imported:
                    raise
                time.sleep(0.2)
        raise AssertionError


class Scale(pickle.Pickler):
    """Adds up a pickle's bytes, which show the arrays, and the sizes of the small objects around them."""

    def __init__(self) -> None:
        self.bytes = 0
        super().__init__(self, protocol=5)

    def write(self, data: Any) -> None:
        self.bytes += memoryview(data).nbytes

    def persistent_id(self, value: Any) -> None:
        if isinstance(value, (str, int, float, dict, list, tuple, set)):
            self.bytes += sys.getsizeof(value)


def weigh(model: "Model", path: Path) -> int:
    """Return about what a model takes. The growth of the process would not tell, as it reuses what others freed."""
    files = sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file())
    scale = Scale()
    with contextlib.suppress(Exception):  # what cannot be pickled goes by its files
        scale.dump([getattr(method, "__self__", None) for method in model.methods.values()])
    return OVERHEAD_BYTES + max(2 * files, scale.bytes * 3 // 2)


def serve(folder: Path) -> None:
    channel = Channel(3)
    request, _ = channel.receive()
    for name in (f"{__package__}.{request['loader']}_loader", *USUAL_MODULES):
        with contextlib.suppress(Exception):  # the load that needs it says what is wrong
            importlib.import_module(name)
    gc.freeze()
    warnings.simplefilter("once")
    modules.install(folder)
    modules.ask_over(channel)
    channel.send({})
    worker = Worker()
    while True:
        worker.serve_one(channel)
