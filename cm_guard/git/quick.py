"""Git for the hot path, which has no time for `subprocess` and little for a process.

Where an answer is out of reach, as in a reftable repository, these raise OSError or
LookupError, and the hook takes the ordinary path.
"""

import os
import sys

from cm_guard.base import cache, layout

# In bytes. No stale check reads a larger file.
LARGEST_FILE = 2**20
OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
_LONGEST_ANSWER = 2**25
# In bytes. Git searches more refs than these faster than Python reads them.
_MOST_PACKED = 2**20


def directories() -> tuple[str, str]:
    """Return the git directory and the common one, for a hook, which starts at the root."""
    git_dir = os.environ.get("GIT_DIR", ".git")
    if pointer := _text(git_dir):
        git_dir = pointer.removeprefix("gitdir: ")
    return git_dir, os.path.join(git_dir, _text(f"{git_dir}/commondir"))


def chosen_store(common_dir: str) -> str:
    """Return the store that the user chose for a project, or "" for the default one."""
    # A shell without the CM_HOME that `cm init` saw must not start a second store.
    return os.environ.get("CM_HOME") or _text(f"{common_dir}/{layout.CHOSEN_STORE}")


def position(git_dir: str, common_dir: str) -> tuple[str | None, str]:
    """Return the checked-out branch, None if detached, and the commit."""
    head = _text(f"{git_dir}/HEAD")
    if head.isalnum():
        return None, head
    ref = head.removeprefix("ref: ")
    commit = commit_at(common_dir, ref)
    if not commit.isalnum() or not ref.startswith("refs/heads/"):
        raise LookupError(ref)
    return ref.removeprefix("refs/heads/"), commit


def commit_at(common_dir: str, ref: str) -> str:
    """Return what a ref's file or the packed refs say, or "" if neither has it."""
    if commit := _text(f"{common_dir}/{ref}"):
        return commit
    before, found, _ = f"{_text(f'{common_dir}/packed-refs')}\n".partition(f" {ref}\n")
    return before.rpartition("\n")[2] if found else ""


def first_ref(common_dir: str, names: list[str]) -> str | None:
    """Return the first of these refs that exists, or the one that it stands for."""
    stamp = cache.stamp(f"{common_dir}/packed-refs")
    if os.path.isdir(f"{common_dir}/reftable") or (stamp and stamp[1] > _MOST_PACKED):
        raise LookupError(names)
    packed = f"{_text(f'{common_dir}/packed-refs')}\n"
    for name in names:
        text = _text(f"{common_dir}/{name}")
        if text.startswith("ref: "):
            name = text.removeprefix("ref: ")
            text = _text(f"{common_dir}/{name}")
        if text or f" {name}\n" in packed:
            return name
    return None


def rebasing(git_dir: str) -> str | None:
    """Return the branch that a rebase in progress will end on."""
    ref = _text(f"{git_dir}/rebase-merge/head-name") or _text(f"{git_dir}/rebase-apply/head-name")
    return ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else None


def tag(branch: str) -> str:
    """Return what stands for a branch in cm's files, since its name may hold a secret."""
    return cache.checksum(os.fsencode(branch)).hex()


def identity(common_dir: str, branch_tag: str | None) -> bytes:
    """Return a checksum of all that git keeps about which project and context a branch has."""
    found = []
    for section in _text(f"{common_dir}/config").split("\n["):
        head, _, body = section.partition("\n")
        if head in ("cm]", 'remote "origin"]'):
            found.append(body)
        elif head.startswith('branch "'):
            name = head[8:-2].replace('\\"', '"')
            if tag(name) == branch_tag:
                found += [line for line in body.split("\n") if "cmcontext" in line]
                if "merge = " in body and f"merge = refs/heads/{name}\n" not in f"{body}\n":
                    found.append("It follows a branch of another name.")
                # A branch that takes another's place by force may leave the lines above alone.
                log = _text(f"{common_dir}/logs/refs/heads/{name}")
                found += [log[:300].partition("\n")[0], str(log.count("\tBranch: "))]
    return cache.checksum(os.fsencode("\n".join(found)))


def run(*args: str, stdin: bytes = b"") -> bytes:
    """`stdin` must fit a pipe. A partial clone fetches nothing for this."""
    variables = {key: value for key, value in os.environ.items() if "PATHSPECS" not in key}
    variables |= OFFLINE
    if sys.platform == "win32":
        from cm_guard.base import processes

        return processes.output_of("git", args, variables, stdin)
    question, asker = os.pipe()
    os.write(asker, stdin)
    os.close(asker)
    reader, writer = os.pipe()
    with open(reader, "rb") as output:
        try:
            # What git has to say of a failure, the ordinary path will hear again.
            streams: list[tuple[object, ...]] = [
                (os.POSIX_SPAWN_DUP2, question, 0),
                (os.POSIX_SPAWN_DUP2, writer, 1),
                (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
            ]
            child = os.posix_spawnp("git", ["git", *args], variables, file_actions=streams)
        finally:
            os.close(question)
            os.close(writer)
        answer = output.read(_LONGEST_ANSWER)
    if os.waitpid(child, 0)[1] or len(answer) == _LONGEST_ANSWER:
        raise OSError(f"git {args[0]} failed")
    return answer


def _text(file: str) -> str:
    return os.fsdecode(cache.content(file)).rstrip("\r\n")
