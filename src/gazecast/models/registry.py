"""Turning a name, a model file or a study folder into a model."""

import os
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeAlias

from gazecast.errors import GazecastError
from gazecast.models.base import Model
from gazecast.models.catalogue import DEFAULT_MODEL, ENTRIES, Entry
from gazecast.models.file import SUFFIX, read_model_file
from gazecast.models.settings import changed, for_files

ModelSource: TypeAlias = "str | os.PathLike[str] | Model[Any] | None"


def load(model: ModelSource = None, /, **settings: object) -> Model[Any]:
    """A model by name, from a model file, or a study's recorded gaze; by default `neural`.

    Keywords change its settings: `load("gamma", alpha=2)`.
    """
    loaded = model if isinstance(model, Model) else _find(DEFAULT_MODEL if model is None else model)
    return loaded.with_settings(**settings) if settings else loaded


def list_models() -> list[Entry]:
    """Every registered model, with its paper and whether it uses motion."""
    return list(ENTRIES.values())


def untrained(name: str, /, **settings: object) -> Model[Any]:
    """A registered method with no arrays and no calibration, for a recipe to start from."""
    module, class_name = ENTRIES[name].location.split(":")
    method: type[Model[Any]] = getattr(import_module(f"gazecast.models.{module}"), class_name)
    model = method(changed(method.settings_type(), settings))
    model.name = name
    return model


def shipped_path(name: str) -> Path:
    """Where the package keeps a registered model's file."""
    return Path(__file__).with_name("weights") / f"{name}{SUFFIX}"


def _find(source: str | os.PathLike[str]) -> Model[Any]:
    if isinstance(source, str) and source.lower() in ENTRIES:
        path = shipped_path(source.lower())
        return _shipped(path, path.exists() and path.stat().st_mtime_ns)
    path = Path(source)
    if path.is_dir():
        from gazecast.models.recorded import recorded_gaze

        return recorded_gaze(path)
    if not path.exists():
        raise GazecastError(f"no model or model file '{source}'; models: {', '.join(ENTRIES)}")
    return _read(path)


@lru_cache(maxsize=4)
def _shipped(path: Path, _modified: int) -> Model[Any]:
    """Calls that name a model share it, since setting one up takes longer than a prediction."""
    return _read(path)


def _read(path: Path) -> Model[Any]:
    header, trained_on, arrays = read_model_file(path)
    if header.method not in ENTRIES:
        raise GazecastError(
            f"{path}: is for the unknown method '{header.method}'; upgrade gazecast"
        )
    settings = for_files(untrained(header.method).settings_type, header.settings)
    model = untrained(header.method, **settings).replace(
        arrays=arrays, still=header.still, video=header.video, trained_on=trained_on
    )
    model.name = path.stem
    return model
