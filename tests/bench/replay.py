"""Real commits, made again with the hooks on: python -m tests.bench.replay [SET or OWNER/NAME]...

Each project has Claude Code wired and a saved context. Speed is tuned on the set `tuning`, and
never on `untouched`. Each has two small repositories and two large ones.
"""

import itertools
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.bench import clones
from tests.bench.hooks import NOTHING, SCANNER, committing
from tests.bench.timing import peer, race, show
from tests.world import Machine

SETS = {
    "tuning": (
        "kbwo/ccmanager",
        "stickerdaniel/linkedin-mcp-server",
        "basicmachines-co/basic-memory",
        "steipete/CodexBar",
    ),
    "untouched": (
        "rizsotto/Bear",
        "sooperset/mcp-atlassian",
        "getsentry/sentry-java",
        "ding113/claude-code-hub",
    ),
}
COMMITS = 20
# `race` leaves this many first rounds out of the median.
WARM_UP = 2
SOURCES = ("*.py", "*.ts", "*.go", "*.rs", "*.java", "*.swift")
counter = itertools.count()


def checked_out(machine, folder, name):
    """Return a clone that has gone back in its history, and the commits that came next."""
    project = machine.folder(folder)
    project.git("clone", "-q", "--shared", "--no-checkout", clones.named(name), ".")
    latest = project.git("rev-list", "--first-parent", f"-{COMMITS + WARM_UP + 1}", "HEAD")
    start, *later = reversed(latest.stdout.split())
    project.git("remote", "remove", "origin")
    project.git("checkout", "-qf", "-B", "main", start)
    for ref in project.git("for-each-ref", "--format=%(refname)", "refs/heads").stdout.split():
        if ref != "refs/heads/main":
            project.git("update-ref", "-d", ref)
    return project, later


def under_cm(project):
    sources = project.git("ls-files", "-z", *SOURCES).stdout.split("\0")[:-1]
    source = sources[len(sources) // 2]
    project.cm("init", "--agent", "claude")
    project.cm("save", "--goal", "Ship the next release", "--constraint", f"`{source}` stays small")


def under_prek(project, hook, stage):
    """The configuration lies outside the worktree, where no replayed commit changes it."""
    project.write({".git/peer.yaml": f"repos: [{{repo: local, hooks: [{hook}]}}]"})
    project.run(peer("prek"), "install", "-f", "-t", stage, "-c", project.root / ".git/peer.yaml")


def replaying(project, commits):
    """Return the job of making the next commit. One that a hook refuses is made untimed."""
    waiting = iter(commits)
    commit = ("commit", "-q", "--allow-empty", "-F", ".git/message")
    refused = []

    def stage():
        if refused and refused.pop():
            project.git(*commit, "--no-verify")
        next_one = next(waiting)
        project.write({".git/message": project.git("log", "-1", "--format=%B", next_one).stdout})
        project.git("read-tree", "-u", "--reset", next_one)

    return stage, lambda: refused.append(project.git(*commit, code=None).returncode)


def after_a_commit(project, work, *, saves=False):
    prepare, commit = committing(project, "scratch.py", "x = @\n")

    def commit_and_save():
        prepare()
        commit()
        if saves:
            project.cm("save", "--progress", f"Step {next(counter)} is done")

    return commit_and_save, work


def switching_after_work(project, *, saves):
    project.git("switch", "-qc", "other")
    branches = itertools.cycle(["main", "other"])
    return after_a_commit(project, lambda: project.git("switch", "-q", next(branches)), saves=saves)


def compare(machine, name):
    ours, commits = checked_out(machine, "ours", name)
    theirs, _ = checked_out(machine, "theirs", name)
    files = ours.git("ls-files", "-z").stdout.count("\0")
    where = f"{name} ({files:,} files)"
    under_cm(ours)
    under_prek(theirs, SCANNER % peer("detect-secrets-hook"), "pre-commit")
    # A second clone is asked for its status, so that this leaves nothing in the hooks' caches.
    asked, _ = checked_out(machine, "asked", name)
    under_cm(asked)
    stage_asked, commit_asked = replaying(asked, commits)

    def commit_in_asked():
        stage_asked()
        commit_asked()

    *times, status, listing = race(
        replaying(ours, commits),
        replaying(theirs, commits),
        (commit_in_asked, lambda: asked.cm("status", code=None)),
        lambda: asked.cm("list"),
        rounds=COMMITS,
    )
    show(f"A real commit, {where}", "detect-secrets under prek", *times, 0.3)
    show(f"`cm status` after it, {where}", "`cm list`", status, listing, 2.5)

    theirs.write({".git/hooks/pre-commit": None})
    under_prek(theirs, NOTHING, "post-checkout")
    jobs = switching_after_work(ours, saves=True), switching_after_work(theirs, saves=False)
    times = race(*jobs, rounds=10)
    show(f"`git switch` after a commit and a save, {where}", "an empty hook under prek", *times, 1)


def ratios(chosen=("untouched",)):
    for name in (name for word in chosen for name in SETS.get(word, [word])):
        with TemporaryDirectory() as scratch:
            compare(Machine(Path(scratch).resolve() / "home"), name)


if __name__ == "__main__":
    ratios(sys.argv[1:] or ["tuning"])
