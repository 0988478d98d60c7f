"""An app password in groups of four, as Google and WordPress show one."""

import re
from collections.abc import Iterator

from cm_guard.secrets import languages
from cm_guard.secrets.patterns import Pattern, matcher, translated
from cm_guard.secrets.rule import PASSWORD, Leak, Passage, Rule

_GROUPS = r"""(?ax) .{0,60}? (?: [:=|"'`*\n] | \ is\ | [^\0-~] ) \s{0,8}+
    ( (?:[A-Za-z\d]{4}\ ){5} [A-Za-z\d]{4} | (?:[a-z]{4}\ ){3} [a-z]{4} ) (?![\w-])"""
_THREE_GROUPS = r"(?a) \w{4} \w{4} \w{4}"  # Quick to search for, and to compile.
_REACH = 120
_LABEL = r"[Pp](?i:ass(?:word|wd)?|wd)(?![a-z])"
_IN_ORDER = "abcdefghijklmnopqrstuvwxyz 01234567890"

_cues = matcher(
    Pattern("pass", _LABEL, hints="passw|_pass|pass=|pass:"),
    Pattern("pwd", _LABEL),
    *map(translated, languages.words("LABELS")),
)


def find(passage: Passage) -> Iterator[Leak]:
    for cue in _cues(passage):
        if not re.compile(_THREE_GROUPS).search(passage.text, cue.end(), cue.end() + _REACH):
            continue
        match = re.compile(_GROUPS).match(passage.text, cue.end())
        if match and _are_no_words(match[1].split()):
            yield Leak(*match.span(1), "password", PASSWORD)


def _are_no_words(groups: list[str]) -> bool:
    from cm_guard.secrets.randomness import rare_pairs

    if any(group.lower() in _IN_ORDER or len(set(group)) == 1 for group in groups):
        return False
    unlike_words = [group for group in groups if rare_pairs(group) and not group.isdigit()]
    return len(unlike_words) >= len(groups) / 2


RULE = Rule(("password",), find, remedy="Revoke it in the account's settings")
