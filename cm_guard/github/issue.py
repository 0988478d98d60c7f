"""The one tracking issue. Editing it tells nobody, so only news gets a comment."""

import hashlib
import re
from typing import Any

from cm_guard.base.finding import Finding, Result
from cm_guard.github.api import Api
from cm_guard.reports import markdown, safe, words

_LABEL = "cm-guard"
_TITLE = "Notes for coding agents need an update"
_BODY_LIMIT = 65_536
# The body's first line lists the problems that have been announced, up to this many.
_REMEMBERED = 2000
_STATE = re.compile(r"<!-- cm-guard:([ \w]*) -->")


def update(api: Api, result: Result, page: markdown.Page) -> int | None:
    """Bring the issue in line with the result, and return its number if there is one."""
    issue, announced = _find(api)
    problems = _problems(result)
    state = f"<!-- cm-guard: {' '.join(list(problems)[:_REMEMBERED])} -->\n"
    body = state + markdown.render(result, page._replace(limit=_BODY_LIMIT - len(state)))
    if not issue:
        if not problems:
            return None
        created = api.send("POST", "issues", {"title": _TITLE, "body": body, "labels": [_LABEL]})
        return int(created["number"])

    path = f"issues/{issue['number']}"
    news = [
        finding
        for key, finding in problems.items()
        if key not in announced and (len(announced) < _REMEMBERED or not finding or finding.new)
    ]
    change: dict[str, object] = {"body": body}
    if news:
        # The comment goes first: once the body lists a problem, it is never announced again.
        api.send("POST", f"{path}/comments", {"body": _comment(news, page)})
        change["state"] = "open"
    elif not problems and issue["state"] == "open":
        change |= {"state": "closed", "state_reason": "completed"}
    elif not problems and not announced:
        return int(issue["number"])
    api.send("PATCH", path, change)
    return int(issue["number"])


def _find(api: Api) -> tuple[dict[str, Any] | None, set[str]]:
    # Anyone can copy the first line into an issue, but only the team can give it the label.
    for issue in api.every(f"issues?labels={_LABEL}&state=all&per_page=100"):
        if "pull_request" not in issue and (state := _STATE.match(issue["body"] or "")):
            return issue, set(state[1].split())
    return None, set()


def _problems(result: Result) -> dict[str, Finding | None]:
    """Return what keeps the issue open, by a key that outlasts edits to other lines."""
    # Secrets go by number alone, since a hash of where one stands could be guessed.
    secrets = range(sum(finding.check == "secret" for finding in result.findings))
    problems: dict[str, Finding | None] = {f"s{number}": None for number in secrets}
    problems |= {_key(safe.redact(problem)): None for problem in result.unchecked}
    for f in safe.findings(result.findings):
        if f.level == "error" and f.check != "secret":
            problems.setdefault(_key(f.rule, f.path, f.reference, f.commit), f)
    return problems


def _key(*parts: str | None) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:8]


def _comment(news: list[Finding | None], page: markdown.Page) -> str:
    shown = [markdown.entry(finding, page) for finding in news if finding][:5]
    head = f"**{words.count(len(news), 'new problem')}** in the notes."
    return "\n".join([f"{head} The description above has the whole report.\n", *shown])
