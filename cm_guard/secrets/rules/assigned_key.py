"""A value that is assigned to `*_SECRET`, `SECRET_KEY` or `client_secret`."""

from cm_guard.secrets.patterns import ASSIGNED, Pattern, rule
from cm_guard.secrets.rule import KEY

_LABEL = "(?:_SECRET|SECRET_KEY|client_secret)"

RULE = rule(
    "labelled-key",
    Pattern("secret", f"{_LABEL}{ASSIGNED}", hints="_secret=|_secret:|_secret =|secret_key"),
    kind=KEY,
    remedy="Assign a variable, and replace the key",
)
