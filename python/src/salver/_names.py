"""The names of the models that share a location. Each is a folder's name, and part of a URL."""

import numbers
import unicodedata
from collections.abc import Mapping
from typing import Any, TypeVar

from .errors import InvalidError

Value = TypeVar("Value")

# The longest name of a folder on most file systems.
MAX_BYTES = 255
# The server takes these for something other than a model.
RESERVED = ("requirements.txt", "__pycache__", "lost+found")


def is_many(model: Any) -> bool:
    """Report whether a model is a dict of models by name."""
    return isinstance(model, Mapping) and not hasattr(model, "predict")


def text_of(name: Any) -> str:
    """Return a model's name as a string. Integers are accepted, because a groupby over ids gives such keys."""
    if isinstance(name, bool) or not isinstance(name, (str, numbers.Integral)):
        raise InvalidError(f"a model's name must be a string or an integer, and {name!r} is a {type(name).__name__}")
    if not (text := name if isinstance(name, str) else str(int(name))):
        raise InvalidError("a model's name is empty; give each model one")
    return text


def name_problem(name: str) -> str | None:
    if "/" in name or "\\" in name:
        return "has a slash"
    if name.startswith("."):
        return "starts with a dot, which hides a folder"
    if name != name.strip() or not name.isprintable():
        return "has a space at one end, or a character that cannot be printed"
    if len(name.encode()) > MAX_BYTES:
        return f"is longer than {MAX_BYTES} bytes"
    if name.lower() in RESERVED or name.lower().endswith(".py"):
        return "is kept for files that are not models"
    return None


def folded(name: str) -> str:
    """Names that are equal in this form are one folder on macOS."""
    return unicodedata.normalize("NFD", name).casefold()


def checked(models: Mapping[Any, Value]) -> dict[str, Value]:
    if not models:
        raise InvalidError("the dict of models is empty; give at least one, by its name")
    named: dict[str, Value] = {}
    keys: dict[str, Any] = {}
    for key, model in models.items():
        if problem := name_problem(name := text_of(key)):
            raise InvalidError(f"the model name {name!r} {problem}; give it another")
        if (other := keys.setdefault(folded(name), key)) is not key:
            raise InvalidError(f"the model names {other!r} and {key!r} could be the same folder; rename one")
        named[name] = model
    return named


def abbreviated(names: list[str], limit: int = 5) -> str:
    return ", ".join(names[:limit]) + (f" and {len(names) - limit} more" if len(names) > limit else "")
