"""Where other machines can get cm-guard. It is not on PyPI, so that is always a git repository."""

import json
import re
from importlib import metadata
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from cm_guard.base.errors import CmError
from cm_guard.git import addresses
from cm_guard.git.runner import Git

# What fits these needs no escaping in YAML, a shell or a workflow expression.
_URL = r"(?:https?|ssh|git)://[\w.@-]+(?::\d+)?/[\w./~+%-]+|file:///(?:\w:)?[\w./~+%-]+"
_REF = r"(?:\w[\w./+-]*)?"


class Source(NamedTuple):
    """`url` holds no credentials."""

    url: str
    ref: str = "HEAD"

    @property
    def local(self) -> bool:
        return self.url.startswith("file:")

    @property
    def pinned(self) -> bool:
        return bool(re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", self.ref))

    def __str__(self) -> str:
        return f"{self.url} at {self.ref[:12] if self.pinned else self.ref}"


def find(given: str | None) -> Source | None:
    """Return the source that `--source URL[@REF]` gives, or else the one of this copy."""
    if given is None:
        return _installed()
    address, ref = _split(given.strip().removeprefix("git+"))
    url = _url(address, Path.cwd())
    if not url or not re.fullmatch(_REF, ref):
        raise CmError(
            "--source is not the address of a git repository",
            fix="give it as https://HOST/OWNER/REPOSITORY, with @COMMIT or @TAG if you like",
        )
    if not ref and url.startswith("file:"):
        ref = Git(_folder(url), foreign=True)("rev-parse", "--verify", "HEAD")
    # A bare address is where this copy was pushed to, so the commit that runs here is there too.
    return Source(url, ref) if ref else (_installed() or Source(url))._replace(url=url)


def _split(given: str) -> tuple[str, str]:
    # An `@` before the path ends a user's name, and one in the path starts the ref.
    start = re.match(r"\w+://[^/]*|[^/]*:|", given)
    path, _, ref = given[start.end() if start else 0 :].partition("@")
    return (given, "") if Path(given).is_dir() else ((start[0] if start else "") + path, ref)


def _url(address: str, base: Path) -> str | None:
    folder = base / address
    url = folder.resolve().as_uri() if address and folder.is_dir() else addresses.public(address)
    return url if url and re.fullmatch(_URL, url, re.ASCII) else None


def _folder(url: str) -> Path:
    return Path(url2pathname(urlsplit(url).path))


def _installed() -> Source | None:
    record = json.loads(metadata.distribution("cm-guard").read_text("direct_url.json") or "{}")
    if "vcs_info" in record and (url := _url(record["url"], Path.cwd())):
        return Source(url, record["vcs_info"]["commit_id"])
    return _checkout(_folder(record["url"])) if "dir_info" in record else None


def _checkout(folder: Path) -> Source | None:
    git = Git(folder, foreign=True)
    head = (folder / ".git").exists() and git.maybe("rev-parse", "--verify", "HEAD")
    if not head:
        return None
    url = _url(addresses.origin(git), folder)
    # Commits that were never pushed are of no use to another machine.
    theirs = git("for-each-ref", "--format=%(objectname)", "refs/remotes/origin").split()
    pushed = git.maybe("merge-base", head, *theirs)
    return Source(url, pushed) if url and pushed else Source(folder.as_uri(), head)
