"""A guessable value, such as 123456, that a sentence states as the password, or a PIN."""

from cm_guard.secrets import languages
from cm_guard.secrets.patterns import SAYS, Pattern, rule, translated
from cm_guard.secrets.rule import PASSWORD

_WEAK = r"\W?(\d{6,}|[A-Za-z]{1,16}123\d*!?)(?![A-Za-z\d_@#$%-])"
_PIN = r"PIN (?:code )?(?:for [\w ]{1,30} )?is \W?(?!0000|1234|1111)(\d{4,8})(?![\w-])"
_DIGITS = "123|000|111|666|888"

RULE = rule(
    "weak-password",
    Pattern("pass", f"assword is {_WEAK}", hints="password is "),
    *(
        translated(label, f"(?:{SAYS}){_WEAK}")._replace(hints=_DIGITS)
        for label in languages.words("LABELS")
    ),
    Pattern(" pin ", _PIN, hints=" is "),
    kind=PASSWORD,
    remedy="Choose a strong password, and keep it out of the note",
    # In an example these stand in for a password. Said outright, they are one.
    when=lambda value: True,
)
