"""Values that only show where a secret would go."""

import re

from cm_guard.secrets.encodings import from_base_64
from cm_guard.secrets.randomness import is_generated, is_random

_BLANKED = r"xxxxx|XXXXX|\*\*\*|\.\.\.|[Ee]xample|EXAMPLE|[Yy]our[-_]|YOUR[-_]"
# A bracket that stays open around a digit is a password's own.
_REFERENCE = (
    r"^[<{\[(](?![^])}>]*\d[^])}>]*$)|\$[{(]|^\$[A-Za-z_]+$|^\$[A-Z_\d]+$|^%[\w(]+[%)]|#\{|\{\{"
)
_REFERENCE += "|^%(?:25)*(?:24|3C|7B)"  # the same in a URL
_MADE_UP = (
    r"your|example|sample|placeholder|change.?(?:me|it|this)|replace|redacted|dummy|fake|xxx"
    r"|abcdef|xyz|foobar|[-_ ]here"
    r"|generate|hardcoded|^test[-_][a-z]+[-_]"
)
# A mark, and between letters a digit that stands for no letter: Sample#Rk82x.
_PARTLY_DRAWN = r"(?=.*[!@#$%^&*]).*[A-Za-z](?!\d*123)\d*[2689]\d*[A-Za-z]"
# Counting, plain and in base 32, and the UUIDs that the standard and its articles print.
_COUNTED = ("1234567", "abcdefg", "abc123", "123abc", "a1b2c3", "0102030405", "gezdgnbvgy")
_TEXTBOOK = ("123e4567-e89b-", "550e8400-e29b-", "f81d4fae-7dec-", "f47ac10b-58cc-")
_LEET = str.maketrans("0134@$", "oieaas", "!#")
# A value made of nothing but these, and perhaps 123, is one that documentation made up.
_STAND_INS = (
    r"pass(?:word|wd|phrase|code)?|pwd|secret|token|key|api|app|access|auth|client|user(?:name)?"
    r"|my|the|some|new|old|top|super|very|secure|strong|test(?:ing)?|demo|foo|bar|baz|value|string|db"
    r"|database|none|null|nil|true|false|empty|default|hidden|unknown|todo|tbd|withheld"
    r"|(?:in)?valid|wrong|(?:in)?correct|plain|hashed|current|weak|temp|another|different|mock"
    r"|for|postgres|mysql|redis|guest|[-_. ]"
)
_JWT_HEADER = r"eyJ(?:hbGci|0eXAi)[\w-]*\.?"
_ENDS_IN_PASS_123 = r"[a-z]pass(?:word)?123\W*$"  # adminpass123!
_COUNTING_END = r"[-_]?(?:123\d*|456|\d)!?$"  # the _123! of secret_123!


def is_blanked(token: str) -> bool:
    """Say whether the secret part of a well-formed token has been struck out."""
    return bool(re.search(rf"{_BLANKED}|(.)\1{{15}}$", token))


def is_placeholder(value: str) -> bool:
    if is_blanked(value) or len(set(value)) < 3:
        return True
    if re.search(_REFERENCE, value):
        return not is_generated(value)
    lower = value.lower()
    if lower.startswith(_TEXTBOOK) or any(run in lower for run in _COUNTED):
        return True
    # People do choose P@ssw0rd, but only documentation spells out t0pS3cret or Str0ngP@ss.
    spelled = re.sub(r"[\d\W]+$", "", lower).translate(_LEET)
    rest, words = re.subn(_STAND_INS, "", spelled)
    if not rest and (words > 1 or spelled == "secret"):
        return True
    if re.fullmatch(_JWT_HEADER, value):
        return True
    if len(value) > 11 and is_random(value):
        return is_placeholder(text) if (text := _decoded(value)) else False
    if re.search(_MADE_UP, lower):
        return not re.match(_PARTLY_DRAWN, value)
    if re.search(_ENDS_IN_PASS_123, lower):
        return True
    stem = re.sub(_COUNTING_END, "", lower)
    rest, words = re.subn(_STAND_INS, "", stem)
    # Password1! is what people choose to get past a policy. SecurePass123! is an example.
    return not rest and words > lower.endswith("!")


def _decoded(value: str) -> str:
    """Return the words that a value spells in base 64, if it does."""
    text = from_base_64(value) if re.fullmatch(r"[\w+/-]+=*", value) else ""
    return text.rpartition(":")[2] if re.fullmatch(r"(?a)[\w :-]+", text) else ""
