"""The places in URLs, headers, commands and assignments where a password stands."""

from typing import NamedTuple


class Form(NamedTuple):
    """`pattern` is tried on a line that holds `anchor` and one of `hints`, in any case.

    Each distinct anchor costs a pass over the text, so forms share them where they can.
    The value is the last group that took part in the match.
    """

    rule: str
    anchor: str
    hints: str
    pattern: str


# The anchor that stands for any option of a command, since one search is quicker than many.
OPTION = " -"
_QUOTED = r"""(?:"([^"\n]{1,200})"|'([^'\n]{1,200})')"""
_BARE = r"[!#-&(-:<-_a-{}~]"
_ARGUMENT = rf"(?:{_QUOTED}|(?!-)({_BARE}+(?<![.,)])))"
_GAP = r" +(?:\\\r?\n *)?"
_WORDS = rf"(?:{_GAP}[^\s|;&`]++){{0,24}}?{_GAP}"
_PAIR = rf"""(?:"[^\s:"]*:([^"\n]+)"|'[^\s:']*:([^'\n]+)'|[^\s:,]*[:,]{_ARGUMENT})"""
# Without quotes a value must end its line or clause, or "password: minimum length" would count.
_ENDING = r"([!#-&(-+\--:<-_a-~]++)(?=\r?$|;|[^\0-~]| +#)"
# Right after its label, one with a digit may hold the marks that elsewhere end a value.
_MIXED = r"(?=[!-~]*\d)(?=[!-~]*[?:;,]\w)([!#-&*-;?-Z^_a-z~]+?)[.,;)]*(?![!-~])"
_VALUE = rf"(?:{_QUOTED}|`([^`\n]{{1,200}})`|{_MIXED}|{_ENDING})"
_ASSIGNED = rf"""(?:["'`\]*]{{0,3}} *(?::=|=>|[=:])(?:\*\*)? *| is (?=["'`]|\w+[?:;,]\w)){_VALUE}"""
# A plain word after the option is more often prose, as in "the --password switch".
_OPTION = (
    r"(?:--(?:[\w-]+-)?pass(?:word|wd|phrase)?|-storepass|-keypass)(?:=| (?![a-z]+(?:[\s.,:`]|$)))"
)
# On such a host, a password that repeats the user's name guards nothing.
_LOCAL = r"(?:127\.0\.0\.1|[\w-]++(?!\.\w))"
# In an example these stand in for a password. Said outright, they are one.
_WEAK = r"\W?(\d{6,}|[A-Za-z]{1,16}123\d*!?)(?![A-Za-z\d_@#$%-])"


def _command(anchor: str, hints: str, pattern: str) -> Form:
    return Form("command-password", anchor, hints, pattern)


def _flag(flag: str, programs: str, value: str = _ARGUMENT) -> Form:
    """A flag that takes a password in these programs, and other things elsewhere."""
    program = rf"(?<![\w.])(?:{programs.replace(',', '|')})[\w-]*(?:\.exe)?"
    return _command(OPTION, programs, program + _WORDS + flag + value)


def _chinese(cue: str) -> tuple[Form, Form]:
    return (
        Form("password", cue, "", rf"(?m){cue}(?:{_ASSIGNED}| ?[是为為] ?{_VALUE})"),
        Form("weak-password", cue, "123,000,111,666,888", rf"{cue} ?[是为為] ?{_WEAK}"),
    )


