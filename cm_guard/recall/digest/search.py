"""Search results, as grep and ripgrep print them: hits by file."""

import re
from collections.abc import Sequence
from os.path import commonprefix

from cm_guard.recall.digest import log
from cm_guard.recall.digest.page import Layout, Line, Row, Section

_HIT = re.compile(r"((?:[A-Za-z]:)?[^\s:\[][^:]{0,300}):(?:(\d+):(?:\d+:)?)?(.*)")
_PATH = re.compile(r"(?!\d{4}[-/]\d\d[-/]\d\d[T ])(?:\S*[/\\].*|\S+\.[A-Za-z]\w{0,9})")
# After a place, a compiler or a linter puts one space. A search puts the line as it is.
_DIAGNOSIS = re.compile(r"[^:]+(?::\d+)*(?::|(?<=\d)) \S|.*\.py::")
_AROUND = re.compile(r"--$|\S+-\d+-")
_DASH = re.compile(r"-(?=\d+-)")


def recognise(lines: Sequence[Line]) -> bool:
    sample = [text[:500] for _, text in lines[:: len(lines) // 100 + 1] if not _AROUND.match(text)]
    hits = sum(bool(_hit(text)) and not _DIAGNOSIS.match(text) for text in sample)
    return hits > 0.9 * len(sample)


def layouts(out: Sequence[Line], err: Sequence[Line]) -> list[Layout]:
    files: dict[str, list[Line]] = {}
    others = []
    paths = {hit[1] for line in out if (hit := _hit(line.text))}
    for line in out:
        # `a.py-12-` starts a line around a hit only if `a.py` has one. A path may hold a date.
        if any(line.text[: dash.start()] in paths for dash in _DASH.finditer(line.text, 0, 300)):
            continue
        if hit := _hit(line.text):
            files.setdefault(hit[1], []).append(Line(line.number, f"{hit[2] or ''}: {hit[3]}"))
        elif line.text != "--":
            others.append(line)
    if not files:
        return log.layouts(out, err)
    folder = re.sub("[^/]*$", "", commonprefix(list(files)))  # noqa: RUF071
    title = f"{sum(map(len, files.values())):,} hits, by file{f' under {folder}' if folder else ''}"
    ranked = sorted(files.items(), key=lambda pair: -len(pair[1]))
    rows = [
        Row(f"{path.removeprefix(folder)} ×{len(hits)} L{hits[0].number}", hits[0].text.lstrip(":"))
        for path, hits in ranked
    ]
    others = sorted([*others, *err])
    quoted = Section(title, rows, True, len(rows))
    named = quoted._replace(rows=[Row(row.name) for row in rows])
    samples = [Row(row.name.rpartition(" ×")[0], row.text) for row in rows[:10]]
    counted = [named, Section("First hit of the top files", samples)]
    return [log.beside(others, [quoted]), log.beside(others, counted)]


def _hit(text: str) -> re.Match[str] | None:
    hit = _HIT.match(text)
    # A bare word such as `Makefile` is a file only before a line's number.
    return hit if hit and (_PATH.fullmatch(hit[1]) or (hit[2] and hit[1].isalpha())) else None
