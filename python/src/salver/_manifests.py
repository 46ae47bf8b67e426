"""Objects in any form that a user has them: typed, dicts, or YAML and JSON files."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ._schema import Json, Schema, plain
from .errors import InvalidError

Manifest = Schema | Mapping[str, Any] | str | os.PathLike[str]


def documents(manifest: Manifest) -> list[Json]:
    """A string is a file's path."""
    found = read_file(Path(manifest)) if isinstance(manifest, (str, os.PathLike)) else [plain(manifest)]
    objects: list[Json] = []
    for document in found:
        is_list = isinstance(document, dict) and document.get("kind") == "List"
        objects += document.get("items") or [] if is_list else [document]
    for number, document in enumerate(objects, 1):
        if not isinstance(document, dict) or not isinstance(document.get("metadata"), dict):
            raise InvalidError(f"document {number} is no Kubernetes object, as it has no metadata")
        for key in ("apiVersion", "kind"):
            if not isinstance(document.get(key), str):
                raise InvalidError(f"document {number} has no {key}")
    return objects


def read_file(file: Path) -> list[Any]:
    import yaml

    class Loader(yaml.SafeLoader):
        """Refuses a repeated key, as kubectl does, and leaves a date as the text that it is."""

        def construct_mapping(self, node: Any, deep: bool = False) -> Any:
            seen = set()
            for key, _ in node.value:
                if isinstance(key, yaml.ScalarNode):
                    if key.value in seen:
                        raise yaml.MarkedYAMLError(problem=f"{key.value} occurs twice", problem_mark=key.start_mark)
                    seen.add(key.value)
            return super().construct_mapping(node, deep)

    Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)
    try:
        with file.expanduser().open("rb") as stream:
            if file.suffix.lower() == ".json":  # YAML forbids the tabs that JSON may be indented with
                return [json.load(stream)]
            return [document for document in yaml.load_all(stream, Loader) if document is not None]
    except OSError as error:
        raise InvalidError(f"{str(file)[:200]!r} cannot be read: {error.strerror}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InvalidError(f"{file} is not valid: {error}") from None
