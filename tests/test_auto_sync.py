import subprocess
import sys
import time

import pytest

from tests.world import fake_token


@pytest.fixture
def syncing(guarded, machine):
    """A project with an origin, whose store syncs by itself with `notes`."""
    for name in ("origin", "notes"):
        machine.folder(name).git("init", "-q", "--bare")
    guarded.git("remote", "add", "origin", machine.home / "origin")
    guarded.git("push", "-u", "origin", "main")
    guarded.cm("sync", "--auto", "--remote", machine.home / "notes")
    return guarded


def in_background(project, *git_command):
    """Run git, and wait until the sync that it starts has recorded its outcome."""
    record = project.machine.store / ".git/cm/last-sync"
    record.unlink()
    project.git(*git_command)
    until(record.exists)


def until(holds):
    deadline = time.monotonic() + 90
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def sent(project):
    return project.machine.folder("notes").git("log", "-p", "main").stdout


def test_a_push_and_a_pull_sync(syncing, machine):
    syncing.git("switch", "-c", "pay")
    syncing.cm("save", "--goal=Refunds")
    in_background(syncing, "push", "-u", "origin", "pay")
    assert "Refunds" in sent(syncing) and "claim\tpay\tpushed" in sent(syncing)
    assert "(syncs at each push and pull)\n" in syncing.cm("status").stdout

    mate = machine.clone(machine.folder("origin"), "mate", "-b", "pay")
    mate.commit({"a.py": ""})
    mate.git("push")
    syncing.commit({"b.py": ""})
    syncing.type_in("- Typed by hand\n")
    in_background(syncing, "pull", "--rebase")
    assert "Typed by hand" in sent(syncing)

    syncing.cm("sync", "--no-auto")
    assert "at each push" not in syncing.cm("status").stdout


def test_git_does_not_wait_and_the_next_hook_tells_of_a_failure(syncing, machine):
    gate, hook = machine.home / "gate", machine.home / "notes/hooks/pre-receive"
    hook.write_text(
        f"#!/bin/sh\nfor n in $(seq 600); do [ -e '{gate}' ] || sleep 0.1; done; exit 1\n"
    )
    hook.chmod(0o755)
    syncing.cm("save", "--goal=Refunds")
    syncing.commit({"a.py": ""})
    syncing.git("push")
    assert "failed" not in syncing.cm("status").stdout
    gate.touch()
    until((machine.store / ".git/cm/sync-failed").exists)
    assert "failed: the remote turned the push down" in syncing.cm("status").stdout
    assert "automatic sync failed" in syncing.git("checkout", "main").stderr
    assert "sync" not in syncing.git("checkout", "main").stderr
    hook.unlink()
    syncing.cm("sync")
    assert "failed" not in syncing.cm("status").stdout


def test_a_secret_stays_here(syncing):
    syncing.type_in(f"- {fake_token()}\n")
    in_background(syncing, "push", "origin", "main:other")
    assert fake_token() not in sent(syncing)
    assert "failed: an edit could not be saved" in syncing.cm("status", code=1).stdout


def test_it_needs_a_remote(guarded):
    assert "no remote" in guarded.cm("sync", "--auto", code=2).stderr


def test_a_hook_does_not_load_the_store_to_learn_that_no_sync_is_due():
    program = "import sys, cm_guard.hooks.auto_sync; print('cm_guard.store' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
