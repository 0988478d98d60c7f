"""How long `cm check` takes: python -m tests.bench.nightly [SET or OWNER/NAME]...

The first check of a clone is what a nightly run does. Speed is never tuned on the set `untouched`.
"""

import json
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.bench import clones, timing
from tests.world import Machine

SETS = {
    "tuning": (
        "steveyegge/beads",
        "max-sixty/worktrunk",
        "tursodatabase/turso",
        "ActiveMemory/ctx",
        "langfuse/langfuse",
        "PrefectHQ/prefect",
        "cloudflare/workers-sdk",
        "dotnet/aspire",
    ),
    "untouched": (
        "microsoft/agent-framework",
        "vercel/ai",
        "payloadcms/payload",
        "getsentry/sentry-javascript",
    ),
}


def ratios(chosen=("untouched",)):
    for name in (name for word in chosen for name in SETS.get(word, [word])):
        with TemporaryDirectory() as scratch:
            project = Machine(Path(scratch).resolve() / "home").folder("project")
            project.git("clone", "-q", "--shared", clones.named(name), ".", code=None)
            project.git(
                "reset", "-q"
            )  # A copy that lacks its largest files is checked out in part.
            project.cm("init")
            _night(name, project)


def _night(name, project):
    # The repository's last day of work stands in for the day before a nightly run.
    start = int(project.git("log", "-1", "--format=%ct").stdout) - 86400
    base = project.git("rev-list", "-1", "--first-parent", f"--before=@{start}", "HEAD").stdout

    def check():
        return project.cm("check", "--base", base.strip() or "HEAD", "--format", "json", code=None)

    began = time.perf_counter()
    notes = json.loads(check().stdout)["checked"]
    first = (time.perf_counter() - began) * 1000
    [again] = timing.race(check, rounds=3)
    files = project.git("ls-files", "-z").stdout.count("\0")
    where = f"{name} ({notes} notes, {files:,} files)"
    timing.show(f"The first `cm check`, {where}", "the limit", first, 5000, 1)
    timing.show(f"`cm check` again, {where}", "the first", again, first, 0.2)


if __name__ == "__main__":
    ratios(sys.argv[1:] or ["tuning"])
