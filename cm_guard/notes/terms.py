"""The words by which a task calls for a rule, and one entry bears on another."""

import re

from cm_guard.base import identifiers

_COMMON = """
    about add added after all also always and any are been before but can change code does don
    each feat feature file files fix for from get has have how instead into its just main make
    master may more must need never new not now only our out over per prefer project set should
    support task than that the their them then there this use used uses using via was what when
    where which while will with without work you your
    使用 我们 一个 这个 可以 需要 进行 项目 代码 文件
    支持 实现 添加 修改 必须 不要 所有 时候 功能 完成
"""


def of(text: str) -> set[str]:
    """Return the stems of a text's words and of its identifiers' parts, and Chinese pairs."""
    words = [part for part in identifiers.parts(text) if len(part) > 1 and part.isalpha()]
    pairs = []
    runs = [] if text.isascii() else re.findall(r"[^\W\x00-\x7f]+", text)
    for run in runs:
        if run >= "\u2e80":  # Chinese, Japanese or Korean
            pairs += [run[n : n + 2] for n in range(len(run) - 1)]
        else:
            words.append(run)
    words = pairs + [word.lower() for word in words if len(word) > 2 or word.isupper()]
    return {_stem(word) for word in set(words).difference(_COMMON.split())}


def _stem(word: str) -> str:
    """Return a start of the word that its other forms share."""
    for endings in (("ies", "ing", "ed", "s"), ("e", "y")):
        ending = next((ending for ending in endings if word.endswith(ending)), "")
        if len(word) - len(ending) >= 3:
            word = word.removesuffix(ending)
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word
