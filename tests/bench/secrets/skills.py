"""The Markdown and rule files of the repositories in skills.txt, from CM_BENCH_CLONES."""

from pathlib import Path

from cm_guard.git import objects, versions
from cm_guard.git.runner import Git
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
        git = Git(clones.named(name), foreign=True)
        held = versions.in_commit(git, commit)
        blobs = list({v.blob for v in held if v.is_file and v.path.endswith(SUFFIXES)} - seen)
        seen.update(blobs)
        if own_group == group:
            for blob, data in zip(blobs, objects.blobs(git, blobs), strict=True):
                if data is not None:
                    (folder / f"{blob[:16]}.md").write_text(data.decode(errors="replace"), "utf-8")
