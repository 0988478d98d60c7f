"""Check the notes, publish the report, and decide whether the job fails."""

import os
import sys
from pathlib import Path
from tempfile import mkdtemp

from cm_guard import check, reports
from cm_guard.base.errors import CmError, describe
from cm_guard.base.finding import Finding, Result
from cm_guard.git.project import Project
from cm_guard.github import issue, period
from cm_guard.github.api import patiently
from cm_guard.github.elsewhere import Elsewhere
from cm_guard.github.job import Job
from cm_guard.notes import catalog
from cm_guard.reports import annotations, markdown, safe
from cm_guard.staleness import evidence
from cm_guard.staleness.history.window import window_of

_A_SECRET = Finding(
    check="secret",
    rule="secret",
    level="error",
    path="",
    line=None,
    reference=None,
    message="a note holds a secret; its place is withheld, since this report may be public",
    fix="run `cm scan` in a clone to see where, and revoke it",
)


def main(job: Job) -> int:
    try:
        fail_on = job.choice("fail-on", "new", "error", "secret", "never")
        sarif = job.choice("sarif", "false", "true") == "true"
        tracked = job.choice("issue", "true", "false") == "true" and job.on_default_branch
        result, page = _check(job)
    except (CmError, OSError) as error:
        # The issue stays as it is, and with no artifact the next run covers this one's period.
        _show(job, Result(0, [], [describe(error)]), markdown.Page())
        return 2
    _show(job, result, page)
    _keep(job, _concealed(job, result), sarif=sarif)
    if tracked:
        page = page._replace(rest=f"[the run's summary and artifact]({job.address})")
        try:
            job.output(issue=patiently(lambda: issue.update(job.api, result, page)) or "")
        except CmError as error:
            _warn(f"the tracking issue was not updated. {error}")
    return 2 if result.unchecked else int(any(_fails(f, fail_on) for f in result.findings))


def _check(job: Job) -> tuple[Result, markdown.Page]:
    project = Project.require(Path(job.input("path") or "."))
    if project.shallow:
        raise CmError(
            "the checkout is shallow, so nothing was checked",
            fix="give actions/checkout `fetch-depth: 0`",
        )
    new = period.stated(job, project)
    try:
        new = new or patiently(lambda: period.after_last_night(job, project))
    except CmError as error:
        _warn(f"the last nightly run was not found, so 24 hours count as new. {error}")
        new = period.DAY

    settings = project.settings()
    window = window_of(project, since=new.since, base=new.base)
    places = catalog.guarded_in_project(project, settings)
    result = check.run(project, places, settings, window, new_only=job.proposal)
    result = evidence.attached(project, result)
    rest = f"the artifact of [this run]({job.address})"
    page = markdown.Page(new.words, new_only=job.proposal, rest=rest)
    page = page.linked(f"{job.server}/{job.repository}", project.head or "HEAD")
    if job.proposal or not job.input("notes"):
        return result, page

    elsewhere = Elsewhere(job, project)
    more = elsewhere.check(settings, window)
    both = Result(
        result.checked + more.checked,
        [*result.findings, *more.findings],
        [*result.unchecked, *more.unchecked],
    )
    return both, page._replace(files=(elsewhere.link(), *page.files))


def _concealed(job: Job, result: Result) -> Result:
    """Anyone can read a public repository's logs and artifacts, so those point at no secret."""
    if not job.public:
        return result
    return result._replace(
        findings=[_A_SECRET if f.check == "secret" else f for f in result.findings]
    )


def _show(job: Job, result: Result, page: markdown.Page) -> None:
    job.append("GITHUB_STEP_SUMMARY", markdown.render(result, page))
    for form in ("text", "github"):
        print(reports.render(_concealed(job, result), form), end="")


def _keep(job: Job, result: Result, *, sarif: bool) -> None:
    folder = Path(mkdtemp(prefix="cm-guard-", dir=job.env["RUNNER_TEMP"]))
    for form in ("json", "sarif") if sarif else ("json",):
        file = folder / f"cm-guard.{form}"
        file.write_text(reports.render(result, form), encoding="utf-8")
        job.output(**{form: file})
    (folder / "work-order.md").write_text(reports.render(result, "prompt"), encoding="utf-8")
    others = [finding for finding in result.findings if finding.check != "secret"]
    errors = [finding for finding in others if finding.level == "error"]
    job.output(
        folder=folder,
        server="cloud" if job.in_cloud else "enterprise",
        checked=result.checked,
        secrets=len(result.findings) - len(others),
        errors=len(errors),
        new=sum(bool(finding.new) for finding in errors),
        review=len(others) - len(errors),
        unchecked=len(result.unchecked),
    )


def _fails(finding: Finding, fail_on: str) -> bool:
    if finding.level != "error" or fail_on == "never":
        return False
    return (
        finding.check == "secret" or fail_on == "error" or (fail_on == "new" and bool(finding.new))
    )


def _warn(message: str) -> None:
    print(annotations.command("warning", safe.redact(message)), end="")


if __name__ == "__main__":
    sys.exit(main(Job(os.environ)))
