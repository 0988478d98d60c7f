"""Claude Code's hooks: save hand edits, and pass on the new brief when the context changes.

One runs for each prompt and shell command, so where nothing has changed it runs no git.
None ever blocks the agent or makes it take another turn.
"""

import json
import os
import sys

from cm_guard.base import cache, layout
from cm_guard.base.errors import CmError, describe
from cm_guard.contexts import view
from cm_guard.contexts.state import State
from cm_guard.git import quick

# In the common git directory: the context whose brief each recent conversation has.
_CONVERSATIONS = "cm/conversations"
# Claude Code shows the model only a preview of more than 10,000 UTF-16 units.
_LONGEST = 9_700
_CHANGED = "The branch or its context has changed, so cm-guard's earlier brief no longer applies."


def run(job: str) -> int:
    return respond(job, sys.stdin.buffer.read())


def respond(job: str, event: bytes) -> int:
    """Answer an event. Gemini CLI's have the same fields."""
    try:
        if answer := _answer(json.loads(event)):
            print(json.dumps(answer))
    except (OSError, ValueError, LookupError, TypeError) as error:
        print(f"cm: {job} failed ({type(error).__name__})", file=sys.stderr)
    return 0


def _answer(event: dict[str, str]) -> dict[str, object]:
    name, conversation = event["hook_event_name"], event["session_id"]
    git_dir, common_dir = _enter(event.get("cwd", "."))
    before = _shown(git_dir)
    remarks = "" if view.up_to_date(os.getcwd(), git_dir, common_dir) else _follow()
    if name in ("Stop", "PreCompact"):
        # This reaches the user and not the model.
        return {"systemMessage": remarks} if remarks else {}
    if "agent_id" in event:
        return {}  # What a subagent is told never reaches the main conversation.

    context, brief = _shown(git_dir)
    told = cache.load(f"{common_dir}/{_CONVERSATIONS}")
    known = told.get(conversation)
    if known != context:
        cache.keep(told, conversation, context)
        cache.dump(f"{common_dir}/{_CONVERSATIONS}", told)
    if name == "SessionStart" and not (known and event.get("source") == "resume"):
        # Claude Code reads its copy of the brief at this point, perhaps before it was renewed.
        known = context if before == (context, brief) else None
    if known == context or not brief:
        return {}
    fits = len(brief.encode("utf-16-le")) // 2 <= _LONGEST
    news = f"{_CHANGED}\n\n{brief}" if fits else f"{_CHANGED} Read {layout.BRIEF} now."
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": news}}


def _enter(folder: str) -> tuple[str, str]:
    """Go to the root of the worktree that the agent is in, if it is one of this project's."""
    own = _go_to_root(".")
    home = os.getcwd()
    if os.path.isdir(folder) and (other := _go_to_root(folder))[1] == own[1]:
        return other
    os.chdir(home)
    return own


def _go_to_root(folder: str) -> tuple[str, str]:
    os.chdir(folder)
    while not os.path.exists(".git") and not os.path.samefile(".", ".."):
        os.chdir("..")
    git_dir, common_dir = quick.directories()
    return os.path.realpath(git_dir), os.path.realpath(common_dir)


def _shown(git_dir: str) -> tuple[str, str]:
    """Return the context that the worktree shows, if any, and its brief."""
    shown = State(git_dir).shown
    if (
        shown
        and not os.path.islink(layout.CONTEXT_LINK)
        and (notice := cache.content(layout.BRIEF))
    ):
        return "", notice.decode(errors="replace")
    return (shown.context, shown.files.get(layout.BRIEF, b"").decode()) if shown else ("", "")


def _follow() -> str:
    """Save hand edits and renew the brief. Return what kept an edit from being saved."""
    from cm_guard import reports
    from cm_guard.base import config
    from cm_guard.contexts import refresh
    from cm_guard.git.project import Project

    try:
        project = Project.require()
        try:
            settings = project.settings()
        except CmError:
            settings = config.Settings()  # Git's hooks and every command say what is wrong.
        saved = refresh.follow(project, settings, lambda _: None, arrived=False)
    except (CmError, OSError) as error:
        return reports.remark(describe(error))
    if not saved.exit_code:
        return ""
    return f"cm: an edit of the context is not saved\n{reports.complaint(saved)}".strip()
