"""The Fixation Bank: blobs of low-level channels, reweighted by exemplars of past gaze."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

from gazecast.arrays import Array, Image, Map
from gazecast.errors import GazecastError
from gazecast.media.images import PictureSource
from gazecast.media.medium import Frame, Still
from gazecast.models.bank import equations
from gazecast.models.bank.channels import Channels
from gazecast.models.bank.dictionary import Dictionary
from gazecast.models.bank.exemplars import Exemplars
from gazecast.models.bank.explanation import Explanation
from gazecast.models.bank.settings import BankSettings
from gazecast.models.base import FrameMapper, Model, built
from gazecast.prediction import Screen


class Bank(Model[BankSettings]):
    """Zhao, Siagian and Itti's method, which `equations` spells out."""

    settings_type = BankSettings
    channel_names: ClassVar[tuple[str, ...]] = Channels.names
    input_pixels = Channels.input_pixels

    def raw_map(self, image: Image) -> Map:
        return self.explain_channels(self.channels.of_still(image)).raw

    def raw_stream(self) -> FrameMapper:
        return self.channels.stream_through(lambda maps: self.explain_channels(maps).raw)

    def feature_maps(self, image: Image) -> Array:
        return self.channels.of_still(image)

    def feature_stream(self) -> FrameMapper:
        return self.channels.of_stream()

    def explain_channels(self, channels: Array) -> Explanation:
        """The method, from one frame's channels on."""
        dictionaries = self.dictionaries if self.settings.reweight else ()
        return equations.explain(channels, self.channel_names, dictionaries, self.settings)

    def explain(self, image: PictureSource, *, screen: int = 1) -> Explanation:
        """Explain a still, or one screen of a tall page, counted from 1."""
        return next(self.explain_clip(Still(image), screen=screen))[1]

    def explain_clip(
        self, frames: Iterable[Frame], times_s: Iterable[float] | None = None, *, screen: int = 1
    ) -> Iterator[tuple[Frame, Explanation]]:
        """As `follow`, with explanations in place of predictions."""
        for frame, screens in self.read_features(frames, times_s):
            yield frame, self._explain(screens, screen)

    @built
    def channels(self) -> Channels:
        """Makes the feature maps."""
        return Channels(self.settings)

    @built
    def exemplars(self) -> Exemplars:
        """Everything that the bank has stored."""
        return Exemplars.from_arrays(self.arrays, len(self.channel_names))

    @built
    def dictionaries(self) -> tuple[Dictionary, ...]:
        """One a channel."""
        stored = self.exemplars
        return tuple(
            Dictionary(stored[stored.channel == channel], self.settings)
            for channel in range(len(self.channel_names))
        )

    def _explain(self, screens: list[Screen], screen: int) -> Explanation:
        if not 1 <= screen <= len(screens):
            raise GazecastError(f"there is no screen {screen}; the picture has {len(screens)}")
        return self.explain_channels(screens[screen - 1].raw)
