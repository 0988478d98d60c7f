"""The addresses of remotes, in forms that can be written down and shown."""

import re

from cm_guard.git.runner import Git

GITHUB = "https://github.com"


def origin(git: Git) -> str:
    return git.maybe("config", "--get", "remote.origin.url") or ""


def public(address: str) -> str | None:
    """Return a remote's address as a URL without credentials, or None if it is a plain path."""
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
