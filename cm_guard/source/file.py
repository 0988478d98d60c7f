"""One version of one file, read no further than the questions about it need."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

import stringzilla  # type: ignore[import-not-found]

from cm_guard.base.files import lenient
from cm_guard.source import Definition, languages, shapes, syntax
from cm_guard.source.languages.language import SLASH_COMMENT
from cm_guard.source.outline import outline, parents, skeleton

if TYPE_CHECKING:
    from cm_guard.base.content_cache import ContentCache

_CLASS = re.compile(rb"\n(?:[a-z]+ ){0,3}class (\w+)")
_MAY_OPEN = re.compile(rb"""\n([ \t]*+(?:/\*|<!--|"{3}|'{3}).*)""")
_SLASH_LINE = re.compile(rb"\n[ \t]*+//.*")
_QUOTES = (b'"""', b"'''")


def _is_binary(data: bytes) -> bool:
    """Code can hold a stray NUL, as a separator in a string, and loses no definition by it."""
    start = data[:8000]
    return b"\0" in start and start.count(b"\0") * 200 > len(start)


def _is_minified(path: str, data: bytes) -> bool:
    return path.endswith((".js", ".css")) and len(data) > 20_000 + 500 * data.count(b"\n")


def _opens_comment(line: bytes) -> bool:
    """Tell whether a line opens a block comment that is no documentation, and leaves it open."""
    opens = line.startswith((b"/*", b"<!--")) and not line.startswith(b"/**")
    return line in _QUOTES or (opens and not line.endswith((b"*/", b"-->")))


def lines_with(text: str, name: str) -> Iterator[str]:
    """Yield each line that has the name as a whole word."""
    joins = "_-" if "-" in name else "_"
    # StringZilla is many times as fast, and counts bytes.
    find = stringzilla.Str(text).find if text.isascii() else text.find
    at = find(name)
    while at >= 0:
        end = at + len(name)
        left, right = text[at - 1 : at] or " ", text[end : end + 1] or " "
        if not (left.isalnum() or right.isalnum() or left in joins or right in joins):
            start, end = syntax.line_at(text, at)
            yield text[start:end].strip()
        at = find(name, end)


def mentions(text: str, name: str) -> bool:
    return stringzilla.contains(text, name) and any(lines_with(text, name))


class Source:
    def __init__(self, path: str, data: bytes, cache: "ContentCache | None" = None) -> None:
        self._cache = cache
        self.path = path
        self.data = b"" if _is_binary(data) or _is_minified(path, data) else data
        self.language = languages.of(path)
        self._seems_defined: dict[str, bool] = {}

    @cached_property
    def text(self) -> str:
        return lenient(self.data)

    def has(self, piece: str) -> bool:
        """Tell quickly whether the text has a piece anywhere."""
        return bool(stringzilla.contains(self.data, piece))

    @cached_property
    def _paragraphs(self) -> list[bytes]:
        return self.data.split(b"\n\n")

    @cached_property
    def _distinct(self) -> set[bytes]:
        return set(self._paragraphs)

    @cached_property
    def _classes(self) -> dict[bytes, bytes]:
        """The text after each class's name, in a file that has several."""
        has_several = stringzilla.count(self.data, b"class ") > 1
        pieces = _CLASS.split(b"\n" + self.data) if has_several else []
        return dict(zip(pieces[1::2], pieces[2::2], strict=True))

    def _lines_not_shared(self, other: "Source") -> Counter[bytes]:
        """Count the lines of the paragraphs that another version lacks, or has less often."""
        # Most paragraphs are in both, and there are far fewer of them than lines.
        extra = [*self._distinct - other._distinct]
        repeats = len(self._paragraphs) - len(self._distinct)
        if repeats > len(other._paragraphs) - len(other._distinct):
            extra = [*(Counter(self._paragraphs) - Counter(other._paragraphs)).elements()]
        return Counter(b"\n".join(extra).split(b"\n"))

    def lines_missing_from(self, other: "Source") -> "Source":
        """Return the lines that another version removed or commented out, less `//` comments."""
        if not self.data:
            return self
        # Lines are counted, because two classes can have the same first line for a method.
        own, others = self._lines_not_shared(other), other._lines_not_shared(self)
        lines = {line for line, times in own.items() if times > others.get(line, 0)}
        # A member that went to another class has the same lines as before.
        for name, body in self._classes.items():
            if other._classes.get(name, body) != body:
                lines |= set(body.split(b"\n")) - set(other._classes[name].split(b"\n"))
        # A new block comment takes lines out of the code without changing them.
        new = b"\n".join(others.keys() - own.keys())
        openers = (line for line in _MAY_OPEN.findall(b"\n" + new) if _opens_comment(line.strip()))
        if any(b"\n%b\n" % line not in self.data for line in openers):
            lines |= set(self.code.encode().split(b"\n")) - set(other.code.encode().split(b"\n"))
        missing = b"\n".join([b"", *lines])
        if SLASH_COMMENT in self.language.comments_and_strings:
            missing = _SLASH_LINE.sub(b"", missing)
        return Source(self.path, missing[1:])

    def changes_from(self, other: "Source") -> "Source":
        """Return what differs from another version, with the first line of each block around it."""
        # Paragraphs are compared in pairs, so that one that only moved counts.
        other_pairs = set(pairwise([b"", *other._paragraphs, b""]))
        own = [b"", *self._paragraphs, b""]
        changed = [n for n, pair in enumerate(pairwise(own)) if pair not in other_pairs]
        between = (b"\n".join(own[start:end]) for start, end in pairwise([0, *changed]))
        openings = skeleton(piece.decode(errors="replace") for piece in between).encode()
        paragraphs = dict.fromkeys(paragraph for n in changed for paragraph in own[n : n + 2])
        return Source(
            self.path, b"\n".join([openings, *paragraphs, other.lines_missing_from(self).data])
        )

    def surely_uses(self, name: str) -> bool:
        """Tell, without reading the whole file, that a name is on a line that surely is code."""
        return any(
            line.endswith((";", "{", "),", '",')) and not re.search(r"//|#|--|^\*|/\*", line)
            for line in lines_with(self.text, name)
        )

    @cached_property
    def code(self) -> str:
        """The text without comments."""
        return syntax.without_comments(self.language, self.text, strings=True)

    @cached_property
    def code_without_strings(self) -> str:
        """The text without comments or strings."""
        return syntax.without_comments(self.language, self.text, strings=False)

    @cached_property
    def definitions(self) -> list[Definition]:
        return outline(self.language, self.code_without_strings)

    def definitions_of(self, name: str) -> list[Definition]:
        found = self.definitions if self.seems_to_define(name) else []
        return [definition for definition in found if definition.name == name]

    def may_define_members_of(self, owner: str) -> bool:
        """Tell whether members of a type can be defined here."""
        if not owner:
            return True
        if owner[0].islower() and not self.language.has_lower_case_owners:
            return False
        return self.language.has_receiver(self.text, owner) or self.seems_to_define(owner)

    def defines(self, name: str, owner: str) -> bool:
        if not self.may_define_members_of(owner) or not self.seems_to_define(name):
            return False

        def read() -> set[str]:
            return parents(self.language, self.code_without_strings, name)

        key = ("parents", self.language.name, name, self.text)
        found = self._cache.get(key, read) if self._cache else read()
        return owner in found if owner else bool(found)

    def seems_to_define(self, name: str) -> bool:
        """Judge by single lines, which is enough to rule out most files that only use a name."""
        if name not in self._seems_defined:
            lines = lines_with(self.text, name)
            self._seems_defined[name] = name in shapes.names(self.language, lines)
        return self._seems_defined[name]
