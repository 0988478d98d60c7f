"""Adding a rule to `memory/`, and keeping its index current."""

import posixpath
import re
from pathlib import Path
from urllib.parse import quote, unquote

from cm_guard import secrets
from cm_guard.base import layout
from cm_guard.base.errors import CmError
from cm_guard.base.layout import HANDOFFS
from cm_guard.memory import INDEX, PREFERENCES, RULE_FILES, RULE_FOLDER, folder
from cm_guard.notes import markdown, prohibitions
from cm_guard.notes.document import Document

# Each file's or section's title, in English and in Chinese.
_TITLES = {
    "style": ("Code style", "代码风格"),
    "decision": ("Technical decisions, each with its condition", "技术决策及其条件"),
    "convention": ("Project conventions", "项目约定"),
    "preference": ("Workflow preferences", "工作流偏好"),
    "more": ("More rules", "其他规则"),
    "index": ("Project memory", "项目记忆"),
}
# The end of a link to a note, such as `](rules/style.md#naming)`.
_LINK = r"\]\(<?([^)>#:]+\.mdc?)>?(?:#[^)]*)?\)"


def add(root: Path, text: str, kind: str | None, when: str, language: str) -> tuple[str, bool]:
    """Return the path of the note that holds the rule, and whether it is new there."""
    text, when = text.strip().removeprefix("- "), " ".join(when.split())
    kind = kind or ("decision" if when else "style")
    if not text:
        raise CmError("the rule is empty", fix="give some text")
    if kind == "decision" and not when:
        raise CmError("a decision needs the condition under which it holds", fix="add --when")
    rule = f"{_condition(when)}{text}"
    known = {note.path: note.text for note in folder.notes(root)[0]}
    holder = next((path for path, text in known.items() if _holds(path, text, rule)), None)
    path, changes = RULE_FILES[kind], {}
    before = {name: folder.read(root, name) for name in ([INDEX] if holder else [path, INDEX])}
    if not holder:
        note = Document(before[path] or _title(kind, language))
        changes[path] = note.appended(_new_heading(note, language) + markdown.bulleted(rule)).text
    index = Document(before[INDEX] or _title("index", language))
    changes[INDEX] = _indexed(index, known | changes, root).text
    folder.write(root, changes, before)
    return holder or path, not holder


def _condition(when: str) -> str:
    when = when.rstrip(":：,，")
    if not when:
        return ""
    if when[0] >= "\u2e80" or when[-1] >= "\u2e80":
        return f"当{when.removeprefix('当').removesuffix('时')}时："
    return f"When {re.sub(r'(?i)^(?:when|if) ', '', when)}: "


def _holds(path: str, text: str, rule: str) -> bool:
    if not path.startswith((RULE_FOLDER, PREFERENCES)):
        return False
    items = Document(text).all_items()
    return prohibitions.wording(rule) in {prohibitions.wording(item.text) for item in items}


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


def _indexed(index: Document, notes: dict[str, str], root: Path) -> Document:
    """Return the index with a line for each note, and without the lines of notes that are gone."""

    def is_gone(text: str) -> bool:
        # A line in which someone wrote more than the link stays.
        if not (link := re.fullmatch(rf"\[[^\]]*{_LINK}", text)):
            return False
        path = posixpath.normpath(f"{layout.MEMORY}/{unquote(link[1])}")
        return path not in notes and not (root / path).exists()

    index = index.without(item for item in index.all_items() if is_gone(item.text))
    lines = []
    # Handoffs come and go with branches, whose merges would conflict here.
    for path in sorted(path for path in notes if path != INDEX and not path.startswith(HANDOFFS)):
        name = path.removeprefix(f"{layout.MEMORY}/")
        if name not in unquote(index.text):
            sections = Document(secrets.redact(notes[path])).sections
            title = sections[0].title[:100] if sections else name
            lines.append(f"- [{re.sub(r'[][]', '', title)}]({quote(name)})\n")
    return index.appended("".join(lines))
