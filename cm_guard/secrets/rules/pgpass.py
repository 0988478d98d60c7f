"""The password of a `.pgpass` line: `db:5432:shop:app:X`."""

import re
from collections.abc import Iterator

from cm_guard.secrets.patterns import is_real
from cm_guard.secrets.rule import PASSWORD, Leak, Passage, Rule

_FIELDS = r"([\w.*-]++):(\d{2,5}|\*):[A-Za-z*][\w-]*+:[\w*.@-]++:(?=[!-~])"
_REST_OF_LINE = r"""[!#-&(-_a-~]{1,500}+(?= *\r?(?:\n|\Z))"""
_USUAL_PORT = r"\d?54\d\d|\d\d?432|6543|\*"
# With these and another port, the line is what grep prints, or an address in IPv6.
_NO_HOST = (
    r".*\.(?:[a-z]|py|rb|[jt]sx?|go|rs|md|sh|txt|log|json|ya?ml|env|cpp|java)|[\da-f]{3,4}|\d\d?"
)


def find(passage: Passage) -> Iterator[Leak]:
    text = passage.text
    for at, end in passage.odd_words:
        if text.count(":", at, end) < 4 or not (fields := re.compile(_FIELDS).match(text, at)):
            continue
        is_usual = bool(re.fullmatch(_USUAL_PORT, fields[2]))
        if not is_usual and re.fullmatch(_NO_HOST, fields[1]):
            continue
        from cm_guard.secrets import extent

        start = fields.end()
        rest = re.compile(_REST_OF_LINE).match(text, start)
        end = rest.end() if rest else extent.end_of(text, start, start + 1)
        if is_real(text[start:end], allow_plain_words=is_usual):
            yield Leak(start, end, "url-password", PASSWORD)


RULE = Rule(("url-password",), find, remedy="Keep the line in `~/.pgpass`, and change the password")
