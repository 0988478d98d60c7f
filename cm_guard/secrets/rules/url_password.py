"""The password of a URL or a connection string."""

from cm_guard.secrets.patterns import BARE, Pattern, is_real, rule
from cm_guard.secrets.rule import ODD, PASSWORD

# On such a host, a password that repeats the user's name guards nothing.
_LOCAL = r"(?:127\.0\.0\.1|[\w-]++(?!\.\w))"
# postgres://app:X@db
_URL = rf"""://([^\s:/"'`]*+):(?!\d{{2,5}}[?#]|\1@{_LOCAL})([^\s/"'`]+)@(?=[\w\[$<{{])"""
# A token in its place can be so long that the @ is out of reach.
_LONG_TOKEN = r"""://[^\s:/"'`]*+:([^\s/"'`@]{200,}+)(?:@|\Z)"""
# In a database's URL no path comes before the @, so there a password may hold a slash.
_DATABASE = r"(?:sql|postgres|redis|mongodb|srv|amqp)s?://"
_WITH_SLASH = rf"""{_DATABASE}[\w.-]*+:(?!\d{{4,5}}/|\S*\?\w+=\S*@)([^\s"'`/]*/[^\s"'`]*)@[\w.-]"""
# app:X@tcp(db) and app:X@db:3306
_NO_SCHEME = (
    rf"(?<![!#-&(-:<-_a-~])(?!mailto)[a-z][\w.-]*+:(?!//)({BARE}+)@[\w.-]+(?:\(|:\d|/|(?<=\d))"
)


def _is_password(value: str) -> bool:
    """Elsewhere a slash makes a value a path."""
    return any(is_real(form, allow_plain_words=True) for form in {value, value.replace("/", "")})


RULE = rule(
    "url-password",
    Pattern("@", _URL, hints="://"),
    Pattern(ODD, _LONG_TOKEN, hints="://"),
    Pattern("@", _WITH_SLASH, hints="sql://|postgres://|redis|mongodb|amqp"),
    Pattern("@", _NO_SCHEME, hints="@tcp(|@unix(|:3306|:5432|:1521|:6379|:27017|:22|root:|admin:"),
    kind=PASSWORD,
    remedy="Put a variable in the URL, and change the password",
    when=_is_password,
)
