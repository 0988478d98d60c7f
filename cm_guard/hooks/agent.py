"""The agents' hooks: pass on a changed brief, and ask for a save.

One runs for each prompt and shell command, so where nothing has changed it runs no git.
"""

import json
import os
import re
import sys

from cm_guard.base import cache, layout
from cm_guard.base.errors import CmError, describe
from cm_guard.contexts import view
from cm_guard.contexts.state import State
from cm_guard.git import quick, standing
from cm_guard.hooks.conversation import Conversation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from cm_guard.base.config import Settings
    from cm_guard.git.project import Project

    Event = dict[str, Any]

_CLAUDE, _CODEX, _GEMINI = "agent-claude", "agent-codex", "agent-gemini"
_COPILOT, _QWEN = "agent-copilot", "agent-qwen"
_STARTS = ("SessionStart", "UserPromptSubmit", "BeforeAgent")
_STOPS = ("Stop", "AfterAgent")
# Claude Code shows only a preview of more than 10,000 UTF-16 units, and Codex of 2,500 tokens.
_LONGEST = 9_700
_SWITCHED = "The branch or its context has changed, so cm-guard's earlier brief no longer applies."
_RENEWED = "The notes were changed from elsewhere, so this replaces cm-guard's earlier brief."
_QUESTION = (
    "cm-guard: you have committed, and saved nothing since. The next session will know only what"
    " is saved, so before you stop, run one `cm save` with whichever of these the brief lacks:"
    ' --goal "what this branch is for", --decision "what you chose, and why" (one for each),'
    ' --todo "the next step", --done "words of a to-do that you finished". Leave out what the'
    " commits already say. If nothing is lacking, just stop; you won't be asked again."
)


def run(job: str) -> int:
    return respond(job, sys.stdin.buffer.read())


def respond(job: str, event: bytes) -> int:
    try:
        if answer := _answer(job, json.loads(event)):
            print(json.dumps(answer))
    except (CmError, OSError, ValueError, LookupError, TypeError) as error:
        print(f"cm: {job} failed ({type(error).__name__})", file=sys.stderr)
    return 0


def _answer(job: str, event: "Event") -> dict[str, object]:
    name, id = event["hook_event_name"], event["session_id"]
    git_dir, common_dir = _enter(event.get("cwd", "."))
    before = _shown(git_dir)
    remarks = ""
    if not view.up_to_date(os.getcwd(), git_dir, common_dir):
        remarks = _follow(may_complain=name in (*_STOPS, "PreCompact"))
    # This reaches the user and not the model.
    to_user: dict[str, object] = {"systemMessage": remarks} if remarks else {}
    if "agent_id" in event:
        return {}  # What a subagent is told never reaches the main conversation.
    if name == "PreCompact":
        return to_user

    # Copilot runs Claude Code's hooks beside its own, and ignores what those say.
    conversation = Conversation(common_dir, f"{job} {id}")
    head = _head(git_dir, common_dir)
    answer: dict[str, object] = {}
    if name == "PostCompact":
        answer = _save_summary(event.get("compact_summary") or "")
        _news(conversation, git_dir, event, has_it=True)
    elif name in _STOPS:
        # Qwen Code sets this flag at every stop.
        is_again = conversation.was_asked if job == _QWEN else event.get("stop_hook_active")
        may_ask = not is_again and conversation.has_committed(git_dir, head)
        conversation.was_asked = may_ask and _has_unsaved_commits()
        conversation.begin_turn(git_dir, head)
        answer = _question(job) if conversation.was_asked else {}
    else:
        # A turn goes on after a compaction, and Qwen Code reports tools' results as empty prompts.
        if name in _STARTS and event.get("source") != "compact" and event.get("prompt") != "":
            conversation.begin_turn(git_dir, head)
        has_it = before == _shown(git_dir) and _has_just_read_it(job, event, conversation)
        if news := _news(conversation, git_dir, event, has_it=has_it):
            answer = _to_model(job, name, _fitted(job, *news))
    # No question goes out unless it is recorded, so none is asked twice.
    conversation.save()
    return to_user | answer


def _has_just_read_it(job: str, event: "Event", conversation: Conversation) -> bool:
    """Return whether the agent loads its copy of the brief at this point."""
    if event["hook_event_name"] != "SessionStart":
        return job == _QWEN and not conversation.context  # With `-p` it reports no start.
    source = event.get("source")
    if job != _CLAUDE and source in ("compact", "clear"):
        conversation.context = ""  # All that it has left is the brief that it started with.
        return False
    return not (source == "resume" and conversation.context)


