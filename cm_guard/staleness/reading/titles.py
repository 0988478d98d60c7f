"""Whether the headings above a line call its work open."""

import re
from collections.abc import Sequence

_OPEN_TITLE = r"""(?ix)
    \bto.?dos?\b | \bnext\b(?!\.?js|\ (?:developer|agent|person))
    | remaining | pending | \bplanned | roadmap | backlog
    | action\ items | upcoming | \bfuture\b
    | in.progress | in.flight | what.s\ left | left\ to | outstanding
    | follow.?ups?\b | open\ (?:items|issues|work|tasks|prs|pull) | unfinished | blockers
    | not\ (?:yet|done|started|implemented) | known\ (?:issues|gaps|bugs)
    | 待办 | 待辦 | 待完成 | 待实现 | 待开发 | 下一步 | 后续 | 未完成 | 未实现 | 进行中 | 剩余
    | 遗留 | 路线图 | 已知问题 | 次の | 残[っりタ作課] | 今後 | 未実装 | 計画中 | ロードマップ
    | pendientes | próxim[oa]s | 다음 | 남은
"""
_CLOSED_TITLE = (
    r"(?i)\b(?:completed?|done|resolved|shipped|finished|non.goals|out of scope)\b|✅|完[成了]"
)


def is_open(titles: Sequence[str]) -> bool:
    """The nearest title that says either decides, by its first such word: "Resolved blockers"."""
    for title in reversed(titles):
        closed = re.search(_CLOSED_TITLE, title)
        opened = re.search(_OPEN_TITLE, title) if len(title) < 60 else None
        if opened and not (closed and closed.start() < opened.start()):
            return True
        if closed:
            return False
    return False
