"""Where installed hooks enter: the hot path if it can answer, or else the ordinary path."""

import os
import sys

from cm_guard.base import cache
from cm_guard.hooks import fast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec


def main() -> None:
    job, *args = sys.argv[1:] or [""]
    if os.environ.get("CM_GUARD_RUNNING"):
        return
    # Only the installed script starts Python without `site`. It says which cm wrote it.
    outdated = bool(sys.flags.no_site) and os.environ.get("CM_SCRIPTS") != cache.installation()
    if sys.flags.no_site:
        sys.meta_path.append(_SiteOnDemand())
    try:
        left = job if outdated else fast.handle(job, args)
        code = 0 if left is None else _ordinary(left, renew=outdated)
    except KeyboardInterrupt:
        code = 130
    sys.stdout.flush()
    sys.stderr.flush()
    # Nothing is left to tidy, and tidying takes milliseconds.
    os._exit(code)


class _SiteOnDemand:
    """Runs `site` when a library is first missed. Most hooks need none that isn't beside cm."""

    def find_spec(self, name: str, path: object, target: object = None) -> "ModuleSpec | None":
        # The standard library tries modules of other systems, and Jython's `org`.
        if path or name in sys.stdlib_module_names or name == "org":
            return None
        import site
        from importlib.util import find_spec

        sys.meta_path.remove(self)
        site.main()
        return find_spec(name)


def _ordinary(job: str, *, renew: bool) -> int:
    from cm_guard.base import utf8

    utf8.ensure()
    if renew:
        from cm_guard.install import renewal

        renewal.renew_here()
    if job == "agent-gemini":
        from cm_guard.hooks.gemini import run
    elif job.startswith("agent-"):
        from cm_guard.hooks.agent import run
    else:
        from cm_guard.hooks.jobs import run
    return run(job)
