"""Results as text for people and programs. A format is imported only when it is asked for."""

from importlib import import_module

from cm_guard.base.errors import NoSingleMatch
from cm_guard.base.finding import Result
from cm_guard.reports import places, safe, text

_MODULES = {"json": "as_json", "github": "annotations"}
_MOST_CANDIDATES = 8
_LONGEST_CANDIDATE = 200


def render(result: Result, form: str, *, colour: bool = False) -> str:
    if form == "text":
        return text.listing(result.findings, colour=colour) + text.summary(result)
    report: str = import_module(f"{__name__}.{_MODULES.get(form, form)}").render(result)
    return report


def complaint(result: Result, *, colour: bool = False) -> str:
    """Return the findings and problems alone, with no summary: "" when all is well."""
    problems = "".join(f"{remark(problem)}\n" for problem in result.unchecked)
    return text.listing(result.findings, colour=colour) + problems


def remark(message: str) -> str:
    """Return one line of talk, safe to print."""
    return f"cm: {safe.line(safe.redact(places.shortened(message)))}"


def candidates(error: NoSingleMatch) -> str:
    """Return the problem, and below it a line for each thing that may have been meant."""
    lines = [remark(str(error))]
    for candidate in error.candidates[:_MOST_CANDIDATES]:
        # It is redacted whole, so no cut exposes half a secret.
        flat = safe.flat(candidate)
        cut = flat[:_LONGEST_CANDIDATE] + ("…" if flat[_LONGEST_CANDIDATE:] else "")
        lines.append(f"  {safe.line(cut)}")
    if more := len(error.candidates[_MOST_CANDIDATES:]):
        lines.append(f"  and {more} more")
    return "\n".join(lines)
