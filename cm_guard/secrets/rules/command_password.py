"""A password that is given to `mysql`, `curl`, `sshpass`, `redis-cli` and the like."""

from cm_guard.secrets.patterns import BARE, QUOTED, Pattern, rule
from cm_guard.secrets.rule import ODD, OPTION, PASSWORD

_HEAD = rf"(?P<head>{BARE}+(?<![.,)]))"
_ARGUMENT = rf"(?:{QUOTED}|(?!-){_HEAD})"
_GAP = r" +(?:\\\r?\n *)?"
_WORDS = rf"(?:{_GAP}[^\s|;&`]++){{0,24}}?{_GAP}"
# maria:X, with quotes or without
_PAIR = rf"""(?:"[^\s:"]*:([^"\n]+)"|'[^\s:']*:([^'\n]+)'|[^\s:,]*[:,](?:{QUOTED}|{_HEAD}))"""
# A plain word after the option is more often prose, as in "the --password switch".
_LONG_OPTION = (
    r"(?:--(?:[\w-]+-)?pass(?:word|wd|phrase)?|-storepass|-keypass)(?:=| (?![a-z]+(?:[\s.,:`]|$)))"
)
# Beside a user, -p is a password, except where it prompts or maps a port.
_WITH_USER = r"(?m)^(?!.*(?:mysql|mariadb|docker|podman|ssh )).*? (?:-u|--user\w*)[ =]\S+"
# sqlplus maria/X@db
_ORACLE = rf"(?:(?:sqlplus|expdp|impdp|connect){_WORDS}|thin:)\w+/({BARE}+)@"
# echo X | sudo -S
_ECHO = rf"""(?:echo (?:-n )?|printf (?:["']?%s["']? )?)(?:{QUOTED}|(?!-)({BARE}+)) *\|.*"""
_PIPED = rf"{_ECHO}(?:sudo -S|[-d]-stdin)"
# wrangler secret put, gh secret set, gcloud secrets versions add
_STORES = "secrets? (?:put|set|create|versions add) "
_STORE_HINTS = "secret put|secret set|secret create|secrets set|secrets create|versions add"


def _flag(flag: str, programs: str, value: str = _ARGUMENT) -> Pattern:
    """A flag that takes a password in these programs, and other things elsewhere.

    Its letter must be among the `_OPTIONS` of rule.py.
    """
    program = rf"(?<![\w.])(?:{programs})[\w-]*(?:\.exe)?"
    return Pattern(OPTION, program + _WORDS + flag + value, hints=programs)


RULE = rule(
    "command-password",
    _flag("-p(?! )", "mysql|mariadb|7z|rar|unrar|obclient"),
    _flag("-p ?", "sshpass|mongo|login|influx|cqlsh|cypher-shell|beeline|mqtt|rabbitmqadmin"),
    _flag("-P ?", "sqlcmd|bcp|isql|osql|zip|unzip|mosquitto|ipmitool"),
    _flag("-a ", "redis-|valkey-cli|keydb-cli"),
    _flag("-a ", "http|xh", _PAIR),
    _flag("-w ?", "ldap|security add"),
    _flag("-N ", "ssh-keygen"),
    _flag("-u ?", "curl|lftp", _PAIR),
    _flag("-U ?", "smbclient|rpcclient", rf"""['"]?[^\s%]+%{_ARGUMENT}"""),
    Pattern(OPTION, rf"--user[ =]{_PAIR}", hints="curl"),
    Pattern(OPTION, rf"{_WITH_USER}{_WORDS}-p {_ARGUMENT}", hints=" -u |--user"),
    Pattern(OPTION, _PIPED, hints="sudo -s"),
    Pattern("-stdin", _PIPED),
    Pattern("secret", _ECHO + _STORES, hints=_STORE_HINTS),
    Pattern("secret", rf"{_STORES}.*<<< ?{_ARGUMENT}", hints="<<<"),
    Pattern(ODD, rf"{_ECHO}env add \w*(?:KEY|SECRET|TOKEN|PASS)", hints=" env add "),
    Pattern(OPTION, rf"-SecureString (?:-String )?{QUOTED}", hints="-securestring"),
    Pattern("@", _ORACLE, hints="sqlplus|thin:|expdp|impdp|connect "),
    Pattern("pass", rf"(?<![\w-]){_LONG_OPTION}{_ARGUMENT}", hints="-pass|storepass|keypass"),
    Pattern("pass", rf"htpasswd -\w*b\w* (?:\S+ )?\S+ {_ARGUMENT}(?![^\n`]*\w)", hints="htpasswd"),
    Pattern("pass", rf"""echo ['"]?\w+:({BARE}+)['"]? *\|""", hints="chpasswd"),
    Pattern(ODD, rf"/user:\S+ (?!/){_ARGUMENT}", hints="net use"),
    Pattern(ODD, rf"add_user \w+ {_ARGUMENT}", hints=" add_user "),
    Pattern("secret", rf"secret set \w+ (?:-b|--body)[ =]{_ARGUMENT}", hints="secret set "),
    Pattern(ODD, rf"snmp-server community {_ARGUMENT}", hints="snmp-server"),
    kind=PASSWORD,
    remedy="Let the command read a variable or ask, and change the password",
)
