"""Runs of indexes into an array. Apart from `batch`, whose Whoosh the PDF reader has no need to load."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def ranges(firsts: NDArray[Any], sizes: NDArray[Any]) -> NDArray[Any]:
    """`range(first, first + size)` for each pair, end to end."""
    indexes: NDArray[Any] = (firsts + sizes - sizes.cumsum()).astype(np.intp, copy=False).repeat(sizes)
    indexes += np.arange(len(indexes))
    return indexes
