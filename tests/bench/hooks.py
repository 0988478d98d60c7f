"""The hooks and everyday commands beside their peers: python -m tests.bench.hooks."""

import itertools
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from cm_guard.git import standing
from cm_guard.notes import context
from cm_guard.store import claims, finished
from tests.bench.timing import peer, race, show
from tests.world import Machine

NOTHING = (
    "{id: x, name: x, entry: 'true', language: system, always_run: true, stages: [post-checkout]}"
)
SCANNER = "{id: x, name: x, entry: %s -n, language: system}"
AGENTS = ("claude", "codex", "gemini", "cursor", "copilot", "aider")
NOTE = "# Notes\n" + "".join(
    f"- `Order{n}` in `src/m{n % 20}.py` checks its auth token first; see {n * 7919:07x}c3.\n"
    for n in range(110)
)
CODE = {
    f"src/m{m}.py": "".join(f"class Order{n}:\n    pass\n" for n in range(m, 100, 20))
    for m in range(20)
}
counter = itertools.count()


def shop(machine, name, manager=None, hook=None):
    """Return a project with code, an 8 KB note and two branches, under a manager or under cm."""
    project = machine.project(name)
    project.commit(CODE | {"CLAUDE.md": NOTE, "util.py": "x = 0\n"})
    if manager:
        project.commit({".pre-commit-config.yaml": f"repos: [{{repo: local, hooks: [{hook}]}}]"})
        project.run(
            peer(manager), "install", "-t", "post-checkout" if hook == NOTHING else "pre-commit"
        )
        project.git("branch", "other")
        return project
    project.cm("init", *(word for agent in AGENTS for word in ("--agent", agent)))
    project.cm("teach", "--kind", "style", "Never catch a bare exception in `src/m1.py`.")
    project.commit({})
    project.cm("save", "--goal", "Keep the shop running", "--constraint", "`Order1` stays small")
    project.git("switch", "-c", "other")
    project.cm("save", "--goal", "Refund orders", "--decision", "Start from `Order2`")
    return project


def switching(project):
    branches = itertools.cycle(["main", "other"])
    return lambda: project.git("switch", "-q", next(branches))


def branching(project):
    return lambda: project.git("switch", "-qc", f"new-{next(counter)}")


def committing(project, path, text):
    def prepare():
        project.write({path: text.replace("@", str(next(counter)))})
        project.git("add", path)

    return prepare, lambda: project.git("commit", "-qm", "Change")


def saving(project):
    return lambda: project.cm("save", "--progress", f"Step {next(counter)} of `Order3` is done")


def fill(project, contexts, saves):
    """Give the project's part of the store this many more contexts, over this many saves."""
    folder = f"contexts/{project.context_file.parent.parent.name}"
    stream, now = [], int(time.time())
    for n in range(saves):
        name = f"topic-{n % contexts}"
        text = context.template(name, "shop", name, "2026-01-01", "en") + f"- save {n}\n"
        record = claims.of_format_1(name, name).text
        stream.append(
            f"commit refs/heads/main\ncommitter B <b@example.com> {now} +0000\ndata 0\n"
            + "from refs/heads/main^0\n" * (n == 0)
            + f"M 644 inline {folder}/{name}/context.md\ndata {len(text)}\n{text}\n"
            + f"M 644 inline {folder}/{name}/origins.tsv\ndata 0\n\n"
            + f"M 644 inline {folder}/{name}/record.tsv\ndata {len(record)}\n{record}\n"
        )
    project.store_git("fast-import", "--quiet", stdin="".join(stream))
    project.store_git("reset", "-q", "--hard")


