"""Writing the GitHub Actions workflow that checks a project's notes."""

import hashlib
import json
import re
import textwrap

from cm_guard.base import atomic, files, paths
from cm_guard.git import addresses
from cm_guard.git.project import Project
from cm_guard.install import source as sources
from cm_guard.install.source import Source

FILE = ".github/workflows/cm-guard.yml"
_AGAIN = "`cm init --ci github --source URL[@COMMIT]`"
# Where either form of `_steps` names its version.
_PIN = re.compile(r'/ci@(\S+)|SOURCE: ".+"\s+REF: "(.+)"')


def add(project: Project, source: str | None) -> list[str]:
    """Write the workflow, unless the user has changed it, and return what to tell them."""
    found = sources.find(source)
    if found and found.local and source is None:
        found = None
    file = paths.writable(project.root, FILE)
    old = "" if file.is_symlink() else files.read_or_empty(file).replace("\r\n", "\n")
    if file.is_symlink() or (old and old != _signed(old.partition("\n")[2])):
        return [f"left {FILE} alone, since it has been changed; delete it to get a new one"]
    if not found and (pin := _PIN.search(old)):
        return [
            f"{FILE} pins cm-guard at `{pin[1] or pin[2]}`, and upgrading `cm` doesn't change that",
            f"to raise it, run {_AGAIN}",
        ]
    new = _signed(compose(_steps(found)))
    if new != old:
        atomic.write(file, new)
    done = f"{FILE} is up to date" if new == old else f"wrote {FILE}"
    if not found:
        return [
            f"{done}, but it can't run yet: GitHub needs an address to get cm-guard from",
            f"push your clone of cm-guard to where GitHub can read it, then run {_AGAIN}",
        ]
    if new == old:
        return [done]
    lines = [f"{done}, which runs cm-guard from {found}; commit it to the default branch"]
    if found.local:
        lines.append(f"only a runner on this machine can read that; for others, run {_AGAIN}")
    if not found.pinned:
        lines.append(f"`{found.ref}` can be moved to other code; to pin a commit, run {_AGAIN}")
    return lines


def compose(steps: str) -> str:
    """Return the workflow, with these steps after each job's checkout."""
    return _template("workflow.yml").replace("      # STEPS\n", textwrap.indent(steps, " " * 6))


def _steps(source: Source | None) -> str:
    if source and source.ref != "HEAD" and (repository := addresses.on_github(source.url)):
        return f"- uses: {repository}/ci@{source.ref}\n"
    url, ref = (addresses.over_https(source.url), source.ref) if source else ("", "HEAD")
    steps = _template("fetch-steps.yml")
    return steps.replace('REF: ""', f"REF: {json.dumps(ref)}").replace(
        'SOURCE: ""', f"SOURCE: {json.dumps(url)}"
    )


def _template(name: str) -> str:
    return paths.shipped(f"ci/{name}").read_text(encoding="utf-8")


def _signed(body: str) -> str:
    digest = hashlib.sha256(body.encode()).hexdigest()[:8]
    return f"# From `cm init --ci github`, which updates it until you edit it ({digest}).\n{body}"
