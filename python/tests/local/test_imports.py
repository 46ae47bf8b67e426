"""The SDK's modules form layers. Imports inside functions and under TYPE_CHECKING count too."""

import ast
import graphlib
from collections.abc import Iterator
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[2] / "src"
MODULES = {
    ".".join(file.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): file
    for file in SOURCE.rglob("*.py")
}


def imports_of(file: Path) -> Iterator[str]:
    package = file.relative_to(SOURCE).parent.parts
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parents = package[: len(package) + 1 - node.level] if node.level else ()
            base = ".".join(filter(None, [*parents, node.module]))
            # "from a import b" imports the module a.b if there is one, and otherwise a name from the module a.
            yield from (name if (name := f"{base}.{alias.name}") in MODULES else base for alias in node.names)


def test_no_modules_import_each_other_in_a_cycle() -> None:
    graph = {name: MODULES.keys() & imports_of(file) for name, file in MODULES.items()}
    assert "salver.service" in graph["salver.client"]
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        pytest.fail(f"import cycle: {' imports '.join(reversed(error.args[1]))}", pytrace=False)
