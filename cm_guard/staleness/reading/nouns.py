"""Ordinary words that a noun beside them shows to be names, as in "the Cart class"."""

import re

from cm_guard.staleness.model import FAINT, Reference
from cm_guard.staleness.reading.names import Found

_NOUNS = {
    "symbol": "class method function enum constant interface struct trait"
    " 类 方法 函数 枚举 常量 接口",
    "variable": "variable var 环境变量",
    "folder": "directory directories folder subdirectory subfolder 目录 文件夹",
    "package": "package module crate 模块 包",
    "command": "command subcommand sub-command script target recipe task 命令 子命令 脚本",
}
_MEANING = {noun: meaning for meaning, nouns in _NOUNS.items() for noun in nouns.split()}
_NOUN = re.compile("|".join(noun + r"\b" * noun.isascii() for noun in _MEANING), re.ASCII)
_BEFORE = re.compile(
    r"(?<![\w./-])(?P<the>[Tt]he )?[*]*(?P<span>`)?(?P<name>[\w:-]{2,})`?[*]*"
    r"(?: env(?:ironment)?)? ?$",
    re.ASCII,
)
_AFTER = re.compile(r" ?(?P<span>`)?(?P<name>[A-Z]\w+|(?<=`)[\w:-]+(?=`))", re.ASCII)


def named(line: str, folder: str) -> Found:
    for noun in _NOUN.finditer(line):
        meaning, start = _MEANING[noun[0]], noun.start()
        chinese = not noun[0].isascii()
        if not chinese and line[start - 1 : start].isalpha():
            continue
        if before := _BEFORE.search(line, max(0, start - 60), start):
            marked = bool(before["span"] or chinese)
            yield from _read(meaning, before["name"], folder, marked, bool(before["the"]))
        if meaning != "folder" and (after := _AFTER.match(line, noun.end())):
            yield from _read(meaning, after["name"], folder, bool(after["span"]), True)


def _read(meaning: str, name: str, folder: str, marked: bool, definite: bool) -> Found:
    if meaning == "folder" or (meaning == "package" and marked):
        yield name, Reference("path", f"{name}/", folder, FAINT)
    elif meaning == "symbol" and (marked or definite) and name.isidentifier():
        yield name, Reference("symbol", name)
    elif meaning == "variable" and name.isupper():
        yield name, Reference("symbol", name, least=FAINT)
    elif meaning == "command" and marked:
        yield name, Reference("subcommand", name)
        yield name, Reference("target", name, "any")
