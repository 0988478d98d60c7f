"""Finding secrets in text. Refusing and redacting stand on the same finder."""

from collections.abc import Callable, Iterable

from cm_guard.base.finding import Finding
from cm_guard.base.odd_shapes import plain_words
from cm_guard.secrets import pragma
from cm_guard.secrets.finder import find as find
from cm_guard.secrets.rule import ANCHORS, OPTION
from cm_guard.secrets.rule import Leak as Leak

MARK = "[REDACTED]"


def remedy(step: str = "take it out (in a note, `cm scan --fix` does)") -> str:
    return f"{step}; if it is no secret, end the line with `<!-- pragma: allowlist secret -->`"


def findings(path: str, text: str) -> list[Finding]:
    """Return one finding for each kind of secret on each line."""
    return describe(path, text, find(text), remedy())


def describe(
    path: str, text: str, found: Iterable[Leak], fix: str, verb: str = "holds"
) -> list[Finding]:
    """Return the findings for leaks that stand in `text` in this order."""
    rows: dict[Finding, None] = {}
    line, counted = 1, 0
    line_end = "\n" if "\n" in text else "\r"
    for leak in found:
        line += text.count(line_end, counted, leak.start)
        counted = leak.start
        vowel = leak.kind.startswith((*"AEIOaeio", "xAI", "npm", "NV"))
        message = f"this line {verb} {'an' if vowel else 'a'} {leak.kind}"
        rows[Finding("secret", leak.rule, "error", path, line, None, message, fix)] = None
    return list(rows)


def anchors() -> list[str]:
    """Return ASCII strings of which a secret among ordinary words has one nearby, in lower case."""
    from cm_guard.secrets import known

    # A known value may be ordinary words itself. Every text has the empty string.
    is_any_plain = any(plain_words(value.replace("#", " ")) is not None for value in known.values())
    return [""] if is_any_plain else sorted({*ANCHORS.any_case, OPTION})


def redact(text: str) -> str:
    """Return the text with a mark in place of each secret, and with all its lines."""
    return replace(text, find, _mark)


def redact_all(text: str) -> str:
    """Redact whatever a pragma says. Only the author of a note or of code may vouch for a value."""
    return pragma.restored(redact(pragma.disarmed(text)))


def _mark(leak: Leak, value: str, before: str) -> str:
    return MARK + "".join(filter("\r\n".__contains__, value))


def replace(
    text: str, finder: Callable[[str], list[Leak]], stand_in: Callable[[Leak, str, str], str]
) -> str:
    """Return the text once `finder` sees nothing in it.

    `stand_in` is given each leak, its value, and the text since the last one. With one long
    value gone, a cue can come within reach of another, so one round isn't always enough.
    """
    while found := finder(text):
        pieces, at = [], 0
        for leak in found:
            before = text[at : leak.start]
            pieces += [before, stand_in(leak, text[leak.start : leak.end], before)]
            at = leak.end
        text = "".join([*pieces, text[at:]])
    return text
