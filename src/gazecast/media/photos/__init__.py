"""Two photographs, for the demo and for checking a model.

`astronaut` is NASA's portrait of Eileen Collins (public domain); `coffee` is by Rachel Michetti
(CC0).
"""

from pathlib import Path
from typing import Literal

from gazecast.arrays import Image
from gazecast.media.images import load_picture

PhotoName = Literal["astronaut", "coffee"]


def sample_photo(name: PhotoName) -> Image:
    """One of the photographs, as RGB."""
    return load_picture(Path(__file__).with_name(f"{name}.jpg")).rgb
