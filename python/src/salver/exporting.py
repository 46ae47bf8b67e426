"""Writes a model's folder with no cluster."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from . import _display, _names
from .errors import InvalidError

# An export writes these files, so a later export may delete them. It deletes no others.
WRITTEN = {
    *("model.pkl", "model.ubj", "model.txt", "model.onnx", "model.salver"),
    *("requirements.txt", "salver-estimator.json", "salver-schema.json"),
}


def export(
    model: Any,
    folder: str | os.PathLike[str],
    *,
    example: Any = None,
    format: str | None = None,
    requirements: list[str] | None = None,
) -> Path:
    """Write the folder that Client.deploy would upload, for `salver serve` or a store of your own, and return it.

    A scikit-learn model gets the format salver, which needs no Python, if the salver program is installed and can
    convert it. format="salver" makes anything else an error, and format="sklearn" always writes the pickle.

    example is some rows as the model was trained on them, such as X.head(200). They are stored in the folder.
    A dict of models by name gives a folder for `salver serve --multi-model`. To add one model to such a folder,
    export it alone to FOLDER/NAME.
    """
    from . import _native

    target = Path(folder).expanduser()
    if target.exists() and not target.is_dir():
        raise InvalidError(f"{str(target)!r} is a file; give a folder")
    many = _names.is_many(model)
    saved = _native.save(model, format, requirements, dict, example)
    sources = {content.resolve() for content in saved.files.values() if isinstance(content, Path)}
    # Stale files are looked for in the root, and in each model's folder if there are many models.
    folders: dict[str, list[str]] = {"": list(saved.files)}
    for first, _, rest in (name.partition("/") for name in saved.files if many and "/" in name):
        folders.setdefault(first, []).append(rest)
    stale = [path for name, files in folders.items() for path in left_over(target / name, files)]
    for name, content in saved.files.items():
        (path := target / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            path.write_bytes(content)
        elif content.resolve() != path.resolve():
            shutil.copyfile(content, path)
    for path in stale:
        if path.resolve() not in sources:
            path.unlink()
    if saved.engine:
        _display.say(f"{target}: {saved.engine}", shown=True)
    return target


def left_over(folder: Path, files: Iterable[str]) -> list[Path]:
    """Return what an earlier export wrote in a folder, and this one does not."""
    present = {entry.name for entry in folder.glob("*") if not entry.name.startswith(".")} - {"__pycache__"}
    present -= {name.partition("/")[0] for name in files}
    if others := present - WRITTEN:
        advice = "give an empty folder, or a new one"
        if any((folder / min(others) / name).is_file() for name in WRITTEN):
            advice += f". To add one model to those that are there, export it alone to {str(folder / 'NAME')!r}"
        raise InvalidError(f"the folder {str(folder)!r} holds {min(others)!r}; {advice}")
    return [folder / name for name in present]
