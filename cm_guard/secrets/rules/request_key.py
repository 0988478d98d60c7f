"""A key that a request carries: as a URL's user or `key=`, in a cookie, or to Cloudant."""

from cm_guard.secrets.patterns import Pattern, rule
from cm_guard.secrets.rule import KEY

RULE = rule(
    "labelled-key",
    Pattern("@", r"https://([\w-]{32,})(?::|:x-oauth-basic)?@", hints="https://"),
    Pattern("key=", r"[?&]key=([\da-f]{32,})(?![\w/.-])", hints="://"),
    Pattern("cloudant", r"(?ai)cloudant_?(?:api)?key\W{1,5}([a-z]{24})\b"),
    Pattern("cookie:", r"(?i)(?:sess|auth|sid|token)\w{0,12}=([\w%.+/=-]{16,})"),
    kind=KEY,
    remedy="Revoke the key, or end the session",
)
