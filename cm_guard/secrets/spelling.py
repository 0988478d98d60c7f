"""How much a value looks like a secret, whatever stands around it."""

import re
from enum import IntEnum, auto

from cm_guard.secrets.lexicon import NUMBERED_THINGS, TAGS, TERMS, UNITS, Tag
from cm_guard.secrets.randomness import is_random, is_wordy
from cm_guard.secrets.terse import terse


class Spelling(IntEnum):
    MARKED = auto()  # Harbor@2031: little else is spelled so
    GENERATED = auto()  # k(9Zq]w!2:xT, as a password manager draws them
    RANDOM = auto()  # 16 characters or more, as a machine draws them
    SCRAMBLED = auto()  # fewer of them, or marks that code uses too
    DRAWN = auto()  # none of those by chance, yet further from words than code is
    NUMBERED = auto()  # harbor2031, H4rb0r_gate7, blue-harbor-gate-7
    NAME = auto()  # harbor-7: as often a host or a branch
    DIGEST = auto()  # long hex or a UUID: a key, but as often an id
    HEX = auto()  # short hex, mostly a commit


_HEX = "0123456789abcdef"
MARKS = frozenset("!@#$%^&*")
_JOINERS = frozenset("-_.+")
# Code, in three patterns by the marks that it needs, so that most notes compile only the first.
_CODE = r"0x[\da-fA-F]+$|v?\d[\d.]*(?:alpha|beta|rc)\d*$"  # a number, a version
_JOINED_CODE = terse(r"""
      [-.] | [a-z_]+\.[A-Za-z_]                                     # a flag, an attribute
    | [A-Z\d]{2,}(?:_[A-Z]{3,})+$ | [a-z]+_\d_[a-z]+$               # E2E_USER, phase_2_pilot
    | \$?\d[\d.]*[kKMB]?[-+]\$?[\d.]*[kKMB]?$ | ([A-Z]+)\d+-\1\d+$  # a range
""")
_JOINED_INSIDE = terse(r"""
      \.(?:[a-z]{2}|[A-Za-z_]{3,})(?:[.\#]|$)                       # a file, a host, a name
    | \d\.\d+\.[\dx] | 20\d\d-[01]\d-[0-3]\d(?:$|[T\#-])            # a version, a date
    | a-z | A-Z | 0-9                                               # a regex
""")
_MARKED_CODE = terse(r"""
      ~ | \$[A-Z_\d]+$ | \$[a-z][\w-]*$                             # a home, a variable
    | [\da-f]{7,40}[~^][\d~^!@]*$                                   # a revision
    | [@\#](?:[a-z]|\d+[a-z]*-)[a-z\d/-]+$                          # a handle, an anchor
    | [a-z][\w-]*@[a-z][a-z-]{3,}\d?$ | [a-z][\w-]*[a-z]@$          # user@host, package@
    | [A-Za-z_-]{3,}@(?!ss)[a-z]{3,}(?:[A-Z]|\W[a-z]+)?$            # a name at a place
    | [A-Za-z]+@(?:\d|10+|[kK]|\d+(?:m?s|p?x|fps|[kKMG]?Hz))$       # pass@10, wait@60s
    | [a-z]+\d&[a-z]+$                                              # a query
    | \#[\da-fA-F]+$ | \$\w+\$                                      # a colour, a hash
    | [A-Za-z_]+\*\d(?:\.\.\d*)?$                                   # a product, a path in Cypher
    | [A-Z]{3,}\#[\dA-Z\#-]+$                                       # a DynamoDB key
""")
_MARKED_INSIDE = terse(r"""
      @[v^~]?\d+\.[\dx] | @(?:[\da-f]{7,}|v\d+)$ | \*\*              # a version, a mask
    | %(?:2[fF]|00)$ | &\#                                          # an escape
    | %[YymdHMS]\W?%[YymdHMS]                                       # a date's format
""")
_FIGURES = (
    r"20\d\d-?[01]\d-?[0-3]\d\w*|2FA|i18n|l10n|k8s|e2e|a11y|b64"
    r"|(?<![A-Za-z\d])\d+[-_]?([A-Za-z]+)(?!\d)"  # perhaps a unit
    r"|(?<!\d)([A-Z]?[a-z]++|[A-Z]++)[-_]?\d+(?:id|[a-z])?(?![a-z\d])"  # perhaps a term
)
_TOKEN_ALPHABET = r"[A-Za-z0-9+/]+=*|[\w-]+"
_PUBLIC_START = r"0x[\da-fA-F]{8}|sha\d+-|pk[_-]|age1"  # an address, a digest, a public key
_HOLDS_DIGEST = r"(?:^|[-_.])(?:[\da-f]{32}|[\da-f]{8}-[\da-f-]{27})"  # key-<32 of hex>, or a UUID
_HEX_PART = r"(?<![^-_./])[\da-f]+(?![^-_./])"
_PERCENT_ESCAPE = r"%[\dA-F]{2}(?!\d*$)"
_PACKAGE_OR_TICKET = r"[\w-]+[@#]\d\d?|[a-z-]+#\d+"  # lodash@4, cli#1203
_TWO_INNER_MARKS = r"\w\W+\w+[^\w-]+\w"  # a#b!c
_MARKED_NAME = r"[a-z][-.][a-z]"  # db-host@2
_MARK_FOR_LETTER = r"[A-Z]\w*[@$][a-z$]"  # H@rbor
_WORD_AND_YEAR = r"[A-Z][a-z]{3,}(?:19|20)\d\d"  # Harbor2031
_DOTTED = r"(?:[A-Za-z]{3,}\.){2,}\d\d+"  # harbor.gate.88: in code, no name starts with a digit
_TICKET = r"[A-Z]+[-_]\d+$"  # PAY-2031
# n8n_manage_tables, s3BucketName, S3_BUCKET_NAME
_ENDS_IN_WORDS = r"[-_][a-z]+[-_][a-z]+$|[a-z]{3}[A-Z][a-z]+$|^[A-Z\d]+_[A-Z]+_"
_WORDS_AND_NUMBER = r"(?:[A-Za-z][a-z]{2,}[-_.]){3,}\d+"  # blue-harbor-gate-7


