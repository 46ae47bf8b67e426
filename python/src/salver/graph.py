"""Several models behind one URL. Give a Graph to deploy or canary in place of a model.

    from salver import graph

    g = graph.Graph({
        "by-country": graph.switch("country", {"DE": "german"}, default="blend"),
        "blend": graph.ensemble(["trees", "linear"], combine="mean", weights=[2, 1]),
        "german": fitted_lightgbm,
        "trees": fitted_xgboost,
        "linear": graph.service("legacy-scorer"),
    })

Every node takes fallback, which names the node that answers when it fails.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from ._schema import Json, plain, unknown_name
from .errors import InvalidError

__all__ = ["Graph", "Node", "ensemble", "model", "sequence", "service", "split", "switch"]


@dataclass(frozen=True)
class Node:
    """What this module's functions return."""

    kind: str
    settings: Any
    fallback: str | None = None
    # The nodes that it names.
    calls: tuple[str, ...] = ()
    # For a model, the arguments that say how to store it.
    source: Json = field(default_factory=dict, repr=False)


class Graph:
    """Nodes by name. The first is the entry. A fitted model or a local path stands for model() of it."""

    def __init__(self, nodes: Mapping[str, Any]) -> None:
        if not isinstance(nodes, Mapping) or not nodes:
            raise InvalidError("a Graph takes a dict of nodes by name, with the entry first")
        self.nodes = {name: node if isinstance(node, Node) else model(node) for name, node in nodes.items()}
        reached: set[str] = set()
        self._walk([next(iter(nodes))], reached)
        if unreached := [name for name in nodes if name not in reached]:
            raise InvalidError(f"nothing leads to {unreached[0]!r} from the entry, which is the first node")

    def _walk(self, path: list[str], reached: set[str]) -> None:
        node = self.nodes[path[-1]]
        for name in (*node.calls, *filter(None, [node.fallback])):
            if name not in self.nodes:
                message = unknown_name("the graph", str(name), map(str, self.nodes)).replace("no field", "no node")
                raise InvalidError(f"node {path[-1]!r}: {message}")
            if name in path:
                raise InvalidError(f"the nodes form a cycle: {' -> '.join([*path[path.index(name) :], name])}")
            if name not in reached:
                self._walk([*path, name], reached)
        reached.add(path[-1])

    def __repr__(self) -> str:
        return f"<Graph {', '.join(f'{name} ({node.kind})' for name, node in self.nodes.items())}>"


def model(
    model: Any = None,
    *,
    storage_uri: str | None = None,
    format: str | None = None,
    example: Any = None,
    requirements: list[str] | None = None,
    output: str | None = None,
    columns: Iterable[str] | None = None,
    classes: Iterable[Any] | None = None,
    fallback: str | None = None,
) -> Node:
    """A model in the graph's own container. The first five arguments are those of deploy.

    output picks its answer, such as "predict_proba". columns and classes name what the model does not store.
    """
    source = {"model": model, "storage_uri": storage_uri, "format": format}
    source |= {"example": example, "requirements": requirements}
    return Node("model", _call(output, columns, classes), fallback, source=source)


def service(
    name: str,
    *,
    model: str | None = None,
    timeout: float | None = None,
    key_secret_ref: Mapping[str, str] | None = None,
    output: str | None = None,
    columns: Iterable[str] | None = None,
    classes: Iterable[Any] | None = None,
    fallback: str | None = None,
) -> Node:
    """Another InferenceService of the namespace. key_secret_ref is {"name": SECRET, "key": ENTRY}."""
    settings = _given(name=name, model=model, timeout=timeout, keySecretRef=key_secret_ref)
    return Node("service", settings | _call(output, columns, classes), fallback)


def switch(column: str, cases: Mapping[Any, str], *, default: str | None = None, fallback: str | None = None) -> Node:
    """Send each row to the node for its value in a column."""
    settings = _given(column=str(column), cases={_text(value): to for value, to in cases.items()}, default=default)
    return Node("switch", settings, fallback, _names([*cases.values(), *filter(None, [default])]))


def split(weights: Mapping[str, int], *, by: str | None = None, fallback: str | None = None) -> Node:
    """Share the rows out, as in {"a": 90, "b": 10}. The same value of the column by always goes the same way."""
    if any(weight != int(weight) for weight in weights.values()):
        raise InvalidError('the weights of a split are whole numbers, such as {"a": 90, "b": 10}')
    return Node("split", _given(by=by, weights={to: int(x) for to, x in weights.items()}), fallback, _names(weights))


def ensemble(
    of: Iterable[str],
    *,
    combine: Literal["mean", "vote", "all"],
    weights: Iterable[float] | None = None,
    fallback: str | None = None,
) -> Node:
    """Call several nodes, and give their mean, their vote, or all their answers by name."""
    names = _names(of)
    settings = _given(of=names, combine=combine, weights=None if weights is None else list(weights))
    return Node("ensemble", settings, fallback, names)


def sequence(nodes: Iterable[str], *, fallback: str | None = None) -> Node:
    """Call nodes in turn. Each gets the request's columns, and the answers so far under their nodes' names."""
    names = _names(nodes)
    return Node("sequence", list(names), fallback, names)


def _names(nodes: Iterable[str]) -> tuple[str, ...]:
    names = tuple(nodes)
    if isinstance(nodes, str) or not all(isinstance(name, str) for name in names):
        raise InvalidError("a node calls others by their names: give each a key in the Graph, and list those keys")
    return names


def _given(**settings: Any) -> Json:
    return {key: plain(value) for key, value in settings.items() if value is not None}


def _call(output: str | None, columns: Iterable[str] | None, classes: Iterable[Any] | None) -> Json:
    if isinstance(columns, str) or isinstance(classes, str):
        raise InvalidError("columns and classes take a list")
    return _given(
        output=output,
        columns=None if columns is None else [str(name) for name in columns],
        classes=None if classes is None else [_text(label) for label in classes],
    )


def _text(value: Any) -> str:
    """Write a value as the server compares it."""
    value = plain(value)
    if not isinstance(value, (str, int, float)):
        raise InvalidError(f"{value!r} is no string, number or boolean; rows with no value go to the default")
    return str(value).lower().removesuffix(".0") if isinstance(value, (bool, float)) else str(value)
