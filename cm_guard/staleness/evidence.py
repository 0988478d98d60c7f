"""The hunks of a finding's commit that bear on its line, for the work order."""

from difflib import unified_diff
from functools import cache

from cm_guard import secrets
from cm_guard.base import files
from cm_guard.base.finding import Finding, Result
from cm_guard.git.history import History, reader
from cm_guard.git.project import Project
from cm_guard.staleness.reading import terms

_HUNKS = 2
_HUNK_LINES = 16
_WIDTH = 160
# No work order has room for more.
_MOST_FINDINGS = 100
_LONGEST_FILE = 5000


def attached(project: Project, result: Result) -> Result:
    """Return the result with the `evidence` of its most urgent findings."""
    if not project.head:
        return result
    with reader(project.git) as objects, History(objects, project.head) as history:

        @cache
        def hunks(name: str, path: str) -> list[list[str]]:
            commit = history.commit(name)
            change = commit and history.changes_of(commit).get(path)
            # Of a deleted file, the finding says all that matters.
            if not change or not change.new:
                return []
            return _hunks(*map(_lines, objects.contents([change.old, change.new])))

        def with_evidence(finding: Finding) -> Finding:
            if not finding.commit or not finding.changed:
                return finding
            return finding._replace(evidence=_best(hunks(finding.commit, finding.changed), finding))

        found = sorted(result.findings, key=lambda f: (f.level != "error", not f.new))
        first = map(with_evidence, found[:_MOST_FINDINGS])
        return result._replace(findings=[*first, *found[_MOST_FINDINGS:]])


def _lines(data: bytes | None) -> list[str]:
    """The whole file is redacted, since a piece of a key doesn't show that it is one."""
    if not data or b"\0" in data or data.count(b"\n") > _LONGEST_FILE:
        return []
    return secrets.redact(files.lenient(data)).splitlines()


def _hunks(old: list[str], new: list[str]) -> list[list[str]]:
    """Return the diff in pieces that are short enough to show."""
    found: list[list[str]] = []
    for line in list(unified_diff(old, new, n=2, lineterm=""))[2:] if new else ():
        if line.startswith("@@") or len(found[-1]) == _HUNK_LINES:
            found.append([])
        found[-1].append(line[:_WIDTH])
    return found


def _best(hunks: list[list[str]], finding: Finding) -> str:
    wanted = terms.of(finding.quote or "")
    name = (finding.reference or "").partition(" ")[0].rpartition(".")[2].strip("()")

    def bearing(number: int) -> int:
        changed = "\n".join(line for line in hunks[number] if line.startswith(("+", "-")))
        return len(wanted & terms.of(changed)) + (5 if name and name in changed else 0)

    best = sorted(range(len(hunks)), key=bearing, reverse=True)[:_HUNKS]
    return "\n…\n".join("\n".join(hunks[number]) for number in sorted(best) if bearing(number))
