"""Making commits in the store from bytes in hand, and clearing what a killed git left."""

import io
import os
import re
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from cm_guard.base.errors import Busy
from cm_guard.git.runner import Git


def commit(
    git: Git, ref: str, parents: Sequence[str], message: str, files: Mapping[str, bytes | None]
) -> None:
    """Move `ref` to a new commit: the first parent with these files, where None deletes one.

    It holds exactly the bytes that were scanned, whatever an editor or the index holds by now.
    No hook runs and nothing is signed, so a missing key or identity stops no save.
    """
    identity = git.maybe("var", "GIT_COMMITTER_IDENT")
    identity = identity or f"cm-guard <cm-guard@localhost> {int(time.time())} +0000"
    stream = [os.fsencode(f"commit {ref}\ncommitter {identity}\n"), _data(os.fsencode(message))]
    for verb, parent in zip(("from", "merge"), parents, strict=False):
        stream.append(os.fsencode(f"{verb} {parent}^0\n"))
    for path, content in files.items():
        name = b'"%s"' % b"".join(b"\\%03o" % byte for byte in os.fsencode(path))
        stream.append(b"D %s\n" % name if content is None else b"M 644 inline %s\n" % name)
        stream.append(b"" if content is None else _data(content))
    _import(git, stream)


def rewrite(
    git: Git,
    revisions: list[str],
    ref: str,
    change: Callable[[bytes], bytes],
    rename: Callable[[bytes], bytes],
    without: str,
) -> None:
    """Copy commits to `ref`. `change` gets each text and person, `rename` each part of a path.

    The copies are `without` one file.
    """
    export = io.BytesIO(
        git.raw("fast-export", "--reference-excluded-parents", "--reencode=yes", *revisions)
    )
    stream = []
    while line := export.readline():
        verb, _, rest = line.partition(b" ")
        if verb == b"data":
            content = change(export.read(int(rest)))
            stream.append(b"data %d\n%s" % (len(content), content))
        elif verb in (b"author", b"committer"):
            name, mark, address = rest.partition(b" <")
            stream.append(b"%s %s%s%s" % (verb, change(name), mark, address))
        elif verb in (b"M", b"D"):
            # `M MODE ID PATH` or `D PATH`, where the path may stand in quotes.
            *before, path = line.split(b" ", 3 if verb == b"M" else 1)
            renamed = re.sub(rb'[^/"\n]+', lambda part: rename(part[0]), path)
            if path != f"{without}\n".encode():
                stream.append(b" ".join([*before, renamed]))
        else:
            stream.append(
                b"%s %s\n" % (verb, ref.encode()) if verb in (b"commit", b"reset") else line
            )
    _import(git, stream)


def _import(git: Git, stream: list[bytes]) -> None:
    # With `--done`, a stream that a crash cut short changes nothing.
    git.raw("fast-import", "--quiet", "--done", stdin=b"".join([*stream, b"done\n"]))


def _data(content: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(content), content)


def tree(git: Git, revision: str | None, *folders: str) -> dict[str, str]:
    """Return the id of each regular file in a commit, by path."""
    rows = git.fields("ls-tree", "-rz", revision, "--", *folders) if revision else []
    entries = (row.split("\t", 1) for row in rows if row.startswith("100"))
    return {path: about.split()[2] for about, path in entries}


def changed(git: Git, old: str | None, new: str) -> list[str]:
    """Return the paths that differ between two commits, or all of `new` if there is no `old`."""
    return sorted({path for path, _ in tree(git, old).items() ^ tree(git, new).items()})


def clear_dead_locks(repository: Path, patience: float) -> None:
    """Remove the lock files of a git that was killed, and wait for one that is alive."""
    deadline = time.monotonic() + patience
    while locks := _locks(repository / ".git"):
        seen = {lock: _identity(lock) for lock in locks}
        owner = _owner(repository.resolve(), {str(lock.resolve()) for lock in locks})
        if owner is None:
            # A git that started during the search has made a lock of its own, which stays.
            for lock in (lock for lock in locks if _identity(lock) == seen[lock]):
                lock.unlink(missing_ok=True)
        elif time.monotonic() > deadline:
            raise Busy(f"process {owner}", locks[0])
        else:
            time.sleep(0.05)


def _locks(git_dir: Path) -> list[Path]:
    # Unlike `rglob`, this survives a folder that git removes meanwhile.
    refs = (Path(folder, name) for folder, _, names in os.walk(git_dir / "refs") for name in names)
    return [file for file in (*git_dir.iterdir(), *refs) if file.suffix == ".lock"]


def _identity(lock: Path) -> tuple[int, int] | None:
    try:
        status = lock.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_ctime_ns


def _owner(repository: Path, locks: set[str]) -> int | None:
    import psutil

    # Git's lock files name no process, and `git commit` closes its own while the editor is open.
    for process in psutil.process_iter(["name", "cwd"]):
        name, cwd = process.info["name"] or "", process.info["cwd"]
        try:
            in_store = cwd and Path(cwd).is_relative_to(repository)
            if (in_store and name.startswith("git")) or any(
                file.path in locks for file in process.open_files()
            ):
                return int(process.pid)
        except psutil.Error:
            continue
    return None
