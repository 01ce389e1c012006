"""Turning a name, a file, a folder or a function into a provider of maps."""

import os
from collections.abc import Iterable, Iterator
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from gazecast.errors import GazecastError, option
from gazecast.models.base import Model
from gazecast.models.catalogue import DEFAULT_MODEL, ENTRIES, Entry
from gazecast.models.file import CUSTOM_PREFIX, SUFFIX, read_model_file
from gazecast.models.function import FunctionMaps, MapFunction
from gazecast.models.provider import Provider
from gazecast.models.settings import changed, for_files
from gazecast.models.viewport import Viewport, ViewportSource

if TYPE_CHECKING:
    from gazecast.models.bank.model import Bank
    from gazecast.study.study import Study


type ModelSource = str | os.PathLike[str] | Provider | Study | MapFunction | None
"""What every call that takes a model takes."""
type Where = str | Iterable[str] | None
"""Tests such as `group=A` or `ordinal<=3`, which choose a part of a study."""


@overload
def load(
    model: None = None,
    /,
    *,
    where: Where = None,
    viewport: ViewportSource = None,
    **settings: object,
) -> Model[Any]: ...
@overload
def load(
    model: Literal["bank", "bank-neural"],
    /,
    *,
    where: Where = None,
    viewport: ViewportSource = None,
    **settings: object,
) -> Bank: ...
@overload
def load[P: Provider](
    model: P, /, *, where: Where = None, viewport: ViewportSource = None, **settings: object
) -> P: ...
@overload
def load(
    model: ModelSource,
    /,
    *,
    where: Where = None,
    viewport: ViewportSource = None,
    **settings: object,
) -> Provider: ...
def load(
    model: ModelSource = None,
    /,
    *,
    where: Where = None,
    viewport: ViewportSource = None,
    **settings: object,
) -> Provider:
    """A model by name or from a model file; by default `neural`. Keywords change its settings.

    A study gives its recorded gaze, or the part that `where` chooses. Any other folder gives the
    maps in it. A function from an RGB array to a map works too. `viewport` is what a model sees
    of a page at once: "phone", "desktop", "whole" or a size such as "1440x900".

    >>> import gazecast
    >>> gazecast.load("gamma", alpha=2)
    <gazecast model gamma>
    """
    if window := Viewport.parse(viewport):
        return load(model, where=where, viewport=None, **settings).seen_through(window)
    if where:
        if not (provider := load(model)).is_recorded:
            raise GazecastError(
                f"{option('where')} chooses a part of a study, and {provider.name} is not one"
            )
        return provider.with_settings(where=where, **settings)
    if settings:
        return load(model).with_settings(**settings)
    if isinstance(model, Provider):
        return model
    if model is None or isinstance(model, str | os.PathLike):
        return _find(DEFAULT_MODEL if model is None else model)
    if callable(model) and not isinstance(model, type):
        return FunctionMaps(model)
    from gazecast.models.recorded import RecordedGaze
    from gazecast.study.study import Study

    if not isinstance(model, Study):
        raise GazecastError(f"{model!r} is not a model, a path, a study or a function")
    return RecordedGaze(model)


def load_model(model: ModelSource = None, /) -> Model[Any]:
    """As `load`, for what only a `Model` has, such as settings."""
    loaded = load(model)
    if not isinstance(loaded, Model):
        raise GazecastError(f"{loaded.name} gives maps, but is not a model with settings")
    return loaded


def list_models() -> list[Entry]:
    """Every registered model, with its paper and whether it uses motion.

    >>> [entry.name for entry in gazecast.list_models() if not entry.uses_motion][:2]
    ['gamma', 'center']
    """
    return list(ENTRIES.values())


def untrained(name: str, /, **settings: object) -> Model[Any]:
    """A registered method with no arrays and no calibration, for a recipe to start from."""
    method = _registered(name)
    return method(changed(method.settings_type(), settings)).named(name)


def shipped_path(name: str) -> Path:
    """Where the package keeps a registered model's file."""
    return Path(__file__).with_name("weights") / f"{name}{SUFFIX}"


def _find(source: str | os.PathLike[str]) -> Provider:
    if isinstance(source, str) and (name := source.lower()) in ENTRIES:
        path = shipped_path(name)
        return _shipped(path, path.exists() and path.stat().st_mtime_ns).named(name)
    path = Path(source)
    if path.is_dir():
        return _of_folder(path)
    if not path.exists():
        raise GazecastError(f"no model or model file '{source}'; models: {', '.join(ENTRIES)}")
    return _read(path)


def _of_folder(path: Path) -> Provider:
    from gazecast.models.map_folder import FolderMaps
    from gazecast.models.recorded import RecordedGaze
    from gazecast.study.folder import is_study, load_study

    return RecordedGaze(load_study(path)) if is_study(path) else FolderMaps(path)


@lru_cache(maxsize=4)
def _shipped(path: Path, _modified: int) -> Model[Any]:
    """Calls that name a model share its parts, since setting up takes longer than predicting."""
    return _read(path)


def _read(path: Path) -> Model[Any]:
    header, trained_on, arrays = read_model_file(path)
    method = _method_of(header.method, path)
    model = method(
        settings=changed(method.settings_type(), for_files(method.settings_type, header.settings)),
        arrays=arrays,
        still=header.still,
        video=header.video,
        trained_on=trained_on,
    )
    model.name, model.files = path.stem, (path.absolute(),)
    return model


def _method_of(name: str, path: Path) -> type[Model[Any]]:
    if name in ENTRIES:
        return _registered(name)
    if not name.startswith(CUSTOM_PREFIX):
        raise GazecastError(f"{path}: is for the unknown method '{name}'; upgrade gazecast")
    # A file never chooses what is imported: the user's program must have defined the class.
    name = name.removeprefix(CUSTOM_PREFIX)
    found = {m.__module__: m for m in _subclasses(Model) if m.__name__ == name}
    if not found:
        raise GazecastError(
            f"{path}: holds a custom model; load it in Python, after defining the class {name}"
        )
    if len(found) > 1:
        raise GazecastError(f"{path}: could be for the class {name} of {' or of '.join(found)}")
    return next(iter(found.values()))


def _subclasses(method: type[Any]) -> Iterator[type[Model[Any]]]:
    for subclass in method.__subclasses__():
        if not subclass.__module__.startswith("gazecast."):
            yield subclass
        yield from _subclasses(subclass)


def _registered(name: str) -> type[Model[Any]]:
    module, class_name = ENTRIES[name].location.split(":")
    method: type[Model[Any]] = getattr(import_module(f"gazecast.models.{module}"), class_name)
    return method
