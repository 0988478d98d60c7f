"""The password of a URL, a connection string or a `.pgpass` line."""

from cm_guard.secrets.patterns import BARE, Pattern, is_real, rule
from cm_guard.secrets.rule import ODD, PASSWORD

# On such a host, a password that repeats the user's name guards nothing.
_LOCAL = r"(?:127\.0\.0\.1|[\w-]++(?!\.\w))"
# postgres://app:X@db
_URL = rf"""://([^\s:/"'`]*+):(?!\d+[?#]|\1@{_LOCAL})([^\s/"'`]+)@(?=[\w\[$<{{])"""
# In a database's URL no path comes before the @, so there a password may hold a slash.
_WITH_SLASH = r"""(?:sql|postgres|redis|mongodb|srv|amqp)s?://[\w.-]*+:(?!\d+/)([^\s"'`/]*/[^\s"'`]*)@[\w.-]+[:/]"""
# app:X@tcp(db) and app:X@db:3306
_NO_SCHEME = (
    rf"(?<![!#-&(-:<-_a-~])(?!mailto)[a-z][\w.-]*+:(?!//)({BARE}+)@[\w.-]+(?:\(|:\d|/|(?<=\d))"
)

RULE = rule(
    "url-password",
    Pattern("@", _URL, hints="://"),
    Pattern("@", _WITH_SLASH, hints="sql://|postgres://|redis|mongodb|amqp"),
    Pattern("@", _NO_SCHEME, hints="@tcp(|@unix(|:3306|:5432|:1521|:6379|:27017|:22|root:|admin:"),
    Pattern(ODD, rf":5432:[\w*-]+:[\w*-]+:({BARE}+)", ":5432:"),  # db:5432:shop:app:X
    kind=PASSWORD,
    remedy="Put a variable in the URL, and change the password",
    when=lambda value: is_real(value, words_count=True),
)
