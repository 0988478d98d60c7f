"""A string that code passes as a password or a key: `smtp.login(user, "X")`."""

import re
from collections.abc import Iterator

from cm_guard.secrets.patterns import QUOTED, Pattern, is_surely_real, matcher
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
_OPENS = r"[(\[](?<=[\w=: ].)[\s>]*+"
_SKIPPED = (
    r"""(?:"[^"\n]*+"|'[^'\n]*+'|\{[^{}]{0,300}+\}|\([^()\n]*+\)|[^,(){}"'\n]){1,200}+,[\s>]*+"""
)
_REACH = 300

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
        if is_surely_real(match[match.lastindex or 0]):
            kind = KEY if re.search(_TAKES_KEY, name) else PASSWORD
            yield Leak(*match.span(match.lastindex or 0), "call-password", kind)


def _arguments(passage: Passage) -> Iterator[tuple[str, re.Match[str]]]:
    text = passage.text
    for start, end in _likely_places(passage):
        for call in re.compile(_OPENS).finditer(text, start, end):
            name = text[max(0, call.start() - 24) : call.start()].lower().replace(" ", "")
            if name.endswith(_ENDINGS):
                ending = next(filter(name.endswith, _ENDINGS))
                skipped = f"(?:{_SKIPPED}){{{_PLACES[ending] - 1}}}"
                argument = re.compile(rf"{skipped}b?{QUOTED}\s*[,)\]]")
                if match := argument.match(text, call.end()):
                    yield ending, match


def _likely_places(passage: Passage) -> Iterator[tuple[int, int]]:
    """Yield each line with a string and an odd word, and the lines above that it may carry on."""
    text, lines, done = passage.text, passage.lines.get(ODD), 0
    for start, end in lines.spans if lines else ():
        line = text[start:end]
        if '"' in line or "'" in line:
            above = text[max(done, start - _REACH) : start]
            if above.rstrip().endswith(("(", ",")) and "(" in above:
                yield start - len(above), end
            elif "(" in line or "[" in line:
                yield start, end
            else:
                continue
            done = end


RULE = Rule(("call-password",), find, remedy="Pass a variable, and replace the value")