def classify(value: str) -> Spelling | None:
    """Return None for what is no secret, or one only where its place says so."""
    # A mark at its edge makes no option or path of `Harbor#2031`.
    core = value.strip("-./")
    has_edge = core != value and "/" not in core and value.count("/") < 2
    if has_edge and (spelling := classify(core)) in (Spelling.MARKED, Spelling.RANDOM):
        return spelling
    bare = value.lower().replace("-", "")
    if not bare.strip(_HEX) and (value.islower() or value.isupper()):
        if len(bare) >= 32:
            return Spelling.DIGEST
        if value.isalnum() and not value.isalpha():
            return Spelling.HEX
    if len(value) == 66 and value.startswith("0x"):
        return Spelling.HEX  # A wallet's key, but more often a transaction.
    if (
        len(value) >= 20
        and re.fullmatch(_TOKEN_ALPHABET, value)
        and _is_random_apart_from_hex(value)
    ):
        return None if re.match(_PUBLIC_START, value) else Spelling.RANDOM
    name, _, tail = value.partition(".")
    if name.isalnum() and len(tail) >= 16 and tail.isalnum() and _is_random_apart_from_hex(tail):
        return None if is_wordy(tail) else Spelling.RANDOM  # An id, a full stop and its secret.
    if "/" in value or (value.isalpha() and not is_random(value)):
        return None
    if "." in value and re.fullmatch(_DOTTED, value):
        return None if any(word in TAGS for word in value.lower().split(".")) else Spelling.NAME
    if _is_code(value[-200:]):
        return None
    if not MARKS.isdisjoint(value):
        return _marked(value)
    if (
        len(value) >= 8
        and _is_random_apart_from_hex(value)
        and is_random(_without_terms(value[:200]))
    ):
        return Spelling.RANDOM if len(value) >= 16 else Spelling.SCRAMBLED
    if re.search(_HOLDS_DIGEST, value):
        return Spelling.DIGEST
    return _numbered(value) if len(value) <= 64 else None


def _is_code(value: str) -> bool:
    if re.match(_CODE, value):
        return True
    is_joined = not _JOINERS.isdisjoint(value)
    if is_joined and (re.search(_JOINED_INSIDE, value) or re.match(_JOINED_CODE, value)):
        return True
    is_marked = "~" in value or not MARKS.isdisjoint(value)
    return is_marked and bool(re.search(_MARKED_INSIDE, value) or re.match(_MARKED_CODE, value))


def _is_random_apart_from_hex(value: str) -> bool:
    """A name stays a name with a hash on its end, as in `db-creds-7f9c6b5d4`."""
    return is_random(re.sub(_HEX_PART, "", value[:200]))


def _without_terms(value: str) -> str:
    """Take out the digits that have a plain reason, as in sha256, 30days or a date."""

    def kept(match: re.Match[str]) -> str:
        unit, term = (word and word.lower() for word in match.group(1, 2))
        return "-" if not (unit or term) or unit in UNITS or term in TERMS else match[0]

    return re.sub(_FIGURES, kept, value)


def _marked(value: str) -> Spelling | None:
    rest = re.sub(_PERCENT_ESCAPE, "", value)
    if len(re.findall("[A-Za-z]", value)) < 2:
        return None
    if re.fullmatch(_PACKAGE_OR_TICKET, value):
        stem = re.split("[@#]", value)[0]
        return None if _is_counted(stem) or "-" in stem else Spelling.NUMBERED
    if re.search(r"\d", value) or re.search(_TWO_INNER_MARKS, value):
        plain = MARKS.isdisjoint(rest) or re.search(_MARKED_NAME, value)
        return Spelling.SCRAMBLED if plain else Spelling.MARKED
    return Spelling.SCRAMBLED if is_random(value) or re.search(_MARK_FOR_LETTER, value) else None


def _is_counted(word: str) -> bool:
    return word.lower() in NUMBERED_THINGS or TAGS.get(word.lower()) == Tag.OTHER


def _numbered(value: str) -> Spelling | None:
    if re.fullmatch(_WORD_AND_YEAR, value):
        return Spelling.NUMBERED
    plain = _without_terms(value)
    if not re.search(r"\d", plain) or not re.search("[A-Za-z].*[A-Za-z]", plain):
        return None
    stem = value.rstrip("0123456789")
    digits = len(value) - len(stem)
    if _is_counted(stem.rstrip("-_")) or re.match(_TICKET, value):
        return None
    # People put a password's number last. Names in code have it anywhere: n8n_manage_tables.
    if re.search(_ENDS_IN_WORDS, value):
        return None
    if stem.isalpha():
        # Products are written `Chrome120`.
        likely = len(stem) >= 3 and digits >= (2 if stem.islower() else 4)
    elif re.fullmatch(_WORDS_AND_NUMBER, value):
        words = re.findall("[a-z]+", value.lower())
        likely = all(word not in TAGS for word in words)
    else:
        # Names keep to one case, and have no digit for a letter.
        chosen = r"[A-Za-z][013457]+[a-z]|^[a-z]{3,}[-_.][A-Z][a-z]{2,}[-_.]?\d\d+$"
        likely = not value.islower() and bool(re.search(chosen, plain))
    return Spelling.NUMBERED if likely else Spelling.NAME
