"""Estimating how many tokens a model makes of a text, without a vocabulary.

A text is reduced to one sign for each character, and the patterns at which a tokenizer starts a
new token are counted. The weights are hundredths of an o200k token, fitted to real notes and
code. `tests/bench/tokens.py` measures them.
"""


def _table(signs: dict[bytes, bytes], other: bytes) -> bytes:
    table = bytearray(other * 256)
    for sign, members in signs.items():
        for member in members:
            table[member] = sign[0]
    return bytes(table)


# Outside ASCII, the first byte of a character's UTF-8 tells its script.
_SIGNS = _table(
    {
        b" ": b" \t\r",
        b"\n": b"\n",
        b"-": b"-=*#",
        b"0": b"0123456789",
        b"A": b"ABCDEFGHIJKLMNOPQRSTUVWXYZ",
        b"a": b"aeiouy",
        b"b": b"bcdfghlmnprst",
        b"x": b"jkqvwxz",  # Side by side, these rare letters give a random string away.
        b"e": bytes(range(0xC0, 0xE0)),  # accented Latin, Greek, Cyrillic, Arabic
        b"o": bytes(range(0xE0, 0xF0)),  # other scripts
        b"S": b"\xe2",  # dashes, arrows, box drawing
        b"P": b"\xe3\xef",  # Chinese punctuation, kana
        b"H": bytes(range(0xE4, 0xEA)),  # Chinese characters
        b"E": bytes(range(0xF0, 0x100)),  # emoji
    },
    other=b".",
)
_CONTINUATIONS = bytes(range(0x80, 0xC0))

# The weight of each unbroken run of these signs.
_RUNS = {b"abxA": 100, b"A": 35, b"0": 130, b".-": 48, b"\n": 52, b"S": 115, b"e": 90}
_RUN_TABLES = [(_table({b"x": signs}, b" "), weight) for signs, weight in _RUNS.items()]
# The weight of each pattern, in the signs as they are and then with like signs taken as one.
_PATTERNS = {
    bytes.maketrans(b"", b""): {
        b"H": 68,
        b" H": 130,
        b"P": 120,
        b"S": 26,
        b"E": 180,
        b"e": 15,
        b"o": 70,
        b"xx": 300,
        b"xb": 45,
        b"...": 66,
        b" 0": 62,
        b"0000": 123,
    },
    bytes.maketrans(b"x", b"b"): {b"bbbb": 48, b"bbbbb": 240},
    bytes.maketrans(b"bx-", b"aa."): {
        b" .": 79,
        b"  .": 70,
        b"..": 15,
        b"aA": 49,
        b"AAa": 183,
        b"a" * 8: 24,
        b"a" * 20: 300,
        b"A" * 8: 80,
        b" " * 32: 50,
    },
}
_RARE_CHINESE = 90


def estimate(text: str) -> int:
    signs = text.encode(errors="replace").translate(_SIGNS, _CONTINUATIONS)
    total = sum(
        weight * (b" " + signs).translate(runs).count(b" x") for runs, weight in _RUN_TABLES
    )
    for alike, weights in _PATTERNS.items():
        merged = signs.translate(alike)
        total += sum(weight * merged.count(pattern) for pattern, weight in weights.items())
    if b"H" in signs:
        # What this encoding lacks is traditional or rare, and takes more tokens.
        lacking = text.encode("gb2312", "replace").count(b"?") - text.count("?")
        total += _RARE_CHINESE * min(lacking, signs.count(b"H"))
    return (total + 99) // 100
