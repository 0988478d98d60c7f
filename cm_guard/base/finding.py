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
    # For people only: the JSON report leaves these out.
    quote: str | None = None
    subject: str | None = None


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
