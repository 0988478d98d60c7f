"""HTML: the title, any error on show, the outline and how the text starts."""

from collections import Counter
from collections.abc import Sequence
from html.parser import HTMLParser

from cm_guard.recall.capture import clip
from cm_guard.recall.digest import log, page
from cm_guard.recall.digest.page import Layout, Line, Row, Section

_HEADINGS = ("title", "h1", "h2", "h3", "h4")
_UNSEEN = ("script", "style", "svg", "template")
_INLINE = ("a", "b", "i", "u", "em", "strong", "span", "code", "small", "sub", "sup", "tt", "wbr")
_COUNTED = {"a": "links", "form": "forms", "table": "tables", "img": "images", "script": "scripts"}


def layouts(out: Sequence[Line], err: Sequence[Line]) -> list[Layout]:
    html = _Page()
    html.read(out)
    # Without its tags and entities, the text may spell a secret that the gate didn't see.
    texts = clip.clean("\n".join(line.text for _, line in html.blocks)).split("\n")
    pairs = zip(html.blocks, texts, strict=False)
    blocks = [(tag, line._replace(text=text)) for (tag, line), text in pairs]
    outline = [Row(f"L{n} {tag}", text) for tag, (n, text) in blocks if tag in _HEADINGS]
    prose = [line for tag, line in blocks if tag not in _HEADINGS and len(line.text) > 40]
    counts = ", ".join(f"{n} {name}" for tag, name in _COUNTED.items() if (n := html.tags[tag]))
    # A page may be about errors, so these give way where those of the command don't.
    shown = log.beside([line for _, line in blocks], [])[0]
    sections = [
        Section("Possible errors in the text", shown.rows),
        Section("Outline", outline),
        Section("Start of the text", page.rows(prose[:6])),
        Section("Also", [Row(counts)] if counts else []),
    ]
    return [log.beside(err, sections)]


class _Page(HTMLParser):
    """Collects the text of each block, after its tag."""

    def read(self, lines: Sequence[Line]) -> None:
        self.blocks: list[tuple[str, Line]] = []
        self.tags: Counter[str] = Counter()
        self._lines = lines
        self._tag, self._unseen, self._number = "", "", 0
        self._words: list[str] = []
        # The parser raises on a marked section that it doesn't know.
        self.feed("\n".join(line.text for line in lines).replace("<![", "<!-["))
        self.handle_endtag("html")

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.tags[tag] += 1
        if tag not in _INLINE and not self._unseen:
            self.handle_endtag(tag)
            self._tag, self._unseen = tag, tag if tag in _UNSEEN else ""

    def handle_endtag(self, tag: str) -> None:
        if tag == self._unseen:
            self._unseen = ""
        if tag not in _INLINE:
            if text := " ".join("".join(self._words).split()):
                self.blocks.append((self._tag, Line(self._number, text)))
            self._tag, self._words = "", []

    def handle_data(self, data: str) -> None:
        if not self._unseen and (self._words or data.strip()):
            if not self._words:
                self._number = self._lines[self.getpos()[0] - 1].number
            self._words.append(data)
