"""Stores the models of a Graph, and writes its nodes as the API spells them."""

import sys
from collections.abc import Callable, Mapping
from typing import Any

from salver_schema.parts import has_own_code

from . import _examples, _locations, _paths, _warnings
from ._schema import Json, plain
from .errors import InvalidError
from .graph import Graph


def store(graph: Graph, example: Any, store_one: Callable[[Json], tuple[str, str]]) -> list[Json]:
    """store_one takes the arguments of one model, and returns its URI and its format."""
    uploads = {name: node for name, node in graph.nodes.items() if node.source.get("model") is not None}
    without_example = {name: node for name, node in uploads.items() if node.source["example"] is None}
    if example is not None and not without_example:
        raise InvalidError("example has no effect, as each model is stored already or has its own")
    by_name = isinstance(example, Mapping) and bool(example.keys() & without_example.keys())
    examples, nodes = _locations.examples_of(without_example, example) if by_name else {}, []
    models_by_warning: dict[str, list[str]] = {}
    for name, node in graph.nodes.items():
        settings = plain(node.settings)
        if node.kind == "model":
            source = dict(node.source)
            with _locations.errors_for_model(name, models_by_warning):
                if name in examples:
                    source["example"] = examples[name]
                elif name in without_example:
                    source["example"] = example_for(source["model"], settings.get("columns"), example)
                    if len(without_example) > 1 and may_read_codes(source["model"]):
                        _locations.check_no_categories(source["example"])
                uri, format_name = store_one(source)
            settings |= {"modelFormat": {"name": format_name}, "storageUri": uri}
        nodes.append({"name": name, node.kind: settings} | ({"fallback": node.fallback} if node.fallback else {}))
    for message, names in models_by_warning.items():
        _warnings.warn(f"{', '.join(names)}: {message}")
    return nodes


def may_read_codes(model: Any) -> bool:
    """Whether a model may read a category's codes instead of its values, as XGBoost does before 3.1."""
    version = getattr(sys.modules.get("xgboost"), "__version__", "3.1").split(".")
    return _paths.is_path(model) or has_own_code(model) or (int(version[0]), int(version[1])) < (3, 1)


def example_for(model: Any, columns: list[str] | None, example: Any) -> Any:
    """Return the part of the graph's example that a model takes.

    Return None for a file whose columns are not known, and for a model that takes another model's answer.
    """
    if not hasattr(example, "columns"):
        return example
    own = None if _paths.is_path(model) else _examples.names_of(model)
    wanted = columns or own
    if not wanted:
        return None if _paths.is_path(model) else example
    # LightGBM writes each space in a name as an underscore.
    given = {str(name).replace(" ", "_"): name for name in example.columns} | {str(x): x for x in example.columns}
    if any(str(name) not in given for name in wanted):
        return None
    part = example[[given[str(name)] for name in wanted]]
    return part.set_axis(own, axis=1) if columns and own and len(own) == len(columns) else part
