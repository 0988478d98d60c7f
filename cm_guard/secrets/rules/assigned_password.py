"""A password that is assigned: `password: X`, `${DB_PASS:-X}` or `IDENTIFIED BY 'X'`."""

from cm_guard.secrets import languages
from cm_guard.secrets.patterns import ASSIGNED, ASSIGNS, QUOTED, VALUE, Pattern, rule
from cm_guard.secrets.rule import PASSWORD

_LABEL = "[Pp](?ai:ass(?:word|wd|phrase|code)|(?<=_p)ass)"
_HINTS = "passw|passphrase|passcode|_pass"
# <password>X</password>
_ELEMENT = rf"<[\w.:-]*{_LABEL}>(?:<!\[CDATA\[)?(\S{{1,200}}?)(?:\]\]>)?</"


# A set of characters outside ASCII takes a millisecond to compile, and these branches make none.
_IS = "|".join(f" ?{word} ?" for word in "是为為は는은")


def _translated(label: str) -> Pattern:
    first = "|".join(sorted({label[0], label[0].upper()}))
    regex = f"(?:{first}){label[1:]}(?:{ASSIGNS}|{_IS}){VALUE}"
    if label.startswith("pass"):
        return Pattern("pass", regex, hints=label)
    # Without its first letter, a word is found with a capital too.
    return Pattern(label if label.upper() == label else label[1:], regex)


RULE = rule(
    "password",
    Pattern("pass", f"{_LABEL}{ASSIGNED}", hints=_HINTS),
    Pattern("pass", _ELEMENT, hints="</"),
    Pattern("pass", r"\$\{\w*PASS\w*:-([^}\s]+)", hints=":-"),
    Pattern("pwd", f"(?:[Pp]wd|PWD){ASSIGNED}"),
    Pattern("identified ", rf"(?ai)identified (?:with \w+ )?by {QUOTED}", hints=" by "),
    Pattern("pass", rf"(?ai)\b(?:user|role) .*\bpassword {QUOTED}", hints="create |alter "),
    *map(_translated, languages.words("LABELS")),
    kind=PASSWORD,
    remedy="Assign a variable, and change the password",
)
