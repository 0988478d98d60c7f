"""Capture and recall: the digests' size, the ranking, speed and memory."""

import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.bench import timing
from tests.bench.recall_inputs import COMMANDS, FAILURES, FILES, INCIDENTS, SAVES
from tests.world import Machine

MUST_NAME = {
    "pytest": [words for name, _, error in FAILURES for words in (name, error)],
    "log": [message for level, message in INCIDENTS if level in ("ERROR", "CRITICAL")],
}
PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


@contextmanager
def shop():
    with tempfile.TemporaryDirectory() as folder:
        project = Machine(Path(folder).resolve() / "home").project("shop")
        project.commit(FILES)
        project.cm("save", *(word for save in SAVES for word in save))
        project.cm("clear")
        yield project


def digests(project):
    for kind, command in COMMANDS.items():
        plain = project.run(*command, code=None)
        size = len((plain.stdout + plain.stderr).encode())
        digest = project.cm("run", "--", *command, code=plain.returncode).stdout
        wanted = MUST_NAME.get(kind, [])
        named = sum(words in digest for words in wanted)
        shrunk = len(digest.encode())
        print(f"| {kind} | {size} | {shrunk} | {size / shrunk:.0f}x | {named} of {len(wanted)} |")
        if "--show" in sys.argv:
            print(digest)


def ranking(project):
    rows = Path(__file__).with_name("recall_queries.tsv").read_text("utf-8").splitlines()[1:]
    found = 0
    for query, wanted in (row.split("\t") for row in rows):
        lines = project.cm("recall", "-n", "3", query).stdout
        found += wanted in lines
        if wanted not in lines:
            print(f"missed: {query}\n{lines}")
    print(f"the wanted line is in the top three for {found} of {len(rows)} queries")


def schemas():
    """Needs what `tests.bench.tokens` needs."""
    import anyio

    from cm_guard import mcp_server
    from tests.bench.tokens import real

    tools = anyio.run(mcp_server.build(allow_run=True).list_tools)
    sent = ",".join(tool.model_dump_json(by_alias=True, exclude_none=True) for tool in tools)
    print(f"the schemas of all {len(tools)} tools take {real([sent])[0]} tokens")


def memory(project):
    command = "yes 'a line of a log that never ends' | head -c 1000000000"
    peak = int(
        project.run(sys.executable, "-c", PEAK, "cm", "run", "--", "sh", "-c", command).stdout
    )
    print(f"1 GB of output takes {peak / (1e6 if sys.platform == 'darwin' else 1e3):.0f} MB")


def fill(project, large):
    """Leave what a week does: so many captures of 5 MB, and many small ones."""
    service = project.machine.folder("programs")
    service.write({"service.py": FILES["service.py"]})
    for seed in range(1, large + 1):
        project.cm("run", "--", sys.executable, service.root / "service.py", "75000", seed)
    storage = next(project.machine.store.glob("db/recall/*/days")).parent
    for number in range(1000):
        (storage / f"{number:08x}.out").write_text(f"make (exit 0)\nbuilt {number}\n", "utf-8")


def ratios():
    with shop() as project:
        project.cm("run", "--", *COMMANDS["log"])
        fill(project, large=22)
        kept = sum(file.stat().st_size for file in project.machine.store.glob("db/recall/*/*.out"))
        queries = [
            "replica refusing connections",
            "死锁",
            "payment captured for customer",
            "why did the worker that took job 17 lose its session and connection to the pool?",
        ]
        jobs = [("--help",), ("run", "--", "echo", "hello"), *(("recall", q) for q in queries)]
        base, *times = timing.race(*(lambda job=job: project.cm(*job) for job in jobs))
        timing.show("cm run -- echo hello", "cm --help", times[0], base, 2)
        for query, taken in zip(queries, times[1:], strict=True):
            timing.show(f"cm recall {query}, {kept / 1e6:.0f} MB", "cm --help", taken, base, 2)


if __name__ == "__main__":
    with shop() as project:
        digests(project)
        ranking(project)
        memory(project)
    ratios()
    schemas()
