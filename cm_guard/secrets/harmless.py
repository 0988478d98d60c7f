"""Values that stand where a secret would, look like one, and may be shown to anyone."""

import re

from cm_guard.secrets.rule import Leak

# How ciphertext and password hashes start, or what stands just before them.
_SEALED = r"""(?x)
      Ag[A-D][A-Za-z0-9+/]{300} | Ag[A-D][A-Za-z0-9+/]*\.\.\.    # a SealedSecret's
    | v1:[\w+/]{16}:[\w+/]{20} | AAABA[\w+/]{40}                  # Pulumi
    | AQICAH | U2FsdGVkX1 | YWdlLWVuY3J5cHRpb24                  # AWS KMS, OpenSSL, age
    | \$2[abxy]?\$\d\d\$ | \$[156y]\$[\w./=]{1,16}\$[\w./]        # bcrypt, crypt
    | \$(?:argon2\w*|apr1|scrypt|pbkdf2[\w-]*)\$ | pbkdf2[_:]sha
"""
_SEALING = r"""(?x)
    (?: ENC[\[(] | \{(?:cipher|S?SHA\d*|MD5|CRYPT|bcrypt|AES)\} | vault:v\d+: | \bencrypted:(?=\S|$)
      | SCRAM-SHA-\d+\$ | \$ANSIBLE_VAULT
      | \b(?:h1|(?i:sha-?(?:1|256|384|512))): )
"""
# What vendors print for everyone to test with, each by its first characters.
_PUBLISHED = (
    "Eby8vdM02xNO",  # Azurite
    "C2y6yDjf5/R+",  # the Cosmos DB emulator
    "JBSWY3DPEHPK3PXP",  # Google Authenticator's manual
    "Q3AM3UQ867SP",  # MinIO's playground
    "zuf+tfteSlsw",
    "6LeIxAcTAAAA",  # reCAPTCHA
    *(f"{digit}x00000000000" for digit in "123"),  # Turnstile
    "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJzdWIiOiIxMjM0NTY3ODkw",  # jwt.io
    "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJpc3MiOiJzdXBhYmFzZS1kZW1v",  # Supabase, run locally
    "123456:ABC-D",  # Telegram's manual
    "sk_test_4eC39Hq",  # Stripe's manual
    "sk_test_BQokikJ",
    "ac0974bec39a",  # the first accounts of Hardhat and Anvil
    "59c6995e998f",
    "5de4111afa1a",
    "dGhlIHNhbXBs",  # RFC 6455
    "2YotnFZFEjr1",  # RFC 6749
    "tGzv3JOkF0XG",
    "SplxlOBeZQQY",
    "czZCaGRSa3F0",
    "QWxhZGRpbjpv",  # RFC 7617
    "dBjftJeZ4CVP",  # RFC 7636
)
# Welcome123!, MyP@ssw0rd
_GUESSABLE = r"""(?x)
    (?: (?:[A-Z]?[a-z]{2,}+[\W_]? | [A-Z]{2,}+[\W_]?)+ (?:123|456|789)\d*
      | [A-Za-z]* (?i:p[a@][s$]{2}w[o0]rd) \W?\d* ) \W*
"""
_EXAMPLE_HOST = r"example\.(?:com|org)"
# On another line, such a host must be the login's own, and outside a comment.
_EXAMPLE_LOGIN = rf"(?i)(?:user|mail|login|account|host|server|url|://)(?:(?! #).)*{_EXAMPLE_HOST}"
_PUBLIC_PLACE = r"""(?x)
    (?: PublicKeyToken=
      # Firebase's lasting link to a picture, and GitBook's to any file of a published page
      | (?: \.(?:png|jpe?g|gif|svg|webp|avif|mp4) | gitbook\S* ) \?alt=media&token=
    ) $
"""
_VARIABLE = r"(?s).{0,2}\$\{\w+\}.?"  # ${NAME}, found with or without its marks


def is_harmless(text: str, leak: Leak) -> bool:
    start, end = leak.start, leak.end
    if text[start:end].removeprefix("0x").startswith(_PUBLISHED):
        return True
    if leak.rule == "vendor-token":
        return False  # Its format outweighs whatever stands before it.
    before = text[max(0, start - 400) : start].rpartition("\n")[2]
    return (
        _is_variable(text, start, end)
        or _is_declared(text, start, end)
        or _is_sealed(text, start, before)
        or _is_example(text, start, end)
        or (before.endswith(("token=", "Token=")) and bool(re.search(_PUBLIC_PLACE, before)))
    )


def _is_variable(text: str, start: int, end: int) -> bool:
    """`--fix` writes these, and would never end if it took one for a secret."""
    return bool(re.fullmatch(_VARIABLE, text[max(0, start - 2) : end + 1]))


def _is_declared(text: str, start: int, end: int) -> bool:
    """After `const code42 = ...`, `{ token: code42 }` holds a variable."""
    value = text[start:end]
    is_passed = text.startswith((",", " }", "}", ")"), end) and text[start - 1 : start] in " ("
    declarations = (f"{word} {value} = " for word in ("var", "let", "const", "val"))
    above = text[max(0, start - 4000) : start]
    return is_passed and value.isidentifier() and any(map(above.__contains__, declarations))


def _is_sealed(text: str, start: int, before: str) -> bool:
    if re.compile(_SEALED).match(text, start):
        return True
    value_so_far = re.split(r"""[\s"'\])]""", before)[-1]
    return bool(re.search(_SEALING, value_so_far + text[start : start + 14]))


def _is_example(text: str, start: int, end: int) -> bool:
    value = text[start:end]
    if len(value) >= 20 or not re.fullmatch(_GUESSABLE, value):
        return False
    before, after = text[max(0, start - 80) : start], text[end : end + 80]
    line = before.rpartition("\n")[2] + after.partition("\n")[0].partition(" #")[0]
    return bool(re.search(_EXAMPLE_HOST, line) or re.search(_EXAMPLE_LOGIN, before + after))
