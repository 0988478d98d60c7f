"""The report for programs."""

import json

from cm_guard.base.finding import Finding, Result
from cm_guard.reports import safe

_FIELDS = [name for name in Finding._fields if name not in ("quote", "subject")]


def render(result: Result) -> str:
    report = {
        "version": 1,
        "checked": result.checked,
        "findings": [
            {name: getattr(finding, name) for name in _FIELDS}
            for finding in safe.findings(result.findings)
        ],
        "unchecked": [safe.redact(problem) for problem in result.unchecked],
    }
    return json.dumps(report, indent=2, ensure_ascii=False) + "\n"
