"""DINOv2's tokens for a few fixed views of each picture, computed once."""

import zlib

import numpy as np

from gazecast.files import atomic_path
from gazecast.models.neural.dinov2 import PATCH_PX, load_backbone

from network.views import WHOLE, degraded, random_warp, warped

STILL_PIXELS = 29 * 22 * PATCH_PX**2
SMALLER_PIXELS = 20 * 15 * PATCH_PX**2
VIEWS = (
    (STILL_PIXELS, None),
    (SMALLER_PIXELS, 0.5),
    *((STILL_PIXELS, chance) for chance in (1.0, 0.3, 0.7, 0.3)),
)
"""Each view's area, and the chance that it is mirrored. The first is the picture as it is."""
STEP = 1 / 14
"""Tokens are kept in 8 bits, at 1.2 MB a view."""


class TokenCache:
    def __init__(self, folder):
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def __call__(self, example, view=0):
        """The view's tokens in units of `STEP`, as rows x columns x channels, and its warp."""
        name = f"{example.study}-{example.name}-{view}"
        pixels, mirror_chance = VIEWS[view]
        rng = np.random.default_rng(zlib.crc32(name.encode()))
        warp = random_warp(rng, example.is_page, mirror_chance) if view else WHOLE
        path = self._folder / f"{name}.npy"
        if not path.exists():
            image = example.image
            if view:
                image = degraded(warped(image, warp, image.shape[:2], int(rng.integers(256))), rng)
            levels = np.round(load_backbone().tokens(image, pixels) / STEP).clip(-127, 127)
            with atomic_path(path) as partial, partial.open("wb") as file:
                np.save(file, levels.astype(np.int8))
        return np.load(path), warp
