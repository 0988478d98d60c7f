"""How many of betterleaks' self-identifying formats are found with no cue near.

Tokens are drawn from the patterns that the installed betterleaks prints. It is never asked to scan.
"""

import random
import re
import string
import subprocess
import tomllib
from re import _parser as parser

from cm_guard import secrets
from tests.bench.timing import peer

DRAWS = 20
# A rule that looks for a label, a command or a file around its value.
NEEDS_CUE = r"=\|>\|:|\(\?:\.\|\[|\[\\s\\S|\(\?s:|curl|^\\\{|secret_key|passw|<add"
CLASSES = {
    "CATEGORY_DIGIT": string.digits,
    "CATEGORY_WORD": string.ascii_letters + string.digits + "_",
    "CATEGORY_SPACE": " ",
}


def formats():
    """Yield the id and the pattern of each rule that reports a token by its format alone."""
    shown = subprocess.check_output([peer("betterleaks"), "config", "show", "toml"], text=True)
    for rule in tomllib.loads(shown)["rules"]:
        pattern = rule.get("regex", "")
        if pattern and not rule.get("skipReport") and not re.search(NEEDS_CUE, pattern):
            yield rule["id"], pattern


def drawn(pattern, rng):
    """Return a random match of a pattern in Go's syntax, without what has to stand around it."""
    pattern = pattern.replace("[:alnum:]", "A-Za-z0-9").replace(r"\z", "$")
    tree = parser.parse(pattern.replace("(?i)", ""))
    return _drawn(tree, rng).strip(" \t\n'\"`;\\<>(),:=").removesuffix("\\n").removesuffix("\\r")


def _drawn(tree, rng):
    return "".join(_one(str(kind), value, rng) for kind, value in tree)


def _one(kind, value, rng):
    if kind == "LITERAL":
        return chr(value)
    if kind == "IN":
        return rng.choice(_members(value))
    if kind == "BRANCH":
        return _drawn(rng.choice(value[1]), rng)
    if kind == "SUBPATTERN":
        return _drawn(value[3], rng)
    if kind in ("MAX_REPEAT", "MIN_REPEAT"):
        least, most, tree = value
        if most == parser.MAXREPEAT:
            least, most = (
                (least, least + 20) if least > 1 else (10, 30) if len(tree) == 1 else (1, 2)
            )
        return "".join(_drawn(tree, rng) for _ in range(rng.randint(least, most)))
    return "." if kind == "ANY" else ""


def _members(items):
    members = ""
    for kind, value in items:
        if str(kind) == "NEGATE":
            return " "
        if str(kind) == "RANGE":
            members += "".join(map(chr, range(value[0], value[1] + 1)))
        else:
            members += chr(value) if str(kind) == "LITERAL" else CLASSES[str(value)]
    return members


def shares():
    """Return for each format the share of its tokens that are found."""
    found = {}
    for name, pattern in formats():
        rng = random.Random(name)
        texts = (f"I copied {drawn(pattern, rng)} from the page." for _ in range(DRAWS))
        found[name] = sum(bool(secrets.find(text)) for text in texts) / DRAWS
    return found
