import pytest

from cm_guard import secrets
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Result
from cm_guard.github import api, issue
from tests.github_server import REPOSITORY, GitHub
from tests.test_ci_install import need
from tests.test_reports import PAGE, stale
from tests.world import fake_token


@pytest.fixture
def hub(monkeypatch, tmp_path):
    need("gh")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(api, "_PAUSES", (0, 0))
    with GitHub() as server:
        yield server
        server.shutdown()


def night(hub, *findings, unchecked=()):
    client = api.Api(f"{hub.url}/repos/{REPOSITORY}", "job-token")
    return api.patiently(lambda: issue.update(client, Result(3, findings, unchecked), PAGE))


def test_one_issue_opens_stays_quiet_notifies_closes_and_reopens(hub):
    assert night(hub, stale(level="review")) is None
    assert night(hub, stale()) == 1
    night(hub, stale(line=40, new=False))
    assert "Still stale" in hub.issues[0]["body"]
    assert not hub.comments

    # Its night was skipped, so only the issue can tell that nobody has heard of it.
    night(hub, stale(new=False), stale(reference="Refund", message="Refund is gone", new=False))
    assert "1 new problem" in hub.comments[0]
    assert "Refund" in hub.comments[0]

    night(hub)
    assert hub.issues[0]["state"] == "closed"
    assert "all is well" in hub.issues[0]["body"]
    hub.requests.clear()
    night(hub)
    assert [method for method, _ in hub.requests] == ["GET"]

    night(hub, stale())
    assert ([i["state"] for i in hub.issues], len(hub.comments)) == (["open"], 2)


def test_an_issue_that_someone_closed_stays_closed_until_there_is_news(hub):
    night(hub, stale())
    hub.issues[0]["state"] = "closed"
    night(hub, stale())
    assert hub.issues[0]["state"] == "closed"
    night(hub, stale(), *secrets.findings("deploy.md", fake_token()))
    assert hub.issues[0]["state"] == "open"
    assert "deploy" not in str(hub.issues) + str(hub.comments)


def test_a_note_that_could_not_be_checked_keeps_it_open(hub):
    night(hub, stale())
    night(hub, unchecked=["a.md is not UTF-8"])
    assert hub.issues[0]["state"] == "open"


def test_it_is_found_behind_pages_of_pull_requests_and_copies(hub):
    night(hub, stale())
    body = hub.issues[0]["body"]
    for _ in range(110):
        hub.add_issue(labels=["cm-guard"], body=body, pull_request={})
        hub.add_issue(labels=["cm-guard"])
        hub.add_issue(body=body)
    assert night(hub) == 1
    assert [i["number"] for i in hub.issues if i["state"] == "closed"] == [1]


def test_thousands_of_findings_fit_and_are_announced_once(hub):
    findings = [stale(reference=f"name_{number}", new=False) for number in range(2100)]
    night(hub, *findings)
    night(hub, *findings)
    assert "more did not fit" in hub.issues[0]["body"]
    assert not hub.comments


@pytest.mark.parametrize("landed", [False, True])
def test_a_server_error_is_retried_without_a_second_issue(hub, landed):
    hub.faults = [("GET", 503, "Service Unavailable"), ("POST", 502, "Server Error")]
    hub.writes_despite_faults = landed
    assert night(hub, stale()) == len(hub.issues) == 1


@pytest.mark.parametrize(
    ("status", "message", "remedy", "tries"),
    [
        (410, "Issues are disabled for this repo", "turn issues on", 1),
        (403, "Resource not accessible by integration", "issues: write", 1),
        (403, "API rate limit exceeded for installation", "next run", 1),
        (429, "You have exceeded a secondary rate limit", "next run", 1),
        (500, "Server Error", "next run", 3),
    ],
)
def test_a_refusal_gives_githubs_reason_and_the_remedy(hub, status, message, remedy, tries):
    hub.faults = [("POST", status, message)] * 5
    with pytest.raises(CmError, match=f"{message}.*{remedy}"):
        night(hub, stale())
    assert 5 - len(hub.faults) == tries
