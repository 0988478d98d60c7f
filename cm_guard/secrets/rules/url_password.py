"""The password of a URL, a connection string or a `.pgpass` line."""

import re

from cm_guard.secrets.patterns import BARE, Pattern, is_real, rule
from cm_guard.secrets.rule import ODD, PASSWORD

# On such a host, a password that repeats the user's name guards nothing.
_LOCAL = r"(?:127\.0\.0\.1|[\w-]++(?!\.\w))"
# postgres://app:X@db
_URL = rf"""://([^\s:/"'`]*+):(?!\d+[?#]|\1@{_LOCAL})([^\s/"'`]+)@(?=[\w\[$<{{])"""
# In a database's URL no path comes before the @, so there a password may hold a slash.
_DATABASE = r"(?:sql|postgres|redis|mongodb|srv|amqp)s?://"
_WITH_SLASH = rf"""{_DATABASE}[\w.-]*+:(?!\d+/|\S*\?\w+=\S*@)([^\s"'`/]*/[^\s"'`]*)@[\w.-]"""
# db:5432:shop:app:X, on the ports that PostgreSQL and its poolers are given
_PGPASS = rf":(?:\d?54\d\d|\d\d?432|6543):[A-Za-z*][\w-]*:[\w*.-]+:({BARE}+)"
# app:X@tcp(db) and app:X@db:3306
_NO_SCHEME = (
    rf"(?<![!#-&(-:<-_a-~])(?!mailto)[a-z][\w.-]*+:(?!//)({BARE}+)@[\w.-]+(?:\(|:\d|/|(?<=\d))"
)
# Letters that change their case as no name does, with a digit or a mark: -u2WbKdcc7xEO1up
_DRAWN = (
    r"(?a)(?=[\w-]{12,128}$)(?=.*[\d_-])(?=(?:.*?[a-z][\d_-]*[A-Z]){2})"
    r"(?=.*(?:[A-Z]{2}|\d[a-z]|^-)).*"
)


def _is_password(value: str) -> bool:
    """Elsewhere a slash makes a value a path, and a dash before it an option."""
    from cm_guard.secrets.placeholders import is_placeholder

    if re.fullmatch(_DRAWN, value) and not is_placeholder(value):
        return True
    return any(is_real(form, allow_plain_words=True) for form in {value, value.replace("/", "")})


RULE = rule(
    "url-password",
    Pattern("@", _URL, hints="://"),
    Pattern("@", _WITH_SLASH, hints="sql://|postgres://|redis|mongodb|amqp"),
    Pattern("@", _NO_SCHEME, hints="@tcp(|@unix(|:3306|:5432|:1521|:6379|:27017|:22|root:|admin:"),
    Pattern(ODD, _PGPASS, hints=":54|:154|432:|:6543:"),
    kind=PASSWORD,
    remedy="Put a variable in the URL, and change the password",
    when=_is_password,
)
