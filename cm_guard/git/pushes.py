"""What a push would send."""

import os
from typing import NamedTuple

from cm_guard.base import processes
from cm_guard.git import addresses, versions
from cm_guard.git.runner import Git

# Options of `git push` that take no separate value, and whose effect on what is sent is known.
_PLAIN_OPTIONS = (
    *("-u", "-q", "-v", "-f", "-n", "--", "--set-upstream", "--quiet", "--verbose", "--force"),
    *("--force-with-lease", "--force-if-includes", "--dry-run", "--porcelain", "--progress"),
    *("--atomic", "--follow-tags", "--no-follow-tags", "--verify", "--recurse-submodules"),
    *("--tags", "--delete", "-d"),
)


class Push(NamedTuple):
    names: list[str]  # of the refs that the remote will get
    objects: list[str]  # what they point to: commits or tags
    known: list[str]  # arguments of `git rev-list` for what the remote has already

    def tips(self, git: Git) -> list[str]:
        """Return the commits that the refs lead to. A tag may lead to none."""
        return versions.commits_of(git, self.objects)

    def trees(self, git: Git) -> list[str]:
        """Return the trees that tags lead to without a commit."""
        asked = os.fsencode("".join(f"{name}^{{}}\n" for name in self.objects))
        rows = git("cat-file", "--batch-check=%(objecttype) %(objectname)", stdin=asked)
        return [row.split()[1] for row in rows.split("\n") if row.startswith("tree ")]


def described(git: Git, lines: str, remote: list[str]) -> Push:
    """Read a pre-push hook's input. `remote` is its arguments, a name and an address."""
    rows = [line.split()[-3:] for line in lines.splitlines() if line.strip()]
    sent = [(new, name) for new, name, _ in rows if new.strip("0")]
    had = versions.commits_of(git, [old for *_, old in rows if old.strip("0")])
    lacked = [name for _, name, old in rows if not old.strip("0")]
    known = [*had, *_fetched(git, remote, lacked)]
    return Push([name for _, name in sent], [new for new, _ in sent], known)


def inferred(git: Git, words: list[str] | None, remote: list[str], first: str = "") -> Push:
    """Work a push out from the `words` after `git push`, where git's own account is out of reach.

    `first` is a ref that is known to be sent. In doubt, every branch and tag counts as sent.
    """
    options = {word.partition("=")[0] for word in words or () if word.startswith("-")}
    target, *specs = [word for word in words or () if not word.startswith("-")] or [""]
    sources = [source for spec in specs if (source := spec.removeprefix("+").partition(":")[0])]
    is_plain = (
        words is not None
        and options.issubset(_PLAIN_OPTIONS)
        and not {":", "+:"}.intersection(specs)
        and (specs or not _pushes_several_by_default(git))
    )
    if is_plain and options & {"--delete", "-d"}:
        sources = []
    # A glob names no commit, and neither does a variable that the shell has yet to fill in.
    elif not is_plain or not all(map(git.commit, sources)):
        sources = _refs(git, "refs/heads", "refs/tags")
    elif "--tags" in options:
        sources += _refs(git, "refs/tags")
    elif not specs:
        sources = [first or "HEAD"]
    names = [name for name in (first, *sources) if name]
    if len(remote) != 2:
        remote = _remote(git, target)
    return Push(names, names, _fetched(git, remote, []))


def _refs(git: Git, *folders: str) -> list[str]:
    return git("for-each-ref", "--format=%(refname)", *folders).splitlines()


def _remote(git: Git, target: str) -> list[str]:
    """Return the name and the address that `git push TARGET` goes to."""
    if not target and (branch := git.maybe("symbolic-ref", "--quiet", "HEAD")):
        target = git("for-each-ref", "--format=%(push:remotename)", branch)
    name = target or "origin"
    return [name, git.maybe("remote", "get-url", "--push", "--", name) or name]


def _fetched(git: Git, remote: list[str], lacked: list[str]) -> list[str]:
    """Select the remote-tracking refs that came from the very address that is pushed to."""
    rows = (row.partition("\t") for row in git("remote", "--verbose").split("\n"))
    fetched = {name: rest.rpartition(" (fetch)")[0] for name, _, rest in rows if " (fetch)" in rest}
    if len(remote) == 2:
        same = [name for name in fetched if _place(fetched[name]) == _place(remote[1])]
    else:
        # Some hook managers pass no arguments on.
        same = list(fetched) if len(fetched) == 1 else []
    return [f"--remotes={name}" for name in same if not (lacked and _has_moved(git, name, lacked))]


def _has_moved(git: Git, remote: str, lacked: list[str]) -> bool:
    """Tell by a main branch that is missing there that `git remote set-url` outdated the refs."""
    prefix = f"refs/remotes/{remote}/"
    wanted = (prefix + name for name in ("HEAD", "main", "master"))
    refs = git("for-each-ref", "--format=%(refname) %(symref)", *wanted).split()
    return any(f"refs/heads/{ref.removeprefix(prefix)}" in lacked for ref in refs)


def _place(address: str) -> str:
    url = addresses.public(address)
    return addresses.over_https(url).removesuffix(".git") if url else os.path.realpath(address)


def _pushes_several_by_default(git: Git) -> bool:
    pattern = r"^(push\.default|remote\..*\.(push|mirror))$"
    rows = (git.maybe("config", "--get-regexp", pattern) or "").splitlines()
    return any(row.startswith("remote.") or row == "push.default matching" for row in rows)


def command_line() -> list[str] | None:
    """Return the words after `push` of the git that runs this hook, if the system tells."""
    import psutil

    git = processes.calling_git()
    try:
        words = git.cmdline() if git else []
    except psutil.Error:
        return None
    return words[words.index("push") + 1 :] if words.count("push") == 1 else None
