"""The providers that are scored against each other, each under a name of its own."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from gazecast.arrays import Array, Shape
from gazecast.errors import GazecastError
from gazecast.evaluation.panel import CENTRE, HUMAN
from gazecast.media.medium import Frame
from gazecast.models.base import Model
from gazecast.models.provider import Provider, joined_raw
from gazecast.models.registry import ModelSource, load
from gazecast.study.stimulus import Stimulus
from gazecast.study.walk import Walk
from gazecast.vision.resample import resize
from gazecast.words import told_apart

type Contenders = ModelSource | Sequence[ModelSource] | Mapping[str, ModelSource]
"""One, several, or several by the names that they are to have."""


def load_contenders(
    contenders: Contenders, settings: Mapping[str, object] | None = None
) -> dict[str, Provider]:
    """Providers by name. `settings` apply to every gazecast model; `where`, to recorded gaze."""
    given: list[ModelSource]
    if isinstance(contenders, Mapping):
        given, names = list(contenders.values()), list(contenders)
    else:
        several = isinstance(contenders, Sequence) and not isinstance(contenders, str)
        given, names = list(contenders) if several else [contenders], []  # type: ignore[arg-type, list-item]
    providers = [load(one) for one in given]
    for name in settings or {}:
        if not any(_takes(provider, name) for provider in providers):
            kind = "recorded gaze" if name == "where" else "gazecast's models"
            raise GazecastError(
                f"settings such as {name} apply to {kind}, and none is being scored"
            )
    providers = [_with_its_own(provider, settings or {}) for provider in providers]
    sources = [None] * len(names) or given
    names = told_apart(names or [one.name for one in providers], sources, [CENTRE, HUMAN])
    return dict(zip(names, providers, strict=True))


def scored_maps(providers: Mapping[str, Provider], stimulus: Stimulus, *, raw: bool) -> Walk[Array]:
    """At each moment, the map that each provider is scored on."""
    readers = {
        name: partial(_raw_maps if raw or _is_foreign(provider, stimulus) else _densities, provider)
        for name, provider in providers.items()
    }
    blind = [name for name, provider in providers.items() if not provider.reads_pixels]
    return Walk(stimulus, readers, blind=blind)


def fitted(values: Array, shape: Shape) -> Array:
    """A map at `shape`. A constant one stays exactly so, which interpolation does not promise."""
    if values.shape != shape and values.min() == values.max():
        return np.full(shape, values.flat[0])
    return resize(values, shape)


def _takes(provider: Provider, setting: str) -> bool:
    return provider.is_recorded if setting == "where" else isinstance(provider, Model)


def _with_its_own(provider: Provider, settings: Mapping[str, object]) -> Provider:
    own = {name: value for name, value in settings.items() if _takes(provider, name)}
    return provider.with_settings(**own) if own else provider


def _is_foreign(provider: Provider, stimulus: Stimulus) -> bool:
    """Another tool is scored on exactly what it gave, unless it has been calibrated here."""
    calibration = provider.video if stimulus.is_video else provider.still
    return calibration is None and not provider.is_recorded


def _raw_maps(
    provider: Provider, frames: Iterable[Frame], times_s: Sequence[float]
) -> Iterator[tuple[Frame, Array]]:
    return ((frame, joined_raw(screens)) for frame, screens in provider.read(frames, times_s))


def _densities(
    provider: Provider, frames: Iterable[Frame], times_s: Sequence[float]
) -> Iterator[tuple[Frame, Array]]:
    return ((frame, prediction.grid) for frame, prediction in provider.follow(frames, times_s))
