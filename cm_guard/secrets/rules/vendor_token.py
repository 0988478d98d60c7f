"""A token or a webhook in a vendor's format, with or without a cue. `vendors.txt` lists them."""

import re
from collections.abc import Iterator

from cm_guard.secrets.rule import Leak, Passage, Rule


def find(passage: Passage) -> Iterator[Leak]:
    if not passage.odd_words:
        return
    from cm_guard.secrets import vendors

    for vendor, at, match in vendors.matches(passage.text, passage.odd_words):
        from cm_guard.secrets.placeholders import is_blanked

        token = match[match.lastindex or 0]
        start = at + match.start(match.lastindex or 0)
        # detect-secrets is slow to load, so it is asked last.
        if is_blanked(token) or _is_words(token) or passage.original(start) in passage.exempt:
            continue
        if not vendor.detector or any(vendors.detector(vendor.detector)(match[0][:8192])):
            yield Leak(start, start + len(token), "vendor-token", vendor.kind)


def _is_words(token: str) -> bool:
    """`hf_loadTokenizerFromPretrainedModel` has the right length, and is a name."""
    from cm_guard.secrets.randomness import is_random

    tail = token[-24:]
    return bool(re.fullmatch(r"[a-z]*(?:[A-Z_-][a-z]{2,}){3,}\d?", tail)) and not is_random(tail)


RULE = Rule(("vendor-token",), find, remedy="Revoke it with the vendor")
