"""The report for a terminal, which is also what a hook prints inside `git commit`."""

from collections.abc import Iterator, Sequence
from itertools import chain

from cm_guard.base.finding import Finding, Result
from cm_guard.reports import places, safe, words

_BOLD, _DIM, _RED, _YELLOW, _CYAN = "1", "2", "1;31", "33", "36"


def listing(findings: Sequence[Finding], *, colour: bool) -> str:
    """Return the findings by commit. A commit or a remedy stands once, below all that share it."""

    def paint(style: str, text: str) -> str:
        return f"\x1b[{style}m{safe.line(text)}\x1b[0m" if colour else safe.line(text)

    def lines(groups: list[list[Finding]]) -> Iterator[str]:
        for group in groups:
            for finding in group:
                label = "secret" if finding.check == "secret" else finding.level
                style = _RED if finding.level == "error" else _YELLOW
                new = " (new)" if finding.new and finding.level == "error" else ""
                yield (
                    f"{paint(_BOLD, words.where(finding) or 'cm')}: {paint(style, label)}"
                    f"{new}: {safe.line(finding.full_message)}\n"
                )
            if cause := words.cause(group[0]):
                share = f"these {len(group)}: " if group[1:] else ""
                yield f"  {paint(_DIM, share + words.clip(cause, 120))}\n"
        answered: dict[str, list[Finding]] = {}
        for finding in chain(*groups):
            answered.setdefault(finding.shared_fix, []).append(finding)
        for remedy, same in answered.items():
            names = dict.fromkeys(f"`{f.reference}`" for f in same if f.reference)
            listed = words.clip(", ".join(names), 60)
            whose = f" for {listed}" if listed and len(answered) > 1 else ""
            advice = remedy if same[1:] else same[0].fix
            yield f"  {paint(_CYAN, f'fix{whose}:')} {safe.line(advice)}\n"

    blocks: dict[tuple[str, str], list[list[Finding]]] = {}
    for group in words.by_commit(safe.findings(places.of_findings(findings))):
        first = group[0]
        kind = first.check if first.check == "stale" else first.shared_fix
        blocks.setdefault((first.level, kind), []).append(group)
    return "\n".join("".join(lines(groups)) for groups in blocks.values())


def summary(result: Result) -> str:
    secrets = sum(finding.check == "secret" for finding in result.findings)
    errors = [f for f in result.findings if f.check != "secret" and f.level == "error"]
    new = sum(bool(finding.new) for finding in errors)
    reviews = len(result.findings) - secrets - len(errors)
    parts = (
        secrets and words.count(secrets, "secret"),
        errors and words.count(len(errors), "error") + (f" ({new} new)" if new else ""),
        reviews and f"{reviews} to review",
        result.unchecked and f"{len(result.unchecked)} could not be checked",
    )
    outcome = ", ".join(str(part) for part in parts if part) or "nothing found"
    gap = "\n" if result.findings else ""
    return f"{gap}{words.count(result.checked, 'note')} checked: {outcome}.\n"
