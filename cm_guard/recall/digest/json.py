"""JSON, and lines of JSON: what reports a failure, then the shape with its values."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from cm_guard.recall.digest import log, shapes, trouble
from cm_guard.recall.digest.page import Entry, Layout, Line, Row, Section

_ERROR_KEY = re.compile(r"(?i)err|errors?|exception|failures?|failed|error_?(?:message|msg)")
_STATE_KEY = re.compile(
    r"(?i)(?:level|severity|status|state|conclusion|outcome|result|phase|action)(?:_?code|name)?"
)
_BAD_STATE = re.compile(r"(?i)err|fail|fatal|crit|panic|timed?.?out|crash|[45]\d\d$|失败|错误|异常")
_OPENER = re.compile(r'\{\s*"|(?m:^)(\[)\s*(?:[\[{"]|-?[\d.]+\s*,)')
_WORDS_AFTER = re.compile(r'(?m)(?![ \t,\]}]*(?:[{"]|\[[\W\d]|$)).{1,1000}')
_LABELS = ("name", "id", "title", "nodeid", "test", "path", "url", "message", "msg", "reason")
_DEEPEST, _MOST_KEYS = 12, 40


def layouts(out: Sequence[Line], err: Sequence[Line]) -> list[Layout]:
    documents, others = _parse(out)
    if not documents:
        return log.layouts(out, err)
    values: dict[str, list[Any]] = defaultdict(list)
    single = len(documents) == 1
    failures = [
        Entry(trouble.Level.ERROR, number, text, place if single else "")
        for number, document in documents
        for place, text in _walk(document, "$" if single else "$[]", "$", values, 0)
    ]
    if not single:
        values["$"] = [documents]
    by_depth = sorted(values.items(), key=lambda pair: pair[0].count("."))
    described = [(path, _describe(found)) for path, found in by_depth]
    shape = Section("Shape", [Row(path, text) for path, text in described if text])
    failing = Section("Possible failures in the data", shapes.rows(failures), vital=True)
    return [log.beside(sorted([*others, *err]), [failing, shape])]


def _parse(lines: Sequence[Line]) -> tuple[list[tuple[int, Any]], list[Line]]:
    """Return each value after its line, and the other lines. Cut JSON gives its whole parts."""
    # The gate may have replaced a bare number.
    text = re.sub(r'(?<=":) ?\[REDACTED\]', '"[REDACTED]"', "\n".join(line.text for line in lines))
    decoder = json.JSONDecoder(strict=False)
    documents, after, others = [], [], dict(enumerate(lines))
    at = counted = row = misses = 0
    while misses < 200 and (found := _OPENER.search(text, at)):
        start = found.start(found.lastindex or 0)
        try:
            value, at = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            at, misses = start + 1, misses + 1
            continue
        first = row + text.count("\n", counted, start)
        row, counted = first + text.count("\n", start, at), at
        documents.append((lines[first].number, value))
        # Words before or after a value, such as a log's level, are no part of it.
        led = not re.match(r'\s*(?:\{|\[\s*(?:[\[{"]|-?[\d.]+\s*,|$))', lines[first].text)
        for covered in range(first + led, row + 1):
            others.pop(covered, None)
        if row not in others and (words := _WORDS_AFTER.match(text, at)):
            after.append(Line(lines[row].number, words[0]))
    return documents, [*others.values(), *after]


def _walk(
    value: Any, path: str, place: str, values: dict[str, list[Any]], depth: int
) -> Iterator[tuple[str, str]]:
    """Add each value to those of its path, and yield the place and words of each failure."""
    values[path].append(value)
    if depth < _DEEPEST and isinstance(value, list):
        for number, item in enumerate(value):
            yield from _walk(item, f"{path}[]", f"{place}[{number}]", values, depth + 1)
    elif depth < _DEEPEST and isinstance(value, dict):
        if bad := [key for key, item in value.items() if _is_failure(key, item)]:
            told = dict.fromkeys(bad + [key for key in value if key.lower() in _LABELS])
            yield place, " ".join(f"{key}={_short(value[key], 200)}" for key in told)
        for key, item in value.items():
            # So many keys are data, as in a map from names to records.
            step = "*" if len(value) > _MOST_KEYS and isinstance(item, dict | list) else key
            yield from _walk(item, f"{path}.{step}", f"{place}.{key}", values, depth + 1)


def _is_failure(key: str, value: Any) -> bool:
    if value is False:
        return key.lower() in ("ok", "success", "passed", "healthy")
    if not value:
        return False
    if key == "level" and value in (50, 60):  # pino and bunyan
        return True
    if key in ("message", "msg") and isinstance(value, str):
        return trouble.judged(value[:200])[0] <= trouble.Level.ERROR
    if _STATE_KEY.fullmatch(key):
        return isinstance(value, str | int) and bool(_BAD_STATE.match(str(value)))
    return bool(_ERROR_KEY.fullmatch(key))


def _describe(found: list[Any]) -> str:
    """Say what a path holds. An object says nothing, since its keys have rows of their own."""
    parts = []
    if sizes := [len(value) for value in found if isinstance(value, list)]:
        parts.append(f"list of {_span(sizes)}")
    if sizes := [len(v) for v in found if isinstance(v, dict) and not 0 < len(v) <= _MOST_KEYS]:
        parts.append(f"object of {_span(sizes)} keys")
    plain = [value for value in found if not isinstance(value, dict | list)]
    counts = Counter((type(value), value) for value in plain).most_common()
    if len(plain) == 1:
        parts.append(_short(plain[0], 200))
    elif len(counts) <= 6 and len(counts) < len(plain):
        parts += [f"{_short(value, 30)} ×{count}" for (_, value), count in counts]
    elif plain:
        numbers = [value for value in plain if type(value) in (int, float)]
        texts = [value for value in plain if isinstance(value, str)]
        parts += [f"{len(numbers)} numbers {_span(numbers)}"] if numbers else []
        parts += [f"{len(texts)} like {_short(texts[0], 30)}"] if texts else []
        parts += [f"null ×{plain.count(None)}"] if None in plain else []
    return ", ".join(parts)


def _span(numbers: list[Any]) -> str:
    return f"{min(numbers)}..{max(numbers)}" if min(numbers) != max(numbers) else f"{numbers[0]}"


def _short(value: Any, width: int) -> str:
    text = json.dumps(value[:width] if isinstance(value, str) else value, ensure_ascii=False)
    return text if len(text) < width + 2 else f"{text[:width]}…"
