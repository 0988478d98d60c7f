"""A string that code passes as a password or a key: `smtp.login(user, "X")`."""

import re
from collections.abc import Iterator

from cm_guard.secrets.patterns import QUOTED, Pattern, is_real, matcher
from cm_guard.secrets.rule import KEY, ODD, PASSWORD, Leak, Passage, Rule

# How the names of calls end, in lower case, by the place of their secret among the arguments.
_CALLS = {
    1: """
        fernet stripe setapikey secretkeyspec wallet from_key privatekeytoaccount totp webclient
        telebot telegraf sendgridapiclient resend keycredential hmac.new cookieparser
    """,
    2: """
        auth= auth: basicauth digestauth basic_auth ntlmauth .auth login authenticate credential
        credentials authentication andpassword simple_bind_s authprovider jwt.sign jwt.verify
        jwt.encode jwt.decode createhmac createcipheriv algoliasearch searchclient
        searchclient.create twilio oauthhandler
    """,
    3: """
        getconnection mysqli_connect mysql_connect mysqli pdo sequelize plainauth pymysql.connect
        mysqldb.connect ftp hash_hmac secretcredential
    """,
    4: "ssh.connect client.connect",
}
_PLACES = {name: place for place, names in _CALLS.items() for name in names.split()}
_ENDINGS = tuple(sorted(_PLACES, key=len, reverse=True))
# What a call's or a setting's name holds if its secret is a key.
_TAKES_KEY = (
    r"(?i)^(?!.*pass).*(?:key|token|secret|jwt|hmac|cipher|fernet|stripe|wallet|totp|webclient"
    r"|tele|sendgrid|resend|cookie|search|twilio|oauth)"
)
_CALL = r"""[(\[](?<=[\w=: ].) *(?=[^"'\n]{0,80}["'])"""
_SKIPPED = r"""(?:"[^"\n]*+"|'[^'\n]*+'|\{[^{}\n]*+\}|\([^()\n]*+\)|[^,(){}"'\n])++, *"""
_calls = matcher(Pattern(ODD, _CALL, hints="\")|')|\"]|']|\",|',"), Pattern("@", _CALL, "login("))

# A setting whose name is the first argument, a variable's default, and Java's form of a password.
_NAME = r"""["'][\w.-]*(?i:password|passwd|_pass|secret|token|api_?key|_key)["']"""
_named = matcher(
    Pattern(ODD, rf"\( ?{_NAME}, ?(?:default=)?{QUOTED}", hints="(\"|('|( '"),
    Pattern(ODD, rf"env\.\w*(?:PASSWORD|SECRET|TOKEN|KEY) (?:\|\||\?\?) {QUOTED}", hints="env."),
    Pattern(ODD, rf"{QUOTED}\.toCharArray\(\)", hints=".tochararray"),
)


def find(passage: Passage) -> Iterator[Leak]:
    named = (
        (match.string[match.start() : match.start(match.lastindex or 0)], match)
        for match in _named(passage)
    )
    for name, match in (*named, *_arguments(passage)):
        if _is_secret(match[match.lastindex or 0]):
            kind = KEY if re.search(_TAKES_KEY, name) else PASSWORD
            yield Leak(*match.span(match.lastindex or 0), "call-password", kind)


def _arguments(passage: Passage) -> Iterator[tuple[str, re.Match[str]]]:
    for call in _calls(passage):
        name = passage.text[max(0, call.start() - 24) : call.start()].lower().replace(" ", "")
        if name.endswith(_ENDINGS):
            ending = next(filter(name.endswith, _ENDINGS))
            place = _PLACES[ending]
            argument = re.compile(rf"(?:{_SKIPPED}){{{place - 1}}}b?{QUOTED} *[,)\]]")
            if match := argument.match(passage.text, call.end(), call.endpos):
                yield ending, match


def _is_secret(value: str) -> bool:
    """A name such as `cache-v2` is as likely an argument as a password is."""
    from cm_guard.secrets.randomness import is_generated
    from cm_guard.secrets.spelling import Spelling, classify

    spelling = classify(value)
    if spelling is Spelling.NAME and not re.search(r"[a-z]\d\d+$", value):
        return False
    return bool(spelling or is_generated(value)) and " " not in value and is_real(value)


RULE = Rule(("call-password",), find, remedy="Pass a variable, and replace the value")
