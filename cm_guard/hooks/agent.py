"""The agents' hooks: pass on a changed brief, and ask for a save.

One runs for each prompt and shell command, so where nothing has changed it runs no git.
"""

import json
import os
import re
import sys

from cm_guard.base import cache, layout
from cm_guard.base.errors import CmError, describe
from cm_guard.contexts import kept_marks, view
from cm_guard.contexts.state import State
from cm_guard.git import quick, standing
from cm_guard.hooks import dialects
from cm_guard.hooks.conversation import Conversation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from cm_guard.base.config import Settings
    from cm_guard.git.project import Project

    Event = dict[str, Any]

_STARTS = ("SessionStart", "UserPromptSubmit", "BeforeAgent")
_STOPS = ("Stop", "AfterAgent")
_NO_CONTEXT = "none"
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


class _Shown:
    """The context that the worktree shows, if any, its brief, and its sources' checksum."""

    def __init__(self, git_dir: str) -> None:
        self.state = State(git_dir)
        self.view = self.state.shown
        self.context, self.brief, self.sources = "", "", b""
        if not self.view:
            return
        is_withdrawn = cache.content(layout.IN_USE) == layout.NOTHING_IN_USE
        is_missing = is_withdrawn or not os.path.isdir(self.view.context)
        if is_missing and (notice := cache.content(layout.BRIEF)):
            self.brief, self.sources = notice.decode(errors="replace"), cache.checksum(notice)
        else:
            self.context = self.view.context
            self.brief = self.view.files.get(layout.BRIEF, b"").decode()
            self.sources = cache.checksum(ascii(self.view.sources).encode())

    @property
    def lacks_reviews(self) -> bool:
        return bool(self.view and kept_marks.are_carried(self.state, self.view.commit))

    def is_as(self, other: "_Shown") -> bool:
        return (self.context, self.brief, self.sources) == (
            other.context,
            other.brief,
            other.sources,
        )


def _answer(job: str, event: "Event") -> dict[str, object]:
    name, dialect = event["hook_event_name"], dialects.BY_JOB[job]
    git_dir, common_dir = _enter(event.get("cwd", "."))
    before = shown = _Shown(git_dir)
    remarks = ""
    # A commit leaves the brief's reviews for later. Nobody waits for a tool between two turns.
    is_due = name in (*_STARTS, *_STOPS) and shown.lacks_reviews
    if is_due or not (shown.view and view.holds(os.getcwd(), git_dir, common_dir, shown.view)):
        remarks = _follow(anew=is_due, may_complain=name in (*_STOPS, "PreCompact"))
        shown = _Shown(git_dir)
    # This reaches the user and not the model.
    to_user: dict[str, object] = {"systemMessage": remarks} if remarks else {}
    # What a subagent is told never reaches the main conversation.
    if "agent_id" in event or name == "PreCompact":
        return to_user

    # The job is in the key since Copilot also runs Claude Code's hooks, and ignores their answers.
    conversation = Conversation(common_dir, f"{job} {event['session_id']}")
    if name == "PostCompact":
        answer = _save_summary(event.get("compact_summary") or "", conversation.worked_in)
        if conversation.context in ("", shown.context):
            _record(conversation, _Shown(git_dir))
    elif name in _STOPS:
        answer = _on_stop(dialect, event, conversation, git_dir, _head(git_dir, common_dir))
    else:
        # A turn goes on after a compaction, and Qwen Code reports tools' results as empty prompts.
        if name in _STARTS and event.get("source") != "compact" and event.get("prompt") != "":
            conversation.begin_turn(git_dir, _head(git_dir, common_dir))
        has_it = shown.is_as(before) and _has_just_read_it(dialect, event, conversation)
        answer = {} if has_it else _news(dialect, event, conversation, shown)
        _record(conversation, shown)
    if name != "PostCompact" and event.get("source") != "compact":
        conversation.worked_in = conversation.context
    # No question goes out unless it is recorded, so none is asked twice.
    conversation.save()
    return to_user | answer


def _on_stop(
    dialect: dialects.Dialect, event: "Event", conversation: Conversation, git_dir: str, head: str
) -> dict[str, object]:
    is_flagged = event.get("stop_hook_active")
    is_again = is_flagged if dialect.flags_repeated_stop else conversation.was_asked
    may_ask = not is_again and conversation.has_committed(git_dir, head)
    conversation.was_asked = may_ask and _has_unsaved_commits()
    conversation.begin_turn(git_dir, head)
    return dialect.question(_QUESTION) if conversation.was_asked else {}


