"""Code for a task: with a commit's message as the task, is a file that it changed in the top five?

The code is the commit's parent. Plain BM25 ranks the same source files, whole and with their
paths, on SQLite's stemming tokenizer. The clones are in CM_BENCH_CLONES.
"""

import os
import re
import sqlite3
import sys
import tempfile
import time
from pathlib import Path

from cm_guard.git.project import Project
from cm_guard.git.runner import Git
from cm_guard.recall.search import code, code_chunks
from tests.bench import clones

# Each repository's newest commit, and how many commits to take. The weights were set on TUNING.
TEST = {
    "github+github-mcp-server": ("64a49f34d076", 34),
    "oraios+serena": ("7fcbca7e6255", 33),
    "ryoppippi+ccusage": ("5816e640e882", 33),
}
TUNING = {
    "charmbracelet+crush": ("37f36e93824e", 50),
    "jdx+hk": ("9945f85c9c93", 50),
    "jlowin+fastmcp": ("b14b137fddc3", 50),
}


def commits(git, newest):
    """Yield the commits that changed one to ten existing source files, with those files."""
    for commit in git("rev-list", "--no-merges", "--min-parents=1", newest).split():
        changed = git.fields("diff", "--name-only", "--diff-filter=M", "-z", f"{commit}^", commit)
        if 0 < len(wanted := set(filter(code_chunks.is_indexed, changed))) <= 10:
            yield commit, git("log", "-1", "--format=%B", commit), wanted


def plain(project, task):
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE files USING fts5(path, text, tokenize='porter unicode61')")
    for path in filter(code_chunks.is_indexed, project.git.fields("ls-files", "-z")):
        if (file := project.root / path).is_file():
            db.execute(
                "INSERT INTO files VALUES (?, ?)", (path, file.read_text("utf-8", "replace"))
            )
    query = " OR ".join(f'"{word}"' for word in set(re.findall(r"[^\W_]+", task.lower())))
    return {
        path for (path,) in db.execute("SELECT path FROM files(?) ORDER BY rank LIMIT 5", (query,))
    }


def checkouts(name, newest, count, folder):
    """Yield a project at each commit's parent, with the commit's message and files."""
    Git(folder)("clone", "-q", "--shared", "--no-checkout", str(clones.named(name)), name)
    git = Git(folder / name)
    # Nothing may see the commits that are still to come.
    git("remote", "remove", "origin")
    for _, (commit, task, wanted) in zip(range(count), commits(git, newest), strict=False):
        git("checkout", "-q", "-f", "-B", "main", f"{commit}^")
        yield Project.require(git.folder), task, wanted


def main(repositories):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CM_HOME"] = f"{folder}/store"
        for name, (newest, count) in repositories.items():
            ours, theirs, shown, times = 0, 0, 0, []
            for project, task, wanted in checkouts(name, newest, count, Path(folder)):
                start = time.perf_counter()
                found = code.relevant(project, task, "", 15)
                ours += any(snippet.path in wanted for snippet in found[:5])
                shown += len(found)
                times.append(time.perf_counter() - start)
                theirs += bool(wanted & plain(project, task))
            speed = f"first {times[0]:.1f} s, then {sorted(times)[len(times) // 2]:.2f} s"
            scores = f"cm {ours} | BM25 {theirs} | {shown / len(times):.1f} of 15 files shown"
            print(f"| {name} | {len(times)} commits | {scores} | {speed} |")


if __name__ == "__main__":
    main(TUNING if "--tuning" in sys.argv else TEST)
