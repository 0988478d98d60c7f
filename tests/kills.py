"""Killing cm at random moments, and checking that nothing is lost."""

import os
import random
import signal
import time

from tests import warm
from tests.world import Machine


class Killer:
    """Runs commands, and kills each somewhere in the time that its kind takes."""

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.lasts = {}
        self.landed = 0

    def run(self, kind, project, *command):
        """Return whether it finished. The first of each kind does, and so is timed."""
        start = time.monotonic()
        child = warm.start(project, *command)
        deadline = start + (self.lasts[kind] * self.chance.random() if kind in self.lasts else 60)
        while time.monotonic() < deadline:
            ended, status = os.waitpid(child, os.WNOHANG)
            if ended:
                assert status == 0, (kind, status)
                self.lasts[kind] = time.monotonic() - start
                return True
            time.sleep(0.001)
        with_its_gits = self.chance.random() < 0.7 and os.getpgid(child) == child
        (os.killpg if with_its_gits else os.kill)(child, signal.SIGKILL)
        _, status = os.waitpid(child, 0)
        self.landed += os.WIFSIGNALED(status)
        return False


def survive(folder, killer, rounds):
    """Kill saves, checkouts, renames and syncs until `rounds` more kills have landed."""
    desk = Machine(folder / "desk").project()
    laptop = Machine(folder / "laptop").clone(desk, "app")
    remote = desk.machine.folder("notes.git")
    remote.git("init", "-q", "--bare")
    remote.git("config", "receive.autogc", "false")
    desk.commit({".cm/config.yml": "summary_threshold: 500\n"})
    desk.git("branch", "other")
    # The two start apart, so that the first sync joins their projects and contexts.
    for project in (laptop, desk):
        warm.cm(project, "init")
    warm.cm(laptop, "save", "--decision", "<from afar>")
    warm.cm(desk, "save", "--goal", "the goal")
    promised, goal, step, branch = ["the goal"], killer.landed + rounds, 0, "main"

    while killer.landed < goal:
        step += 1
        kind = killer.chance.choice(["save", "save", "switch", "switch", "rename", "sync"])
        kind = "join" if step == 1 else kind
        line = f"<line {step}>"
        command = ["save", "--summary", line]
        if kind == "switch":
            desk.type_in(f"- {line}\n")
            promised.append(line)
            # The hook by itself: a kill inside git's own checkout would test git, not cm.
            desk.git("symbolic-ref", "HEAD", "refs/heads/other")
            command = ["hook", "post-checkout", "a", "b", "1"]
        elif kind == "rename":
            branch = f"name-{step}"
            desk.git("branch", "-m", branch)
        elif kind in ("sync", "join"):
            warm.cm(laptop, "save", "--summary", line)
            warm.cm(laptop, "sync", "--remote", remote.root)
            command = ["sync", "--remote", remote.root]
        if killer.run(kind, desk, *command):
            promised.append(line)

        desk.git("symbolic-ref", "HEAD", f"refs/heads/{branch}")
        promised.append(f"<after {step}>")
        warm.cm(desk, "save", "--summary", promised[-1])
        if kind in ("sync", "join"):
            # A git that was killed inside the stand-in remote leaves its lock there.
            for lock in [*remote.root.glob("*.lock"), *remote.root.glob("refs/heads/*.lock")]:
                lock.unlink(missing_ok=True)
            warm.cm(desk, *command)
            promised += [line, "<from afar>"]
        kept = "".join(file.read_text() for file in desk.context_file.parent.glob("*.md"))
        assert [line for line in promised if line not in kept] == [], (step, kind)
        assert "the goal" in desk.read(".cm/brief.md"), (step, kind)

    others = set(desk.machine.store.glob("contexts/*/*/*.md"))
    others -= set(desk.context_file.parent.iterdir())
    assert not [file for file in others if "<" in file.read_text()], "a line is misplaced"
    desk.store_git("fsck", "--no-dangling")
    assert not (desk.machine.store / "kept").exists()
    warm.cm(desk, "sync")
    assert desk.store_git("status", "--porcelain", "-uno").stdout == ""
    return len(set(promised))
