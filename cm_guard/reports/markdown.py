"""The report for a job summary or an issue. Those can be public, so secrets are only counted."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from cm_guard import secrets
from cm_guard.base.finding import Finding, Result
from cm_guard.reports import inline, safe, words

# A section longer than this shows half as many, and folds the rest.
_LONG = 10
# An item must stay small enough to fit, so a commit with more findings gets several.
_MOST_IN_ITEM = 50


class Page(NamedTuple):
    """What the reader needs beyond the findings.

    `files` pairs the start of a note's path with the address that replaces it, if it has one; the
    first that fits is used. `limit` is in bytes, and `rest` says where to find what it cuts.
    """

    window: str = ""
    files: Sequence[tuple[str, str | None]] = (("", ""),)
    commits: str = ""
    new_only: bool = False
    limit: int = 2**20
    rest: str = "the output of `cm check`"

    def linked(self, repository: str, commit: str) -> "Page":
        """Return the page with links into the repository at this web address."""
        files = (("", f"{repository}/blob/{commit}/"),)
        return self._replace(files=files, commits=f"{repository}/commit/")


class _Item(NamedTuple):
    text: str
    findings: int = 1


_PLAIN = Page()


def window_words(since: str, base: str | None) -> str:
    """Return what follows "New" in a heading, for these options of `cm check`."""
    span = None if base else re.fullmatch(r"(\d{1,6})([hdw])", since)
    if not span:
        return f"since {inline.code(safe.redact(base or since))}"
    unit = {"h": "hour", "d": "day", "w": "week"}[span[2]]
    return f"in the last {words.count(int(span[1]), unit)}"


def render(result: Result, page: Page = _PLAIN) -> str:
    found = safe.findings(f for f in result.findings if f.check != "secret")
    errors = [finding for finding in found if finding.level == "error"]
    reviews = [finding for finding in found if finding.level == "review"]
    groups = {
        f"New {page.window}".strip(): [f for f in errors if f.new],
        "Still stale": [f for f in errors if not f.new and f.check == "stale"],
        "Other errors": [f for f in errors if not f.new and f.check != "stale"],
        "To review": [f for f in reviews if f.check == "stale"],
        "Worth a look": [f for f in reviews if f.check != "stale"],
    }
    sections = {
        "Could not check": [_Item(f"- {inline.prose(safe.redact(p))}\n") for p in result.unchecked]
    }
    sections |= {title: list(_items(group, page)) for title, group in groups.items()}
    sections = {title: entries for title, entries in sections.items() if entries}
    return _fitted(_head(result, sections, page) + _worst(errors, page), sections, page)


def _items(findings: list[Finding], page: Page) -> Iterator[_Item]:
    for group in words.by_commit(findings):
        if not (commit := group[0].commit) or len(group) == 1:
            yield from (_Item(entry(finding, page)) for finding in group)
            continue
        for start in range(0, len(group), _MOST_IN_ITEM):
            part = group[start : start + _MOST_IN_ITEM]
            yield _Item(_of_one_commit(part, commit, page), len(part))


def _of_one_commit(group: list[Finding], commit: str, page: Page) -> str:
    rows = [
        f"  - {_place(f.path, f.line, page)}: {inline.prose(f.message, f.reference)}" for f in group
    ]
    if len(rows) > _LONG:
        shown, folded = rows[: _LONG // 2], rows[_LONG // 2 :]
        summary = f"  <details><summary>{len(folded)} more</summary>"
        rows = [*shown, "", summary, "", *folded, "", "  </details>"]
    remedies = dict.fromkeys(inline.prose(finding.shared_fix) for finding in group)
    fix = f"  **Fix:** {'; '.join(remedies)}"
    return "\n".join([f"- {_cause(group[0], commit, page)}", *rows, "", fix]) + "\n"


def entry(finding: Finding, page: Page) -> str:
    """Return one redacted finding as a list item."""
    place = _place(finding.path, finding.line, page)
    lines = [f"- {place}: {inline.prose(finding.message, finding.reference)}"]
    if quoted := _unmarked(finding.quote):
        lines += [f"  > {inline.code(words.clip(quoted, 200, finding.reference))}", ""]
    else:
        lines[0] += "\\"
    if finding.commit:
        lines.append(f"  {_cause(finding, finding.commit, page)}\\")
    lines.append(f"  **Fix:** {inline.prose(finding.fix)}")
    return "\n".join(lines) + "\n"


def _place(path: str, line: int | None, page: Page) -> str:
    # GitHub shows Markdown rendered, with no lines to point at, unless it is asked not to.
    suffix, anchor = (f":{line}", f"?plain=1#L{line}") if line else ("", "")
    for start, address in page.files:
        rest = path.removeprefix(start)
        if path.startswith(start) and not rest.startswith("/"):
            label = inline.code(rest + suffix)
            return label if address is None else f"[{label}]({address}{quote(rest)}{anchor})"
    return inline.code(path + suffix)


def _cause(finding: Finding, commit: str, page: Page) -> str:
    short = inline.code(commit[:7])
    parts = (
        f"Commit [{short}]({page.commits}{commit})" if page.commits else f"Commit {short}",
        finding.author and f"by {inline.prose(words.clip(finding.author, 60))}",
        finding.date and f"on {finding.date[:10]}",
    )
    subject = words.clip(_unmarked(finding.subject), 100)
    return " ".join(filter(None, parts)) + (subject and f": {inline.code(subject)}")


def _unmarked(text: str | None) -> str:
    """Leave out text that held a secret, since the mark beside a link would lead readers to it."""
    return "" if not text or secrets.MARK in text else text.strip()


def _head(result: Result, sections: dict[str, list[_Item]], page: Page) -> str:
    notes = words.count(result.checked, "note")
    if not result.findings and not result.unchecked:
        if not result.checked:
            return f"## cm-guard: no notes found\n\n{words.WHERE_NOTES_ARE}\n"
        verdict = f"nothing new {page.window}".strip() if page.new_only else "all is well"
        return f"## cm-guard: {verdict}\n\n{notes} checked.\n"
    troubled = len({finding.path for finding in result.findings})
    verdict = f"{words.count(troubled, 'note')} to look at" if troubled else "could not check"
    counts = [f"{title}: **{_total(entries)}**" for title, entries in sections.items()]
    if result.checked:
        fine = max(0, result.checked - troubled)
        counts.append(f"{'Unaffected' if page.new_only else 'Fine'}: **{fine}** of {notes}")
    head = f"## cm-guard: {verdict}\n\n{' · '.join(counts)}\n"
    if leaks := sum(finding.check == "secret" for finding in result.findings):
        head += (
            f"\n> [!CAUTION]\n> **{words.count(leaks, 'secret')}** in the notes. Run `cm scan` "
            "in a clone to see where. Revoke each one, then run `cm scan --fix`.\n"
        )
    return head


def _worst(errors: list[Finding], page: Page) -> str:
    """Say where to start, when there are too many errors to read."""
    notes = Counter(finding.path for finding in errors)
    if len(errors) <= _LONG or len(notes) == 1:
        return ""
    named = (f"{_place(path, None, page)} ({number})" for path, number in notes.most_common(5))
    return f"\nMost errors: {', '.join(named)}\n"


def _total(items: list[_Item]) -> int:
    return sum(item.findings for item in items)


def _fitted(head: str, sections: dict[str, list[_Item]], page: Page) -> str:
    """Return as many whole entries as the limit allows, the most urgent first."""
    # What headings, folds and the last line can take.
    room = page.limit - len((head + page.rest).encode()) - 200 * (len(sections) + 1)
    parts, left = [head], 0
    for title, entries in sections.items():
        kept = [item for item in entries if (room := room - len(item.text.encode())) >= 0]
        left += _total(entries) - _total(kept)
        unfolded = _LONG // 2 if len(kept) > _LONG else _LONG
        if kept:
            parts += [f"### {title}\n", *(item.text for item in kept[:unfolded])]
        if folded := kept[unfolded:]:
            parts += [f"<details><summary>{_total(folded)} more</summary>\n"]
            parts += [*(item.text for item in folded), "</details>\n"]
        room -= len(kept)
    if left:
        parts.append(f"**{left} more did not fit here.** The whole list is in {page.rest}.\n")
    return "\n".join(parts)
