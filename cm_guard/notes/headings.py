"""The sections that cm knows, by every heading that people give them."""

import re

# A section's key, then its titles. The first English and Chinese ones are what cm writes.
_TITLES = {
    "goal": ("Goal|Goals|Current goal", "当前目标|目标|當前目標|目標"),
    "decisions": ("Decisions|Decision|Key decisions", "关键决策|决策|關鍵決策|決策"),
    "constraints": ("Constraints|Constraint|Technical constraints", "技术约束|约束|技術約束|約束"),
    "progress": ("Progress|Current progress", "当前进展|进展|进度|當前進展|進展|進度"),
    "summary": ("Summary|Summaries|Conversation summary", "对话摘要|摘要|對話摘要"),
    "todo": ("Todo|Todos|To do|To dos", "待办|待办事项|待辦|待辦事項"),
    "role": ("Role", "角色"),
    "objective": ("Objective|Objectives", "任务目标|任務目標"),
    "next_steps": ("Next Steps|Next step", "下一步|后续步骤|下一步计划|後續步驟|下一步計劃"),
    "shared_resources": ("Shared Resources|Shared resource", "共享资源|共享資源"),
}

CONTEXT_SECTIONS = ("goal", "decisions", "constraints", "progress", "summary", "todo")
# These hold until they are revised, and other work is shown them.
PASSED_ON = ("constraints", "decisions")


def _letters(title: str) -> str:
    return "".join(filter(str.isalpha, title)).casefold()


_KEYS = {_letters(t): key for key, pair in _TITLES.items() for t in "|".join(pair).split("|")}


def title(key: str, language: str) -> str:
    return _TITLES[key][language == "zh"].partition("|")[0]


def key_of(heading: str) -> str | None:
    """Return the section that a heading names, whatever its case, numbering or emoji."""
    if "、" in heading:  # Compiling takes a hook's time.
        heading = re.sub(r"^\W*[一二三四五六七八九十]+、", "", heading)
    letters = _letters(heading)
    english = letters.encode("ascii", "ignore").decode()
    chinese = "".join(letter for letter in letters if not letter.isascii())
    # A heading in both languages counts when each half is a title that cm knows.
    keys = [_KEYS.get(half) for half in (english, chinese) if half]
    return keys[0] if keys and all(keys) else None
