"""Everything that a note says about the code, line by line."""

import re
from collections.abc import Iterable, Iterator

from cm_guard.staleness.model import Claim, Reference, Setting
from cm_guard.staleness.reading import names, nouns, statements, versions
from cm_guard.staleness.reading.passages import Passage

LINE_LIMIT = 5000

SPAN = re.compile(r"`+([^`]+)`+")
_NOISE = re.compile(r"\b[a-z]{2,9}://[^\s)`>]*|~~[^~]+~~|\[REDACTED\]")
_LINK = re.compile(r"\]\(<?([^()#>]+)[^()]*\)")
_REQUIREMENT = re.compile(r"\s*\"?[\w@/.-]+(?:\": \"| = \"|[=>]=)[~^]?\d+\.\d")
# Between a word such as "removed" and a name, these start another thought.
_TURN = r" (?:with|by|to|in|from|into|but|(?:us|call|set|run|see|need)e?s?) |[.;:,] |→|->"
_GONE_BEFORE = re.compile(
    r"(?:\b(?:remov(?:ed?|ing)|delet(?:ed?|ing)|drop(?:ped)?|renam(?:ed?|ing)|replac(?:e[ds]?|ing)"
    r"|former|retired|(?:formerly|previously|no longer|used to)(?: \w+)?"
    r"|(?:moved|migrated|extracted) from|instead of|there is no)\b(?!-)[*:]*"
    rf"(?:(?!{_TURN}).){{0,40}}"
    r"|(?:\(|- )was:? `?"
    r"|(?:删除|删掉|移除|去掉|废弃|(?:原来|原先|不再)使?用?)[^，。；为时用]{0,12})$",
    re.IGNORECASE,
)
_KEPT = re.compile(
    r"(?i)(?:\b(?:never|not)|n['’]t) (?:remove|delete|drop|rename|replace)\b"
    r"|(?:不要|不能|禁止|别|勿)[删移去]"
)
_GONE_AFTER = re.compile(
    r"(?:(?! (?:when|if|after|before|once|until|that|which) )[^.;,，。；]){0,30}?"
    r"(?:\b(?:was|were|been|(?<!not )(?<!never )be|is|are|got|now) (?:\w+ly )?(?:removed|deleted"
    r"|dropped|renamed|replaced|retired|gone)\b|\((?:removed|deleted)|no longer exist"
    r"|已?(?:被|经)?(?<=[已被经])(?:删除|移除|废弃|重命名)|改名为)"
)
_GONE_WORDS = re.compile(
    r"remov|delet|drop|renam|replac|former|previous|retired|longer|used to|ed from|instead|is no "
    r"|gone|[( ]was|changed|migrated|[删除弃原改命掉再]"
)


def claims(note: str, folder: str, passages: Iterable[Passage]) -> list[Claim]:
    """Return a note's claims. `folder` is where it lies, from the project's root."""
    found: dict[tuple[int, Reference], Claim] = {}
    for passage in passages:
        line = _NOISE.sub(" ", passage.text[:LINE_LIMIT])
        stated = list(_stated(passage, line, folder))
        if _GONE_WORDS.search(line.lower()) and not _KEPT.search(line):
            stated = [entry for entry in stated if not _said_to_be_gone(entry[0], line)]
        for text, reference, setting in [*stated, *_implied(stated, line, folder)]:
            claim = Claim(note, passage.line, text, setting, reference)
            found.setdefault((passage.line, reference), claim)
    return list(found.values())


Stated = tuple[str, Reference, Setting]


def _stated(passage: Passage, line: str, folder: str) -> Iterator[Stated]:
    def setting(name: Setting, *groups: names.Found) -> Iterator[Stated]:
        return ((text, reference, name) for group in groups for text, reference in group)

    if passage.entry:
        leaf = passage.entry.rstrip("/").rpartition("/")[2]
        for _, reference in names.path(passage.entry, folder, "span"):
            yield leaf, reference, "fence"
        yield from setting("prose", names.in_text(line.partition(" # ")[2], folder, "prose"))
        # By itself the entry's name would stand for a namesake at the root.
        line = line.replace(leaf, "", 1)
    if passage.fenced:
        yield from setting("fence", names.in_text(line, folder, "fence"))
        if _REQUIREMENT.match(line):
            yield from setting("fence", versions.stated(line.partition(" #")[0], passage.heading))
        if passage.shell:
            yield from setting("fence", statements.commands(line))
        return
    spans, prose = SPAN.findall(line), SPAN.sub(" ` ", line)
    for span in spans:
        yield from setting("span", names.in_span(span, folder))
        if " " in span or span.startswith("--"):
            yield from setting("span", statements.commands(span))
    for target in _LINK.findall(prose):
        yield from setting("span", names.path(target.strip().replace("%20", " "), folder, "span"))
    yield from setting("span", statements.packages(prose, spans), statements.runs(line))
    yield from setting(
        "prose",
        names.in_text(_LINK.sub(" ", prose), folder, "prose"),
        names.plain_names(prose),
        nouns.named(line, folder),
        statements.targets(prose),
        statements.flags(prose),
        statements.dependencies(prose, passage.heading),
        versions.stated(line, passage.heading),
    )
    yield from setting("guess", statements.proper_names(prose), names.bare_folders(spans, folder))


def _implied(stated: list[Stated], line: str, folder: str) -> Iterator[Stated]:
    """Yield what follows from a symbol's company: where it lives and what it is set to."""
    places = tuple(
        dict.fromkeys(r.name for _, r, how in stated if r.kind == "path" and how != "guess")
    )
    for text, reference, setting in stated:
        if reference.kind != "symbol":
            continue
        if places:
            yield text, Reference("location", reference.name, folder, places=places[:20]), setting
        if setting != "fence" or text.isupper():
            for said, value in versions.values(line, reference.name):
                yield said, value, setting


def _said_to_be_gone(text: str, line: str) -> bool:
    # A version or a value is not quoted as the line has it, but its name is.
    before, found, after = line.partition(text if text in line else text.partition(" ")[0])
    if re.match(r"\W*(?i:changed|migrated)", line) and re.match(r".{0,20}(?:→|->)", after):
        return True
    return bool(found and (_GONE_BEFORE.search(before[-70:]) or _GONE_AFTER.match(after)))
