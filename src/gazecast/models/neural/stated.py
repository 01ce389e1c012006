"""Constants that a network's file states, so that new defaults never change an old file."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import ClassVar, Self

import msgspec
import numpy as np

from gazecast.arrays import Array
from gazecast.errors import GazecastError


@dataclass(frozen=True)
class Stated:
    """Each field is an array of its name. Files of version 1 lack them, and get the defaults."""

    prefix: ClassVar[str] = ""
    """Before a field's name, in the name of its array."""

    @classmethod
    def of(cls, arrays: Mapping[str, Array]) -> Self:
        """What a model's arrays state."""
        keys = {field.name: cls.prefix + field.name for field in fields(cls)}
        stated = {name: arrays[key].tolist() for name, key in keys.items() if key in arrays}
        try:
            return msgspec.convert(stated, cls)
        except msgspec.ValidationError as error:
            raise GazecastError(f"the model file's constants are damaged ({error})") from None

    def arrays(self) -> dict[str, Array]:
        """The arrays that state these values."""
        return {self.prefix + name: np.array(value) for name, value in asdict(self).items()}
