"""An HTTP Basic value, or Docker's or npm's `auth`, that decodes to a user and a password."""

from cm_guard.secrets.patterns import Pattern, is_real, rule
from cm_guard.secrets.rule import ODD, PASSWORD


def _holds_password(encoded: str) -> bool:
    from cm_guard.secrets.encodings import from_base_64

    password = from_base_64(encoded).partition(":")[2].removesuffix("\n")
    return password.isprintable() and is_real(password, allow_plain_words=True)


RULE = rule(
    "basic-auth",
    Pattern(ODD, r"\b(?:[Bb]asic|BASIC) +([A-Za-z0-9+/]{8,}={0,2})", hints="basic "),
    Pattern(ODD, r'(?:"auth": ?"|_auth ?= ?"?)([A-Za-z0-9+/]{8,}={0,2})', hints='"auth"|_auth'),
    kind=PASSWORD,
    remedy="Change the password: base 64 hides nothing",
    when=_holds_password,
)
