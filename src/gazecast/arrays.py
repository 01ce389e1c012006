"""Names for the kinds of array that pass between modules."""

from typing import Any

from numpy.typing import NDArray

# OpenCV's stubs do not keep dtypes, so these are documented rather than enforced.
type Image = NDArray[Any]
"""Height x width x 3, uint8, sRGB, as a viewer shows it."""

type Map = NDArray[Any]
"""Rows x columns, float32."""

type Array = NDArray[Any]

type Shape = tuple[int, int]
"""Rows, columns."""
