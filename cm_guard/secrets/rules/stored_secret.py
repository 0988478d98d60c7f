"""A value of a Kubernetes Secret, unless its key calls it public, or one that a command printed."""

import re
from collections.abc import Iterator

from cm_guard.secrets.patterns import Pattern, is_surely_real, matcher
from cm_guard.secrets.rule import KEY, Leak, Passage, Rule

_kinds = matcher(Pattern("secret", r"""kind["']?: ?["']?Secret\b""", hints="kind"))
_DATA = (
    r"""(?m)^([ \t>+-]*)"?(?P<field>data|stringData)"?: *\{? *\r?\n(?P<entries>(?:\1[ \t].*\n?)+)"""
)
_ENTRY = (
    r"""(?m)^[ \t>+-]+"?(\.?\w[\w.-]*)"?: +(?:[|>][+-]?\s+)?["']?([!-~]+?)["']?,?(?: +#.*| *)\r?$"""
)
# The same on one line, as `jq -c` and kubectl's last-applied-configuration have it.
_INLINE_DATA = r"""\b(?P<field>data|stringData)["']?: ?(?P<entries>\{.*?(?:\}(?![^,}\s])|(?!.)))"""
_INLINE_ENTRY = (
    r"""[{,] ?["']?(\.?\w[\w.-]*+)["']?: ?["']?([!-~]{1,2000}?)["']?(?= ?\}$|(?<=["']),|, )"""
)
# The last word of a key whose value is no secret.
_PUBLIC = r"(?i)(?:db|pg)?(?:user|host|name)+|port|url|id|crt|cert|pub|namespace|region|database"
_DOCUMENT_END = r"\n(?:---|```|~~~)"
_REACH = 3000

# kubectl create secret generic shop --from-literal=stripe=X
_LITERAL = r"""--from-literal[= ]["']?([\w.-]+)=["']?([!#-&(-_a-~]+)"""
_literals = matcher(Pattern("--from-literal", _LITERAL, hints="secret"))

# A command that prints one secret and nothing else, and then that line.
_PRINTS = r"get secrets? .*base64|secretsmanager get-|-field="
_commands = matcher(Pattern("secret", _PRINTS, hints="base64|get-secret|-field="))
_OUTPUT = r".{0,300}\n[ \t]*([!-~]{8,}?)%?\r?(?:\n|\Z)"


def find(passage: Passage) -> Iterator[Leak]:
    text, done = passage.text, 0
    for kind in sorted(_kinds(passage), key=re.Match.start):
        if kind.start() >= done:
            start, done = _document(text, kind.start(), done)
            yield from _values(text, start, done)
    for literal in _literals(passage):
        if not _is_public(literal[1]) and is_surely_real(literal[2]):
            yield Leak(*literal.span(2), "stored-secret", KEY)
    for command in _commands(passage):
        output = re.compile(_OUTPUT).match(text, command.end())
        if output and is_surely_real(output[1]):
            yield Leak(*output.span(1), "stored-secret", KEY)


def _document(text: str, at: int, floor: int) -> tuple[int, int]:
    ends = re.compile(_DOCUMENT_END)
    floor = max(floor, at - _REACH)
    start = max((end.end() for end in ends.finditer(text, floor, at)), default=floor)
    end = ends.search(text, at)
    return start, end.start() if end else len(text)


def _values(text: str, start: int, end: int) -> Iterator[Leak]:
    from cm_guard.secrets.encodings import from_base_64

    for data, entries in ((_DATA, _ENTRY), (_INLINE_DATA, _INLINE_ENTRY)):
        for block in re.compile(data).finditer(text, start, end):
            for entry in re.compile(entries).finditer(text, *block.span("entries")):
                value = from_base_64(entry[2]).strip() if block["field"] == "data" else ""
                if not _is_public(entry[1]) and is_surely_real(value or entry[2]):
                    yield Leak(*entry.span(2), "stored-secret", KEY)


def _is_public(key: str) -> bool:
    from cm_guard.base.identifiers import parts

    return any(re.fullmatch(_PUBLIC, word) for word in parts(key)[-1:])


RULE = Rule(("stored-secret",), find, remedy="Show the Secret's name alone, and replace the value")