def _has_just_read_it(
    dialect: dialects.Dialect, event: "Event", conversation: Conversation
) -> bool:
    """Return whether the agent loads its copy of the brief at this point."""
    if event["hook_event_name"] != "SessionStart":
        return not dialect.reports_every_start and not conversation.context
    source = event.get("source")
    if source in ("compact", "clear") and not dialect.rereads_brief_after_compaction:
        conversation.context = ""  # All that it has left is the brief that it started with.
        return False
    return not (source == "resume" and conversation.context)


def _news(
    dialect: dialects.Dialect, event: "Event", conversation: Conversation, shown: _Shown
) -> dict[str, object]:
    """Return the answer that gives the brief to a conversation that needs it."""
    if not shown.brief:
        return {}
    is_same_context = conversation.context == (shown.context or _NO_CONTEXT)
    # A commit alone changes a brief too: its stale marks, and what the budget has room for.
    is_renewed = conversation.sources != shown.sources and conversation.brief != _lasting(shown)
    if is_same_context and not is_renewed:
        return {}
    if is_same_context and conversation.wrote_it_all(_call(event), *_sources(shown)):
        return {}
    why = _RENEWED if is_same_context else _SWITCHED
    rest = (
        f"\n\n{shown.brief}" if dialect.has_room_for(shown.brief) else f" Read {layout.BRIEF} now."
    )
    return dialect.to_model(event["hook_event_name"], why + rest)


def _record(conversation: Conversation, shown: _Shown) -> None:
    """Record that the conversation has this brief."""
    context = shown.context or _NO_CONTEXT
    if (conversation.context, conversation.sources) != (context, shown.sources):
        conversation.note_sources(*_sources(shown))
    conversation.context, conversation.sources = context, shown.sources
    conversation.brief = _lasting(shown)


def _lasting(shown: _Shown) -> bytes:
    return cache.checksum(standing.settled(shown.brief).encode())


def _sources(shown: _Shown) -> tuple[str, bytes]:
    """Return the context's text, and a checksum of the brief's other sources."""
    if not shown.view or not shown.context:
        return "", b""
    text = cache.content(f"{shown.context}/{layout.CONTEXT}").decode(errors="replace")
    return text, view.beside_the_context(os.getcwd(), shown.view)


def _call(event: "Event") -> str:
    """Return the tool call that an event follows, with its named arguments as options."""
    given = event.get("tool_input")
    words = [event.get("tool_name", "")]
    for key, value in given.items() if isinstance(given, dict) else [("input", given)]:
        for item in filter(None, value if isinstance(value, list) else [value]):
            words += [f"--{key}", item]
    return " ".join(map(str, words))


def _has_unsaved_commits() -> bool:
    from cm_guard.contexts.workspace import Workspace
    from cm_guard.store import Store

    project, settings = _project()
    workspace = Workspace(project, settings, Store(project.store_home), [], may_write=False)
    return settings.ask_to_save and workspace.work.standing().unsaved > 0


def _save_summary(summary: str, folder: str) -> dict[str, object]:
    """Save it in the context that the conversation was about, whatever is checked out by now."""
    from cm_guard import reports
    from cm_guard.base.finding import Refused
    from cm_guard.contexts import actions, locking, showing
    from cm_guard.recall.capture import clip

    # Claude Code passes on the model's whole answer, in which a draft comes first.
    summary = re.sub(r"(?s)\A\s*<analysis>.*?</analysis>", "", summary).strip()
    summary = clip.clean(summary.removeprefix("<summary>").removesuffix("</summary>")).strip()
    if not summary:
        return {}
    try:
        with locking.locked(*_project(), patience=locking.Patience(10, 10)) as here:
            context = here.recorded(folder) if folder != _NO_CONTEXT else None
            if context and context != here.context and not context.exists:
                raise CmError("the conversation's context is gone", fix="save it with `cm save`")
            actions.save_compaction(here, context or here.context, summary)
            showing.refresh_files(here)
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


def _project() -> "tuple[Project, Settings]":
    from cm_guard.base.config import Settings
    from cm_guard.git.project import Project

    project = Project.require()
    try:
        return project, project.settings()
    except CmError:
        return project, Settings()  # Git's hooks and every command say what is wrong.


def _follow(*, anew: bool, may_complain: bool) -> str:
    """Take in edits and waiting saves, and renew the brief. Return what was not saved."""
    from cm_guard import reports
    from cm_guard.contexts import refresh

    remarks: list[str] = []
    before = (lambda here: view.outdate(here.state)) if anew else None
    try:
        saved = refresh.follow(*_project(), remarks.append, arrived=False, before=before)
    except (CmError, OSError) as error:
        return reports.remark(describe(error)) if may_complain else ""
    lines = [reports.remark(remark) for remark in remarks if not remark.startswith("now in ")]
    if saved.exit_code and may_complain:
        lines.append(f"cm: an edit of the context is not saved\n{reports.complaint(saved)}")
    return "\n".join(lines).strip()
