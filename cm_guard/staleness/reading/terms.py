"""The words by which a line of a note and a commit can be told to be about the same thing."""

import re
from functools import lru_cache

from cm_guard.base import identifiers

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]+(?:-[a-z][a-z0-9]*)*|[\u30a1-\u30fc]{3,}")
# A word of another alphabet, such as Cyrillic or Hangul. Its first letters stand for all its forms.
_FOREIGN = re.compile(
    r"([\u0370-\u052f]{4,5})[\u0370-\u052f]*|([\uac00-\ud7a3]{2})[\uac00-\ud7a3]*"
)
_HAN = re.compile(r"[\u4e00-\u9fff]{2,}")
_NUMBER = re.compile(r"\d+(?:\.\d+)*")
_ENDING = re.compile(r"(?:ations?|ing|ies|ied|ed|es|(?<!s)s|e|y)$")
_COMMON = """
    the and for with from that this these those into onto are was were has have had not but all any
    can may must should will would when then than else its our your you they them their there here
    also only each every per via out off over under before after once now new old use get set add
    make run see fix feat chore docs refactor update implement create support improve change remove
    merge pull request branch main master src lib app file code test todo next step item work need
    more most some such other same one two both how what which who why where while because about
    does done just like still yet without within between instead always never keep true false none
    null nil self def func function const let var return import export class type string str int
    bool async await pub public private static void err com github http https www
    实现 添加 新增 增加 支持 功能 修复 更新 优化 完成 使用 进行 需要 可以 通过 文件 代码 以及 一个
    相关 问题 修改 完善 処理 実装 追加 更新 対応
"""


def _stem(word: str) -> str:
    short = _ENDING.sub("", word)
    return short if len(short) > 2 else word


_IGNORED = frozenset(map(_stem, _COMMON.split()))


@lru_cache(maxsize=2**16)
def of_name(name: str) -> frozenset[str]:
    """Return the stem of each word of a name. One of several words is a term too, after a `=`."""
    written = identifiers.parts(name) or [name]
    parts = [part.lower() for part in written]
    telling = (p for p in written if (len(p) > 2 or name.isupper()) and not p.isdigit())
    found = {_stem(part.lower()) for part in telling} - _IGNORED
    if len(parts) > 1:
        found.add("=" + "".join(parts))
    return frozenset(found)


def spelled(text: str) -> dict[str, str]:
    """Return each term with the word that gave it. Chinese counts by pairs of characters."""
    found = {term: name for name in _NAME.findall(text) for term in of_name(name)}
    if not text.isascii():
        pairs = (run[n : n + 2] for run in _HAN.findall(text) for n in range(len(run) - 1))
        found.update((pair, pair) for pair in pairs if pair not in _IGNORED)
        found.update(((word[1] or word[2]).lower(), word[0]) for word in _FOREIGN.finditer(text))
    return found


def of(text: str) -> set[str]:
    return set(spelled(text))


def numbers(text: str) -> set[str]:
    return set(_NUMBER.findall(text))


def searchable(data: bytes) -> bytes:
    """Prepare a file for `is_in`, which is far quicker than splitting all of it into terms."""
    return data.lower().translate(None, b"_-")


def is_in(searchable_text: bytes, term: str) -> bool:
    return term.lstrip("=").encode() in searchable_text


def is_name(term: str) -> bool:
    return term.startswith("=")
