"""Settings: what every model has, and reading them from keywords, text or JSON."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Annotated, get_type_hints

import msgspec
import numpy as np

from gazecast.errors import GazecastError

# Not `type` aliases, whose bounds the API reference would not show.
Positive = Annotated[float, msgspec.Meta(gt=0, le=1e6)]
NonNegative = Annotated[float, msgspec.Meta(ge=0, le=1e6)]

NOT_IN_FILES = {"in_files": False}
"""Metadata of a setting that names a folder or a download, which only the user may choose."""


@dataclass(frozen=True, kw_only=True)
class ModelSettings:
    """The settings of every model. A method adds its own in a subclass.

    Annotations are enforced, `msgspec.Meta` bounds included.
    """

    foveate: bool = False
    """Foveate the input at its centre first, as the Gamma Saliency poster does."""
    field_deg: Positive = 30.0
    """The angle that the picture's width spans, for `foveate`."""


def for_files(
    settings_type: type[ModelSettings], values: Mapping[str, object]
) -> dict[str, object]:
    """Those of `values` that a model file may hold."""
    barred = {field.name for field in fields(settings_type) if field.metadata == NOT_IN_FILES}
    return {name: value for name, value in values.items() if name not in barred}


def changed[S: ModelSettings](settings: S, changes: Mapping[str, object]) -> S:
    """`settings` with `changes` applied. Values may be text, with lists as `1,2,3`."""
    names = [field.name for field in fields(settings)]
    types = get_type_hints(type(settings), include_extras=True)
    converted = {}
    for name, value in changes.items():
        if name not in names:
            raise GazecastError(f"no setting '{name}'; this model has {', '.join(sorted(names))}")
        plain = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
        if isinstance(getattr(settings, name), tuple) and not isinstance(plain, list | tuple):
            plain = [part.strip() for part in str(plain).strip("[]()").split(",") if part.strip()]
        try:
            converted[name] = msgspec.convert(plain, types[name], strict=False)
        except msgspec.ValidationError as error:
            raise GazecastError(f"setting {name}={value!r}: {error}") from None
        if isinstance(converted[name], float) and math.isnan(converted[name]):
            raise GazecastError(f"setting {name}={value!r}: not a number")
    return replace(settings, **converted)
