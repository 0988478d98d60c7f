"""Every command, hook and MCP tool in real projects: python -m tests.bench.commands OWNER/NAME...

Each figure is the median CPU time of three runs, with that of git, so caches are warm.
`--only PATTERN` takes the rows that match.
`--crowded OWNER/NAME` adds a column with 1,500 contexts, 4,000 saves and 1,000 captures.
"""

import argparse
import itertools
import json
import os
import re
import resource
import statistics
import subprocess
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from tests.bench import clones, hooks, recall, stale_score
from tests.world import Machine

# `@` becomes a number that is new each time.
COMMANDS = [
    *("init", "status", "list", "cat", "new topic-@", "switch --auto", "save --progress step-@"),
    *("edit", "clear", "log", "restore HEAD~1", "sync", "scan", "scan --staged", "scan --history"),
    *("stale", "stale --new-only", "check", "handoff work", "teach rule-@", "brief"),
    *("brief --task configuration", "run -- git log -200", "recall error", "shell-init bash"),
]
TOOLS = {
    "MCP `brief`": {},
    "MCP `brief`, with a task": {"task": "configuration"},
    "MCP `save`": {"progress": ["step-@"]},
    "MCP `recall`": {"query": "error"},
    "MCP `fetch_raw`": {"handle": "context:main"},
    "MCP `run_and_index`": {"command": "git log -200"},
}
SOURCES = ("*.py", "*.ts", "*.go", "*.rs", "*.java")
ROUNDS = 3
counter = itertools.count()


def numbered(text):
    return text.replace("@", str(next(counter)))


def cpu_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def milliseconds(work, prepare=None, clock=cpu_of_children):
    """Return the median CPU time of some work, each time after its untimed preparation."""
    taken = []
    for _ in range(ROUNDS):
        if prepare:
            prepare()
        start = clock()
        work()
        taken.append(clock() - start)
    return 1000 * statistics.median(taken)


class Server:
    """A running `cm mcp`."""

    def __init__(self, project):
        self.process = subprocess.Popen(
            ["cm", "mcp", "--allow-run"],
            cwd=project.root,
            env=project.machine.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        client = {"name": "bench", "version": "1"}
        self.ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self.send(method="notifications/initialized")

    def send(self, **message):
        print(numbered(json.dumps({"jsonrpc": "2.0", **message})), file=self.process.stdin)
        self.process.stdin.flush()

    def ask(self, method, **params):
        self.send(id=next(counter), method=method, params=params)
        answer = json.loads(self.process.stdout.readline())
        assert not answer["result"].get("isError"), answer

    def cpu(self):
        times = psutil.Process(self.process.pid).cpu_times()
        return times.user + times.system + times.children_user + times.children_system

    def close(self):
        self.process.communicate()


def set_up(machine, name):
    """Return a clone with one agent wired and two contexts, and one of its source files."""
    clone = clones.named(name)
    tree = stale_score.borrow(Path(os.environ["CM_BENCH_CLONES"]), name, machine.home)
    project = machine.folder(tree.name)
    stale_score.check_out(tree, project.git("-C", clone, "rev-parse", "HEAD").stdout.strip())
    remote = machine.folder("notes.git")
    remote.git("init", "-q", "--bare")
    sources = project.git("ls-files", "-z", *SOURCES).stdout.split("\0")[:-1]
    source = next(p for p in sources if (tree / p).is_file() and (tree / p).stat().st_size > 10_000)
    machine.env["EDITOR"] = "true"
    project.cm("init", "--agent", "claude")
    project.cm("save", "--goal", f"Tidy `{source}`")
    project.cm("sync", "--remote", remote.root)
    project.git("switch", "-c", "other")
    project.cm("save", "--goal", f"Test `{source}`")
    return project, source


def crowd(project):
    hooks.fill(project, 1000, 4000)
    hooks.finish(project, 500)
    recall.fill(project, large=2)
    project.cm("recall", "error")
    project.cm("sync")


def git_jobs(project, source):
    """Return each piece of work, with its preparation if it has one."""
    branches = itertools.cycle(["main", "other"])

    def drop_a_line():
        lines = project.read(source).splitlines(keepends=True)
        project.write({source: "".join(lines[: len(lines) // 2] + lines[len(lines) // 2 + 1 :])})

    def go_back():
        project.git("reset", "-q", "--hard", "main~5")

    return {
        "`git switch`": [lambda: project.git("switch", "-q", next(branches))],
        "`git switch -c`": [lambda: project.git("switch", "-qc", numbered("new-@"))],
        "`git commit`, a line removed": [lambda: project.git("commit", "-qam", "x"), drop_a_line],
        "`git merge`, five commits": [lambda: project.git("merge", "-q", "main"), go_back],
    }


def command_jobs(project):
    def run(words):
        project.cm(*numbered(words).split(), code=None)

    def forget():
        for index in project.machine.store.glob("db/recall/*/code.db"):
            index.unlink()

    return {
        "`cm brief --task`, the first time": [partial(run, "brief --task configuration"), forget],
        **{f"`cm {words.replace('-@', '')}`": [partial(run, words)] for words in COMMANDS},
        "`cm done`": [partial(run, "done"), partial(run, "new finished-@")],
        "`cm mcp`, starting": [lambda: Server(project).close()],
    }


def agent_jobs(project):
    wired = json.loads(project.read(".claude/settings.local.json"))["hooks"]

    def tell(event, **fields):
        said = json.dumps({"hook_event_name": event, "session_id": "bench", **fields})
        project.run("sh", "-c", wired[event][-1]["hooks"][0]["command"], stdin=numbered(said))

    def commit():
        tell("UserPromptSubmit")
        project.commit({"bench.txt": numbered("@")})

    edit = partial(project.type_in, "- Typed by hand\n")
    return {
        **{f"Hook `{event}`": [partial(tell, event)] for event in wired},
        "Hook `PostCompact`": [partial(tell, "PostCompact", compact_summary="Summary @")],
        "Hook `UserPromptSubmit`, after an edit": [partial(tell, "UserPromptSubmit"), edit],
        "Hook `Stop`, after a commit": [partial(tell, "Stop"), commit],
    }


def timings(name, only, *, crowded):
    with TemporaryDirectory() as scratch:
        project, source = set_up(Machine(Path(scratch, "home").resolve()), name)
        if crowded:
            crowd(project)
        jobs = git_jobs(project, source) | command_jobs(project) | agent_jobs(project)
        found = {work: milliseconds(*job) for work, job in jobs.items() if re.search(only, work)}
        with closing(Server(project)) as server:
            for work in filter(re.compile(only).search, TOOLS):
                tool = {"name": work.split("`")[1], "arguments": TOOLS[work]}
                call = partial(server.ask, "tools/call", **tool)
                found[work] = milliseconds(call, clock=server.cpu)
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="OWNER/NAME")
    parser.add_argument("--crowded", metavar="OWNER/NAME")
    parser.add_argument("--only", default="", metavar="PATTERN")
    given = parser.parse_args()
    columns = {name: timings(name, given.only, crowded=False) for name in given.names}
    if name := given.crowded:
        columns[f"{name}, crowded store"] = timings(name, given.only, crowded=True)
    print("| Work, in ms of CPU |", " | ".join(columns), "|")
    print("|---" * (1 + len(columns)) + "|")
    for work in next(iter(columns.values()), ()):
        print(f"| {work} |", " | ".join(f"{times[work]:.0f}" for times in columns.values()), "|")


if __name__ == "__main__":
    main()
