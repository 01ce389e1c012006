"""What a bank stores: signatures of blobs that people did or did not look at."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from gazecast.arrays import Array
from gazecast.errors import GazecastError
from gazecast.models.bank.channels import GRID


@dataclass(frozen=True, eq=False)
class Exemplars:
    """Parallel arrays. Index with a mask or with indices for a subset."""

    signature: Array
    """Exemplars x channels x rows x columns, int8 with a peak of 127."""
    channel: Array
    """The channel that the blob came from, and so the dictionary that it belongs to."""
    centre: Array
    """x and y of the blob, in cells."""
    positive: Array
    copies: Array
    """How many exemplars this one stands for, itself included."""
    stimulus: Array
    time_s: Array
    """NaN for a still."""

    def __len__(self) -> int:
        return len(self.channel)

    def __getitem__(self, chosen: Array) -> Self:
        return type(self)(**{name: values[chosen] for name, values in self.arrays().items()})

    def arrays(self) -> dict[str, Array]:
        """The columns by name, as a model file holds them."""
        return {column.name: getattr(self, column.name) for column in fields(self)}

    @classmethod
    def none(cls, channels: int) -> Self:
        """An empty bank."""
        return cls(
            signature=np.zeros((0, channels, *GRID), np.int8),
            channel=np.zeros(0, np.int32),
            centre=np.zeros((0, 2), np.float32),
            positive=np.zeros(0, bool),
            copies=np.zeros(0, np.int32),
            stimulus=np.zeros(0, str),
            time_s=np.zeros(0, np.float32),
        )

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """All of `parts`, in order."""
        columns = zip(*(part.arrays().values() for part in parts), strict=True)
        return cls(*(np.concatenate(column) for column in columns))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], channels: int) -> Self:
        """Read a model's arrays. The compiled loops check no bounds, so this must."""
        stored = cls(*(arrays[column.name] for column in fields(cls)))
        count = stored.channel.size
        expected = {
            "signature": ("i", (count, channels, *GRID)),
            "channel": ("i", (count,)),
            "centre": ("f", (count, 2)),
            "positive": ("b", (count,)),
            "copies": ("i", (count,)),
            "stimulus": ("U", (count,)),
            "time_s": ("f", (count,)),
        }
        found = {name: (a.dtype.kind, a.shape) for name, a in stored.arrays().items()}
        if found != expected or (stored.copies < 1).any() or not np.isfinite(stored.centre).all():
            raise GazecastError("the model file is damaged: its exemplars do not fit together")
        return stored


def quantise(values: Array) -> Array:
    """Scale each item of the first axis to a largest magnitude of 127, as int8."""
    others = tuple(range(1, values.ndim))
    peak = np.abs(values).max(axis=others, keepdims=True, initial=1e-30)
    return np.asarray(np.rint(values * (127 / peak)), dtype=np.int8)
