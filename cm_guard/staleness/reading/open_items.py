"""The lines that call some work open: to-dos, next steps and "not yet"."""

import re
from collections.abc import Iterator, Sequence

from cm_guard.notes import markdown
from cm_guard.staleness.reading.passages import Passage
from cm_guard.staleness.reading.titles import is_open

# Boxes under these are ticked anew for every change.
_ROUTINE_TITLE = (
    r"(?i)check.?list|workflow|before|review|verif|criteria|definition of|template"
    r"|检查|清单|验收|チェック"
)
_SAYS_OPEN = r"""(?x)
    (?i: \bnot\ yet\b | \b(?:is|are|has|have)n.t\ (?:\w+\ ){1,2}yet\b | \bno\ (?:\w+\ ){1,3}yet\b
       | \bnot\ (?:implemented|started|merged)\b | \bstill\ (?:needs?|open|missing|to\ do)\b
       | \bcoming\ soon | \((?:planned|pending|future(?:\ \w+)?)\) | \b(?:is|are)\ planned\b
       | (?:[(|*:–—]|\ -)\ ?\**(?:in[\ -]progress|planned|not\ started)\**(?:$|\ ?[)|*–—-])
       | \bfuture\ work\b
       | \bneeds?\ to\ be\ (?:implemented|added|written|built)
       | \b(?:open|draft|pending|unmerged)\ (?:PR|pull\ request)\b
         (?!\ (?:and|to|against|with)\b)
       | \b(?:PR|pull\ request)\ \[?\#\d+ .{0,80}
         \b(?:open|pending|awaiting|in\ review|failing|blocked)\b
       | ^\W*(?:next|remaining|todo)(?:\ steps?|\ up)?\**: )
    | \bWIP\b | \|\ *TODO\ *\|
    | (?i:\b(?:currently|still)\ lacks?\b|\b(?:is|as|just|only)\ an?\ (?:placeholder|stub)\b)
    | [⏳🚧🔜⬜] | ^[\s>*+-]+🔄 | 尚未 | 还没 | 暂未
    | 待实现 | 待开发 | 待合并 | 未实现 | 计划中
    | 开发中 | 未実装 | 計画中 | 構築中 | 残りは
"""
_STANDING_RULE = r"(?i)\W*(?:never|always|do not|don't)\b|\W*(?:禁止|不要|必须)"
_SAYS_DONE = r"""(?x)
    ✅ | ✓ | ✔ | ~~ | (?i: [(*] (?:done|completed?|fixed)\b ) | 已完成 | (?<!未)完了 | 済み | 済\W*$
    | (?i: \|\ *(?:done|completed?|merged|shipped)\ *[|(] )
    | ^\W* (?:DONE|COMPLETED?|FIXED)\b | \b(?:DONE|COMPLETED?|FIXED) (?:\W*$|\ ?[|(])
"""


def open_items(passages: Sequence[Passage], *, tracks_work: bool) -> Iterator[Passage]:
    """In a note that doesn't track work, a box needs a heading such as Roadmap to be a to-do."""
    for passage in passages:
        entry = markdown.list_entry(passage.text)
        if passage.fenced or entry.ticked or re.search(_SAYS_DONE, passage.text):
            continue
        if re.match(_STANDING_RULE, entry.text):
            continue
        # Only a label says what its list is. A sentence may just have the word "next".
        is_label = len(passage.lead.split()) < 7
        titles = (*passage.headings[1:], passage.heading, passage.lead if is_label else "")
        # A paragraph is an item too if it has a title of its own, in bold.
        is_titled = tracks_work and re.match(r"\*\*[^*]+\*\* *\w", passage.text)
        is_listed = entry.bullet or passage.text.startswith("|") or is_titled
        is_box = bool(entry.checkbox) and not re.search(_ROUTINE_TITLE, " ".join(titles))
        if (
            re.search(_SAYS_OPEN, passage.text)
            or (is_box and tracks_work)
            or (is_listed and (is_box or not entry.checkbox) and is_open(titles))
        ):
            yield passage
