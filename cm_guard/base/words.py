"""Splitting code into words at the speed of C. The hot path imports this."""

_WORDS_ONLY = bytes(c if bytes([c]).isalnum() or c == ord("_") else ord(" ") for c in range(256))


def words(data: bytes) -> list[bytes]:
    """Return each run of ASCII letters, digits and underscores."""
    return data.translate(_WORDS_ONLY).split()
