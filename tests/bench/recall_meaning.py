"""Code by meaning: python -m tests.bench.recall_meaning [--tuning | --speed] [MODEL]

A task restates a real commit's subject in Chinese, or in English that avoids the code's words.
They were model-written without sight of the code. A right file is one that the commit changed, and
no test. The code is of a later commit, without its history. The clones are in CM_BENCH_CLONES.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from cm_guard.git.project import Project
from cm_guard.git.runner import Git
from cm_guard.recall import DEFAULT_MODEL, meaning
from cm_guard.recall.search import code, code_chunks, code_index
from cm_guard.source.paths import is_test
from tests.bench import clones
from tests.world import BIN

COMMITS = {
    "charmbracelet+crush": "37f36e93824e",
    "jdx+hk": "9945f85c9c93",
    "RichardAtCT+claude-code-telegram": "76b311b1e4a5",
    "kbwo+ccmanager": "dbed136d1599",
    "wesm+msgvault": "31098c3fdbd8",
    "stickerdaniel+linkedin-mcp-server": "9bc9cf226d21",
    "Congglee+trellone-app": "35e235046641",
    "max-sixty+worktrunk": "7ee9c628fdfe",
    "aws+aws-durable-execution-sdk-java": "0e3a49d91174",
}
# It has over 1,000 source files, and is only timed.
LARGE = "steveyegge+beads", "fbcee6c6246c"
OFF_TOPIC = [
    "Work out the dose of insulin from the patient's blood sugar",
    "Make the dragon breathe fire when the knight comes near",
    "Add a discount for guests who book three nights or more",
    "Calibrate the gyroscope before the drone takes off",
    "Transpose the melody when the singer picks another key",
    "根据土壤湿度自动给温室浇水",
    "计算房贷提前还款的违约金",
    "电梯超载时不要关门",
    "给菜谱加上每份的热量",
    "航班延误时给旅客改签",
]


def tasks(role):
    """Return each repository's tasks: the Chinese, the English and the right files."""
    found = defaultdict(list)
    for row in Path(__file__).with_name("recall_tasks.tsv").read_text("utf-8").splitlines():
        own, name, commit, chinese, english = row.split("\t")
        if own == role:
            git = Git(clones.named(name))
            changed = git.fields("diff", "--name-only", "-z", f"{commit}^", commit)
            right = {path for path in changed if code_chunks.is_indexed(path) and not is_test(path)}
            found[name].append((chinese, english, right))
    return found


def checkout(name, commit, folder):
    Git(folder)("clone", "-q", "--shared", "--no-checkout", str(clones.named(name)), name)
    git = Git(folder / name)
    git("remote", "remove", "origin")
    git("checkout", "-q", "--orphan", "alone", commit)
    return Project.require(git.folder)


def score(project, own):
    """Count the right Chinese and English tasks, the files shown, and off-topic silences."""
    counts = [0, 0, 0]
    for *texts, right in own:
        for language, task in enumerate(texts):
            shown = {found.path for found in code.relevant(project, task, "", 5)}
            counts[language] += bool(shown & right)
            counts[2] += len(shown)
    return [*counts, sum(not code.relevant(project, task, "", 5) for task in OFF_TOPIC)]


def timed(project, *words):
    """Return the seconds that a command takes: on the clock, and of the processors."""
    start, before = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run([BIN / "cm", *words], cwd=project.root, check=True, capture_output=True)
    return round(time.perf_counter() - start, 2), round(sum(os.times()[2:4]) - before, 2)


def speed(folder, model):
    project = checkout(*LARGE, folder)
    indexing = timed(project, "init", f"--semantic={model}")
    print(f"indexing {len(code_index.listed(project))} files (clock, processors): {indexing}")
    texts = [task for own in tasks("untouched").values() for task in own[0][:2]]
    times = sorted(timed(project, "brief", "--task", task) for task in texts)
    print(f"the median query: {times[len(times) // 2]}, and the slowest: {times[-1]}")


def quality(folder, model, role):
    print("Chinese, English, files shown, silent of", len(OFF_TOPIC), "off-topic tasks")
    for name, own in tasks(role).items():
        project = checkout(name, COMMITS[name], folder)
        by_words = score(project, own)
        meaning.set_up(project, model)
        print(f"| {name} | {len(own)} | words {by_words} | both {score(project, own)} |")


if __name__ == "__main__":
    model = next((word for word in sys.argv[1:] if word[:2] != "--"), DEFAULT_MODEL)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CM_HOME"] = f"{folder}/store"
        if "--speed" in sys.argv:
            speed(Path(folder), model)
        else:
            quality(Path(folder), model, "tuning" if "--tuning" in sys.argv else "untouched")
