"""Lines that hold whether or not the thing that they name exists."""

import posixpath
import re

from cm_guard.staleness.reading.tokens import is_file
from cm_guard.staleness.signs.case import Case

_ASKS_TO_CHANGE = (
    r"(?i)(?:^[\W\d]*|[:;.] )(?:delete|remove|drop|rename|bump|upgrade) "
    r"(?:(?! (?:before|after|when|with|using|via|by) )[^.])*$"
)
_IS_TO_CHANGE = r"""(?ix)
    [`*]*\ ?❌ | \ ?v?[\d.]+\ ?(?:→|->)\ ?v?\d              # a bump: 1.4 → 1.5
    | .{0,80} \b(?:can|should|to|will)\ be\ (?:removed|deleted|dropped)
"""
_ASKS_TO_MAKE = r"(?i)(?:\b(?:creates?|generates?)(?: an?| the| new)*|创建|新建|生成)[ *\[]*$"
_IF_IT_EXISTS = r"""(?ix)
    \b(?:if|when|where)\ (?:[^\s,.;]\S*\ ){0,3}(?:exists?|present|available)\b
    | (?:如果|若|如)[^，。]{0,40}存在
"""
_DENIES = r"""(?ix)
    (?: \bno\ (?:[\w-]+\ ){0,2}                               # no imperative
      | \b(?:avoid | (?:never|not|\w+n['’]t)\**\ (?:use|set|call|import|add|install))
        (?:\ (?!(?:in|on|at|inside|within)\b)[\w-]+){0,2}     # never import from
      | (?:没有|禁止|不要|不得|不(?:使?用|通过)|避免) (?:使?用|设置|调用|引入|导入|\w{1,4}的)?
      | ❌
    )
    (?:[\ *:]* `[^`]+` (?:,|\ ?/|,?\ n?or|、))*               # the names before it in a row
    [\ *:]*$
"""
_OF_THE_PAST = r"""(?ix)
    \b(?: previously | formerly | originally | no\ longer
        | (?:was|were|been)\ (?:\w+\ )?(?:removed|deleted|replaced|renamed|migrated|superseded) )\b
    | 已[^，。]{0,40}(?:删除|移除|替换|取代|迁移|废弃) | 之前的 | 以前 | 原先 | 旧的 | 曾经
"""
_IS_THE_OLD_ONE = r"(?:[原旧]|(?i:\bthe (?:previous|original)))[ *]*$"
_IS_THE_NEW_ONE = r"(?i)(?:\b(?:by|with|to|into|now(?: \w+)?|use)|[为到成用]|→|->)[ *]*$"
_CLAUSE_END = r"[.;!?] |[。；]|, (?:and|but|so|then) "


def _clause(case: Case) -> tuple[str, str]:
    """Return the words before the name and after it, as far as they are about it."""
    return re.split(_CLAUSE_END, case.before_span)[-1], re.split(_CLAUSE_END, case.after)[0]


def _is_foreseen(case: Case) -> bool:
    """The change is what the line asks for: "Delete `A`", "`a.py` can be removed"."""
    return bool(re.search(_ASKS_TO_CHANGE, case.before) or re.match(_IS_TO_CHANGE, case.after))


def _may_be_missing(case: Case) -> bool:
    """As in "Create `state.md`", or "Read `local.md` if it exists"."""
    is_made = is_file(case.claim.text) and re.search(_ASKS_TO_MAKE, case.before_span)
    clause = case.claim.text.join(_clause(case))
    return case.is_path and bool(is_made or re.search(_IF_IT_EXISTS, clause))


def _is_denied(case: Case) -> bool:
    """The line says that there is no such thing, or that it is not to be used."""
    return bool(re.search(_DENIES, case.before_span[-120:]))


def _is_told_as_past(case: Case) -> bool:
    """Its clause tells of a change that is over, and doesn't give it as the outcome."""
    before, after = _clause(case)
    if re.search(_IS_THE_NEW_ONE, before):
        return False
    return bool(re.search(_OF_THE_PAST, f"{before} {after}") or re.search(_IS_THE_OLD_ONE, before))


def _is_the_notes_own_name(case: Case) -> bool:
    """`AGENTS.md` often keeps the title "CLAUDE.md"."""
    is_beside = posixpath.dirname(case.loss.path) == posixpath.dirname(case.claim.note)
    return case.is_path and is_beside and case.passage.text == f"# {case.claim.text}"


DOUBT = (_is_foreseen, _may_be_missing, _is_denied, _is_told_as_past, _is_the_notes_own_name)
