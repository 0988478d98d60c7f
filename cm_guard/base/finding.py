"""What every check returns and every report formats."""

from collections.abc import Sequence
from typing import Literal, NamedTuple


class Finding(NamedTuple):
    """One problem on one line. No field ever holds a secret's value."""

    check: Literal["secret", "stale", "lint"]
    rule: str
    level: Literal["error", "review"]
    path: str
    line: int | None
    reference: str | None
    message: str
    fix: str
    commit: str | None = None
    author: str | None = None
    date: str | None = None
    new: bool | None = None
    # The JSON report has no fields for those below.
    quote: str | None = None
    subject: str | None = None
    changed: str = ""  # the file in which the commit did it
    evidence: str = ""  # hunks of that file's diff, which only the work order asks for
    # Such as "possibly changed: ". It goes before the message wherever no heading says as much.
    lead: str = ""
    # Set by `with_fix`.
    fix_template: str = ""

    @property
    def full_message(self) -> str:
        return self.lead + self.message

    def with_fix(self, template: str) -> "Finding":
        """Set a remedy in which `{note}` is the path and `{place}` is PATH:LINE, for a shell."""
        import shlex

        if shlex.quote(self.path) != self.path:
            template = template.format(note="'{note}'", place="'{place}'")
        return self._replace(fix_template=template).with_path(self.path)

    def with_path(self, path: str) -> "Finding":
        """Call the note by another path, in the remedy too."""
        moved = self._replace(path=path)
        place = f"{_in_quotes(path)}:{self.line}"
        return moved._replace(fix=moved._filled(place) or self.fix)

    @property
    def shared_fix(self) -> str:
        """The remedy as it reads below several findings."""
        return self._filled("NOTE:LINE") or self.fix

    def _filled(self, place: str) -> str:
        fix = self.fix_template.format(note=_in_quotes(self.path), place=place)
        return fix.replace("'~/.", "~/'.")  # A shell expands no tilde inside quotes.


def _in_quotes(path: str) -> str:
    """Return a path as it must stand between single quotes."""
    return path.replace("'", "'\"'\"'")


class Result(NamedTuple):
    """The outcome of a check: notes read, findings, and why any note could not be checked."""

    checked: int
    findings: Sequence[Finding]
    unchecked: Sequence[str] = ()

    @property
    def exit_code(self) -> int:
        if self.unchecked:
            return 2
        return int(any(finding.level == "error" for finding in self.findings))


def sum_up(results: Sequence[Result]) -> Result:
    """Return several results as one, saying nothing twice."""
    findings = {finding: None for result in results for finding in result.findings}
    problems = {problem: None for result in results for problem in result.unchecked}
    return Result(sum(result.checked for result in results), list(findings), list(problems))


class Refused(Exception):
    """The gate turned a text away. Nothing was written."""

    def __init__(self, findings: Sequence[Finding]) -> None:
        super().__init__("refused by the secret gate")
        self.findings = findings
