"""The addresses of remotes, in forms that can be written down and shown."""

import os
import re

from cm_guard.base import processes
from cm_guard.git.runner import Git

GITHUB = "https://github.com"


def origin(git: Git) -> str:
    return git.maybe("config", "--get", "remote.origin.url") or ""


def public(address: str) -> str | None:
    """Return a remote's address as a URL without credentials, or None if it is a plain path."""
    if os.path.splitdrive(address)[0]:
        return None
    if short := re.fullmatch(r"([^/:]+):(?!//)/?(.+)", address):
        address = f"ssh://{short[1]}/{short[2]}"
    if not (parts := re.match(r"(\w+)://(?:([^/]*)@)?([^?#]*)", address)):
        return None
    scheme, login, rest = parts.groups()
    # Over SSH the name picks an account, as in `git@`. Over HTTP it is often the token itself.
    user = f"{login.partition(':')[0]}@" if login and scheme == "ssh" else ""
    return f"{scheme}://{user}{rest.rstrip('/')}"


def over_https(url: str) -> str:
    """Return where a forge serves an SSH repository to those who have no key."""
    return re.sub(r"^ssh://(?:[^/]*@)?([^/:]*)(?::\d+)?", r"https://\1", url)


def on_github(address: str, server: str = GITHUB) -> str | None:
    """Return OWNER/REPOSITORY if the address is on this GitHub server."""
    url = over_https(public(address) or "").removesuffix(".git")
    found = re.fullmatch(rf"{re.escape(server)}/([\w.-]+/[\w.-]+)", url, re.IGNORECASE)
    return found[1] if found else None


def canonical(address: str) -> tuple[str, str] | None:
    """Return the host and path that all spellings of an address share, or None for a local one."""
    url = public(address) or ""
    parts = re.fullmatch(r"(\w+)://(?:[^/]*@)?([^/]*?)(?::\d*)?/+(.+)", url)
    if not parts or parts[1] == "file":
        return None
    scheme, host, path = parts.groups()
    host = (_behind_alias(host) if "ssh" in scheme else host).lower()
    # Forges serve one repository at ssh.github.com too, and at Azure's `v3/` and `_git/`.
    host = re.sub(r"^(?:www|ssh|altssh)\.(?=.+\.)", "", host)
    path = re.sub(r"^(?:v3|scm|~)/(?=.+/)|^~/|(?<=/)_git/|/?\.git$", "", path)
    return host, path


def _behind_alias(host: str) -> str:
    """Return the host that the user's SSH configuration means by a name. Nothing is contacted."""
    settings = os.path.expanduser("~/.ssh/config")
    if not os.path.isfile(settings):
        return host
    options = ["-G", "-F", settings, "-o", "CanonicalizeHostname=no", "--", host]
    try:
        said = processes.output_of("ssh", options)
    except OSError:
        return host
    found = re.search(r"(?m)^hostname (\S+)", os.fsdecode(said))
    return found[1] if found else host
