"""`cm brief` beside `cm stale`, and Claude Code's per-prompt hook beside `cm --help`."""

import json
import tempfile
from pathlib import Path

from cm_guard import agents
from tests.bench import clones, timing
from tests.world import Machine, Project

# Their clones must have every blob of the newest commit.
REPOSITORIES = ("jlowin+fastmcp", "charmbracelet+crush")


def fill(project, entries):
    """Give a project a context and rules of this many entries a section, on its own files."""
    paths = project.git("ls-files").stdout.splitlines()

    def lines(what):
        return "".join(
            f"- {what} {n}: keep `{paths[n * 7 % len(paths)]}` small, as agreed for the release.\n"
            for n in range(entries)
        )

    sections = "".join(f"# {name}\n{lines(name)}" for name in ("Decisions", "Progress", "Todo"))
    project.commit({f"memory/rules/{name}.md": lines(name) for name in ("style", "conventions")})
    project.cm("init", *(f"--agent={name}" for name in agents.NAMES))
    project.write({".cm/context/context.md": f"# Goal\n- Ship the release\n{sections}"})
    project.cm("save", "--constraint", "Never change the public API")
    project.commit({"later.txt": "x"})


def compare(project, label):
    times = timing.race(
        lambda: project.cm("brief"), lambda: project.cm("stale", code=None), rounds=11
    )
    timing.show(f"`cm brief`, {label}", "`cm stale`", *times, 1.5)


def prompt_hook(project):
    hooks = json.loads(project.read(".claude/settings.local.json"))["hooks"]
    command = hooks["UserPromptSubmit"][-1]["hooks"][0]["command"]
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "session_id": "bench"})
    times = timing.race(
        lambda: project.run("sh", "-c", command, stdin=event),
        lambda: project.cm("--help"),
    )
    timing.show("Claude Code's prompt hook, nothing changed", "`cm --help`", *times, 1)


def ratios():
    with tempfile.TemporaryDirectory() as folder:
        machine = Machine(Path(folder).resolve() / "home")
        for entries in (5, 2000):
            project = machine.project(f"app{entries}")
            fill(project, entries)
            compare(project, f"{5 * entries} entries")
            if entries == 5:
                prompt_hook(project)
        for name in REPOSITORIES if clones.every() else ():
            source = clones.named(name)
            machine.folder(".").git("clone", "-q", "--shared", source, name)
            project = Project(machine, machine.home / name)
            fill(project, 40)
            compare(project, name)


if __name__ == "__main__":
    ratios()
