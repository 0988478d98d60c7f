"""Generated projects, on which a real tool prints one or two decisive lines among hundreds."""

import json
import random
from typing import NamedTuple

_WORDS = (
    "order cart invoice refund coupon stock price tax ledger parcel vendor basket rebate tariff"
    " audit batch quota route token badge"
)
_PAIRS = [f"{one}_{other}" for one in _WORDS.split() for other in _WORDS.split() if one != other]
NAMES = random.Random(1).sample(_PAIRS, len(_PAIRS))
# The two modules that are broken. Their names are like all others.
A, B = NAMES[23], NAMES[47]


class Case(NamedTuple):
    """Each of `decisive` is a line's place and its point. `before` is run first, and not scored."""

    command: str
    files: dict
    decisive: list
    before: str = ""


def modules(path, usual, a=None, b=None, count=70):
    """Return files from templates, in which NAME is the module's name and OTHER another."""
    files = {}
    for at, name in enumerate(NAMES[:count]):
        text = {A: a, B: b}.get(name) or usual
        files[path.replace("NAME", name)] = text.replace("NAME", name).replace(
            "OTHER", NAMES[-at - 1]
        )
    return files


def joined(usual, a=None, b=None, count=70):
    return "".join(modules("NAME", usual, a, b, count).values())


C = (
    "int NAME(int OTHER, unsigned size) {\n  int spare_NAME;\n  int sum = 0;\n"
    "  for (int i = 0; i < size; i++) sum += i;\n  return sum;\n}\n"
)
PY = (
    "import os, sys\nimport json\ndef NAME(OTHER, items=[]):\n    spare_NAME = 1\n"
    "    if OTHER == None: return items\n    return json.dumps(OTHER)\n"
)
TYPED = (
    "def NAME(OTHER, size):\n    return OTHER\n\n\ndef use_NAME(OTHER: dict) -> int:\n"
    "    return NAME(OTHER, 1)\n"
)
RESOURCE = 'resource "terraform_data" "NAME" {\n  input = { size = "%s", owner = "OTHER" }\n%s}\n'

JAVA = (
    "import java.util.*;\nclass NAME {\n  void f() {\n    List OTHER = new ArrayList();\n"
    "    OTHER.add(new Integer(1));\n  }\n}\n"
)
DEPLOYMENT = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: NAME\ndata:\n  owner: OTHER\n"
TASK = "  - name: Check NAME\n    debug: {msg: OTHER is ready}\n"


def package(name, version="1.0.0", **needs):
    return json.dumps({"name": name, "version": version, "dependencies": needs})


JS = "var NAME = 1;\nexport function f(OTHER, x) {\n  debugger;\n  return x == 1;\n}\n"
WORKFLOW = "on: issues\njobs:\n  NAME:\n    runs-on: ubuntu-latest\n    steps:\n      - %s\n"
SUM = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"


CRATE = {
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": joined("pub mod NAME;\n"),
}
