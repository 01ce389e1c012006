"""Every constant of the Fixation Bank."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from gazecast.errors import GazecastError
from gazecast.models.bank.channels import ChannelSettings
from gazecast.models.settings import NonNegative, Positive

_Cells = Annotated[float, Meta(ge=0.3, le=100)]
_Penalty = Annotated[float, Meta(ge=1e-5, le=1)]


@dataclass(frozen=True, kw_only=True)
class BankSettings(ChannelSettings):
    """Values marked "paper" are the paper's. The rest were chosen on the `hevc` study."""

    # Blobs and signatures. A bank keeps the exemplars that it was built with, so refit
    # after changing these or the channels.
    bandwidth_cells: _Cells = 1.6
    """Of the mean shift."""
    least_mass: Annotated[float, Meta(ge=0.001, lt=1)] = 0.03
    """Blobs with a smaller share of their channel are dropped."""
    variance_share: Annotated[float, Meta(ge=0.3, le=100)] = 0.85
    """How much of its cluster's covariance a blob gets. The paper gives it all."""
    decay_cells: _Cells = 3.0
    """Sigma of equation 1."""

    # Building a bank.
    positive_cells: NonNegative = 2.0
    """Xi: a blob this close to the gaze peak is a positive exemplar (paper)."""
    negative_cells: Positive = 5.0
    """Tau: a blob this far from the gaze peak is a negative one (paper)."""
    moments_per_s: Annotated[float, Meta(gt=0, le=1000)] = 6.0
    """How often a clip is sampled (paper)."""
    most_exemplars: Annotated[int, Meta(ge=2, le=20_000)] = 1600
    """In a dictionary. Past this, those that are alike are averaged."""

    # Weighing a blob.
    reweight: bool = True
    """False gives every blob the weight 1."""
    gaussian_blobs: bool = True
    """Sum each blob's Gaussian (paper). False sums its own cells, which keeps fine detail."""
    channel_gains: tuple[NonNegative, ...] = ()
    """A factor for each channel's blobs. The paper has none."""
    kept_channel: str = ""
    """Reweight this channel's own map, so that equal weights give it back. The other channels
    then only describe its blobs. Refit after changing it."""
    weight_power: Annotated[float, Meta(ge=0, le=4)] = 1.0
    """Weights are raised to this power. The paper's is 1."""
    shift_cells: Annotated[int, Meta(ge=0, le=5)] = 1
    """Zeta: how far exemplars are shifted each way. The paper's is 3."""
    group_columns: Annotated[int, Meta(ge=1, le=20)] = 4
    group_rows: Annotated[int, Meta(ge=1, le=15)] = 3
    even_groups: bool = False
    """Give both blocks the same L_g from place to place, up to a factor. The paper's L_g, the
    root of the group's own size, cancels how often blobs at that place drew gaze."""
    lambda1: _Penalty = 0.0005
    """The group penalty of equation 2."""
    lambda2: _Penalty = 0.02
    """The l1 penalty of equation 2."""
    epsilon: Annotated[float, Meta(ge=1e-6, le=1e6)] = 0.01
    """Of equation 3."""
    shared_similarity: Annotated[float, Meta(gt=0, le=2)] = 0.95
    """Chosen atoms of opposite blocks that are more alike than this are ignored (paper)."""
    exact: bool = False
    """Solve equation 2 over every atom, to within `exact_gap`."""
    exact_gap: Annotated[float, Meta(ge=1e-4, lt=1)] = 0.001
    """The duality gap at which exact mode stops, as a share of the objective."""

    def __post_init__(self) -> None:
        if self.negative_cells <= self.positive_cells:
            raise GazecastError("negative_cells must be larger than positive_cells")
