"""Models that are files already."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .errors import InvalidError

REQUIREMENTS = "requirements.txt"
# A file with one of these names decides the format of its whole folder. The first match wins.
MARKERS = {
    "MLmodel": "mlflow",
    "model.py": "python",
    "saved_model.pb": "tensorflow",
    "tokenizer_config.json": "huggingface",
}
SUFFIXES = {
    **dict.fromkeys((".ubj", ".bst", ".xgb"), "xgboost"),
    **dict.fromkeys((".joblib", ".pkl", ".pickle", ".skops"), "sklearn"),
    **dict.fromkeys((".pt", ".pt2"), "pytorch"),
    ".cbm": "catboost",
    ".gguf": "gguf",
    ".onnx": "onnx",
    ".salver": "salver",
}


def is_path(model: Any) -> bool:
    return isinstance(model, (str, os.PathLike))


def bytes_of(content: bytes | Path) -> bytes:
    return content if isinstance(content, bytes) else content.read_bytes()


def files_of(path: Path) -> dict[str, Path]:
    """Hidden files are left out, as the server ignores them: they may be a .env or a .git."""
    if path.is_file():
        return {path.name: path}
    if not path.is_dir():
        raise InvalidError(f"there is no file or folder {str(path)!r}")
    files: dict[str, Path] = {}
    for folder, folders, names in os.walk(path, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "__pycache__"]
        found = (Path(folder, name) for name in names if not name.startswith("."))
        files |= {file.relative_to(path).as_posix(): file for file in found if file.is_file()}
    if not files:
        raise InvalidError(f"the folder {str(path)!r} holds no files")
    return files


def format_of(files: dict[str, Path]) -> str:
    for marker, format_name in MARKERS.items():
        if any(file.name == marker for file in files.values()):
            return format_name
    formats = {found for file in files.values() if (found := by_content(file) or SUFFIXES.get(file.suffix.lower()))}
    if len(formats) != 1:
        seen = f"it holds {' and '.join(sorted(formats))} models" if formats else "its files do not tell"
        raise InvalidError(f"say which format the model has with format=, as {seen}")
    return formats.pop()


def folder_of(files: Mapping[str, bytes | Path]) -> str:
    """Return the path prefix of the model's folder, such as "v1/"."""
    markers = [name for name in files if name.rpartition("/")[2] in MARKERS]
    models = [
        name
        for name, file in files.items()
        if isinstance(file, Path) and (file.suffix.lower() in SUFFIXES or by_content(file))
    ]
    shallowest = min(markers or models or files, key=lambda name: name.count("/"))
    return shallowest[: shallowest.rfind("/") + 1]


def by_content(file: Path) -> str | None:
    with file.open("rb") as stream:
        start = stream.read(64)
    if start.startswith(b"CBM1") or b'"ctr_data"' in start or b'"features_info"' in start:
        return "catboost"
    return "lightgbm" if start.split()[:1] == [b"tree"] else "xgboost" if b"learner" in start else None
