"""Telling when a line itself says that something is gone, as in "`pay.py` was removed"."""

import re

from cm_guard.staleness.reading.tokens import around

# Between a word such as "removed" and a name, these start another thought.
_TURN = (
    r" (?:with|by|to|in|from|into|but|before|after|when|(?:us|call|set|run|see|need)e?s?) "
    r"|[.;:,] |→|->"
)
# "Removed the old `pay.py`", "(was `pay.py`)", "不再使用 `pay.py`".
_SAID_BEFORE = (
    r"(?i)(?:\b(?:remov(?:ed?|ing)|delet(?:ed?|ing)|drop(?:ped)?|renam(?:ed?|ing)"
    r"|replac(?:e[ds]?|ing)|former|retired|(?:formerly|previously|no longer|used to)(?: \w+)?"
    r"|(?:moved|migrated|extracted) from|instead of|there is no"
    r"|re-?introduce|re-?add|bring back)\b(?!-)[*:]*"
    rf"(?:(?!{_TURN}).){{0,40}}"
    r"|(?:\(|- )was:? `?"
    r"|(?:[,(] ?not|\bold) [*`]*"
    r"|\bno (?:more |an? |the |separate )?[*`]*(?:\w+/)*|(?:无需|没有)[ `]*"
    r"|(?:删除|删掉|移除|去掉|废弃|(?:原来|原先|不再)使?用?)[^，。；为时用]{0,12})$"
)
# "`pay.py` has been removed", but not "`status` is set when a row is deleted".
_SAID_AFTER = (
    r"(?:(?! (?:when|if|after|before|once|until|that|which) )[^.;,，。；]){0,30}?"
    r"(?:\b(?:was|were|been|(?<!not )(?<!never )be|is|are|got|now) (?:\w+ly )?(?:removed|deleted"
    r"|dropped|renamed|replaced|retired|gone)\b(?! (?:nightly|daily|automatically|on|after|when))"
    r"|\((?:removed|deleted)|no longer exist"
    r"|已?(?:被|经)?(?<=[已被经])(?:删除|移除|废弃|重命名)|改名为"
    r"|削除[さし済]|제거[됐되했]|삭제[됐되했]|뺐다)"
)
_TO_BE_KEPT = (
    r"(?i)(?:\b(?:never|not)|n['’]t) (?:remove|delete|drop|rename|replace)\b"
    r"|(?:不要|不能|禁止|别|勿)[删移去]"
)
_ANY_CUE = (
    r"remov|delet|drop|renam|replac|former|previous|retired|longer|used to|ed from|instead"
    r"|gone|[( ]was|changed|migrated"
    r"|\bnot? |\bold |re-?(?:intro|add)|bring back|[删除弃原改命掉再无没뺐]|제거|삭제"
)


def speaks_of_removal(line: str) -> bool:
    return bool(re.search(_ANY_CUE, line.lower())) and not re.search(_TO_BE_KEPT, line)


def says_so_of(text: str, line: str) -> bool:
    before, after = around(line, text)
    if re.match(r"\W*(?i:changed|migrated)", line) and re.match(r".{0,20}(?:→|->)", after):
        return True
    return bool(re.search(_SAID_BEFORE, before[-70:]) or re.match(_SAID_AFTER, after))
