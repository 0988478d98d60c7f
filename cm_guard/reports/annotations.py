"""The report as workflow commands, which GitHub shows beside the lines that they name."""

from cm_guard.base.finding import Finding, Result
from cm_guard.reports import safe, words

# GitHub keeps ten annotations of each level from one step, and 4,096 characters of each.
_KEPT = 10
_WIDTH = 1000


def render(result: Result) -> str:
    findings = safe.findings(result.findings)
    errors = [command("error", safe.redact(problem)) for problem in result.unchecked]
    errors += [_annotation("error", f) for f in findings if f.level == "error"]
    notices = [_annotation("notice", f) for f in findings if f.level == "review"]
    shown = errors[:_KEPT] + notices[:_KEPT]
    if left := len(errors) + len(notices) - len(shown):
        shown.append(command("warning", f"{left} more not annotated; `cm check` lists them all"))
    return "".join(shown)


def command(level: str, *lines: str, title: str = "cm-guard", **place: str) -> str:
    """Return one workflow command from redacted text."""
    properties = ",".join(
        f"{name}={_escape(value).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in {**place, "title": title}.items()
        if value
    )
    message = "%0A".join(_escape(words.clip(line, _WIDTH)) for line in lines if line)
    return f"::{level} {properties}::{message}\n"


def _annotation(level: str, finding: Finding) -> str:
    lines = (finding.full_message, words.cause(finding), f"Fix: {finding.fix}")
    title = f"cm-guard {finding.rule}"
    return command(level, *lines, title=title, file=finding.path, line=str(finding.line or ""))


def _escape(text: str) -> str:
    return safe.line(text).replace("%", "%25")
