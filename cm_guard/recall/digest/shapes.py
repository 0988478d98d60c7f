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
_RULE = re.compile(
    r"""^.{0,34}? (?<![^\s\[]) ([A-Z]{1,4}\d{3,5}) \b             # error TS2322: ...
    | ^\S\ (\w+\([a-z-]+\)):                                      # x eslint(no-null): ...
    | ^\ ?(?:error|warning): .*\ \[ ([a-z]*-[\w.,+=-]+) \]$       # warning: ... [-Wshadow]""",
    re.VERBOSE,
)
_NOT_PUNCTUATION = re.compile(r"[\w\s]+")
# A quoted text, a path or a name from code.
_VALUE = re.compile(r"""['"`‘/\\_@=]|\w[.-]\w|[a-z][A-Z]""")
# The words that count, at each end of a long line.
_EDGE = 40
# So many plain words in one position are names.
_MANY = 6
# A shape with no more lines or wordings than this has each as an example.
_FEW = 20
# An example ranks as if it were so many times commoner than it is.
_AGAIN = 8
# The commonest complaints, if each is a tenth of all, come after so many rare rows.
_COMMON, _RARE_FIRST = 3, 4

_Shape = tuple[str, ...]


def rough(text: bytes) -> bytes:
    """Drop numbers at the speed of a pipe, but tell HTTP's 500 from 200, and 0 errors from 3."""
    for telling in (b'" 5', b" 0 ", b"=0", b": 0"):
        text = text.replace(telling, b"!")
    return text.translate(None, b"0123456789abcdef")


def rule(text: str) -> str:
    """Return the code or the name of the rule that a diagnostic cites, if any."""
    found = _RULE.search(text[:2000])
    return found[found.lastindex or 0] if found else ""


def rows(entries: Iterable[Entry]) -> list[Row]:
    """Return a row for each shape, and some further examples, the rarest and gravest first."""
    groups = sorted((sorted(group) for group in _groups(entries)), key=lambda g: g[0].number)
    ranked: list[tuple[int, Row]] = []
    # No complaint gets a second row before each has its first.
    waiting: list[tuple[int, Row]] = []
    complaints, run, previous = [], 0, 0
    for group in groups:
        level, number = group[0].level, group[0].number
        # Of new shapes in a row, as in a banner or a report, the first says the most.
        follows = level == Level.PLAIN and number - previous <= 2
        run, previous = run + 1 if follows else 1, number
        weight = 2**level * run  # A level graver is as good as twice as rare.
        rank = min(len(group), _FEW)
        row, examples = _shown(group)
        ranked.append((rank * weight, row))
        further = [(max(count * _AGAIN, rank + 1) * weight, own) for count, own in examples]
        if level == Level.PLAIN:
            ranked += further
        else:
            waiting += further
            complaints.append(row)
    ordered = [*_by_rank(ranked), *_by_rank(waiting)]
    least = max(2, sum(map(len, groups)) / 10)
    common = [row for row in nlargest(_COMMON, complaints, lambda r: r.lines) if row.lines >= least]
    return list(dict.fromkeys([*ordered[:_RARE_FIRST], *common, *ordered]))


def _by_rank(ranked: list[tuple[int, Row]]) -> list[Row]:
    return [row for _, row in sorted(ranked, key=lambda pair: (pair[0], pair[1].lines))]


def _shown(group: list[Entry]) -> tuple[Row, list[tuple[int, Row]]]:
    """Return a shape's row, and the examples that it would hide, each after how common it is."""
    if len(group) == 1:
        return Row(f"L{group[0].number} {group[0].place}", group[0].text), []
    sorts: dict[tuple[int, str], list[Entry]] = defaultdict(list)
    for entry in group:
        sorts[_sort_of(entry.text[:2000])].append(entry)
    typical = max(sorts.values(), key=len)[0]
    wordings = Counter(entry.text for entry in group)
    examples = []
    seen = {typical.text, (typical.place, typical.text)}
    for sort in sorts.values():
        for entry in sort:
            if entry.text not in seen and entry is sort[0]:
                examples.append((min(len(sort), wordings[entry.text] + 2), entry))
            elif entry.text not in seen and len(wordings) <= _FEW:
                examples.append((min(len(group), wordings[entry.text] + 2), entry))
            elif (entry.place, entry.text) not in seen and len(group) <= _FEW:
                examples.append((len(group), entry))
            seen |= {entry.text, (entry.place, entry.text)}
    count = f" ×{len(group):,}"
    if len({(entry.place, entry.text) for entry in group}) > 1:
        count += " like"
    row = Row(f"L{typical.number}{count} {typical.place}", typical.text, len(group))
    return row, [
        (common, Row(f"L{entry.number} (of L{typical.number}) {entry.place}", entry.text, lines=0))
        for common, entry in examples
    ]


def _sort_of(text: str) -> tuple[int, str]:
    """Length tells a rule's messages apart, and punctuation `./a.js` from `node:fs`."""
    return len(_WORD.findall(text)), "".join(dict.fromkeys(_NOT_PUNCTUATION.sub("", text)))


def _groups(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    by_rule: dict[tuple[int, str], list[Entry]] = defaultdict(list)
    # Only shapes of one level and one length can be the same.
    peers: dict[tuple[int, int], dict[_Shape, list[Entry]]] = {}
    for entry in entries:
        # A diagnostic that cites its rule has said what it is.
        if entry.place and (cited := rule(entry.text)):
            by_rule[entry.level, cited].append(entry)
            continue
        words = _WORD.findall("".join(filter(None, _NUMBER.split(entry.text[:2000]))))
        shape = (*words[:_EDGE], *words[_EDGE:][-_EDGE:])
        peers.setdefault((entry.level, len(shape)), {}).setdefault(shape, []).append(entry)
    yield from by_rule.values()
    for by_shape in peers.values():
        yield from _split(by_shape)


def _split(by_shape: dict[_Shape, list[Entry]]) -> Iterator[list[Entry]]:
    """Divide shapes of one length by their steadiest word, until they differ only in values.

    In `kept a.py`, `kept b.py` and `dropped c.py`, the first position tells lines apart and the
    second holds values. A position is `plain` if some word in it doesn't look like a value.
    """
    if len(by_shape) == 1:
        yield from by_shape.values()
        return
    lines = (shape for shape, entries in by_shape.items() for _ in entries)
    columns = [Counter(words) for words in zip(*lines, strict=True)]
    varying = [at for at, words in enumerate(columns) if len(words) > 1]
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
