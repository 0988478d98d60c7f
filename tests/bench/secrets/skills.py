"""The Markdown and rule files of the repositories in skills.txt, from CM_BENCH_CLONES."""

import subprocess
from pathlib import Path

from tests.bench import clones

LIST = Path(__file__).with_name("skills.txt")
SUFFIXES = (".md", ".mdc", ".cursorrules")


def unpack(group, folder):
    """Write each distinct file of a set. One that an earlier repository holds too is left out."""
    folder.mkdir(parents=True)
    seen = set()
    for row in LIST.read_text("utf-8").splitlines():
        if row.startswith("#"):
            continue
        name, commit, own_group = row.split()
        blobs = _blobs(clones.named(name), commit) - seen
        seen |= blobs
        if own_group == group:
            for blob, data in _contents(clones.named(name), blobs):
                (folder / f"{blob[:16]}.md").write_text(data.decode(errors="replace"), "utf-8")


def _blobs(clone, commit):
    rows = subprocess.check_output(["git", "ls-tree", "-r", "-z", commit], cwd=clone, text=True)
    return {
        row.split()[2] for row in rows.split("\0") if row.endswith(SUFFIXES) and row[:2] == "10"
    }


def _contents(clone, blobs):
    asked = "\n".join(blobs).encode()
    out = subprocess.check_output(["git", "cat-file", "--batch"], cwd=clone, input=asked)
    at = 0
    while at < len(out):
        end = out.index(b"\n", at)
        header, at = out[at:end].decode().split(), end + 1
        if header[1] == "blob":
            yield header[0], out[at : at + int(header[2])]
            at += int(header[2]) + 1
