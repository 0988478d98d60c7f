"""Wording that the formats share."""

from collections.abc import Iterable

from cm_guard.base.finding import Finding

WHERE_NOTES_ARE = (
    "cm looked for `CLAUDE.md`, `AGENTS.md` and `GEMINI.md`, handoffs, `memory/`, `memory-bank/`, "
    "and the agents' rules, skills and commands, among the files that git doesn't ignore. "
    "Name other notes with `notes:` in `.cm/config.yml`."
)


def count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


def where(finding: Finding) -> str:
    return f"{finding.path}:{finding.line}" if finding.line else finding.path


def cause(finding: Finding) -> str:
    """Return the commit behind a finding in a few words, or "" if it has none."""
    if not finding.commit:
        return ""
    who = ", ".join(filter(None, (finding.author, (finding.date or "")[:10])))
    return ": ".join(filter(None, (f"{finding.commit[:7]} {who}".strip(), finding.subject)))


def by_commit(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Group findings of one level by their commit, and those that have none by their remedy."""
    groups: dict[tuple[str, str], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.level, finding.commit or finding.shared_fix), []).append(finding)
    return list(groups.values())


def clip(text: str, width: int, around: str | None = None) -> str:
    """Return at most `width` characters of redacted text, keeping `around` in view."""
    if len(text) <= width:
        return text
    start = max(0, min(text.find(around or "") - width // 3, len(text) - width))
    end = start + width
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")
