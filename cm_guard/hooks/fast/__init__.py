"""The hot path: a checkout or a commit that can be answered from what is cached.

Each module costs time here, so it imports next to nothing until a commit must be sifted.
"""

import os
import sys

from cm_guard.base import layout
from cm_guard.contexts import view
from cm_guard.contexts.state import State, View, lock
from cm_guard.git import quick

# What is left of pre-commit when nothing that is staged can be guarded.
PAST_THE_GATE = "pre-commit-of-code"
_GATE_ALONE = ("secrets", "pre-merge-commit")
_JOBS = ("post-checkout", "post-commit", "pre-commit", "stale", *_GATE_ALONE)
_DONE = None


def handle(job: str, args: list[str]) -> str | None:
    """Do a hook's job. Return None, or else the job that is left for the ordinary path."""
    if job == "post-checkout" and "0" in (*args[2:], os.environ.get("PRE_COMMIT_CHECKOUT_TYPE")):
        return _DONE  # Files were checked out, not a branch.
    if job not in _JOBS:
        return job
    git_dir, common_dir = quick.directories()
    if not os.path.exists(f"{git_dir}/{layout.STATE}"):
        return job
    try:
        with lock(git_dir, patience=0):
            state = State(git_dir)
            branch, commit = quick.position(git_dir, common_dir)
            if not job.startswith("post-"):
                left = _check(state, commit, job, args)
            elif _follow(state, common_dir, branch, commit, checkout=job == "post-checkout"):
                left = _DONE
            else:
                left = job
            if left != job:
                state.save()
            return left
    except Exception:
        return job  # The ordinary path copes, or says what is wrong.


def _check(state: State, head: str, job: str, named: list[str]) -> str | None:
    from cm_guard.git import diffs
    from cm_guard.hooks.fast import marks, reach, watch

    # `pre-commit run` names files or commits of its own.
    if not state.is_loaded or "PRE_COMMIT_FROM_REF" in os.environ:
        return job
    staged = diffs.staged()
    if not reach.misses(state, head, [*staged.paths, *named]):
        return job
    if job in _GATE_ALONE:
        return _DONE
    if watch.is_harmless(state, staged):
        marks.tell_post_commit(state, head, staged)
        return _DONE
    return PAST_THE_GATE if job == "pre-commit" else job


def _follow(
    state: State, common_dir: str, branch: str | None, commit: str, *, checkout: bool
) -> bool:
    if not (shown := state.shown) or os.path.exists(f"{shown.home}/{layout.SYNC_FAILED}"):
        return False
    name = branch or quick.rebasing(str(state.git_dir))
    wanted = quick.tag(name) if name else None
    target = View.restored(state.views.get(wanted)) if wanted and wanted != shown.branch else shown
    if not target:
        return False
    is_harmless = False
    if not checkout:
        from cm_guard.hooks.fast import marks, reach

        reach.carry_over(state, commit)
        # The commits of a rebase are left to post-rewrite.
        is_new = bool(branch) and target is shown and shown.commit != commit
        is_harmless = marks.carry_over(state, commit, may_sift=is_new)
    root = os.getcwd()
    if branch and target.commit != commit and not is_harmless:
        return False
    if not view.is_current(root, common_dir, target, left=shown if checkout else None):
        return False
    found = view.on_disk(root, target.home, list(target.files))
    if not view.can_replace(root, shown, target, found):
        return False
    if is_harmless:
        from cm_guard.hooks.fast import last_part

        if target is not shown or not (
            target := last_part.after_commit(
                shown, commit, common_dir, found, on_branch=bool(branch)
            )
        ):
            return False
    view.show(root, state, target, found, arrived=checkout)
    if target.context != shown.context:
        sys.stderr.buffer.write(f"{target.remark}\n".encode())  # A Windows console needs this way.
    return True
