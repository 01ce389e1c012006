"""The one way in which the bank's loops are compiled, and the array types they take."""

from collections.abc import Callable
from contextlib import suppress
from typing import cast

import numba
import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float32]
type Indices = NDArray[np.int32]


def kernel[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Compile on first use, keep the result on disk, and let other threads run meanwhile."""
    compiled = numba.njit(nogil=True, fastmath=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # No folder can be written, so each process compiles anew.
        compiled.enable_caching()
    return cast("Callable[P, R]", compiled)
