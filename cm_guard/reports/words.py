"""Wording that the formats share."""

from cm_guard.base.finding import Finding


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


def clip(text: str, width: int, around: str | None = None) -> str:
    """Return at most `width` characters of redacted text, keeping `around` in view."""
    if len(text) <= width:
        return text
    start = max(0, min(text.find(around or "") - width // 3, len(text) - width))
    end = start + width
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")
