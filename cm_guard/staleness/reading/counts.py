"""The numbers of things that a line states: "12 tools", "eight test files", "三个模块"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ENGLISH = ["three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_NUMBERS = {word: n for words in (_ENGLISH, "三四五六七八九十") for n, word in enumerate(words, 3)}
_CHINESE_NOUNS = {
    "测试文件": "test file",
    "测试": "test",
    "用例": "test",
    "文件": "file",
    "工具": "tool",
    "组件": "component",
    "模块": "module",
    "命令": "command",
    "页面": "page",
    "技能": "skill",
    "服务": "service",
    "脚本": "script",
    "插件": "plugin",
    "模型": "model",
    "包": "package",
}
_COUNT = rf"""(?xi)
    (?<![a-z\d_.,#/:<>≥≤$-])
    (?P<number> \d{{1,3}}(?:,\d{{3}})+ | \d{{1,5}} | {"|".join(_NUMBERS)} )
    (?: \**\ (?P<english> (?:(?!(?:of|to|in|for|and|or|the|is|with|per)\ )[a-z][\w/-]*\ ){{0,2}}?
                          (?:[a-z]{{2,}}[^\Wsui]s|passing|passed) (?:\ (?:files|cases|suites))? ) \b
      | \ ?[个种项][\w\ ]{{0,8}}? (?P<chinese> {"|".join(_CHINESE_NOUNS)} ) )
"""
# What makes a number a limit, a label or a piece of history.
_NO_TOTAL = (
    r"(?i)(?:\b(?:max(?:imum)?|min(?:imum)?|most|least|up to|than|over|under|below|every|first|last"
    r"|top|step|phase|add(?:ed|s)?|new|only|was|were|from|to)"
    r"|[<>≥≤]|\+$|新增|最多|至少|超过|第)[ :*~]*$"
)
_UNITS = (
    r"(?:second|sec|minute|min|hour|day|week|month|year|time|byte|bit|char|character|space|token)s$"
)


class Count(NamedTuple):
    """`nouns` are the words after the number, in the singular: `test` and `file`."""

    text: str
    number: int
    nouns: tuple[str, ...]


def counts(line: str) -> Iterator[Count]:
    for found in re.finditer(_COUNT, line[:2000]):
        words = (found["english"] or _CHINESE_NOUNS[found["chinese"]]).lower()
        written = found["number"].lower()
        number = _NUMBERS.get(written) or int(written.replace(",", ""))
        is_total = not re.search(_NO_TOTAL, line[max(0, found.start() - 20) : found.start()])
        if number > 2 and is_total and not re.search(rf"{_UNITS}|^new ", words):
            words = re.sub("pass(?:ing|ed)", "test", words)
            yield Count(found[0], number, tuple(map(singular, words.split())))


def singular(word: str) -> str:
    return re.sub(r"ies$", "y", word).removesuffix("s")
