"""The base of the generated classes, which turns them into the API's JSON and back."""

import dataclasses
import difflib
import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from .errors import InvalidError

if TYPE_CHECKING:
    from dataclasses import Field

    from typing_extensions import Self

Json = dict[str, Any]


def wire(key: str, holds: str = "") -> dict[str, str]:
    """Describe a field by its key in JSON. It holds a class, a "[]" list or a "{}" map of one, or else plain data."""
    return {"key": key, "holds": holds}


def unknown_name(kind: str, name: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(name, list(known), n=1)
    return f"{kind} has no field {name!r}" + (f"; did you mean {close[0]!r}?" if close else "")


def plain(value: Any) -> Any:
    """Return a copy that holds only JSON's types."""
    if isinstance(value, Schema):
        return value.to_dict()
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    return value.item() if type(value).__module__ == "numpy" else value


@dataclasses.dataclass(kw_only=True, slots=True, repr=False)
class Schema:
    # Fields that a newer server has. They are written back as they came.
    unknown_fields: Json = dataclasses.field(default_factory=dict)

    @classmethod
    def wire_fields(cls) -> "list[Field[Any]]":
        return [field for field in dataclasses.fields(cls) if field.metadata]

    def to_dict(self) -> Json:
        """Return the object as the API spells it, without the fields that are None."""
        values = ((field.metadata["key"], getattr(self, field.name)) for field in self.wire_fields())
        return {key: plain(value) for key, value in (*values, *self.unknown_fields.items()) if value is not None}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], *, strict: bool = True) -> "Self":
        """Read the API's spelling. An unknown field is an error if strict, and is otherwise kept."""
        if not isinstance(data, Mapping):
            raise InvalidError(f"{cls.__name__} takes a mapping, not {type(data).__name__}")
        fields = {field.metadata["key"]: field for field in cls.wire_fields()}
        unknown = {key: value for key, value in data.items() if key not in fields}
        if strict and unknown:
            raise InvalidError(unknown_name(cls.__name__, str(next(iter(unknown))), fields))
        values = {f.name: cls._read(data.get(key), f.metadata["holds"], strict) for key, f in fields.items()}
        return cls(**values, unknown_fields=unknown)

    @classmethod
    def _read(cls, value: Any, holds: str, strict: bool) -> Any:
        if value is None or not holds:
            return plain(value)
        if holds.startswith("[]"):
            return [cls._read(item, holds[2:], strict) for item in value]
        if holds.startswith("{}"):
            return {key: cls._read(item, holds[2:], strict) for key, item in value.items()}
        return getattr(sys.modules[cls.__module__], holds).from_dict(value, strict=strict)

    def __repr__(self) -> str:
        values = ((field.name, getattr(self, field.name)) for field in self.wire_fields())
        return f"{type(self).__name__}({', '.join(f'{name}={x!r}' for name, x in values if x is not None)})"
