"""The modules and the requirements.txt that the models of one location share, because they share workers."""

import re
from pathlib import Path

from . import _names, _paths, _upload
from .errors import InvalidError

Files = dict[str, bytes | Path]
# A line that names a file by a path relative to the requirements.txt.
OWN_FILE = re.compile(
    r"(?!.*://)(\.|-[rcef]|--(requirement|constraint|editable|find-links)\b|[^/]\S*\.(whl|zip|tar\.gz)( |$))"
)


class Shared:
    """Gathers the files for a location's root. Each entry remembers the first model that brought it."""

    def __init__(self) -> None:
        self.modules: dict[str, tuple[str, Files]] = {}
        self.lines: dict[str, tuple[str, list[str]]] = {}

    def take_modules(self, model: str, files: Files) -> None:
        """Move the modules and packages that lie beside a model out of its files."""
        if not (sources := [name for name in files if name.endswith(".py")]):
            return
        beside = _paths.folder_of(files)
        for entry in sorted(
            {name.removeprefix(beside).partition("/")[0] for name in sources if name.startswith(beside)}
        ):
            inside = [name for name in files if f"{name}/".startswith(f"{beside}{entry}/")]
            module = {name.removeprefix(beside): files.pop(name) for name in inside}
            first, known = self.modules.setdefault(entry.removesuffix(".py"), (model, module))
            if _upload.digest(known) != _upload.digest(module):
                raise InvalidError(
                    f"the models {first!r} and {model!r} have different modules called {entry.removesuffix('.py')}, and "
                    "a service has one set of modules; make them the same, or deploy the models as two services"
                )
        if stray := files.keys() & sources:
            raise InvalidError(
                f"the model {model!r} has {min(stray)}, which does not lie beside it; move or remove that"
            )

    def take_requirements(self, model: str, content: bytes | Path) -> None:
        text = _paths.bytes_of(content).decode("utf-8-sig", "replace")
        own: dict[str, list[str]] = {}
        for whole in re.sub(r"\\\r?\n", " ", text).splitlines():
            if line := " ".join(re.sub(r"(^|\s)#.*", "", whole).split()):
                if OWN_FILE.match(line):
                    raise InvalidError(
                        f"the requirements.txt of the model {model!r} has {line}, and that file does not move to the "
                        "location's root with it; give requirements=[...] with packages from an index"
                    )
                own.setdefault(requirement_key(line), []).append(line)
        for key, lines in own.items():
            first, known = self.lines.setdefault(key, (model, lines))
            if known != lines:
                raise InvalidError(
                    f"the model {first!r} requires {', '.join(known)} and {model!r} requires {', '.join(lines)}, and a "
                    "service has one set of packages; say which with requirements=[...], or deploy them as two services"
                )

    def files(self, models: list[str]) -> Files:
        taken = {_names.folded(module): module for module in self.modules}
        for model in models:
            if module := taken.get(_names.folded(model)):
                raise InvalidError(f"the model {model!r} has the name of your module {module}; give the model another")
        root = {name: content for _, module in self.modules.values() for name, content in module.items()}
        if self.lines:
            root[_paths.REQUIREMENTS] = "".join(
                f"{line}\n" for _, lines in self.lines.values() for line in lines
            ).encode()
        return root


def requirement_key(line: str) -> str:
    """Return the package and the marker that a line is about, or the whole of an option or a URL."""
    if not (package := re.match(r"([A-Za-z0-9][\w.-]*) ?($|[\[<>=!~;@])", line)):
        return line
    return re.sub(r"[-_.]+", "-", package[1]).lower() + ";" + line.partition(";")[2].strip()
