"""Where a value starts and ends, when it may hold any punctuation.

A value goes on to the next space, unless what opened it closes first or another field begins.
"""

import re

from cm_guard.secrets.randomness import is_code, is_generated
from cm_guard.secrets.terse import terse

_REACH = 200
_LONGEST = 1000
_MOST_CLOSING = 10
_ASCII = "".join(map(chr, range(33, 127)))
_PLAIN = "".join(filter(str.isalnum, _ASCII)) + "-"
_QUOTES = "\"'`"
_OPENERS = {")": "(", "]": "[", "}": "{", ">": "<"}
_CLOSERS = {opener: closer for closer, opener in _OPENERS.items()}
# In text without spaces, all that comes before a value.
_LEAD = terse(r"""
    (?: .* (?:
          (?i:pass|pwd|secret|token|key) [A-Za-z_]* ["'`*\]]* (?: :[-=:]|=>|[=:>] )   # a label
        | \]\(                                                                      # a link
        | (?<![^=:(,/\[{>*]) [bru]? ["'`] (?![,:;)]) | ^["'`]                        # a quote
    ) )?
    (?: \*\* | __ | ~~ | <[a-z]+> | // | \| | --(?=[a-z]{3})                         # markup
      | [a-z_][a-z\d_.@+-]{2,} [:/=(,]                                              # maria:
      | (?: [A-Z][a-z]{3,}[A-Za-z]* | [A-Z_]{2,} ) [=:]                              # Name=
    )*
""")
# Any other word after `;`, `|` or `&` may be the rest of a password, and goes with it.
_COMMANDS = """
    awk base64 bash cat cd clip curl cut docker echo exit export git grep gzip head jq kubectl less
    ls make mongosh mysql node npm pbcopy psql python python3 rm sed sh sort ssh sudo tail tee tr
    unset wc xargs xz
"""
_NEXT_FIELD = terse(rf"""
      </[A-Za-z] | <br\b | <!-- | \]\( (?=https?:|\#) | \\$ | &&(?=[a-z][a-z]|$)
    | [,;&|]+ (?: [a-z_]{{3,}}\w* | [A-Z][a-z]{{2,}}\w* | [A-Z_]{{3,}} ) =    # &user=
    | [,;&|]+ [A-Za-z][a-z]{{3,}} (?: : | \.[\w.]+= )                      # ,user:
    | [;&|]+ (?:{"|".join(_COMMANDS.split())}) [.,]? $                     # ;psql
    | [;&|]+ \./
    | [,;] ["'] \w+ ["']
""")
# In the first column of CSV, what follows the separator is the next field.
_NEXT_COLUMN = r"[,;|][A-Za-z][a-z]{3,}(?:[,;|]|$)"
_ENV_LINE = r"\s*(?:export )?\w+="  # All that stands before the value on a line of .env
_SETTING = rf"{_ENV_LINE}|\s*[a-z_][\w.-]*(?::| =) "  # or of YAML or INI
URL_FIELD = r"(?:[?&]|\S[#/])[\w.-]+=$"  # All that stands before a value in a URL
# A connection string's next field may have several words, as in `;User Id=sa`.
_REST_OF_NAME = r"(?: [A-Za-z]+){1,3}="
_START_OF_NAME = r";[A-Za-z]+$"


def whole(text: str, start: int, end: int) -> tuple[int, int]:
    """Return the span of the value that `text[start:end]` is a part of."""
    first = start_of(text, start)
    last = end_of(text, first, end)
    return (start, end) if is_code(text[first:last]) and last - first > 32 else (first, last)


def start_of(text: str, inside: int) -> int:
    """Return where the value starts that holds a place."""
    backwards = text[max(0, inside - _REACH) : inside][::-1]
    first = inside - len(_run(backwards))
    lead = first < inside and re.match(_LEAD, text[first:inside])
    start = first + (lead.end() if lead else 0)
    if start == first and start and text[start] in ":=" and not text[start - 1].isascii():
        start += 1  # 密码:X
    # The bracket of "(X)" or "(X works)" is no part of X.
    closer = _CLOSERS.get(text[start]) if start < inside else None
    rest = text[inside : inside + _REACH].partition("\n")[0]
    return start + 1 if closer and _closes(closer, rest) else start


def end_of(text: str, start: int, known: int, longest: int = _LONGEST) -> int:
    """Return where a value ends that starts at `start` and reaches at least to `known`."""
    rest = _run(text[known : known + _REACH])
    if len(rest) == _REACH:
        rest = _run(text[known : known + longest])
    if not rest.strip(_PLAIN):
        return known + len(rest)
    before = text[max(0, start - _REACH) : start].rpartition("\n")[2]
    if before.endswith(tuple(_QUOTES)):
        closing = re.search(rf"{before[-1]}(?![\w!#$%(=@^~])", rest)
        if closing:
            return known + closing.start()
    patterns = _stops(before)
    if ";" in rest and re.compile(_REST_OF_NAME).match(text, known + len(rest)):
        patterns.append(_START_OF_NAME)
    stops = (re.search(pattern, rest) for pattern in patterns)
    end = known + min((stop.start() for stop in stops if stop), default=len(rest))
    floor = max(known, end - _MOST_CLOSING)
    while end > floor and _is_punctuation(text[start:end], text[end : end + 2], before):
        end -= 1
    return end


def _run(text: str) -> str:
    """Return a text up to its first space or character of another script."""
    return text[: len(text) - len(text.lstrip(_ASCII))]


def _closes(closer: str, rest: str) -> bool:
    return bool(re.search(rf"\{closer}[.,;:]?(?![!-~])", rest))


def _stops(before: str) -> list[str]:
    """Return the patterns that end a value, given its line so far."""
    stops = [_NEXT_FIELD]
    stops += [rf"{quote}(?!\w)" for quote in _QUOTES if before.count(quote) % 2]
    if before.endswith((",", ";")):
        stops.append(before[-1])
    if not before.strip(" >"):
        stops.append(_NEXT_COLUMN)
    if "|" in before:
        stops.append(r"\|")
    if re.search(URL_FIELD, before[-40:]):
        stops.append(r"[&>)]")
    return stops


def _is_punctuation(value: str, following: str, before: str) -> bool:
    """Say whether the last character belongs to the sentence or the code around a value."""
    last = value[-1]
    if last in ".,;:?" and following.startswith((".", ",", ";")):
        return "..." in value[-2:] + following  # A sentence has one stop, or three.
    if last == ".":
        return not re.fullmatch(_SETTING, before)
    if last in ",;":
        return last == ";" or not re.fullmatch(_ENV_LINE, before)
    if last in "*_~":
        return before.count(last * 2) % 2 == 1 or before.endswith(last)
    if last in _OPENERS:
        opener = _OPENERS[last]
        if before.count(opener) > before.count(last):
            return True
        return value.count(opener) < value.count(last) and not is_generated(value)
    if last in ":?\"'`|":
        return not before.rstrip().endswith(("=", ":")) and not is_generated(value)
    return False
