"""The report as SARIF 2.1.0, for code scanning."""

import json
from importlib.metadata import version
from pathlib import PurePath
from urllib.parse import quote

from cm_guard.base.finding import Finding, Result
from cm_guard.reports import safe, words

# What each check finds, and what to do about it. Code scanning requires both of every rule.
_ABOUT = {
    "secret": (
        "A file that coding agents read holds what looks like a credential.",
        "Revoke it, then run `cm scan --fix` to take it out of the file. If it is no secret, "
        "put `pragma: allowlist secret` in a comment on its line.",
    ),
    "stale": (
        "A line of a note for coding agents no longer matches the code, or is in doubt.",
        "Correct the line. If it is still true, answer it with `cm ack NOTE:LINE`. "
        "`cm stale --format prompt` hands the evidence to an agent.",
    ),
    "lint": (
        "A note for coding agents has a flaw in itself, whatever the code does.",
        "Edit the note as the message says, then run `cm check`.",
    ),
}


def render(result: Result) -> str:
    findings = safe.findings(result.findings)
    rules = [_rule(*kind) for kind in sorted({(f.check, f.rule) for f in findings})]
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


def _rule(check: str, rule: str) -> dict[str, object]:
    description, remedy = _ABOUT[check]
    return {
        "id": f"{check}/{rule}",
        "shortDescription": {"text": f"{check}: {rule}"},
        "fullDescription": {"text": description},
        "help": {"text": remedy},
    }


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
