"""The report as SARIF 2.1.0, for code scanning."""

import json
from importlib.metadata import version
from pathlib import PurePath
from urllib.parse import quote

from cm_guard.base.finding import Finding, Result
from cm_guard.reports import safe, words


def render(result: Result) -> str:
    findings = safe.findings(result.findings)
    rules = [
        {"id": f"{check}/{rule}", "shortDescription": {"text": f"{check}: {rule}"}}
        for check, rule in sorted({(finding.check, finding.rule) for finding in findings})
    ]
    problems = [{"level": "error", "message": _message(safe.redact(p))} for p in result.unchecked]
    run = {
        "tool": {"driver": {"name": "cm-guard", "version": version("cm-guard"), "rules": rules}},
        "invocations": [
            {"executionSuccessful": not problems, "toolExecutionNotifications": problems}
        ],
        "results": [_result(finding) for finding in findings if finding.path],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    log = {"$schema": schema, "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2, ensure_ascii=False) + "\n"


def _result(finding: Finding) -> dict[str, object]:
    path = PurePath(finding.path)
    place = {
        "artifactLocation": {"uri": path.as_uri() if path.is_absolute() else quote(finding.path)},
        "region": {"startLine": finding.line or 1},
    }
    cause = f" ({words.cause(finding)})" if finding.commit else ""
    return {
        "ruleId": f"{finding.check}/{finding.rule}",
        "level": "error" if finding.level == "error" else "note",
        "message": _message(f"{finding.full_message}{cause}. Fix: {finding.fix}"),
        "locations": [{"physicalLocation": place}],
    }


def _message(text: str) -> dict[str, str]:
    # In a SARIF message, square brackets start a link and braces a placeholder.
    escapes = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})
    return {"text": safe.line(text).translate(escapes)}
