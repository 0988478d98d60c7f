import zlib

import pytest

from cm_guard.base import mapping, paths
from cm_guard.notes import origins
from cm_guard.notes.document import Document

CONTEXT = """\
---
name: stock-import
project: depot
created: 2026-03-10
updated: 2026-03-14
tags: [库存, 导入, CSV]
status: active
---

# 当前目标
让仓库每晚导入供应商的库存表。

# 关键决策
- 以供应商编号加条码作为主键。
- 缺少条码的行写入错误清单。

# 对话摘要
用户想知道哪些行被跳过了。
助手加了一份错误清单。

# 待办
- [ ] 处理空文件
- [x] 去掉表头
"""
HANDOFF = """\
# Handoff: 库存导入

## Role
Backend engineer.

## Objective
Import stock every night, in
under five minutes.

## Next Steps
1. Handle empty files
   - and files with only a header
2. Load test
"""


def texts(note, key):
    return [item.text for item in note.items(key)]


SAVED_AS = {
    "clean": lambda text: text,
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "no final newline": str.rstrip,
    "title above": lambda text: "# Notes\n\n" + text,
    "blank lines above": lambda text: "\n\n" + text,
    "level three": lambda text: text.replace("\n# ", "\n### "),
    "no space after the hash": lambda text: text.replace("\n# ", "\n#"),
    "english capitals": lambda text: text.replace("关键决策", "DECISIONS:"),
    "both languages": lambda text: text.replace("关键决策", "2. 🧭 Decisions 关键决策"),
    "bold": lambda text: text.replace("# 关键决策", "**关键决策**"),
    "underlined": lambda text: text.replace("# 关键决策", "关键决策\n========"),
    "stars": lambda text: text.replace("\n- ", "\n* "),
    "numbers": lambda text: text.replace("\n- ", "\n1. "),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_context_reads_the_same_however_it_was_saved(form):
    text = SAVED_AS[form](CONTEXT)
    note = Document(text)
    assert (note.field("name"), note.meta("tags")) == ("stock-import", ["库存", "导入", "CSV"])
    assert note.front_problem is None
    assert texts(note, "goal") == ["让仓库每晚导入供应商的库存表。"]
    assert texts(note, "summary") == ["用户想知道哪些行被跳过了。", "助手加了一份错误清单。"]
    assert texts(note, "todo") == ["[ ] 处理空文件", "[x] 去掉表头"]

    changed = note.with_item("decisions", "new")
    assert len(texts(changed, "decisions")) == 3
    assert changed.without(changed.items("decisions")[-1:]).text == text


def test_a_handoff_keeps_wrapped_sentences_and_nested_lists_together():
    note = Document(HANDOFF)
    assert texts(note, "objective") == ["Import stock every night, in\nunder five minutes."]
    assert texts(note, "next_steps") == [
        "Handle empty files\n- and files with only a header",
        "Load test",
    ]
    assert note.with_item("next_steps", "Ship").text.endswith("2. Load test\n3. Ship\n")


@pytest.mark.parametrize(
    "text",
    ["a\n# Goal\nb", "a\n\n**Todo**\nb", "a\nGoal\n----\nb", "```sh\n# Goal\nls\n```", "a\n```"],
)
def test_saved_text_cannot_start_a_section(text):
    note = Document(CONTEXT + "\n```\ncode\n```\n").with_item("decisions", text)
    assert [s.key for s in note.sections] == ["goal", "decisions", "summary", "todo"]
    assert len(texts(note, "decisions")) == 3


def test_front_matter_that_is_empty_broken_or_missing():
    assert (
        Document("---\n---\n# Goal\nx\n").with_field("a", "b").text == "---\na: b\n---\n# Goal\nx\n"
    )
    assert Document("x").with_field("a", "b").text == "---\na: b\n---\nx"
    broken = Document("---\nname: a\ntags: [x\n---\n")
    assert (broken.field("name"), broken.front_problem) == ("a", "is not valid YAML at line 4")
    assert not Document("# T\n\n---\n\nProse between rules\n\n---\n").front


@pytest.mark.parametrize("value", ["no", "1.10", "a: b", "#x", "a$(id)", "null", "分支/一", "'q"])
def test_any_value_reads_back(value):
    assert mapping.load(f"key: {mapping.scalar(value)}") == {"key": value}


def test_names_become_distinct_safe_folders():
    names = ["a/b", "a-b", "a%2Fb", "..", ".git", "CON", "x.", "-rf", "a\\b", "支付/退款"]
    folders = [paths.encode_name(name) for name in names]
    assert [paths.decode_name(folder) for folder in folders] == names
    assert not any("/" in f or "\\" in f or f[0] in ".-" or f == "CON" for f in folders)


def test_line_ids_are_those_that_stores_hold():
    same = ("a  b", " - a b", "* [ ] a b", "+ [X] a b", "12345. a b", "2) [x] a b")
    assert {origins.line_id(line) for line in same} == {f"{zlib.crc32(b'a b'):08x}"}
    for line in ("• a b", "1、a b", "[x] a b", "-a b"):
        assert origins.line_id(line) == f"{zlib.crc32(line.encode()):08x}"
