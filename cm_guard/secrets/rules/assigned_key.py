"""A value that is assigned to `*_SECRET`, `SECRET_KEY`, `client_secret` or `*_AUTH`."""

from cm_guard.secrets.patterns import ASSIGNED, ASSIGNS, Pattern, rule
from cm_guard.secrets.rule import KEY, ODD

_LABEL = "(?:_SECRET|SECRET_KEY|client_secret)"
# Azure's and Consul's names, which say "secret" only with such a value.
_BASE_64_KEY = (
    r"""(?:(?:primary|secondary)(?:Master)?Key|\bencrypt)"? ?[:=] "([\w+/]{22,86}==?)["]"""
)
# "auth" alone says little, but no method is a UUID. Forty digits are a package's checksum.
_UUID_OR_HEX = r"(?i:[\da-f]{8}(?:-[\da-f]{4}){4}[\da-f]{8}|(?:[\da-f]{32}){1,2})"
_AUTH = rf"""(?i:auth){ASSIGNS}["'`]?({_UUID_OR_HEX})(?![\w-])"""

RULE = rule(
    "labelled-key",
    Pattern("secret", f"{_LABEL}{ASSIGNED}", hints="_secret=|_secret:|_secret =|secret_key"),
    Pattern(ODD, _BASE_64_KEY, hints="arykey|masterkey|encrypt"),
    Pattern(ODD, _AUTH, hints='auth=|auth =|auth:|auth"'),
    kind=KEY,
    remedy="Assign a variable, and replace the key",
)
