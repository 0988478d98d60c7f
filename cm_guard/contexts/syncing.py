"""A whole sync: save every edit, exchange with the remote, and renew each worktree's files."""

from collections.abc import Callable
from contextlib import suppress

from cm_guard import secrets
from cm_guard.base import layout
from cm_guard.base.errors import CmError, describe
from cm_guard.base.finding import Refused, Result, sum_up
from cm_guard.contexts import membership
from cm_guard.contexts.locking import Say
from cm_guard.contexts.refresh import after_a_sync, record_everything, refresh, refresh_everywhere
from cm_guard.git import clones
from cm_guard.git.project import Project
from cm_guard.store import Store, edits, sync
from cm_guard.store.sync import exchange, last

# Shows why something was refused, and returns the exit code.
Complain = Callable[[Result], int]


def run(
    store: Store,
    project: Project | None,
    *,
    remote: str | None,
    timeout: float,
    say: Say,
    complain: Complain,
) -> int:
    """Sync, record how that went, and return the exit code."""
    remarks: list[str] = []
    results = [refresh(project, say)] if project else []
    refresh_everywhere(store, remarks.append, in_each_clone=record_everything)
    unsaved = complain(sum_up([*results, edits.save_store(store, remarks)]))
    known = membership.hints(project, store) if project else []
    is_first = not sync.remote_url(store)
    root = clones.root_of(project) if project else ""
    try:
        outcome = exchange.exchange(store, remote, timeout, root)
    except (CmError, OSError) as error:
        with suppress(OSError):
            record_failure(store, error)
        raise
    finally:
        refresh_everywhere(store, remarks.append, in_each_clone=after_a_sync)
        for remark in dict.fromkeys(remarks):
            say(remark)
    if project and not outcome.parted:
        project.forget()
        for hint in set(membership.hints(project, store)) - set(known):
            say(hint)
    withheld = complain(outcome.withheld)
    for own, shared in outcome.parted:
        ours, theirs = (membership.handle(store, folder) for folder in (own, shared))
        say(
            f"version 0.1 took {ours} and another machine's {theirs} for one project, and each now "
            f"has its own notes; if they are one, run `cm init --project {theirs}` in {ours}"
        )
    for name in outcome.deleted:
        say(f"another machine deleted {name}; `cm log` and `cm restore REV` undo that")
    for context in dict.fromkeys(outcome.conflicts):
        file = context.folder / (layout.RULES if context.holds_rules else layout.CONTEXT)
        say(f"both sides changed {file}; delete one of each `[sync conflict` pair, then save")
    sent = "nothing was sent" if withheld else f"sent {outcome.sent}"
    is_news = withheld or outcome.received or outcome.sent
    say(f"saves received {outcome.received}, {sent}" if is_news else "already in sync")
    if is_first:
        say("the remote is remembered, so plain `cm sync` does this from now on")

    if withheld:
        last.record(store, "the secret gate held the saves back")
    elif unsaved:
        last.record(store, "an edit could not be saved, and was not sent")
    elif outcome.conflicts:
        last.record(store, "both sides changed one item, and both versions are kept")
    else:
        last.record(store, "")
    return max(unsaved, withheld, bool(outcome.conflicts))


def record_failure(store: Store, error: Exception) -> None:
    problem = error.problem if isinstance(error, CmError) else describe(error)
    if isinstance(error, Refused):
        problem = "the secret gate refused a note"
    last.record(store, secrets.redact(problem or type(error).__name__))
