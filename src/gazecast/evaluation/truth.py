"""What a map is scored against. It is made once and serves every model."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from gazecast.arrays import Array, Map, Shape
from gazecast.evaluation.formulas import EMD_CELL_PX, MapStats
from gazecast.evaluation.human_map import Sigma, blurred_counts
from gazecast.evaluation.others import CentrePrior, NegativePool
from gazecast.models.baselines.center import CenterSettings
from gazecast.study.stimulus import Fixations, Stimulus
from gazecast.vision.resample import centre_gaussian

PAPER_GRID = (15, 20)
PAPER_SIGMA_CELLS = 1.0


def scoring_grid(stimulus: Stimulus, video_width: int | None) -> tuple[Shape, Sigma]:
    """The shape at which a stimulus is scored, and the human map's blur there."""
    if (published := stimulus.published_map()) is not None:
        return (published.shape[0], published.shape[1]), (0.0, 0.0)
    if stimulus.is_video and video_width is None:
        return PAPER_GRID, (PAPER_SIGMA_CELLS, PAPER_SIGMA_CELLS)
    width = (
        min(video_width, stimulus.width) if stimulus.is_video and video_width else stimulus.width
    )
    height = max(1, round(stimulus.height * width / stimulus.width))
    scales = height / stimulus.height, width / stimulus.width
    return (height, width), (stimulus.sigma_px * scales[0], stimulus.sigma_px * scales[1])


@dataclass(frozen=True, eq=False)
class Stage:
    """The grid of one stimulus, and what stays the same on it from moment to moment."""

    stimulus: Stimulus
    shape: Shape
    sigma: Sigma
    pool: NegativePool
    centre_prior: CentrePrior

    @cached_property
    def negatives(self) -> tuple[Array, Array | None]:
        """Flat cells fixated on other stimuli; on a small grid each once, with its count."""
        cells = self.pool.without(self.stimulus, self.shape)
        if len(cells) < self.shape[0] * self.shape[1]:
            return cells, None
        counts = np.bincount(cells)
        return counts.nonzero()[0], counts[counts > 0]

    @cached_property
    def prior(self) -> Map | None:
        return self.centre_prior.without(self.stimulus, self.shape)

    @property
    def centre(self) -> MapStats:
        """The centre baseline's map."""
        return _centre(self.shape, self.stimulus.is_video)

    @property
    def emd_cell_px(self) -> int:
        if self.stimulus.is_video and self.shape == PAPER_GRID:
            return 1
        return max(1, round(EMD_CELL_PX * self.shape[1] / self.stimulus.width))


@dataclass(frozen=True, eq=False)
class Truth:
    """The gaze on a picture, or at one moment of a clip."""

    stage: Stage
    fixations: Fixations

    @cached_property
    def cells(self) -> tuple[Array, Array]:
        return self.stage.stimulus.cells(self.fixations, self.stage.shape)

    @cached_property
    def distinct_cells(self) -> Array:
        """Flat."""
        return np.unique(np.ravel_multi_index(self.cells, self.stage.shape))

    @cached_property
    def human(self) -> MapStats:
        if (published := self.stage.stimulus.published_map()) is not None:
            return MapStats(published)
        return MapStats(blurred_counts(*self.cells, self.stage.shape, self.stage.sigma))


@lru_cache(maxsize=1)
def _centre(shape: Shape, is_video: bool) -> MapStats:
    if is_video:
        cells = CenterSettings.video_sigma_cells
        return MapStats(centre_gaussian(shape, cells / PAPER_GRID[1], cells / PAPER_GRID[0]))
    return MapStats(centre_gaussian(shape, CenterSettings.sigma, CenterSettings.sigma))
