"""Rules for a secret that its place gives away: in a URL, a header, a command or an assignment."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from cm_guard.secrets import languages, search
from cm_guard.secrets.rule import ANCHORS, Leak, Passage, Rule

# A long string runs into the end of the piece of its line that is searched.
_CUT = r"(?<=[^\n]{200})\Z"


def _between(quote: str) -> str:
    """A quote that was escaped or doubled, and has more of the value after it, closes nothing."""
    escaped = rf"(?<=\S\S){quote}{{1,3}}(?=[\w!#$%(@^~])"
    return rf"{quote}((?:[^{quote}\n]|{escaped})++)(?:{quote}|{_CUT})"


QUOTED = "(?:" + _between('"') + "|" + _between("'") + ")"
# Any ASCII mark, letter or digit but " ' ; ` and |.
BARE = r"[!#-&(-:<-_a-{}~]"
# In a script without spaces, a value fills its clause and ends in a number or marks: 芝麻开门2031
_UNSPACED = r"(?![\0-~])([\w!@#$%^&*]{5,40}+)(?<=[\d!@#$%^&*]{3})(?! ?[\w(-])"
# Of any other value without quotes this is the start alone, and `extent` finds the end.
VALUE = rf"(?:{QUOTED}|`([^`\n]++)(?:`|{_CUT})|{_UNSPACED}|(?P<start>[!#-&(-_a-~]))"
# What follows a label: `=X`, `": "X"`, `**: X` or ` is "X"`.
ASSIGNS = r"""(?:["'`\]*]{0,3} *(?::=|=>(?=[ "'])|=|:(?![-?:]))(?:\*\*)?+ *| is )"""
ASSIGNED = ASSIGNS + VALUE
# "is" in other languages. A set of characters outside ASCII would take a millisecond to compile.
SAYS = "|".join(f" ?{word} ?" for word in languages.words("SAYS"))
# Tr4il;mix has a digit, and a mark inside that names and paths lack.
_MIXED = r"(?=.*\d)[\w!@#$%^&*]*[^\w!@#$%^&*.=/+-]+\w"
# The next word or two have a digit and a mark, as in `password: Harbor 2031!`.
_MARKED_WORD = r"(?: [A-Za-z]+)? (?=[\w!@#$%^&*]*\d)\w+[!@#$%^&*]"
_CALL = r"[a-z_][a-z\d_.]{2,}[(\[]"
# A value this long is one that `extent` gave up on. The labels in it are part of it, and only those
# near its end are followed, or each would have much the same text weighed again.
_ENDLESS = 900
_DEEP_INSIDE = 100
_LONG = 200
_CLAUSE_END = r" *\r?(?:\n|\Z)|;|&&|[^\0-~]| +#"


class Pattern(NamedTuple):
    """`regex` is tried on a line that holds `anchor` and one of `hints`, in any case.

    Each distinct anchor costs a pass over the text, so patterns share them where they can.
    Bars part the hints. The value is the last group that took part in the match. A group
    named `start` is its first character, and one named `head` is as much of it as is sure.
    """

    anchor: str
    regex: str
    hints: str = ""


def translated(cue: str, then: str = "") -> Pattern:
    """Return the pattern for a cue of `cues.txt`, with or without capitals, and what follows."""
    letters = (f"[{c}{plain}]" if (plain := languages.without_accents(c)) != c else c for c in cue)
    regex = f"(?i:{''.join(letters)}){then}"
    if cue.upper() == cue:
        return Pattern(cue, regex)
    # Only ASCII is searched for in any case. Another word is, without its first letter.
    plain = max(cue.encode("ascii", "replace").decode().split("?"), key=len).strip()
    return Pattern(plain or max(cue.split(), key=len)[1:], regex)


def is_real(value: str, *, allow_plain_words: bool = False) -> bool:
    from cm_guard.secrets import literals  # Most texts match no pattern, and never load it.

    return literals.is_real(value, allow_plain_words)


def is_surely_real(value: str) -> bool:
    from cm_guard.secrets import literals

    return literals.is_surely_real(value)


def rule(
    rule_id: str, *patterns: Pattern, kind: str, remedy: str, when: Callable[[str], bool] = is_real
) -> Rule:
    """Return a rule that reports a pattern's value `when` that is a secret."""
    matches = matcher(*patterns)

    def find(passage: Passage) -> Iterator[Leak]:
        covered = 0
        for match in sorted(matches(passage), key=re.Match.start):
            start, end = match.span(match.lastindex or 0)
            if match.lastgroup == "start":
                if start < covered - _DEEP_INSIDE:
                    continue
                end = _bare_end(passage.text, start)
                covered = max(covered, end if end - start > _ENDLESS else 0)
            is_secret = end > start and when(passage.text[start:end])
            if match.lastgroup == "head" and (is_secret or passage.text[start] not in "$<{%["):
                end = _whole_end(passage.text, start, end)
                is_secret = is_secret or when(passage.text[start:end])
            if is_secret:
                yield Leak(start, end, rule_id, kind)

    return Rule((rule_id,), find, remedy)


def matcher(*patterns: Pattern) -> Callable[[Passage], list[re.Match[str]]]:
    """Return a function that lists the matches of the patterns in a passage."""
    by_anchor: dict[str, dict[str, list[str]]] = {}
    for anchor, regex, hints in patterns:
        ANCHORS.add(anchor)
        for hint in hints.split("|"):
            by_anchor.setdefault(anchor, {}).setdefault(hint, []).append(regex)

    def matches(passage: Passage) -> list[re.Match[str]]:
        found: list[re.Match[str]] = []
        for anchor in filter(passage.lines.__contains__, by_anchor):
            by_hint, lines = by_anchor[anchor], passage.lines[anchor]
            tries: dict[str, set[tuple[int, int]]] = {}
            for hint in search.held(lines.joined, by_hint):
                for regex in by_hint[hint]:
                    tries.setdefault(regex, set()).update(lines.holding(hint))
            for regex, spans in tries.items():
                found += _matches_in(passage.text, sorted(spans), re.compile(regex))
        return found

    return matches


def _matches_in(
    text: str, spans: list[tuple[int, int]], pattern: re.Pattern[str]
) -> Iterator[re.Match[str]]:
    """A match that reaches the end of a piece of a long line is followed to its real end."""
    done = 0
    for start, end in spans:
        for match in pattern.finditer(text, max(start, done), end):
            if match.end() < end or match.end() - match.start() < _LONG:
                yield match
            elif whole := pattern.match(text, match.start()):
                done = whole.end()
                yield whole


def _whole_end(text: str, start: int, known: int) -> int:
    if text[known : known + 1].isspace():
        return known
    from cm_guard.secrets import extent

    return extent.end_of(text, start, known)


def _bare_end(text: str, start: int) -> int:
    """Return the end of a value without quotes, or `start` if it is only a word of a sentence."""
    from cm_guard.secrets import extent

    end = extent.end_of(text, start, start + 1)
    is_said = text.endswith(" is ", 0, start)
    is_last = end - start > _ENDLESS or re.compile(_CLAUSE_END).match(text, end)
    if is_last and not is_said:
        return end
    # Other values in mid-sentence are for `cued_value` to weigh.
    value = text[start:end]
    if re.match(_MIXED, value) and not re.match(_CALL, value):
        return end
    if is_said or not re.compile(_MARKED_WORD).match(text, end):
        return start
    from cm_guard.secrets import spaces

    return spaces.end_of(text, start, end, sign=":")
