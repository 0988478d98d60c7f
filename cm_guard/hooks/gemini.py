"""Gemini CLI's hooks. Its shell turns git's hook files off, and an older git has no other kind.

So before a command runs, this checks what its `git commit` or `git push` would send.
"""

import json
import os
import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from cm_guard.base.errors import describe
from cm_guard.hooks import agent

if TYPE_CHECKING:
    from cm_guard.git.project import Project

# Git's own options that take the next word as their value.
_WITH_VALUE = ("-C", "-c", "--git-dir", "--work-tree", "--namespace")
_HARMLESS = ("add", "commit", "diff", "fetch", "log", "push", "show", "status")
_UNCHECKED = ("--no-verify", "-f", "--force")
# A continued line, `2>&1` and `>/dev/null`. A redirection that writes a file stays a word.
_WITHOUT_EFFECT = r"\\\n|\s\d?>&\d|\s[\d&]?>\s*/dev/null"
_IN_STORE = "This is cm-guard's store. Use `cm save` and `cm sync`, which check it for secrets."
_PUSH_ALONE = (
    "cm-guard checks a push for secrets before the command starts, and can't tell what the first "
    "part of this one would add. Nothing was run. Run it without `git push`, then push separately."
)
_STAGE_APART = (
    "If that file is not meant for the commit, run `git add` and `git commit` separately."
)


class Step(NamedTuple):
    """One simple command. `verb` is git's subcommand, or "" for another program."""

    folder: Path
    verb: str
    words: list[str]


def run(job: str) -> int:
    raw = sys.stdin.buffer.read()
    event = json.loads(raw)
    if event.get("hook_event_name") != "BeforeTool":
        return agent.respond(job, raw)
    try:
        reason = _objection(event.get("tool_input", {}), Path(event.get("cwd", ".")))
    except Exception as error:  # Nothing was checked, so the command must not run.
        from cm_guard import reports

        reason = reports.remark(describe(error))
    if reason:
        print(json.dumps({"decision": "deny", "reason": reason}))
    return 0


def _objection(call: dict[str, Any], root: Path) -> str:
    command = str(call.get("command", ""))
    if "git" not in command or not ("commit" in command or "push" in command):
        return ""
    steps = list(_steps(command, root / (call.get("dir_path") or ".")))
    for n, step in enumerate(steps):
        if step.verb not in ("commit", "push") or "--no-verify" in step.words:
            continue
        if not (project := _unguarded_project(step)):
            continue
        if project.root == project.store_home.resolve():
            reason = _IN_STORE
        elif step.verb == "commit":
            reason = _to_commit(step, command if n else "")
        elif all(map(_is_harmless, steps[:n])):
            reason = _to_push(step)
        else:
            reason = _PUSH_ALONE
        if reason:
            return reason
    return ""


def _is_harmless(step: Step) -> bool:
    """Return whether a push after this step can hold only what has been checked already."""
    unchecked = any(word in _UNCHECKED or word.startswith(">") for word in step.words)
    return step.verb in _HARMLESS and not unchecked


def _steps(command: str, folder: Path) -> Iterator[Step]:
    outside: list[Path] = []  # A `cd` lasts only as long as its parentheses.
    for words in _simple_commands(command):
        if words == ["("]:
            outside.append(folder)
            continue
        if words == [")"]:
            folder = outside.pop() if outside else folder
            continue
        if words[0] == "cd" and len(words) == 2:
            folder = folder / os.path.expanduser(words[1])
            continue
        programs = [os.path.basename(word) for word in words]
        if programs[0] in ("sh", "bash", "zsh") and len(words) > 2:
            # The script is among the options, as in `bash -e -o pipefail -c SCRIPT`.
            after_c = [
                n + 1 for n, word in enumerate(words[:-1]) if re.fullmatch(r"-\w*c\w*", word)
            ]
            yield from _steps(words[after_c[0] if after_c else 2], folder)
            continue
        rest = words[programs.index("git") + 1 :] if "git" in programs else []
        here = folder
        while rest and rest[0].startswith("-"):
            if rest[0] == "-C" and rest[1:]:
                here = here / os.path.expanduser(rest[1])
            rest = rest[2:] if rest[0] in _WITH_VALUE else rest[1:]
        yield Step(here, rest[0] if rest else "", rest[1:])


def _simple_commands(command: str) -> list[list[str]]:
    """Split a command line at `&&`, `;`, `|` and line ends. A parenthesis stands alone."""
    plain = re.sub(_WITHOUT_EFFECT, " ", command)
    reader = shlex.shlex(plain, posix=True, punctuation_chars="();|&\n")
    reader.whitespace, reader.whitespace_split, reader.commenters = " \t\r", True, ""
    try:
        words = list(reader)
    except ValueError:
        # A here-document may hold an odd number of quotes.
        words = re.findall(r"[();|&\n]|[^\s();|&]+", plain)
    found: list[list[str]] = [[]]
    for word in words:
        if word and not word.strip("();|&\n"):
            found += [[mark] for mark in word if mark in "()"]
            found.append([])
        else:
            found[-1].append(word)
    return [words for words in found if words]


def _unguarded_project(step: Step) -> "Project | None":
    """Go to a step's folder. Return its project if that uses cm, and git's hook won't run."""
    from cm_guard.git.project import Project
    from cm_guard.hooks.common import find_project, project_and_settings
    from cm_guard.install import config_hooks

    if step.folder.is_dir():
        os.chdir(step.folder)
        find_project.cache_clear()
        project_and_settings.cache_clear()
    project = Project.find(Path.cwd())
    if not project or not (project.common_dir / "cm" / "run").exists():
        return None
    return None if f"pre-{step.verb}" in config_hooks.running(project) else project


def _to_commit(step: Step, earlier_commands: str) -> str:
    from cm_guard import reports, secrets
    from cm_guard.base.finding import Result, sum_up
    from cm_guard.hooks import gate
    from cm_guard.hooks.common import project_and_settings
    from cm_guard.notes import guarded
    from cm_guard.secrets import scan

    project, settings = project_and_settings()
    git = project.git
    staged = scan.staged(git, *guarded.staged(project, settings.notes), scan.Gate.of(project))
    if staged.exit_code:
        return reports.complaint(staged)
    if not earlier_commands and _takes_only_the_index(step.words):
        return ""
    # The command may write a note before it commits.
    written = Result(0, secrets.findings("(this command)", earlier_commands))
    edited = git.fields("ls-files", "-z", "--modified", "--others", "--exclude-standard")
    unstaged = sum_up([gate.in_worktree(edited), written])
    return reports.complaint(unstaged) + _STAGE_APART if unstaged.exit_code else ""


def _takes_only_the_index(words: list[str]) -> bool:
    rest = iter(words)
    for word in rest:
        if word in ("-m", "-qm", "--message", "-F"):
            next(rest, None)
        elif word not in ("-q", "-s", "--amend", "--no-edit", "--quiet", "--signoff"):
            return False
    return True


def _to_push(step: Step) -> str:
    from cm_guard import reports
    from cm_guard.git import pushes
    from cm_guard.git.runner import Git
    from cm_guard.hooks import gate

    git = Git(Path.cwd())
    push = pushes.inferred(git, step.words, remote=[])
    found = gate.pushed(git, push)
    return reports.complaint(found) if found.exit_code else ""
