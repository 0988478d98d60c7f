import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests import kills


def test_twenty_saves_at_once_all_land(project):
    lines = [f"decision {n}" for n in range(20)]
    with ThreadPoolExecutor(20) as pool:
        list(pool.map(lambda line: project.cm("save", "--decision", line), lines))
    assert sorted(project.section("decisions")) == sorted(lines)
    assert len(project.cm("log").stdout.splitlines()) == 20
    assert all(line in project.read(".cm/brief.md") for line in lines)


def test_random_kills_lose_nothing(tmp_path):
    assert kills.survive(tmp_path.resolve(), kills.Killer(seed=1), rounds=8) > 8


@pytest.mark.parametrize("lock", ["index.lock", "HEAD.lock", "refs/heads/main.lock"])
def test_the_lock_of_a_dead_git_is_cleared(guarded, lock):
    (guarded.machine.store / ".git" / lock).touch()
    guarded.cm("save", "--goal", "x")
    assert guarded.store_git("status", "--porcelain").stdout == ""


def test_the_lock_of_a_live_git_is_waited_for(guarded):
    guarded.cm("save", "--goal", "x")
    guarded.type_in("- by hand\n")
    store, editing = guarded.machine.store, guarded.machine.home / "editing"
    env = guarded.machine.env | {"GIT_EDITOR": f"touch {editing}; sleep 1.5; echo mine >"}
    with subprocess.Popen(["git", "commit", "-qa"], cwd=store, env=env) as slow:
        while not editing.exists() and slow.poll() is None:
            time.sleep(0.02)
        guarded.cm("save", "--decision", "waited")
    assert slow.returncode == 0
    assert guarded.store_git("log", "--format=%s").stdout.splitlines()[-3] == "mine"


def test_a_full_disk_leaves_the_note_whole(guarded):
    guarded.cm("save", "--goal", "before")
    before = guarded.context_file.read_bytes()
    # A limit on file size fails a write part-way, as a full disk does. Python would keep half a
    # compiled module.
    script = 'ulimit -f 4; PYTHONDONTWRITEBYTECODE=1 exec cm save --decision "$0"'
    assert "cm: " in guarded.run("sh", "-c", script, "word " * 2000, code=2).stderr
    assert guarded.context_file.read_bytes() == before
    guarded.cm("save", "--decision", "after")
    assert guarded.store_git("status", "--porcelain", "--ignored", "contexts").stdout == ""


def test_a_sync_that_stopped_half_way_is_finished(guarded):
    guarded.cm("save", "--goal", "one")
    old = guarded.store_git("rev-parse", "HEAD").stdout.strip()
    guarded.cm("save", "--decision", "from afar")
    new = guarded.store_git("rev-parse", "HEAD").stdout.strip()
    guarded.store_git("reset", "--hard", old)
    (guarded.machine.store / ".git/cm/moving").write_text(f"{old} {new}")
    guarded.type_in("- typed since\n")
    assert (guarded.section("decisions"), guarded.section("todo")) == (
        ["from afar"],
        ["typed since"],
    )
