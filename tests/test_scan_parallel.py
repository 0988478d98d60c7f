"""Sharing out work gives what `map` gives, whatever happens to the other processes."""

import os
import sys

import pytest

from cm_guard.base import parallel

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
JOBS = [("x" * 300_000, number) for number in range(11)]


def size(job):
    return len(job[0])


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2})


def test_outcomes_keep_their_order_across_processes_and_batches(monkeypatch):
    monkeypatch.setattr(parallel, "_BATCH", 2_000_000)
    numbers, workers = zip(
        *parallel.each(lambda job: (job[1], os.getpid()), JOBS, size), strict=True
    )
    assert list(numbers) == list(range(11))
    assert len(set(workers)) > 2


def test_the_share_of_a_process_that_dies_is_still_done():
    parent = os.getpid()
    outcomes = parallel.each(
        lambda job: job[1] if os.getpid() == parent else os._exit(1), JOBS, size
    )
    assert list(outcomes) == list(range(11))


def test_the_work_is_done_where_forks_are_forbidden(monkeypatch):
    def forbidden():
        raise PermissionError

    monkeypatch.setattr(os, "fork", forbidden)
    assert list(parallel.each(lambda job: job[1], JOBS, size)) == list(range(11))


def test_an_error_in_another_process_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(parallel.each(lambda job: 1 / (job[1] - 1), JOBS, size))
