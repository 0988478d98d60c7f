"""Sentences that forbid something. They are the last thing that may be trimmed."""

import re

from cm_guard.notes import markdown

# An order starts its clause; "I don't know" and "it never fires" forbid nothing.
_ORDER = (
    r"(?:^|[,;:(\]]| -|\b(?:please|and|but|so|to|we|you|then) )\W{0,6}(?:never|do not|don't)\b"
    r"(?! (?:know|mind|\w{1,20}[^e]ed)\b)"
)
_SENTENCE_END = r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.) |(?<=[。！？]) ?"
# Compiling takes a hook's time, so each pattern waits for one of the words beside it.
_PATTERNS = {
    _ORDER: ("never", "do not", "don't"),
    r"\b(?:must|may|shall|should) ?(?:not|never|n't)\b": ("must", "may", "shall", "should"),
    r"\b(?:never|do not|can ?not|can't) (?:use|touch|be used)\b": ("never", "not", "can't"),
    r"(?:not|never|n't|^\W{0,6}no \w.{0,80}) (?:allow|permitt)ed\b": ("allowed", "permitted"),
    r"\b(?:forbid(?:s|den)?|prohibit(?:s|ed)?)\b": ("forbid", "prohibit"),
    r"\b(?:disallowed|banned|off.limits)\b": ("disallowed", "banned", "limits"),
    r"under no circumstances|^(?:dos? (?:and|&) )?don'ts\b": ("circumstances", "don'ts"),
    r"(?:^|[，：；、 ]|千[万萬]|[先请請也])[别別](?![的人名处處称稱墅\W]|忘|$)": ("别", "別"),
    r"禁止|[严嚴]禁|[切请請]勿": ("禁", "勿"),
    (
        r"不允[许許]|不得(?!不)|不准(?![確确备備])|不[许許]|不可以|[绝絕]不|(?<!要)不要"
        r"|不(?:能|可|[应應][该該]?)(?:使用|(?<!可)用|引入|修改|改|破[坏壞]|[删刪]除|直接"
        r"|提交|推送|碰|[动動](?![态態])|超[过過]|依[赖賴]|暴露|泄露|跳[过過])"
    ): ("不",),
}


def forbids(text: str) -> bool:
    """Return whether one sentence or heading forbids something."""
    plain = text.lower().replace("’", "'").replace("—", ",").replace("*", "").replace("_", " ")
    plain = " ".join(plain.split())
    return any(
        any(cue in plain for cue in cues) and re.search(pattern, plain)
        for pattern, cues in _PATTERNS.items()
    )


def sentences(text: str) -> list[str]:
    """Return the sentences, each on one line. An entry of a list is a sentence of its own."""
    found: list[str] = []
    for part in re.split(rf"\n\s*\n|(?:^|\n)[ \t]*{markdown.SPACED_BULLET}", text):
        flat = " ".join(part.split())
        # The secret gate's pragma speaks for its whole line.
        found += [flat] if "pragma:" in flat else re.split(_SENTENCE_END, flat)
    return [sentence for sentence in found if sentence]


def find(text: str) -> list[str]:
    """Return the sentences that forbid. One that ends in a colon takes along what follows it."""
    parts = sentences(text)
    found: list[str] = []
    for n, sentence in enumerate(parts):
        if forbids(sentence):
            if opens_list(sentence):
                return [*found, f"{sentence} {'; '.join(parts[n + 1 :])}".rstrip()]
            found.append(sentence)
    return found


def without(text: str) -> str:
    """Return a text without what `find` finds in it."""
    parts = sentences(text)
    kept = []
    for sentence in parts:
        if not forbids(sentence):
            kept.append(sentence)
        elif opens_list(sentence):
            break
    return text if kept == parts else " ".join(kept)


def opens_list(text: str) -> bool:
    return text.rstrip("*_ \r\n").endswith((":", "："))


def wording(text: str) -> str:
    """Return what two ways to type the same rule share."""
    return " ".join(text.replace("`", "").replace("’", "'").casefold().split()).rstrip(".!;。！；")
