"""The arrays of a safetensors file, which is a JSON header and then their bytes.

Its own library can't give NumPy a bfloat16 without another, which adds a quarter to each query.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cm_guard.recall.meaning.bert import Floats

_TYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}


def mapped(file: Path) -> dict[str, NDArray[Any]]:
    """Return the arrays as they are stored. Their bytes are read only when used."""
    whole = np.asarray(np.memmap(file, mode="r"))
    start = 8 + int(whole[:8].view("<u8")[0])
    header = json.loads(whole[8:start].tobytes())
    return {
        name: whole[start:][slice(*entry["data_offsets"])]
        .view(_TYPES[entry["dtype"]])
        .reshape(entry["shape"])
        for name, entry in header.items()
        if entry.get("dtype") in _TYPES
    }


def floats(stored: NDArray[Any]) -> Floats:
    if stored.dtype == _TYPES["BF16"]:
        # A bfloat16 is the upper half of a float32.
        widened: Floats = np.left_shift(stored, 16, dtype=np.uint32).view(np.float32)
        return widened
    return stored.astype(np.float32)
