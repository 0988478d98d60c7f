"""What a commit changes, for the hot path."""

import os

from cm_guard.git import quick

# So few requests fit any system's pipe, so writing them never waits for git.
_BATCH = 30


class Change:
    """A staged path, with the ids of its file before and after, or "" where there is none."""

    def __init__(self, header: str, path: str) -> None:
        old_mode, new_mode, old, new, _ = header.removeprefix(":").split()
        self.path = path
        self.old, self.new = (name if name.strip("0") else "" for name in (old, new))
        self.is_submodule = "160000" in (old_mode, new_mode)


class Diff:
    """A rename is two `changes`."""

    def __init__(self, command: str, *sides: str) -> None:
        listed = quick.run(command, "-r", "--raw", "-z", "--no-renames", *sides, "--")
        fields = os.fsdecode(listed).split("\0")
        self.changes = list(map(Change, fields[:-1:2], fields[1::2]))
        self.paths = [change.path for change in self.changes]
        self.added = [change.path for change in self.changes if not change.old]
        self.deleted = [change.path for change in self.changes if not change.new]

    def edits(self) -> list[tuple[str, bytes, bytes]]:
        """Return each path that had a file, with its content before and after."""
        changes = [change for change in self.changes if change.old and not change.is_submodule]
        found = []
        for start in range(0, len(changes), _BATCH):
            batch = changes[start : start + _BATCH]
            texts = _blobs([name for c in batch for name in (c.old, c.new) if name]) | {"": b""}
            found += [
                (change.path, texts[change.old], texts[change.new])
                for change in batch
                if change.old in texts and change.new in texts
            ]
        return found


def staged() -> Diff:
    return Diff("diff-index", "--cached", "HEAD")


def between(old: str, new: str) -> Diff:
    return Diff("diff-tree", old, new)


def untracked() -> list[str]:
    listed = quick.run("ls-files", "-z", "--others", "--exclude-standard")
    return os.fsdecode(listed).split("\0")[:-1]


def _blobs(names: list[str]) -> dict[str, bytes]:
    """Return those of some files that are small enough to be read as code."""
    answer = quick.run("cat-file", "--batch", stdin="".join(f"{n}\n" for n in names).encode())
    found, at = {}, 0
    for name in names:
        start = answer.index(b"\n", at) + 1
        size = answer[at:start].split()[-1]
        if not size.isdigit():
            raise OSError(f"git lacks {name}")
        at = start + int(size) + 1
        if int(size) <= quick.LARGEST_FILE:
            found[name] = answer[start : at - 1]
    return found
