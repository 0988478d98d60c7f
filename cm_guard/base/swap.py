"""Exchanging two files in one step, which Python's `os` can't do."""

import os
import sys

_CWD = -100
# RENAME_EXCHANGE on Linux, and RENAME_SWAP on macOS.
_EXCHANGE = 2


def swap(one: str, other: str) -> bool:
    """Give each file the other's name. Return False if one is missing, or the system can't."""
    try:
        import ctypes

        names = os.fsencode(one), os.fsencode(other)
        if sys.platform == "linux":
            return not ctypes.CDLL(None).renameat2(_CWD, names[0], _CWD, names[1], _EXCHANGE)
        return sys.platform == "darwin" and not ctypes.CDLL(None).renamex_np(*names, _EXCHANGE)
    except (ImportError, AttributeError):
        return False
