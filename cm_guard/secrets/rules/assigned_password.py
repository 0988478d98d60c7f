"""A password that is assigned: `password: X`, `${DB_PASS:-X}` or `IDENTIFIED BY 'X'`."""

from cm_guard.secrets import languages
from cm_guard.secrets.patterns import (
    ASSIGNED,
    ASSIGNS,
    QUOTED,
    SAYS,
    VALUE,
    Pattern,
    rule,
    translated,
)
from cm_guard.secrets.rule import PASSWORD

_LABEL = "[Pp](?ai:ass(?:word|wd|phrase|code)|(?<=_p)ass)"
# <password>X</password>
_ELEMENT = rf"<[\w.:-]*{_LABEL}>(?:<!\[CDATA\[)?([^\n]+?)(?:(?:\]\]>)?</|(?<=\S{{200}})\Z)"

_AFTER_LABEL = f"(?:{ASSIGNS}|{SAYS}){VALUE}"

RULE = rule(
    "password",
    Pattern("pass", f"{_LABEL}{ASSIGNED}", hints="passw|passphrase|passcode|_pass"),
    Pattern("pass", _ELEMENT, hints="word>|passwd>|phrase>|code>|pass>"),
    Pattern("pass", r"\$\{\w*PASS\w*:-([^}\s]+)", hints=":-"),
    Pattern("pwd", f"(?:[Pp]wd|PWD){ASSIGNED}"),
    Pattern("identified ", rf"(?ai)identified (?:with \w+ )?by {QUOTED}", hints=" by "),
    Pattern("pass", rf"(?ai)\b(?:user|role) .*\bpassword {QUOTED}", hints="create |alter "),
    *(translated(label, _AFTER_LABEL) for label in languages.words("LABELS")),
    kind=PASSWORD,
    remedy="Assign a variable, and change the password",
)
