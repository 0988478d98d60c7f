"""Adding a rule to `memory/` and its index, or to the private rules in the store.

Rules that are taught apart must merge. A forge ignores merge drivers, so a rule that is taught on a
branch gets a file of its own. The shared files, which meet in a `git pull`, merge by union.
"""

import re
import zlib
from pathlib import Path
from typing import NamedTuple

from cm_guard import secrets
from cm_guard.base import layout
from cm_guard.base.errors import CmError
from cm_guard.memory import INDEX, PREFERENCES, RULE_FILES, RULE_FOLDER, folder, index
from cm_guard.notes import markdown, prohibitions
from cm_guard.notes.document import Document
from cm_guard.store import Store, disk, saving
from cm_guard.store.context import Context

# Each file's or section's title, in English and in Chinese.
_TITLES = {
    "style": ("Code style", "代码风格"),
    "decision": ("Technical decisions, each with its condition", "技术决策及其条件"),
    "convention": ("Project conventions", "项目约定"),
    "preference": ("Workflow preferences", "工作流偏好"),
    "private": ("Private rules", "个人规则"),
    "more": ("More rules", "其他规则"),
    "index": ("Project memory", "项目记忆"),
}
_ATTRIBUTES = f"{layout.MEMORY}/.gitattributes"
_WORDS_IN_A_NAME = 5


class Rule(NamedTuple):
    kind: str
    text: str


def worded(text: str, kind: str | None, when: str) -> Rule:
    text, when = text.strip().removeprefix("- "), " ".join(when.split())
    kind = kind or ("decision" if when else "style")
    if not text:
        raise CmError("the rule is empty", fix="give some text")
    if kind == "decision" and not when:
        raise CmError(
            "a decision needs the condition under which it holds", fix="add --when CONDITION"
        )
    return Rule(kind, f"{_condition(when)}{text}")


def add_private(store: Store, file: Path, rule: Rule, language: str) -> bool:
    """Add a rule to a file of private rules. Return whether it is new there."""
    is_new = False

    def change(texts: disk.Texts) -> disk.Texts:
        nonlocal is_new
        note = Document(texts.get(file.name) or _title("private", language))
        is_new = not _holds(note.text, rule)
        return texts | {file.name: _with_rule(note, rule, language)} if is_new else texts

    saving.save(store, Context(file.parent), "taught a rule", None, change)
    return is_new


def add(root: Path, rule: Rule, language: str, *, on_a_branch: bool) -> tuple[str, bool]:
    """Return the path of the note that holds the rule, and whether it is new there."""
    known = {note.path: note.text for note in folder.notes(root)[0]}
    rules = (path for path in known if path.startswith((RULE_FOLDER, PREFERENCES)))
    holder = next((path for path in rules if _holds(known[path], rule)), None)
    if on_a_branch:
        path = holder or _own_file(root, rule)
        if not holder:
            folder.write(root, {path: markdown.bulleted(rule.text)}, {path: ""})
        return path, not holder

    path, changes = RULE_FILES[rule.kind], {}
    written = [INDEX] if holder else [path, INDEX, _ATTRIBUTES]
    before = {name: folder.read(root, name) for name in written}
    if not holder:
        note = Document(before[path] or _title(rule.kind, language))
        changes[path] = _with_rule(note, rule, language)
    listed = Document(before[INDEX] or _title("index", language))
    changes[INDEX] = index.updated(listed, known | changes, root).text
    if not holder:
        changes[_ATTRIBUTES] = _with_union(before[_ATTRIBUTES])
    folder.write(root, changes, before)
    return holder or path, not holder


def _own_file(root: Path, rule: Rule) -> str:
    """Return a free path that the same rule gets on every branch, and no other rule does."""
    text = rule.text.encode(errors="replace")
    words = re.findall(r"[a-z0-9]{1,20}", secrets.redact(text.decode()).lower())
    name = "-".join([*words[:_WORDS_IN_A_NAME], f"{zlib.crc32(text):08x}"])
    stem = f"{RULE_FILES[rule.kind].removesuffix('.md')}/{name}"
    while folder.read(root, f"{stem}.md"):
        stem += "+"  # Someone has reworded the rule that it held.
    return f"{stem}.md"


def _with_union(attributes: str) -> str:
    """A file that has its own line keeps it."""
    named = {line.split()[0].lstrip("/") for line in attributes.splitlines() if line.strip()}
    shared = (path.removeprefix(f"{layout.MEMORY}/") for path in (INDEX, *RULE_FILES.values()))
    lines = "".join(f"/{path} merge=union\n" for path in shared if path not in named)
    return Document(attributes).appended(lines).text


def _with_rule(note: Document, rule: Rule, language: str) -> str:
    return note.appended(_new_heading(note, language) + markdown.bulleted(rule.text)).text


def _condition(when: str) -> str:
    when = when.rstrip(":：,，")
    if not when:
        return ""
    if when[0] >= "\u2e80" or when[-1] >= "\u2e80":
        return f"当{when.removeprefix('当').removesuffix('时')}时："
    return f"When {re.sub(r'(?i)^(?:when|if) ', '', when)}: "


def _holds(text: str, rule: Rule) -> bool:
    known = {prohibitions.wording(item.text) for item in Document(text).all_items()}
    return prohibitions.wording(rule.text) in known


def _new_heading(note: Document, language: str) -> str:
    """Return a heading, if the note ends under words such as "Don't" that would claim the rule."""
    prose = (i.text for i in note.all_items() if not markdown.bullet_of(note.lines[i.start]))
    leads = [t for t in prose if markdown.heading(t) or t[:2] == "**" or prohibitions.opens_list(t)]
    if not leads or leads[-1].lstrip("# ") in _TITLES["more"]:
        return ""
    is_title = len(leads) == 1 and markdown.heading(leads[0]) and not prohibitions.forbids(leads[0])
    return "" if is_title else f"\n#{_title('more', language)}"


def _title(kind: str, language: str) -> str:
    return f"# {_TITLES[kind][language == 'zh']}\n\n"
