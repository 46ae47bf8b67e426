"""Has the salver program convert pickles to the format salver, which is served with no Python.

Only that program can compare the native engine's answers with the model's, so the SDK converts nothing itself.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import _locations, _names, _paths, _saving
from ._saving import Saved
from ._spec import EXPORTED, PICKLED
from ._warnings import IN_PYTHON
from .errors import InvalidError, ModelWarning

VARIABLE = "SALVER_PROGRAM"
NO_PROGRAM = f"no salver program with an export command is on the PATH, or named by {VARIABLE}"
# Each model's check takes a fraction of a second, so a larger dict is exported only with format="salver".
MAX_MODELS = 100
NOT_NATIVE_CODE, NOT_NATIVE_TEXT = 3, " cannot be exported: "
CONVERTED_AT_LOAD = "Python loads each pickle, and the native engine takes over where it can. No export was made"


class NotExportedError(Exception):
    """unsupported means that the native engine cannot run the model, so a server would use Python too."""

    def __init__(self, reason: str, *, unsupported: bool = False) -> None:
        super().__init__(reason)
        self.unsupported = unsupported


def save(
    model: Any,
    format_name: str | None,
    requirements: list[str] | None,
    libraries: Callable[[], dict[str, str]],
    example: Any = None,
    pickle_reason: Callable[[], str | None] = lambda: None,
) -> Saved:
    """Save a model or a dict of them as _saving.save does, but export what that would pickle.

    pickle_reason returns the caller's reason to keep the pickle, or None. format="salver" overrides that reason.
    """
    many = _names.is_many(model)
    save_unconverted = _locations.save if many else _saving.save
    wanted = format_name and format_name.strip().lower()
    models = list(model.values()) if many else [model]
    # A file may need other libraries than this Python has, so it is never opened here.
    if wanted not in (None, EXPORTED) or any(map(_paths.is_path, models)):
        return save_unconverted(model, format_name, requirements, libraries, example)
    if wanted and requirements:
        raise InvalidError(f"{EXPORTED} is served with no Python, so requirements would have no effect")
    if not wanted and requirements is not None:
        return save_unconverted(model, None, requirements, libraries, example)

    warned = False
    try:
        program = find_program()
        if not wanted and len(models) > MAX_MODELS:
            raise NotExportedError(f'more than {MAX_MODELS} models take long; to wait, give format="{EXPORTED}"')
        # The runtime's versions do not matter to an export, so this pickle has no pins.
        saved, warned = save_unconverted(model, None, [], dict, example), True
        if saved.format != PICKLED and wanted:
            raise InvalidError(f"this model is saved as {saved.format}, which needs no Python either; leave format out")
        if saved.format != PICKLED:
            return saved
        if reason := not wanted and pickle_reason():
            raise NotExportedError(reason)
        return convert(program, saved, many)
    except NotExportedError as error:
        if wanted:
            raise InvalidError(f"the format {EXPORTED} cannot be written: {error}") from None
        engine = f"{IN_PYTHON if error.unsupported and not many else CONVERTED_AT_LOAD}: {error}"
    with warnings.catch_warnings():
        if warned:
            warnings.simplefilter("ignore", ModelWarning)
        saved = save_unconverted(model, None, None, libraries, example)
    saved.engine = engine if saved.format == PICKLED else ""
    return saved


def find_program() -> str:
    """Return the path of the salver program. An empty SALVER_PROGRAM turns exports off."""
    named = os.environ.get(VARIABLE)
    found = shutil.which("salver" if named is None else os.path.expanduser(named)) if named != "" else None
    if named and not found:
        raise InvalidError(f"{VARIABLE} is {named!r}, which is no program; correct it, or make it empty to use none")
    if not found:
        raise NotExportedError(NO_PROGRAM)
    return found


def convert(program: str, pickled: Saved, many: bool) -> Saved:
    with tempfile.TemporaryDirectory(prefix="salver-") as scratch:
        source, target = Path(scratch, "pickled"), Path(scratch, "exported")
        for name, content in pickled.files.items():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).write_bytes(_paths.bytes_of(content))
        flags = ["--to", str(target), "--python", sys.executable, "--requirements=false", *["--multi-model"] * many]
        try:
            done = subprocess.run(
                [program, "export", str(source), *flags], stdin=subprocess.DEVNULL, capture_output=True, check=False
            )
        except OSError as error:
            raise NotExportedError(f"{program} cannot be run: {error}") from None
        files = sorted(target.glob("*/model.salver" if many else "model.salver"))
        if done.returncode or not files:
            raise export_error(done.returncode, done.stderr.decode(errors="replace").replace(f"{source}: ", ""), many)
        contents: dict[str, bytes | Path] = {file.relative_to(target).as_posix(): file.read_bytes() for file in files}
    return Saved(EXPORTED, contents, f"The native engine serves the format {EXPORTED}, with no Python")


def export_error(code: int, log: str, many: bool) -> NotExportedError:
    """Build the exception from the program's stderr, which ends with the error message."""
    message = " ".join(f"\n{log}".rpartition("\nError: ")[2].split())
    if code == NOT_NATIVE_CODE:
        return NotExportedError(message if many else message.partition(NOT_NATIVE_TEXT)[2], unsupported=True)
    if message.startswith("unknown command"):
        return NotExportedError(NO_PROGRAM)
    return NotExportedError(f"salver export failed: {message or f'it wrote no model, and its exit code was {code}'}")
