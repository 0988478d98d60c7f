"""What makes a handoff under `memory/handoffs/` hard to take over."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from cm_guard import secrets
from cm_guard.base.finding import Finding
from cm_guard.base.layout import HANDOFFS
from cm_guard.notes import headings
from cm_guard.notes.document import Document, Item, Section
from cm_guard.notes.kinds import Note

FIELDS = ("role", "objective", "constraints", "progress", "decisions", "next_steps")
LONGEST_BLOCK = 15
_LONGEST_CLAIM = 2000

# A rule, a line, a message and a remedy.
_Problem = tuple[str, int, str, str]

STANDS_FOR = {"goal": "objective", "todo": "next_steps"}
# Words that say what kind of thing a resource is, or that there is none.
_LABELS = (
    r"(?i)\b(?:the|a|db|database|tables?|files?|none|nothing|yet|n/a|tbd)\b|数据库|文件|表|暂?无"
)
_NO_CLAIM = r"(?i)read[ -]?only|只读"


def check(notes: Iterable[Note]) -> list[Finding]:
    """Return the findings of the open handoffs among these notes."""
    handoffs = {
        note.path: Document(secrets.redact(note.text))
        for note in notes
        if note.path.startswith(HANDOFFS)
        and note.file.stem.lower() not in ("readme", "index")
        and Document(note.text).field("status").lower() != "done"
    }
    claims = {path: dict(_claims(note)) for path, note in handoffs.items()}
    # Who claims each resource, and who claims something in each folder.
    holders, inside = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for path, resources in claims.items():
        for resource in resources:
            holders[resource].append(path)
            for folder in _folders(resource):
                inside[folder].append(path)

    def clashes(path: str) -> Iterator[_Problem]:
        for resource, line in claims[path].items():
            lists = [inside[resource], holders[resource], *(holders[f] for f in _folders(resource))]
            if rival := next((p for paths in lists for p in paths if p != path), None):
                message = f"{resource} is also claimed by the open handoff {rival}"
                fix = "agree who changes it, or set `status: done` in the finished one"
                yield "shared-resource", line, message, fix

    return [
        Finding("lint", rule, "review", path, line, None, message, fix)
        for path, note in handoffs.items()
        for rule, line, message, fix in (*_fields(note), *_blocks(note), *clashes(path))
    ]


def _fields(note: Document) -> Iterator[_Problem]:
    sections: dict[str | None, list[Section]] = {}
    for section in note.sections:
        sections.setdefault(STANDS_FOR.get(section.key or "", section.key), []).append(section)
    objectives = [item for s in sections.get("objective", []) for item in _objectives(note, s)]
    for field in FIELDS:
        if field not in sections or (field == "objective" and not objectives):
            title = headings.title(field, "en")
            yield "missing-field", 1, f"the handoff has no {title}", f"write it under `## {title}`"
    if len(objectives) > 1:
        message = f"the handoff has {len(objectives)} objectives"
        yield "many-objectives", objectives[1].start + 1, message, "write a handoff for each"


def _objectives(note: Document, section: Section) -> list[Item]:
    """Return a list's entries, or else the paragraphs. A list below a paragraph is its detail."""
    items = [item for item in note.items_in(note.content(section)) if item.text]
    prose = [item for item in items if note.lines[item.start].lstrip().startswith(item.text[:2])]
    if not prose or prose[0] != items[0]:
        return items[:1] if items and items[0].text.endswith((":", "：")) else items
    opens = (item for item in prose[1:] if not note.lines[item.start - 1].strip())
    return [prose[0], *(item for item in opens if item.text[0] not in "#|<`~>")]


def _blocks(note: Document) -> Iterator[_Problem]:
    for fence in note.fences:
        if len(fence) - 2 > LONGEST_BLOCK:
            message = f"this code block has {len(fence) - 2} lines, and will go out of date"
            yield "long-code-block", fence.start + 1, message, "name the file and symbol instead"


def _claims(note: Document) -> Iterator[tuple[str, int]]:
    for item in note.items("shared_resources"):
        for n in range(item.start, item.end):
            line = note.lines[n][:_LONGEST_CLAIM]
            below = note.lines[n + 1] if n + 1 < len(note.lines) else ""
            heads_table = "|" in below and not below.strip("|-: \r\n")
            if not (heads_table or line.startswith("#") or re.search(_NO_CLAIM, line)):
                yield from ((name, n + 1) for name in _resources(line) if secrets.MARK not in name)


def _resources(line: str) -> list[str]:
    """Return the names in a line: its code spans, or else its words without labels and remarks."""
    names = re.findall(r"`([^`]+)`", line)
    if not names:
        text = re.sub(r"^\W{0,8}(?:\d+[.)] |\[[ xX]\] )|^\s*[-*+|] ", "", line).replace("*", "")
        head, *rest = re.split(r":\s|：|\s[-–—]\s|[(（|]", text)
        # "orders: new column" names it first, and "Tables: orders, users" last.
        named = re.sub(_LABELS, "", head).strip() or re.sub(_LABELS, "", "".join(rest[:1]))
        paths = (
            re.findall(r"(?a)(?<![\w.-])[\w.-]+(?:/[\w.-]*)+", head)
            if "n/a" not in head.lower()
            else []
        )
        names = paths or re.split(r"[,，、;；]| and ", named.lower())
    cleaned = (" ".join(name.split()).removeprefix("./").rstrip("/*.。") for name in names)
    return [re.sub(r":\d+(?:-\d+)?$", "", name) for name in cleaned if re.search(r"\w", name)]


def _folders(path: str) -> list[str]:
    return [path[:n] for n, letter in enumerate(path) if letter == "/"]