def finish(project, contexts):
    """Give the project this many merged contexts, each with its own files and decisions."""
    home, head = project.context_file.parent.parent, project.git("rev-parse", "HEAD").stdout.strip()
    for n in range(contexts):
        name = f"merged-{n}"
        text = context.template(name, "shop", name, "2026-01-01", "en")
        text = text.replace("# Decisions\n", f"# Decisions\n- Orders of kind {n} wait in a queue\n")
        end = finished.Ending(finished.MERGED, 1 + n, head, head)
        changed = [standing.digest(f"src/{n}/{m}.py") for m in range(8)]
        record = finished.ended(claims.of_format_1(name, name), end, changed, ())
        files = {"context.md": text, "origins.tsv": "", "record.tsv": record.text}
        project.write({home / name / file: content for file, content in files.items()})
    project.store_git("add", "-A")
    project.store_git("commit", "-qm", "Finish", "--no-verify")
    project.cm("save", "--all")


def after_much_work(scratch):
    stores = [shop(Machine(scratch / name), "shop") for name in ("long", "short")]
    for project, contexts in zip(stores, (500, 10), strict=True):
        finish(project, contexts)
    for work, job in (
        ("`git switch`", switching),
        ("`git commit`", lambda project: committing(project, "util.py", "x = @\n")),
        ("`git commit` of `CLAUDE.md`", lambda project: committing(project, "CLAUDE.md", "- @\n")),
        ("`cm list`", lambda project: lambda: project.cm("list")),
        ("`git switch -c`", branching),
    ):
        show(f"{work}, 500 finished contexts", "ten", *race(*map(job, stores)), 1.5)


def ratios():
    with TemporaryDirectory() as scratch:
        machine = Machine(Path(scratch).resolve() / "home")
        scanner = SCANNER % peer("detect-secrets-hook")
        ours = shop(machine, "ours")
        idle_prek = shop(machine, "a", "prek", NOTHING)
        idle_pre_commit = shop(machine, "b", "pre-commit", NOTHING)
        by_prek, by_pre_commit = (
            shop(machine, "c", "prek", scanner),
            shop(machine, "d", "pre-commit", scanner),
        )
        note = NOTE + "- Edit @\n"

        times = race(switching(ours), switching(idle_prek), rounds=61)
        show("`git switch`, six agents wired", "an empty hook under prek", *times, 1.25)
        times = race(branching(ours), branching(idle_pre_commit))
        show("`git switch -c`", "an empty hook under pre-commit", *times, 0.5)
        for work, path, text, bar in (
            ("`git commit`, nothing cited touched", "util.py", "x = @\n", 0.25),
            ("`git commit` of `CLAUDE.md`", "CLAUDE.md", note, 0.5),
            ("`git commit` of a note in `memory/`", "memory/handoffs/orders.md", note, 0.5),
        ):
            times = race(*(committing(project, path, text) for project in (ours, by_prek)))
            show(work, "detect-secrets under prek", *times, bar)
        ours.type_in(NOTE[8:7000])
        times = race(saving(ours), committing(by_pre_commit, "CLAUDE.md", note))
        show("`cm save`", "a commit through pre-commit and detect-secrets", *times, 0.6)
        imports = [sys.executable, "-c", "import click, yaml"]
        for command in ("cat", "list", "--help"):
            times = race(lambda command=command: ours.cm(command), lambda: ours.run(*imports))
            show(f"`cm {command}`", '`python -c "import click, yaml"`', *times, 1.5)

        stores = [shop(Machine(machine.home.with_name(name)), "shop") for name in ("big", "small")]
        for project, size in zip(stores, [(2000, 20000), (8, 80)], strict=True):
            fill(project, *size)
        names = itertools.cycle(["main", "main", "other", "other"])
        for work, job in (
            ("`git switch`", switching),
            ("`cm switch`", lambda project: lambda: project.cm("switch", next(names))),
            ("`cm save`", saving),
        ):
            times = race(*map(job, stores))
            show(f"{work}, 2,000 contexts and 20,000 saves", "ten contexts", *times, 1.5)
        after_much_work(machine.home.parent)


if __name__ == "__main__":
    ratios()
