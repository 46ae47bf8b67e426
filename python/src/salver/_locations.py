"""Saves many models as one location: a folder for each, and what they share in the root."""

import contextlib
import functools
import os
import warnings
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from . import _names, _paths, _saving, _warnings
from ._rows import is_pandas
from ._saving import Saved
from ._shared import Shared
from .errors import InvalidError, ModelWarning

NO_SCRIPTS = "a model.py cannot share a worker with other models; deploy it as a service of its own"


def save(
    models: Mapping[Any, Any],
    format_name: str | None,
    requirements: list[str] | None,
    libraries: Callable[[], dict[str, str]],
    example: Any = None,
) -> Saved:
    """The arguments are those of _saving.save. example is one for all the models, or a dict with one for each."""
    named = _names.checked(models)
    examples, libraries = examples_of(named, example), functools.cache(libraries)
    models_by_warning: dict[str, list[str]] = {}

    def save_one(name: str, wanted: str | None) -> Saved:
        with errors_for_model(name, models_by_warning):
            if _names.is_many(named[name]):
                raise InvalidError("it is a dict; give a fitted model or a local path")
            # With an empty list a pickle gets no pins.
            saved = _saving.save(named[name], wanted, None if requirements is None else [], libraries, examples[name])
            check_can_share(saved)
            return saved

    each = {name: save_one(name, format_name) for name in named}
    if len({saved.format for saved in each.values()}) > 1:
        check_can_pickle(named, each)
        each = {name: saved if saved.format == "sklearn" else save_one(name, "sklearn") for name, saved in each.items()}
    location = join(each, requirements)
    for message, names in models_by_warning.items():
        _warnings.warn(f"{_names.abbreviated(names)}: {message}")
    return location


def save_folder(folder: Any, format_name: str | None, requirements: list[str] | None, example: Any) -> Saved:
    """Collect the files of a local folder that already has a subfolder for each model."""
    if not (_paths.is_path(folder) and Path(folder).expanduser().is_dir()):
        raise InvalidError("multi_model=True takes a dict of models by name, a folder that holds them, or storage_uri=")
    if example is not None:
        raise InvalidError("example is stored beside each model: give a dict of their paths in place of the folder")
    saved = _saving.save(folder, format_name, requirements, dict)
    if saved.format == "python":
        raise InvalidError(NO_SCRIPTS)
    return saved


def examples_of(models: Mapping[str, Any], example: Any) -> dict[str, Any]:
    """Return each model's example. A dict with no model's name as a key is one example, of arrays by column."""
    given = {str(key): rows for key, rows in example.items()} if isinstance(example, Mapping) else {}
    if not given.keys() & models.keys():
        if len(models) > 1:
            check_no_categories(example)
        return dict.fromkeys(models, example)
    if unknown := given.keys() - models.keys():
        raise InvalidError(f"example has rows for {min(unknown)!r}, which is none of the models; correct the name")
    return {name: given.get(name) for name in models}


def check_no_categories(example: Any) -> None:
    """A category's levels are stored with the example, and a model that was trained on others would answer wrongly."""
    if not is_pandas(example):
        return
    for name, values in example.items() if example.ndim == 2 else [(example.name, example)]:
        if values.dtype.name == "category":
            raise InvalidError(
                f"one example for all the models would give each the same levels of the category {name!r}, and a model "
                "that was trained on other levels would answer wrongly; give a dict with each model's own rows, such as "
                "example={name: rows.head(200) for name, rows in training.items()}"
            )


@contextlib.contextmanager
def errors_for_model(name: str, models_by_warning: dict[str, list[str]]) -> Iterator[None]:
    """Add the model's name to errors. Group warnings by their text, so that 300 models give one warning."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ModelWarning)
        try:
            yield
        except InvalidError as error:
            raise InvalidError(f"the model {name!r}: {error}") from error.__cause__
    for warning in caught:
        if warning.category is not ModelWarning:
            warnings.warn_explicit(warning.message, warning.category, warning.filename, warning.lineno)
        elif name not in (names := models_by_warning.setdefault(str(warning.message), [])):
            names.append(name)


def check_can_share(saved: Saved) -> None:
    names = [os.path.basename(name) for name in saved.files]
    if saved.format == "python":
        raise InvalidError(NO_SCRIPTS)
    if "MLmodel" in names and any(name.endswith(".py") for name in names):
        raise InvalidError(
            "it is an MLflow model with code of its own, which cannot share a worker with other models; "
            "give the fitted model itself, or deploy it as a service of its own"
        )


def check_can_pickle(models: Mapping[str, Any], each: Mapping[str, Saved]) -> None:
    """A service has one format. Only a pickle can hold the objects of several libraries."""
    for name, saved in each.items():
        if saved.format != "sklearn" and not hasattr(models[name], "predict"):
            other = next(other for other in each if each[other].format != saved.format)
            raise InvalidError(
                f"the model {name!r} is {saved.format} and {other!r} is {each[other].format}, and a service has one "
                "format; deploy a service for each, or give fitted objects, which can all be pickled"
            )


def join(each: Mapping[str, Saved], requirements: list[str] | None) -> Saved:
    location, shared = Saved(next(iter(each.values())).format, {}), Shared()
    for name, saved in each.items():
        files = dict(saved.files)
        listed = [files.pop(file) for file in saved.files if os.path.basename(file) == _paths.REQUIREMENTS]
        if saved.format in _saving.WITHOUT_PYTHON:  # nothing would read them, and the server refuses a folder with code
            files = {file: content for file, content in files.items() if not file.endswith(".py")}
        else:
            shared.take_modules(name, files)
            for content in listed if requirements is None else []:
                shared.take_requirements(name, content)
        location.files |= {f"{name}/{file}": content for file, content in files.items()}
    location.files |= shared.files(list(each))
    _saving.add_requirements(location, requirements)
    return location
