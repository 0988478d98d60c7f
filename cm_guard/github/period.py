"""What counts as new in this run."""

from typing import Any, NamedTuple
from urllib.parse import quote

from cm_guard.base.errors import CmError
from cm_guard.git.project import Project
from cm_guard.github.job import Job
from cm_guard.reports import markdown


class Period(NamedTuple):
    """`since` and `base` are the options of `cm check`, and `words` follow "New" in the report."""

    words: str
    since: str = "24h"
    base: str | None = None


DAY = Period(markdown.window_words("24h", None))


def stated(job: Job, project: Project) -> Period | None:
    """Return the period that the event or an input fixes, if one does."""
    if job.event == "merge_group":
        return Period("in this merge", base=_before_queue(job.payload["merge_group"], project))
    if job.event == "pull_request":
        return Period("in this pull request", base=_before(job.payload["pull_request"], project))
    if since := job.input("since"):
        return Period(markdown.window_words(since, None), since=since)
    if job.event == "push" and _reaches(project, job.payload.get("before", "")):
        return Period("in this push", base=job.payload["before"])
    return None


def after_last_night(job: Job, project: Project) -> Period:
    """Return all that the last nightly run has not seen, however long ago that was."""
    workflow = job.env.get("GITHUB_WORKFLOW_REF", "").partition(".github/workflows/")[2]
    if not workflow or not job.on_default_branch:
        return DAY
    name = quote(workflow.partition("@")[0])
    runs = job.api.get(f"actions/workflows/{name}/runs?event=schedule&per_page=100")
    for run in sorted(runs["workflow_runs"], key=lambda run: -run["id"]):
        if run["id"] < job.run_id and _checked(job, run):
            words = f"since the check of {run['created_at'][:10]}"
            # A commit also catches old work that was pushed late. A forced push can take it away.
            base = run["head_sha"] if _reaches(project, run["head_sha"]) else None
            return Period(words, run["created_at"], base)
    return DAY


def _checked(job: Job, run: dict[str, Any]) -> bool:
    """Tell a run that failed on its findings, and so left a report, from one that broke down."""
    if run["conclusion"] != "failure":
        return bool(run["conclusion"] == "success")
    name = quote(job.input("artifact"))
    return bool(job.api.get(f"actions/runs/{run['id']}/artifacts?name={name}")["total_count"])


def _before(request: dict[str, Any], project: Project) -> str:
    # The checkout is normally GitHub's trial merge, whose base may be newer than the event's.
    if project.commit("HEAD^2") == request["head"]["sha"]:
        return "HEAD^1"
    if fork := project.git.maybe("merge-base", "--end-of-options", request["base"]["sha"], "HEAD"):
        return fork
    raise CmError("the pull request's base is not here", fix="check out with `fetch-depth: 0`")


def _before_queue(group: dict[str, Any], project: Project) -> str:
    # `base_sha` holds the entries ahead in the queue, which may merge on this check's word alone.
    target = group["base_ref"].replace("refs/heads/", "refs/remotes/origin/", 1)
    fork = project.git.maybe("merge-base", "--end-of-options", target, group["base_sha"])
    return fork or str(group["base_sha"])


def _reaches(project: Project, commit: str) -> bool:
    found = project.git.maybe("merge-base", "--is-ancestor", "--end-of-options", commit, "HEAD")
    return found is not None
