"""Splitting code into words at the speed of C. The hot path imports this."""

_WORDS_ONLY = bytes(c if bytes([c]).isalnum() or c == ord("_") else ord(" ") for c in range(256))


def words(data: bytes) -> list[bytes]:
    """Return each run of ASCII letters, digits and underscores."""
    return data.translate(_WORDS_ONLY).split()


def among(wanted: set[bytes], data: bytes) -> set[bytes]:
    """Return those of some words that the data has, as they are or with capitals."""
    data += b" " + data.lower()
    found = wanted.intersection(words(data))
    if not data.isascii():
        found.update(word for word in wanted if not word.isascii() and word in data)
    return found


def path_key(path: str) -> bytes:
    """Return what stands for a path among words, none of which starts with a slash."""
    return b"/" + path.encode(errors="surrogateescape")