FORMS = (
    Form(
        "url-password",
        "@",
        "://",
        rf"""://([^\s:/"'`]*+):(?!\d+[?#]|\1@{_LOCAL})([^\s/"'`]+)@(?=[\w\[$<{{])""",
    ),
    Form("labelled-key", "@", "https://", r"https://([\w-]{32,})(?::|:x-oauth-basic)?@"),
    Form(
        "url-password",
        "@",
        "@tcp(,@unix(,:3306,:5432,:1521,:6379,:27017,:22,root:,admin:",
        rf"(?<![!#-&(-:<-_a-~])(?!mailto)[a-z][\w.-]*+:(?!//)({_BARE}+)@[\w.-]+(?:\(|:\d|/|(?<=\d))",
    ),
    Form("url-password", ":5432:", "", rf":5432:[\w*-]+:[\w*-]+:({_BARE}+)"),
    Form("basic-auth", "basic ", "auth", r"\b(?:[Bb]asic|BASIC) +([A-Za-z0-9+/]{8,}={0,2})"),
    Form("basic-auth", '"auth"', "", r'"auth": ?"([A-Za-z0-9+/]{8,}={0,2})"'),
    Form("labelled-key", "key=", "://", r"[?&]key=([\da-f]{32,})(?![\w/.-])"),
    Form("labelled-key", "cloudant", "", r"(?ai)cloudant_?(?:api)?key\W{1,5}([a-z]{24})\b"),
    Form("labelled-key", "cookie:", "", r"(?i)(?:sess|auth|sid|token)\w{0,12}=([\w%.+/=-]{16,})"),
    _flag("-p(?! )", "mysql,mariadb,7z,rar,unrar,obclient"),
    _flag("-p ?", "sshpass,mongo,login,influx,cqlsh,cypher-shell,beeline,mqtt,rabbitmqadmin"),
    _flag("-P ?", "sqlcmd,bcp,isql,osql,zip,unzip,mosquitto,ipmitool"),
    _flag("-a ", "redis-,valkey-cli,keydb-cli"),
    _flag("-a ", "http,xh", _PAIR),
    _flag("-w ?", "ldap,security add"),
    _flag("-N ", "ssh-keygen"),
    _flag("-u ?", "curl,lftp", _PAIR),
    _flag("-U ?", "smbclient,rpcclient", rf"""['"]?[^\s%]+%{_ARGUMENT}"""),
    _command(OPTION, "curl", rf"--user[ =]{_PAIR}"),
    # Beside a user, -p is a password, except where it prompts or maps a port.
    _command(
        OPTION,
        " -u ,--user",
        rf"(?m)^(?!.*(?:mysql|mariadb|docker|podman|ssh )).*? (?:-u|--user\w*)[ =]\S+{_WORDS}"
        rf"-p {_ARGUMENT}",
    ),
    _command(
        "@",
        "sqlplus,thin:,expdp,impdp,connect ",
        rf"(?:(?:sqlplus|expdp|impdp|connect){_WORDS}|thin:)\w+/({_BARE}+)@",
    ),
    _command("pass", "-pass,storepass,keypass", rf"(?<![\w-]){_OPTION}{_ARGUMENT}"),
    _command("pass", "htpasswd", rf"htpasswd -\w*b\w* (?:\S+ )?\S+ {_ARGUMENT}(?![^\n`]*\w)"),
    _command("pass", "chpasswd", rf"""echo ['"]?\w+:({_BARE}+)['"]? *\|"""),
    _command(OPTION, "sudo -s,-stdin", rf"echo (?:-n )?{_ARGUMENT} *\|.*(?:sudo -S|[-d]-stdin)"),
    _command(OPTION, "-securestring", rf"-SecureString (?:-String )?{_QUOTED}"),
    _command("/user:", "net use", rf"/user:\S+ (?!/){_ARGUMENT}"),
    _command(" add_user ", "", rf"add_user \w+ {_ARGUMENT}"),
    Form("password", "identified ", " by ", rf"(?ai)identified (?:with \w+ )?by {_QUOTED}"),
    Form("password", "pass", ":-", r"\$\{\w*PASS\w*:-([^}\s]+)"),
    Form(
        "password",
        "pass",
        "password,passwd,passphrase,passcode,_pass",
        rf"(?m)(?ai:pass(?:word|wd|phrase|code)|_pass){_ASSIGNED}",
    ),
    Form("password", "pwd", "", rf"(?m)(?:[Pp]wd|PWD){_ASSIGNED}"),
    Form("weak-password", "pass", "password is ", rf"assword is {_WEAK}"),
    Form(
        "labelled-key",
        "secret",
        "_secret=,_secret:,_secret =,secret_key",
        rf"(?m)(?:_SECRET|SECRET_KEY|client_secret){_ASSIGNED}",
    ),
    *_chinese("密码"),
    *_chinese("密碼"),
    *_chinese("口令"),
)
