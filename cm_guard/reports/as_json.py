"""The report for programs."""

import json

from cm_guard.base.finding import Result
from cm_guard.reports import safe

_FIELDS = (
    *("check", "rule", "level", "path", "line", "reference", "message", "fix"),
    *("commit", "author", "date", "new"),
)


def render(result: Result) -> str:
    report = {
        "version": 1,
        "checked": result.checked,
        "findings": [
            {name: getattr(finding, name) for name in _FIELDS} | {"message": finding.full_message}
            for finding in safe.findings(result.findings)
        ],
        "unchecked": [safe.redact(problem) for problem in result.unchecked],
    }
    return json.dumps(report, indent=2, ensure_ascii=False) + "\n"
