"""Why the bank gave a frame its map."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gazecast.arrays import Array, Map
from gazecast.models.bank.blobs import Blobs
from gazecast.models.bank.dictionary import Dictionary
from gazecast.models.bank.lasso import Solution


class Verdict(NamedTuple):
    """How a dictionary reconstructs one blob's signature."""

    weight: float
    """Equation 3, before `weight_power`."""
    positive_error: float
    negative_error: float
    solution: Solution
    shared: Array
    """Which of the solution's atoms were ignored for having a twin in the other block."""


class Witness(NamedTuple):
    """A stored exemplar that took part in reconstructing a blob's signature."""

    stimulus: str
    time_s: float
    """NaN for a still."""
    coefficient: float
    """Summed over the exemplar's shifts and flips."""
    signature: Array
    """Channels x rows x columns, moved as its strongest atom is."""


@dataclass(frozen=True, eq=False)
class Explanation:
    """Each step from the channels to the raw map. Positions are in cells of the 20 x 15 grid."""

    channel_names: tuple[str, ...]
    channels: Array
    blobs: Blobs
    blob_maps: Array
    """What each blob adds to the raw map at a weight of 1."""
    signatures: Array
    weights: Array
    raw: Map
    verdicts: tuple[Verdict, ...]
    """One a blob; none if the model does not reweight."""
    dictionaries: tuple[Dictionary, ...]

    @property
    def shares(self) -> Array:
        """How much of the map each blob supplies."""
        amounts: Array = self.weights * self.blob_maps.sum(axis=(1, 2))
        return amounts / max(float(amounts.sum()), 1e-30)

    @property
    def ranking(self) -> list[int]:
        """The blobs, largest share first."""
        return [int(blob) for blob in np.argsort(-self.shares, kind="stable")]

    def witnesses(self, blob: int, *, positive: bool, most: int = 3) -> list[Witness]:
        """The exemplars of the positive block, or of the negative, that explain most of a blob."""
        if not self.verdicts:
            return []
        verdict, dictionary = self.verdicts[blob], self.dictionaries[self.blobs.channel[blob]]
        atoms, coefficients = verdict.solution.atoms, verdict.solution.coefficients
        exemplar_of = dictionary.exemplar_of(atoms)
        counted = (dictionary.exemplars.positive[exemplar_of] == positive) & ~verdict.shared
        exemplar_of, coefficients = exemplar_of[counted], coefficients[counted]
        pictures = dictionary.pictures_of(atoms[counted])
        totals = np.bincount(exemplar_of, coefficients)
        return [
            Witness(
                str(dictionary.exemplars.stimulus[exemplar]),
                float(dictionary.exemplars.time_s[exemplar]),
                float(totals[exemplar]),
                pictures[np.argmax(coefficients * (exemplar_of == exemplar))],
            )
            for exemplar in np.argsort(-totals, kind="stable")[:most]
            if totals[exemplar] > 0
        ]
