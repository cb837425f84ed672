"""R's NA among doubles: one particular NaN, which arithmetic passes on."""

import numpy as np

_PAYLOAD = 1954
NA_REAL: float = np.array([0x7FF8_0000_0000_0000 + _PAYLOAD], np.uint64).view(np.float64).item()


def is_na_real(numbers: np.ndarray) -> np.ndarray:
    """Which doubles are NA, as opposed to NaN or a number."""
    bits = np.ascontiguousarray(numbers, np.float64).view(np.uint64)
    return np.asarray(np.isnan(numbers) & ((bits & 0xFFFF_FFFF) == _PAYLOAD))


def nan_as_na(numbers: np.ndarray) -> np.ndarray:
    """The numbers with every NaN made NA, since NaN is how numpy and pandas mark a missing value."""
    if numbers.dtype.kind != "f":
        return numbers
    gaps = np.isnan(numbers)
    if not gaps.any():
        return numbers
    marked = numbers.astype(np.float64)
    marked[gaps] = NA_REAL
    return marked
