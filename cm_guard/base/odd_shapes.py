"""What a word that is spelled unlike words has in its outline. The hot path imports this."""

_CLASSES = {
    b"a": bytes(range(97, 123)),
    b"A": bytes(range(65, 91)),
    b"0": b"0123456789",
    b"!": b"!@#$%^&+",
    b"-": b"-_",
    b".": b"./:=*~",
}
_CLASS_OF = {byte: kind[0] for kind, members in _CLASSES.items() for byte in members}
# For `bytes.translate`: one byte for each class of character, and a space for any other.
OUTLINE = bytes(_CLASS_OF.get(byte, 32) for byte in range(256))
ODD = (
    *(b"a0", b"A0", b"!0", b"0a", b"0A", b"0!"),  # a digit that touches a letter or a mark
    *(b"a-0", b"A-0", b"a.0", b"A.0"),
    *(b"a!a", b"a!A", b"a!!", b"A!a", b"A!A", b"A!!"),  # a mark inside
    *(b"aAA", b"aAaA", b"aAaaA", b"AAaA", b"AAaaA", b"AAaaaA"),  # a case that flips too often
    *(b"a" * 20, b"A" * 20),  # or never
)
_BETWEEN_WORDS = str.maketrans("/._-:,'()#+", " " * 11)


def plain_words(text: str) -> list[str] | None:
    """Return a text's words, if it is only ASCII words and everyday marks, and has no odd shape."""
    words = text.translate(_BETWEEN_WORDS).split(" ")
    if not text.isascii() or not all(word.isalnum() for word in words if word):
        return None
    outline = text.encode().translate(OUTLINE)
    return None if any(shape in outline for shape in ODD) else list(filter(None, words))
