"""Which lines say the same thing. The output itself shows which of its words are only values."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from heapq import nlargest

from cm_guard.recall.digest.page import Entry, Row
from cm_guard.recall.digest.trouble import Level

# A number tells lines apart where it is a code, as in `E0308`, `status 503` and `errno=2`.
CODE = r'\b[A-Z]{1,4}-?\d{3,5}\b|" \d{3} |(?i:status|code|http|errno|exit)\W{1,3}\d{1,5}\b'
_NUMBER = re.compile(rf"({CODE})|\b[a-f]*\d[\da-f-]*|\d+|[-=~^*.─━]{{2,}}")
_WORD = re.compile(r"""'[^']*'\S*|"[^"]*"\S*|`[^`]*`\S*|‘[^’]*’\S*|\S+""")
_RULE = re.compile(r"(?<![^\s\[])[A-Z]{1,4}\d{3,5}\b")
# A quoted text, a path or a name from code.
_VALUE = re.compile(r"""['"`‘/\\_@=]|\w[.-]\w|[a-z][A-Z]""")
# The words that count, at each end of a long line.
_EDGE = 40
# So many plain words in one position are names.
_MANY = 6
# A shape with no more lines or wordings shows each, ranked as if so many times commoner.
_FEW, _AGAIN = 20, 8
# The commonest complaints, if each is a tenth of all, come after so many rare rows.
_COMMON, _RARE_FIRST = 3, 4

_Shape = tuple[str, ...]


def rough(text: bytes) -> bytes:
    """Drop numbers at the speed of a pipe, but tell HTTP's 500 from 200, and 0 errors from 3."""
    for telling in (b'" 5', b" 0 ", b"=0", b": 0"):
        text = text.replace(telling, b"!")
    return text.translate(None, b"0123456789abcdef")


def rows(entries: Iterable[Entry]) -> list[Row]:
    """Return a row for each shape, and some further examples, the rarest and gravest first."""
    groups = sorted((sorted(group) for group in _groups(entries)), key=lambda g: g[0].number)
    ranked, complaints, run, previous = [], [], 0, 0
    for group in groups:
        first = group[0]
        # Of new shapes in a row, as in a banner or a report, the first says the most.
        follows = first.level == Level.PLAIN and first.number - previous <= 2
        run, previous = run + 1 if follows else 1, first.number
        weight = 2**first.level * run  # A level graver is as good as twice as rare.
        row = _row(group)
        rank = min(len(group), _FEW)
        ranked.append((rank * weight, row))
        for count, entry in _examples(group):
            example = Row(f"L{entry.number} {entry.place}", entry.text, lines=0)
            ranked.append((max(count * _AGAIN, rank + 1) * weight, example))
        if first.level < Level.PLAIN:
            complaints.append(row)
    ordered = [row for _, row in sorted(ranked, key=lambda pair: (pair[0], pair[1].lines))]
    least = max(2, sum(map(len, groups)) / 10)
    common = [row for row in nlargest(_COMMON, complaints, lambda r: r.lines) if row.lines >= least]
    return list(dict.fromkeys([*ordered[:_RARE_FIRST], *common, *ordered]))


def _row(group: list[Entry]) -> Row:
    first = group[0]
    count = f" ×{len(group):,}" if len(group) > 1 else ""
    if any((entry.place, entry.text) != (first.place, first.text) for entry in group):
        count += " like"
    return Row(f"L{first.number}{count} {first.place}", first.text, len(group))


def _examples(group: list[Entry]) -> Iterator[tuple[int, Entry]]:
    """Yield the lines that the first of a shape would hide, each after how common it is."""
    wordings = Counter(entry.text for entry in group)
    if len(wordings) > _FEW:
        return
    places = {group[0].text: {group[0].place}}
    for entry in group:
        if entry.text not in places:
            yield min(wordings[entry.text] + 2, len(group)), entry
        elif entry.place not in places[entry.text] and len(group) <= _FEW:
            yield len(group), entry
        places.setdefault(entry.text, set()).add(entry.place)


def _groups(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    peers: dict[tuple[int, int], dict[_Shape, list[Entry]]] = {}
    for entry in entries:
        # A diagnostic that gives its rule's code has said what it is.
        rule = _RULE.findall(entry.text, 0, 40) if entry.place else []
        words = rule or _WORD.findall(_NUMBER.sub(r"\1", entry.text[:2000]))
        shape = (*words[:_EDGE], *words[_EDGE:][-_EDGE:])
        peers.setdefault((entry.level, len(shape)), {}).setdefault(shape, []).append(entry)
    for by_shape in peers.values():
        yield from _split(by_shape)


def _split(by_shape: dict[_Shape, list[Entry]]) -> Iterator[list[Entry]]:
    """Divide shapes of one length by their steadiest word, until they differ only in values."""
    columns: dict[int, Counter[str]] = defaultdict(Counter)
    for shape, entries in by_shape.items() if len(by_shape) > 1 else ():
        for at, word in enumerate(shape):
            columns[at][word] += len(entries)
    varying = [at for at, words in columns.items() if len(words) > 1]
    plain = [at for at in varying if not all(map(_VALUE.search, columns[at]))]
    telling = [at for at in varying if _tells_apart(columns[at], is_plain=at in plain)]
    # Lines that share under half their words are alike only in length.
    if 2 * len(plain) > len(columns):
        telling = telling or plain
    if not telling:
        yield [entry for entries in by_shape.values() for entry in entries]
        return
    at = min(telling, key=lambda at: len(columns[at]))
    # Among other words, many values that occur once each stay together.
    values = {word for word, count in columns[at].items() if count == 1 and _VALUE.search(word)}
    if not _MANY <= len(values) < len(columns[at]):
        values = set()
    parts: dict[str, dict[_Shape, list[Entry]]] = defaultdict(dict)
    for shape, entries in by_shape.items():
        parts["" if shape[at] in values else shape[at]][shape] = entries
    for part in parts.values():
        yield from _split(part)


def _tells_apart(words: Counter[str], *, is_plain: bool) -> bool:
    """A position does if it has a usual word, or few words for its lines."""
    has_usual = max(words.values()) > max(_MANY, words.total() / 2)
    return has_usual or 10 * len(words) < words.total() or (is_plain and len(words) < _MANY)
