"""The token estimate, and the brief's budget, against the real o200k tokenizer.

Run `npm install gpt-tokenizer` somewhere, and set NODE_PATH to its `node_modules`. The texts are
the Markdown and the source of the clones in CM_BENCH_CLONES, and the Markdown in folders that
are given as arguments.
"""

import json
import random
import statistics
import subprocess
import sys
from pathlib import Path

from cm_guard.base import tokens
from cm_guard.git import objects
from cm_guard.git.runner import Git
from tests.bench import clones
from tests.test_brief_budget import compose

_COUNT = """
const {encode} = require("gpt-tokenizer/encoding/o200k_base");
const texts = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(texts.map(t => encode(t, {disallowedSpecial: new Set()}).length)));
"""
_SOURCE = (".py", ".ts", ".tsx", ".js", ".go", ".rs", ".kt", ".php", ".sh")


def real(texts):
    counted = subprocess.check_output(["node", "-e", _COUNT], input=json.dumps(texts).encode())
    return json.loads(counted)


def samples():
    """Yield the kind and text of files from 1,000 characters up: at most 60 of a kind a clone."""
    found = [f.read_bytes() for top in sys.argv[1:] for f in sorted(Path(top).rglob("*.md"))]
    found = [("note", raw) for raw in found]
    for clone in clones.required().values():
        listed = Git(clone).fields("ls-tree", "-rz", "--name-only", "HEAD")
        for kind, endings in (("note", ".md"), ("code", _SOURCE)):
            paths = [f"HEAD:{path}" for path in listed if path.endswith(endings)]
            chosen = random.Random(0).sample(paths, min(60, len(paths)))
            found += [(kind, raw) for raw in objects.blobs(Git(clone), chosen) if raw]
    for kind, raw in dict.fromkeys(found):
        text = raw.decode(errors="replace")[:50_000]
        chinese = sum("\u4e00" <= letter <= "\u9fff" for letter in text) > len(text) / 10
        foreign = (
            sum(letter.isalpha() and not letter.isascii() for letter in text) > len(text) / 250
        )
        if len(text) >= 1000:
            language = "Chinese" if chinese else "mixed or other" if foreign else "English"
            yield ("code" if kind == "code" else f"{language} notes"), text


def main():
    kinds, texts = zip(*samples(), strict=True)
    ratios = [tokens.estimate(text) / n for text, n in zip(texts, real(texts), strict=True)]
    print("| Text | Files | Estimate / real: lowest | median | highest | Within 15% |")
    for kind in sorted(set(kinds)):
        own = [ratio for ratio, other in zip(ratios, kinds, strict=True) if other == kind]
        near = sum(abs(ratio - 1) <= 0.15 for ratio in own) / len(own)
        spread = " | ".join(f"{pick(own):.2f}" for pick in (min, statistics.median, max))
        print(f"| {kind} | {len(own)} | {spread} | {near:.1%} |")

    notes = [text for kind, text in zip(kinds, texts, strict=True) if kind != "code"]
    print("| Budget | Full briefs | Real / budget: median | highest | Over by 5% | Longest |")
    for budget in (500, 2000, 4000):
        made = (compose({".cm/context/context.md": note}, budget=budget) for note in notes)
        full = [one.text for one in made if not one.over and "Cut for the budget" in one.text]
        used = [count / budget for count in real(full)]
        print(
            f"| {budget} | {len(full)} | {statistics.median(used):.2f} | {max(used):.2f} "
            f"| {sum(ratio > 1.05 for ratio in used)} | {max(map(len, full))} characters |"
        )


if __name__ == "__main__":
    main()
