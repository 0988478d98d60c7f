"""The values that follow a secret in a list, and are spelled like it."""

import re
from collections.abc import Iterator

from cm_guard.secrets.rule import IDS, KEY, PASSWORD, Leak, Passage, Rule

# From one value to the next: `", "`, ` (prod), ` or ` for prod and `.
_GAP = r"""(?x) ["'`*]{0,2} (?P<aside>\ \([^()\n]{1,30}\) | \ (?:for|in|on)\ [\w-]{1,20})?
    (?: ,?\ (?:and|or|/)\ | [,;，、]\s{0,40}+ | (?P<line>\ *\r?\n[\ \t>]*+) )
    ["'`*]{0,2} (?=[!#-&(-_a-~]{6})"""
_SEVERAL = r"(?i)(?:key|token|secret|password)s(?![a-z])"
_NAMED = r"""["'`]? ?[:=(]"""


def find(passage: Passage) -> Iterator[Leak]:
    text = passage.text
    for first in list(passage.found):
        start, end = first.start, first.end
        kind = PASSWORD if first.kind == PASSWORD else KEY
        lead = text[max(0, start - 80) : start]
        while gap := re.compile(_GAP).match(text, end):
            at, until = gap.end(), _end(text, gap.end(), kind)
            if passage.is_claimed(at, until) or not _is_another(text[start:end], gap, until, lead):
                break
            start, end = at, until
            yield Leak(start, end, IDS[kind], kind)


def _end(text: str, at: int, kind: str) -> int:
    from cm_guard.secrets import extent

    key = kind == KEY and re.compile(r"(?a)[\w+/-]++(?:\.[\w+/-]++)*+=*").match(text, at)
    return key.end() if key else extent.end_of(text, at, at + 1)


def _is_another(last: str, gap: re.Match[str], end: int, lead: str) -> bool:
    from cm_guard.secrets import placeholders, randomness, tagging
    from cm_guard.secrets.spelling import Spelling, classify

    value, after = gap.string[gap.end() : end], gap.string[end : end + 40].partition("\n")[0]
    if gap["line"] and (len(value) != len(last) or after.strip("\"'` \r")):
        return False
    # Without a space or a bracket, this is the next column of CSV.
    if gap[0].isascii() and not re.search(r"\s", gap[0]) and "[" not in lead.rpartition("\n")[2]:
        return False
    if "=" in value.rstrip("=") or re.match(_NAMED, after.replace(" (", " ")):
        return False
    if tagging.has(tagging.tags(after), "^[( IS AS OF]+ [FILLER NOUN]{0,2} [OTHER USER]"):
        return False
    spelling = Spelling.GENERATED if randomness.is_generated(value) else classify(value)
    if spelling in (None, Spelling.NAME) or placeholders.is_placeholder(value):
        return False
    if spelling in (Spelling.DIGEST, Spelling.HEX):
        return spelling == classify(last) and len(value) == len(last) and _is_list(gap, lead)
    is_alike = len(value) == len(last) or spelling is Spelling.MARKED is classify(last)
    return is_alike or _is_list(gap, lead)


def _is_list(gap: re.Match[str], lead: str) -> bool:
    return bool(gap["aside"] or gap["line"] or re.search(_SEVERAL, lead))


RULE = Rule(tuple(IDS.values()), find, remedy="Say where the values are kept, and replace them")
