"""Where installed hooks enter: the hot path if it can answer, or else the ordinary path."""

import os
import sys

from cm_guard.hooks import fast


def main() -> None:
    job, *args = sys.argv[1:] or [""]
    if os.environ.get("CM_GUARD_RUNNING"):
        return
    code = 0
    if not fast.handle(job, args):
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
