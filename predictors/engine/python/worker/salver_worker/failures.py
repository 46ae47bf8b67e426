"""Says what went wrong, in which step, and whose fault it was. It imports only the standard library."""

import re
import sys
import traceback
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .model import Model

MAX_ERROR = 2000
MAX_TRACEBACK = 8000
IN_ROOT = ". Put the module in the location's root, or name its package in the requirements.txt there"
RUNTIMES = {
    **dict.fromkeys(("torch", "transformers", "sentence_transformers"), "salver-torch"),
    **dict.fromkeys(("tensorflow", "keras"), "salver-tensorflow"),
}
# The libraries' own words for an allocation that failed.
NO_MEMORY = re.compile(
    r"bad_alloc|(can't|cannot|could not|unable to|failed to) allocate|OOM when allocating|can't start new thread"
    r"|failed to map segment",
    re.IGNORECASE,
)


def explain(error: BaseException, *, shared: bool = False) -> str:
    text = str(error).partition("\nStack trace:")[0][:MAX_ERROR]
    if not type(error).__module__.startswith("salver_worker."):  # the names of our own classes say nothing
        text = f"{type(error).__name__}: {text}"
    if isinstance(error, ModuleNotFoundError):
        if runtime := RUNTIMES.get(error.name or ""):
            text += f". Set runtime: {runtime}, whose image has it. Outside a cluster, install it or use --python"
        else:
            text += IN_ROOT if shared else ". Name its package in a requirements.txt beside the model"
        if error.name in ("numpy", "joblib", "sklearn"):
            text += f", or name another Python than {sys.executable} with --python"
    return ". ".join([text, *getattr(error, "__notes__", [])])


def lacks_memory(error: BaseException | None) -> bool:
    while error and not (isinstance(error, MemoryError) or NO_MEMORY.search(str(error)[:MAX_ERROR])):
        error = error.__cause__
    return error is not None


def step_of(error: Exception, model: "Model") -> str:
    """Return the innermost step of a Pipeline that was running."""
    found = ""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        owner = frame.f_locals.get("self")
        if path := model.steps.get(id(owner)):
            found = f"{path} ({type(owner).__name__})"
    return found


def report(error: Exception, model: "Model") -> dict[str, Any]:
    """Return the reply to a call that failed."""
    from .arrays import RefusalError

    # NotFittedError is both a ValueError and an AttributeError.
    refused = isinstance(error, model.input_errors) and not (
        model.steps and isinstance(error, (TypeError, AttributeError))
    )
    step, message = step_of(error, model), explain(error)
    if step:
        message = f"the step {step} raised {message}"
    if refused or isinstance(error, RefusalError) or model.refuses(error):
        return {"error": message, "bad_input": True}
    return {"error": message, "step": step, "traceback": "".join(traceback.format_exception(error))[-MAX_TRACEBACK:]}