def _news(
    conversation: Conversation, git_dir: str, event: "Event", *, has_it: bool
) -> tuple[str, str] | None:
    """Record that the conversation has the brief. Return why it needs it, and the brief, if so."""
    context, brief, sources = _shown(git_dir)
    text = cache.content(f"{context}/{layout.CONTEXT}").decode(errors="replace") if context else ""
    lasting = cache.checksum(standing.settled(brief).encode())
    is_same_context = conversation.context == (context or "none")
    # A commit alone changes a brief too: its stale marks, and what the budget has room for.
    is_renewed = conversation.sources != sources and conversation.brief != lasting
    why = ""
    if not is_same_context:
        why = _SWITCHED
    elif is_renewed and not conversation.wrote_it_all(_call(event), text):
        why = _RENEWED
    if conversation.sources != sources or not is_same_context:
        conversation.note_lines(text)
    conversation.context, conversation.brief = context or "none", lasting
    conversation.sources = sources
    return (why, brief) if why and brief and not has_it else None


def _call(event: "Event") -> str:
    """Return the name and the arguments of the tool call that an event follows."""
    given = event.get("tool_input")
    values = given.values() if isinstance(given, dict) else [given]
    texts = (text for value in values for text in (value if isinstance(value, list) else [value]))
    return " ".join(map(str, [event.get("tool_name", ""), *texts]))


def _fitted(job: str, why: str, brief: str) -> str:
    size = len(brief.encode()) if job == _CODEX else len(brief.encode("utf-16-le")) // 2
    # Gemini CLI takes any length, and reads no file that git ignores.
    if size <= _LONGEST or job == _GEMINI:
        return f"{why}\n\n{brief}"
    return f"{why} Read {layout.BRIEF} now."


def _to_model(job: str, event_name: str, text: str) -> dict[str, object]:
    if job == _COPILOT:
        return {"additionalContext": text}
    return {"hookSpecificOutput": {"hookEventName": event_name, "additionalContext": text}}


def _question(job: str) -> dict[str, object]:
    if job == _CLAUDE:
        return _to_model(
            job, "Stop", _QUESTION
        )  # It would show a `decision` to the user as an error.
    return {"decision": "deny" if job == _GEMINI else "block", "reason": _QUESTION}


def _has_unsaved_commits() -> bool:
    from cm_guard.contexts.workspace import Workspace
    from cm_guard.store import Store

    project, settings = _project()
    workspace = Workspace(project, settings, Store(project.store_home), [], may_write=False)
    return settings.ask_to_save and workspace.work.standing().unsaved > 0


def _save_summary(summary: str) -> dict[str, object]:
    from cm_guard import reports
    from cm_guard.base.finding import Refused
    from cm_guard.contexts import actions, refresh, workspace
    from cm_guard.recall.capture import clip

    # Claude Code passes on the model's whole answer, in which a draft comes first.
    summary = re.sub(r"(?s)\A\s*<analysis>.*?</analysis>", "", summary).strip()
    summary = clip.clean(summary.removeprefix("<summary>").removesuffix("</summary>")).strip()
    if not summary:
        return {}
    try:
        with workspace.locked(*_project(), patience=workspace.Patience(10, 10)) as here:
            actions.save(here, [("summary", summary)])
            if len(summary.encode()) > here.settings.summary_threshold // 2:
                actions.clear(here)  # It would overfill the context, and no brief has room for it.
            refresh.refresh_files(here)
    except (CmError, OSError, Refused) as error:
        why = "the context holds a secret" if isinstance(error, Refused) else describe(error)
        return {"systemMessage": reports.remark(f"the compaction's summary is not saved: {why}")}
    return {}


def _head(git_dir: str, common_dir: str) -> str:
    try:
        return quick.position(git_dir, common_dir)[1]
    except LookupError:
        return _project()[0].head or "none"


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


def _shown(git_dir: str) -> tuple[str, str, bytes]:
    """Return the context that the worktree shows, if any, its brief, and its sources' checksum."""
    if not (shown := State(git_dir).shown):
        return "", "", b""
    if not os.path.islink(layout.CONTEXT_LINK) and (notice := cache.content(layout.BRIEF)):
        return "", notice.decode(errors="replace"), cache.checksum(notice)
    brief = shown.files.get(layout.BRIEF, b"").decode()
    return shown.context, brief, cache.checksum(ascii(shown.sources).encode())


def _project() -> "tuple[Project, Settings]":
    from cm_guard.base.config import Settings
    from cm_guard.git.project import Project

    project = Project.require()
    try:
        return project, project.settings()
    except CmError:
        return project, Settings()  # Git's hooks and every command say what is wrong.


def _follow(*, may_complain: bool) -> str:
    """Take in edits and waiting saves, and renew the brief. Return what was not saved."""
    from cm_guard import reports
    from cm_guard.contexts import refresh

    remarks: list[str] = []
    try:
        saved = refresh.follow(*_project(), remarks.append, arrived=False)
    except (CmError, OSError) as error:
        return reports.remark(describe(error)) if may_complain else ""
    lines = [reports.remark(remark) for remark in remarks if not remark.startswith("now in ")]
    if saved.exit_code and may_complain:
        lines.append(f"cm: an edit of the context is not saved\n{reports.complaint(saved)}")
    return "\n".join(lines).strip()
