"""Which encoder writes a video, and how hard it tries."""

import struct
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from gazecast.errors import GazecastError, option

BLOCK_PX = 16
"""The encoders take one quantiser offset for each block of this size."""
_X26X_PRESETS = tuple(
    "ultrafast superfast veryfast faster fast medium slow slower veryslow placebo".split()
)
_FAINTEST_ADAPTATION = "aq-mode=1:aq-strength=0.01"


class Codec(NamedTuple):
    """An encoder, with the defaults at which a second generation looks like the first."""

    encoder: str
    crf: float
    preset: str
    highest_crf: int
    presets: tuple[str, ...]
    own_options: str
    """The option that takes the encoder's own settings, as `a=1:b=2`."""
    always: str
    live: str
    delivery: tuple[float, str]
    """The encoder's own default CRF and preset, which make a small file to send out."""
    deaf_presets: tuple[str, ...]
    """Those without adaptive quantisation, which ignore regions of interest."""


CODECS = {
    "h264": Codec(
        "libx264", 20, "superfast", 51, _X26X_PRESETS, "x264-params", "",
        "bframes=0:rc-lookahead=0:sync-lookahead=0:mbtree=0:sliced-threads=1:force-cfr=1",
        (23, "medium"), ("ultrafast",),
    ),
    "hevc": Codec(
        "libx265", 22, "superfast", 51, _X26X_PRESETS, "x265-params", "log-level=none",
        "bframes=0:rc-lookahead=0:b-adapt=0:cutree=0:scenecut=0:frame-threads=1",
        (28, "medium"), ("ultrafast", "superfast"),
    ),
    "av1": Codec(
        "libsvtav1", 30, "10", 63, tuple(map(str, range(14))), "svtav1-params", "",
        "pred-struct=1", (35, "8"), (),
    ),
}  # fmt: skip


@dataclass(frozen=True)
class Encoding:
    """What is left open takes the codec's default."""

    codec: str | None = None
    """By default `h264`, and for HDR `hevc`, since few players decode 10 bits of the former."""
    crf: float | None = None
    preset: str | int | None = None
    options: Mapping[str, str] = field(default_factory=dict)
    """Further options of FFmpeg's encoder."""
    threads: int = 3
    """Fixed, since the bytes that x264 writes depend on it, and a batch runs an encoder a core."""
    live: bool = False
    """Each frame comes out as it goes in, at a cost in bits."""
    for_delivery: bool = False
    guided: bool = False
    """Frames will come with quantiser offsets."""

    def __post_init__(self) -> None:
        if self.codec not in (None, *CODECS):
            raise GazecastError(f"{option('codec')} is {', '.join(CODECS)}; got '{self.codec}'")
        if self.guided and self.codec == "av1":
            raise GazecastError(
                "FFmpeg gives SVT-AV1 no regions of interest, so av1 cannot be guided; choose h264 "
                f"or hevc, or give {option('strength', 0)} for a plain file"
            )
        name = self.codec_for(is_hdr=False)
        codec = CODECS[name]
        if self.crf is not None and not 0 <= self.crf <= codec.highest_crf:
            raise GazecastError(
                f"{option('crf')} of {name} runs from 0 to {codec.highest_crf}; got {self.crf:g}"
            )
        if self.preset is not None and str(self.preset) not in codec.presets:
            raise GazecastError(
                f"{option('preset')} of {name} is {', '.join(codec.presets)}; got '{self.preset}'"
            )

    def codec_for(self, *, is_hdr: bool) -> str:
        """The key in `CODECS`."""
        return self.codec or ("hevc" if is_hdr else "h264")

    def encoder_options(self, name: str, light_levels: Mapping[str, bytes]) -> dict[str, str]:
        """FFmpeg's options for the codec `name`, with an HDR source's `light_levels`."""
        codec = CODECS[name]
        usual_crf, usual_preset = codec.delivery if self.for_delivery else (codec.crf, codec.preset)
        crf = usual_crf if self.crf is None else self.crf
        preset = str(usual_preset if self.preset is None else self.preset)
        own = [
            codec.always,
            codec.live * self.live,
            _FAINTEST_ADAPTATION * (self.guided and preset in codec.deaf_presets),
            *_light_level_settings(name, light_levels),
            self.options.get(codec.own_options, ""),
        ]
        return {
            # To FFmpeg's SVT-AV1, zero means that none was given.
            "crf": str(max(round(crf), 1)) if name == "av1" else f"{crf:g}",
            "preset": preset,
            **self.options,
            codec.own_options: ":".join(filter(None, own)),
        }


QUICK = Encoding("h264", 23, "ultrafast", {"x264-params": "cabac=1:deblock=0,0"})
PAINTED = Encoding("h264", None, "ultrafast", {"x264-params": "cabac=1:deblock=0,0:qp=25"})
"""As good as `QUICK` on footage; a fixed quantiser saves the time of choosing one."""
COMPACT = Encoding("h264", 27, "veryfast", {"g": "60"})


def _light_level_settings(codec: str, side_data: Mapping[str, bytes]) -> list[str]:
    """PyAV cannot hand these to an encoder, so they are spelled out."""
    settings = []
    if mastering := side_data.get("MASTERING_DISPLAY_METADATA"):
        *parts, has_primaries, has_luminance = struct.unpack_from("22i", mastering)
        if has_primaries and has_luminance:
            *xy, darkest, brightest = (a / b for a, b in zip(parts[::2], parts[1::2], strict=True))
            if codec != "av1":
                xy = [round(50_000 * value) for value in xy]
                darkest, brightest = round(10_000 * darkest), round(10_000 * brightest)
            red, green, blue, white = (f"({xy[i]},{xy[i + 1]})" for i in range(0, 8, 2))
            key = "master-display" if codec == "hevc" else "mastering-display"
            settings.append(f"{key}=G{green}B{blue}R{red}WP{white}L({brightest},{darkest})")
    if content := side_data.get("CONTENT_LIGHT_LEVEL"):
        key = {"h264": "cll", "hevc": "max-cll", "av1": "content-light"}[codec]
        settings.append("{}={},{}".format(key, *struct.unpack_from("2I", content)))
    return settings
