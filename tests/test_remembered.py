"""What cm remembers of earlier checks must never change an answer."""

import os
import random
import shutil
import time

import pytest

from cm_guard.git.project import Project
from cm_guard.notes import catalog
from cm_guard.staleness import check
from tests.world import fake_token

PAY = {"src/pay.py": "def charge_card():\n    pass\n", "src/other.py": "import os\n"}


@pytest.fixture
def cached(project):
    """A project with the folder that `cm init` makes for the cache, and no hooks."""
    (project.root / ".git/cm").mkdir()
    project.commit({**PAY, "CLAUDE.md": "- Pay with `charge_card()` in `src/pay.py`.\n"})
    return project


def lines(project):
    return {(f["line"], f["rule"]) for f in project.findings("check") if f["level"] == "error"}


def status(project, topic):
    rows = project.cm("status", code=None).stdout.splitlines()
    return next(row for row in rows if row.startswith(topic))


def test_a_second_check_reads_no_history(cached):
    cached.commit({"src/pay.py": None})
    first = cached.findings("check")
    trace = cached.machine.home / "trace"
    assert cached.findings("check", env={"GIT_TRACE": str(trace)}) == first
    assert first
    assert "diff-tree" not in trace.read_text()


def test_a_check_follows_the_worktree_and_the_answers(cached):
    cached.git("rm", "-q", "--cached", "src/pay.py")
    cached.git("commit", "-q", "-m", "Keep it out of git")
    assert not lines(cached)
    assert "CLAUDE.md" not in status(cached, "stale")
    cached.write({"src/pay.py": None})
    assert (1, "path-removed") in lines(cached)
    assert "CLAUDE.md:1" in status(cached, "stale")
    cached.write({".git/info/exclude": "src/pay.py\n"})
    assert not lines(cached)
    cached.write({".git/info/exclude": ""})
    cached.cm("ack", "CLAUDE.md:1")
    assert not lines(cached)
    assert "CLAUDE.md" not in status(cached, "stale")


def test_a_secret_is_found_in_a_note_that_was_clean_and_stays_out_of_the_cache(cached):
    assert "none" in status(cached, "secrets")
    cached.write({"CLAUDE.md": f"- The token is {fake_token()}, for `src/pay.py`.\n"})
    assert "CLAUDE.md:1" in status(cached, "secrets")
    assert [f["check"] for f in cached.findings("check")] == ["secret"]
    kept = b"".join(file.read_bytes() for file in (cached.root / ".git/cm/cache").glob("*/*"))
    assert fake_token().encode() not in kept


def test_editing_an_untracked_note_keeps_its_errors(project):
    project.cm("init")
    now = int(time.time())
    project.git("commit", "-q", "--amend", "--no-edit", f"--date=@{now - 900} +0000")
    project.commit(PAY, date=f"@{now - 600} +0000")
    note = project.root / "CLAUDE.md"
    note.write_text("- Pay with `charge_card()`.\n")
    os.utime(note, (now - 400, now - 400))
    project.git("rm", "-q", "src/pay.py")
    dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"@{now - 200} +0000")
    project.git("commit", "-q", "-m", "Drop payments", env=dates)
    assert lines(project) == {(1, "symbol-removed")}
    note.write_text("- Be brief.\n- Pay with `charge_card()`.\n")
    assert lines(project) == {(2, "symbol-removed")}
    note.write_text("- Be brief.\n- Always pay with `charge_card()`.\n")
    assert lines(project) == {(2, "symbol-removed")}


@pytest.mark.parametrize("seed", range(3))
def test_carried_errors_are_those_of_a_full_check(cached, seed, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", cached.machine.env)
    rng = random.Random(seed)
    names = [f"load_{word}" for word in ("cart", "order", "user", "stock")]
    files = [f"src/{word}_part.py" for word in ("first", "second", "third")]
    texts = {"CLAUDE.md": [], "docs/AGENTS.md": []}

    def errors():
        project = Project.find(cached.root)
        notes = list(catalog.read(catalog.everything(project, project.settings()), []))
        return check.erring_lines(project, notes)

    def code():
        defined = "".join(f"def {name}():\n    pass\n\n" for name in rng.sample(names, 2))
        return rng.choice([defined, defined, f"{rng.choice(names)}()\n"])

    seen = set()
    for step in range(30):
        file = rng.choice(files)
        if rng.random() < 0.3:
            cited = rng.choice([f"`{rng.choice(names)}()`", f"`{file}`"])
            path, note = rng.choice(list(texts.items()))
            note.insert(rng.randint(0, len(note)), f"- Rule {step} is about {cited}.\n")
            cached.commit({path: "".join(note)})
        else:
            goes = (cached.root / file).exists() and rng.random() < 0.3
            cached.commit({file: None if goes else code()})
        if rng.random() < 0.3:
            continue
        carried = errors()
        shutil.move(cached.root / ".git/cm", tmp_path / "aside")
        assert carried == errors(), step
        shutil.move(tmp_path / "aside", cached.root / ".git/cm")
        seen.add(tuple(carried))
    assert len(seen) > 2
