"""A password that is assigned: `password: X`, `${DB_PASS:-X}` or `IDENTIFIED BY 'X'`."""

from cm_guard.secrets.patterns import ASSIGNED, CHINESE_FOR_PASSWORD, QUOTED, VALUE, Pattern, rule
from cm_guard.secrets.rule import PASSWORD

_LABEL = "(?ai:pass(?:word|wd|phrase|code)|_pass)"
_CHINESE_ASSIGNED = rf"(?:{ASSIGNED}| ?[是为為] ?{VALUE})"

RULE = rule(
    "password",
    Pattern("pass", rf"(?m){_LABEL}{ASSIGNED}", hints="password,passwd,passphrase,passcode,_pass"),
    Pattern("pass", r"\$\{\w*PASS\w*:-([^}\s]+)", hints=":-"),
    Pattern("pwd", rf"(?m)(?:[Pp]wd|PWD){ASSIGNED}"),
    Pattern("identified ", rf"(?ai)identified (?:with \w+ )?by {QUOTED}", hints=" by "),
    *(Pattern(cue, f"(?m){cue}{_CHINESE_ASSIGNED}") for cue in CHINESE_FOR_PASSWORD),
    kind=PASSWORD,
    remedy="Assign a variable, and change the password",
)
