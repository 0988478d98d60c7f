"""Where git's hooks enter, and the hot path: a checkout or commit with nothing to do.

This runs in an isolated interpreter and imports next to nothing. It acts only on what an
earlier command cached. In any doubt it hands over to `hook_jobs`, the ordinary path.
"""

import os
import sys

from cm_guard.base import atomic, cache, layout
from cm_guard.base.errors import CmError
from cm_guard.contexts import view
from cm_guard.git import quick


def main() -> None:
    job, *args = sys.argv[1:] or [""]
    if os.environ.get("CM_GUARD_RUNNING"):
        return
    try:
        done = _hot(job, args)
    except (OSError, LookupError, CmError):
        done = False
    code = 0
    if not done:
        if sys.flags.no_site:
            import site

            site.main()
        if job.startswith("agent-"):
            from cm_guard.hooks.claude import run
        else:
            from cm_guard.hooks.jobs import run
        code = run(job)
    sys.stdout.flush()
    sys.stderr.flush()
    # Nothing is left to tidy, and tidying takes milliseconds.
    os._exit(code)


def _hot(job: str, args: list[str]) -> bool:
    if job == "post-checkout" and "0" in (*args[2:], os.environ.get("PRE_COMMIT_CHECKOUT_TYPE")):
        return True  # Files were checked out, not a branch.
    if job not in ("post-checkout", "post-commit", "pre-commit", "secrets", "stale"):
        return False
    git_dir, common_dir = quick.directories()
    state_file = f"{git_dir}/{layout.STATE}"
    if not os.path.exists(state_file):
        return False
    with atomic.Lock(f"{git_dir}/{layout.STATE_LOCK}", patience=0):
        state = cache.load(state_file)
        if job.startswith("post-"):
            done = _follow(state, git_dir, common_dir, checkout=job == "post-checkout")
        else:
            done = _nothing_to_check(state, quick.position(git_dir, common_dir)[1], job)
        if done:
            cache.dump(state_file, state)
        return done


def _follow(state: "view.State", git_dir: str, common_dir: str, *, checkout: bool) -> bool:
    branch, commit = quick.position(git_dir, common_dir)
    shown = state["shown"]
    wanted = branch or quick.rebasing(git_dir)
    stays = wanted in (None, shown["branch"])
    target = shown if stays else state["views"][wanted]
    if not checkout:
        from cm_guard.hooks.fast import watch

        if watch.follows_root(state):
            return False
        if watch.carry_over(state, commit):
            target = target | {"commit": commit}
    root = os.getcwd()
    if (
        (branch and target["commit"] != commit)
        or not view.is_current(root, common_dir, target, left=shown if checkout else None)
        or view.foreign(root, target)
    ):
        return False
    state["override"] = stays and state["override"]
    view.show(root, state, target, arrived=checkout)
    if target["context"] != shown["context"]:
        os.write(2, f"{target['remark']}\n".encode())
    return True


def _nothing_to_check(state: "view.State", commit: str, job: str) -> bool:
    from cm_guard.hooks.fast import watch

    staged = quick.staged_paths()
    if any(watch.is_markdown(path) or path == layout.SETTINGS.encode() for _, path in staged):
        return False
    if job == "secrets":
        return True
    if (removed := watch.removed_words(staged)) and not removed.isdisjoint(watch.cited(state)):
        return False
    watch.call_quiet(state, commit)
    return True
