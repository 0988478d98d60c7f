"""Text as its reader sees it: without escapes, colours, HTML, and odd or invisible spaces."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from cm_guard.secrets import search

_INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_INVISIBLE += "\u0300\u0301\u0302\u0303\u0308\u0327"  # Accents that are saved apart from a letter.
_ENTITIES = {"&quot;": '"', "&amp;": "&", "&lt;": "<", "&gt;": ">", "&#39;": "'", "&#x27;": "'"}
_ENTITIES |= {"&#x26;": "&", "&nbsp;": " "}
# HTML is read as the Markdown that it stands for. A tag stays if an attribute could hold a secret.
_LOOKS = r"""(?:class|style)=["'](?:(?!://|[A-Za-z\d]{16})[^"'<>=\n]){0,300}+["']"""
_PLAIN = (
    r"""(?![a-z-]*(?:pass|pwd|secret|key|token))[a-z-]{2,30}=["'][a-z /#.:_-]{0,40}\d?\d?["']"""
)
_ATTRIBUTES = f"(?: (?:{_LOOKS}|{_PLAIN}))*+"
_CODE = ("code", "kbd", "samp", "tt")
_INLINE = ("strong", "b", "em", "i", "u", "a", "span", "font", "label", "mark", "small")
_BLOCKS = "t[dhr]|thead|tbody|p|div|li|d[dt]|pre|h[1-6]|br ?/?"
_TAG = (
    r"</?(?=[A-Za-z]{1,6}+[ />\d])"  # No name below is longer, so most tags fail at once.
    rf"(?:(?ai:{'|'.join(_CODE + _INLINE)}){_ATTRIBUTES}>|(?ai:{_BLOCKS}){_ATTRIBUTES}>\s*+"
    r"|key>\s*+<string>|name>\s*+<value>)"  # A pair in a property list or in XML settings.
)
_MARKDOWN = {
    **{slash + name: "`" for name in _CODE for slash in ("", "/")},
    **{f"/{name}": " " for name in (*_INLINE, "td", "th")},
    **dict.fromkeys((*_INLINE, "thead", "/thead", "tbody", "/tbody"), ""),
    "td": "| ",
    "th": "| ",
    "/tr": "|",
    "/key": ": ",
    "/name": ": ",
}
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}
# Each disguise with a mark that comes with it, which is quick to look for.
_DISGUISES = {
    "\\": r"\\(?:u[0-9a-fA-F]{4}|\\{0,7}[nrt!-/:-@\[-`{-~])",
    "\x1b": r"\x1b\[[0-9;]{0,40}[mK]",
    "&": "&(?:quot|amp|lt|gt|#39|#x2[67]|nbsp);",
    "</": _TAG,
    **{character: character for character in _INVISIBLE},
}
_MARKS = [mark.encode() for mark in _DISGUISES]
_LOOK_ALIKES = {"：".encode(): ":", "＝".encode(): "=", "\xa0".encode(): " "}
# In UTF-8, what `letters` reads starts with one of these bytes, or is one of these marks.
_LETTER_STARTS = bytes([*range(0xC3, 0xD7), 0xE1])
_EUROPEAN_MARKS = [mark.encode() for mark in "£§€"]

# Outside a string, a backslash in a password is only a backslash.
_BARE_PASSWORD = r"""(?i)[^"'\\]*pass\w*(?: is | ?[:=] ?)[!-~]*"""


def _is_in_password(escape: re.Match[str]) -> bool:
    _, found, line = escape.string[max(0, escape.start() - 80) : escape.start()].rpartition("\n")
    is_whole = bool(found) or escape.start() <= 80
    return is_whole and "pass" in line.lower() and bool(re.fullmatch(_BARE_PASSWORD, line))


def _as_markdown(tag: re.Match[str]) -> str:
    name = tag[0][1:].replace(">", " ").split()[0].lower()
    ends_header = name == "/th" and tag.string.startswith(("</tr>", "</TR>"), tag.end())
    return " |\n|-" if ends_header else _MARKDOWN.get(name, "\n")


def _disguises(text: str, mark: str) -> Iterator[re.Match[str]]:
    """Do what `finditer` does, but skip to each first character at the speed of `str.find`."""
    match_at, end = re.compile(_DISGUISES[mark]).match, 0
    while (at := text.find(mark[0], end)) >= 0:
        end = at + 1
        if match := match_at(text, at):
            end = match.end()
            yield match


class Unescaped:
    def __init__(self, original: str) -> None:
        self.as_written = original
        self._at = [0]
        self._shift = [0]
        self._removed: dict[int, int] = {}
        encoded = original.encode(errors="replace")
        likely = (mark.decode() for mark in search.held(encoded, _MARKS))
        matches = [match for mark in likely for match in _disguises(original, mark)]
        pieces, done = [], 0
        for match in sorted(matches, key=re.Match.start):
            if match.start() >= done:
                pieces += [original[done : match.start()], self._reveal(match)]
                done = match.end()
        self.text = "".join([*pieces, original[done:]])
        if self.text.isascii():
            return
        if pieces:
            encoded = self.text.encode(errors="replace")
        for odd in search.held(encoded, _LOOK_ALIKES):
            self.text = self.text.replace(odd.decode(), _LOOK_ALIKES[odd])
        if search.holds_any(encoded, _LETTER_STARTS) or any(search.held(encoded, _EUROPEAN_MARKS)):
            from cm_guard.secrets import letters

            self.text = letters.folded(self.text)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Return where a piece of `text` stands in the original."""
        return self.original(start), self.original(end) - self._removed.get(end, 0)

    def original(self, at: int) -> int:
        return at + self._shift[bisect_right(self._at, at) - 1]

    def _reveal(self, match: re.Match[str]) -> str:
        found = match[0]
        if found.startswith("\\u"):
            seen = chr(int(found[2:], 16)).strip(_INVISIBLE)
        elif found[0] == "\\":
            if found[-1] in _CONTROLS and _is_in_password(match):
                return found
            seen = _CONTROLS.get(found[-1], found[-1])
        elif found[0] == "<":
            seen = _as_markdown(match)
        else:
            seen = _ENTITIES.get(found, "")
        at = match.start() - self._shift[-1] + len(seen)
        self._at.append(at)
        self._shift.append(match.end() - at)
        if not seen:
            self._removed[at] = self._removed.get(at, 0) + len(found)
        return seen
