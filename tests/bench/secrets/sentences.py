"""Notes made from the model-written sentences in lines/, one carrier to a line.

In a sentence, `\\n` is a line break and a name in braces is a value that `SLOTS` draws.
"""

import random
import re
from pathlib import Path

from tests.bench.secrets import values

LINES = Path(__file__).with_name("lines")
_WORDS = """maple tiger harbor winter coffee dragon rocket panda sunny falcon mango orbit velvet
zhangwei lihua taipei shanghai acme admin ops"""


def password(rng, marks="!@#$%&*"):
    one, two = rng.sample(_WORDS.split(), 2)
    number = rng.randint(*rng.choice(((10, 99), (100, 9999), (2015, 2026))))
    mark = rng.choice(marks)
    styles = (
        f"{one.title()}{number}{mark}",
        f"{one.title()}{mark}{number}",
        f"{one}{number}",
        f"{one.title()}{two.title()}{number}",
        f"{one.title().translate(str.maketrans('aeio', '4310'))}{mark}{number}",
        f"{one}-{two.title()}-{number}",
        f"{one}_{two}{number}",
        f"{one[:3].title()}{number}{mark}{two[:3]}",
        values.draw(rng, f"{{a:{rng.randint(9, 14)}}}{{d:1}}"),
        values.draw(rng, "{a:5}" + mark + "{a:6}{d:1}"),
    )
    return rng.choice(styles)


SLOTS = {
    "pw": password,
    "upw": lambda r: password(r, "!_."),
    "basic": lambda r: values.b64(f"svc:{password(r)}".encode()),
    "key": lambda r: values.draw(r, f"{{a:{r.choice((20, 24, 32, 40, 48))}}}"),
    "b64": lambda r: values.b64(r.randbytes(32)),
    "uuid": values.guid, "jwt": values.jwt, "pem": values.KEY_BLOCK["pem_openssh"],
    "hex": "{h:32}", "hex5": "{h:5}", "hex12": "{h:12}", "hex16": "{h:16}", "hex64": "{h:64}",
    "sha": "{h:40}", "sha7": "{h:7}",
    **{f"HEX{n}": lambda r, n=n: r.randbytes(n // 2).hex().upper() for n in (8, 16, 40)},
    "a6": "{a:6}", "a14": "{a:14}", "a24": "{a:24}", "b43": "{a:43}", "b58": "{a:44}",
    "l6": "{l:5}{d:1}", "l16": "{l:7}{d:2}{l:7}", "l58": "{l:20}{h:38}", "b32": "{3:32}",
    "u44": "{u:44}", "num": "1{d:8}", "ticket": "SEC-1{d:3}", "date": "2025-03-1{d:1}",
    "gh": "ghp_{a:36}", "gl": "glrt-{a:20}", "npm": "npm_{a:36}", "hf": "hf_{L:34}",
    "ant": "sk-ant-api03-{u:93}AA", "oai": values.VENDOR["openai_project"][1], "ds": "sk-{h:32}",
    "zhipu": "{h:32}.{a:16}", "google": "AIzaSy{a:33}", "aws": "AKIA{3:16}", "aws2": "{b:40}",
    "ali": "LTAI5t{a:18}", "tencent": "AKID{a:32}", "vault": "hvs.{a:24}", "tg": "7{d:9}:AA{a:33}",
    "stripe": "sk_live_{a:99}", "slack": "xoxb-{d:12}-{d:13}-{a:24}",
    "slackhook": "https://hooks.slack.com/services/T{3:10}/B{3:10}/{a:24}",
}  # fmt: skip


def filled(name, seed):
    """Yield each sentence of a pair of files four times over, with whether it holds a secret."""
    rng = random.Random(f"{name}:{seed}")

    def value(match):
        slot = SLOTS.get(match[1])
        return slot(rng) if callable(slot) else values.draw(rng, slot) if slot else match[0]

    for kind in ("secrets", "alikes"):
        for line in (LINES / f"{name}_{kind}.txt").read_text(encoding="utf-8").splitlines() * 4:
            yield re.sub(r"\{(\w+)\}", value, line.replace("\\n", "\n")), kind == "secrets"


def write(folder, names, seed):
    """Write a note for each sentence into a folder, and return labels as `corpus` does."""
    folder.mkdir(parents=True, exist_ok=True)
    labels = []
    rows = (row for name in names for row in filled(name, seed))
    for number, (text, secret) in enumerate(rows):
        file, last = f"{number:04}.md", text.count("\n") + 1
        (folder / file).write_bytes(f"{text}\n".encode())
        labels.append({"file": file, "first": 1, "last": last, "secret": secret})
    return labels
