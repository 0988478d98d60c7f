"""Rules for a secret that its place gives away: in a URL, a header, a command or an assignment."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from cm_guard.secrets.rule import Leak, Passage, Rule

QUOTED = r"""(?:"([^"\n]{1,200})"|'([^'\n]{1,200})')"""
# Any ASCII mark, letter or digit but " ' ; ` and |.
BARE = r"[!#-&(-:<-_a-{}~]"
# Without quotes a value must end its line or clause, or "password: minimum length" would count.
_ENDING = r"([!#-&(-+\--:<-_a-~]++)(?=\r?$|;|[^\0-~]| +#)"
# Right after its label, one with a digit may hold the marks that elsewhere end a value.
_MIXED = r"(?=[!-~]*\d)(?=[!-~]*[?:;,]\w)([!#-&*-;?-Z^_a-z~]+?)[.,;)]*(?![!-~])"
VALUE = rf"(?:{QUOTED}|`([^`\n]{{1,200}})`|{_MIXED}|{_ENDING})"
# What follows a label: `=X`, `": "X"`, `**: X` or ` is "X"`.
ASSIGNED = rf"""(?:["'`\]*]{{0,3}} *(?::=|=>|[=:])(?:\*\*)? *| is (?=["'`]|\w+[?:;,]\w)){VALUE}"""
CHINESE_FOR_PASSWORD = ("密码", "密碼", "口令")


class Pattern(NamedTuple):
    """`regex` is tried on a line that holds `anchor` and one of `hints`, in any case.

    Each distinct anchor costs a pass over the text, so patterns share them where they can.
    Commas part the hints. The value is the last group that took part in the match.
    """

    anchor: str
    regex: str
    hints: str = ""


def is_real(value: str, *, words_count: bool = False) -> bool:
    from cm_guard.secrets import literals  # Most texts match no pattern, and never load it.

    return literals.is_real(value, words_count)


def rule(
    rule_id: str, *patterns: Pattern, kind: str, remedy: str, when: Callable[[str], bool] = is_real
) -> Rule:
    """Return a rule that reports a pattern's value `when` that is a secret."""
    by_anchor: dict[str, list[tuple[str, str]]] = {}
    for anchor, regex, hints in patterns:
        by_anchor.setdefault(anchor, []).extend((hint, regex) for hint in hints.split(","))

    def find(passage: Passage) -> Iterator[Leak]:
        for anchor, hinted in by_anchor.items():
            if not (lines := passage.lines_with(anchor)):
                continue
            tries = {(regex, at) for at, line in lines for hint, regex in hinted if hint in line}
            for regex, (start, end) in tries:
                for match in re.compile(regex).finditer(passage.text, start, end):
                    if when(match[match.lastindex or 0]):
                        yield Leak(*match.span(match.lastindex or 0), rule_id, kind)

    return Rule((rule_id,), find, remedy)
