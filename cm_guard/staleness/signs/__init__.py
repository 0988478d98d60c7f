"""Signs that a line is still true, although a name in it has left the code.

A sign is one function of a `Case`. It stands in the `SILENCE` or the `DOUBT` of its module.
"""

from cm_guard.staleness.model import Verdict
from cm_guard.staleness.signs import examples, records, wording
from cm_guard.staleness.signs.case import Case

_SILENCE = (*records.SILENCE, *examples.SILENCE)
# The signs that read history come last.
_DOUBT = (*wording.DOUBT, *examples.DOUBT, *records.DOUBT)


def weighed(case: Case, verdict: Verdict) -> Verdict | None:
    """Return a rule's verdict, or a review in its place, or None where the line claims nothing."""
    if any(sign(case) for sign in _SILENCE):
        return None
    if (verdict.level == "error" or verdict.rewrite) and any(sign(case) for sign in _DOUBT):
        return verdict._replace(level="review", rewrite="")
    return verdict
