"""A value that is assigned to `*_SECRET`, `SECRET_KEY` or `client_secret`."""

from cm_guard.secrets.patterns import ASSIGNED, Pattern, rule
from cm_guard.secrets.rule import KEY, ODD

_LABEL = "(?:_SECRET|SECRET_KEY|client_secret)"
# Azure's and Consul's names, which say "secret" only with such a value.
_BASE_64_KEY = (
    r"""(?:(?:primary|secondary)(?:Master)?Key|\bencrypt)"? ?[:=] "([\w+/]{22,86}==?)["]"""
)

RULE = rule(
    "labelled-key",
    Pattern("secret", f"{_LABEL}{ASSIGNED}", hints="_secret=|_secret:|_secret =|secret_key"),
    Pattern(ODD, _BASE_64_KEY, hints="arykey|masterkey|encrypt"),
    kind=KEY,
    remedy="Assign a variable, and replace the key",
)
