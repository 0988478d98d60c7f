"""The model-written snippets in lines/: prose, pasted output and settings, in nine languages.

In a snippet ⏎ is a line break, ⟦ and ⟧ enclose a secret, {alnum:9} and the like are drawn at
random, and {b64<...>} is the base 64 of what it holds.
"""

import base64
import random
import re

from tests.bench.secrets import sentences, values

ALPHABETS = {
    "hex": "h", "digits": "d", "alnum": "a", "lower": "l", "UPNUM": "U", "url": "u", "b32": "3",
}  # fmt: skip
WORDS = """absorb acid alley anchor arctic bamboo beach blossom bronze cabin canyon cherry cloud
copper crystal dawn dolphin eagle fabric falcon forest galaxy garlic ginger hammer hollow island"""
MAKERS = {
    "HEX": lambda rng, n: rng.randbytes(n // 2).hex().upper(),
    "lownum": lambda rng, n: "".join(rng.choices(values.B62[:10] + values.B62[36:], k=n)),
    "b64": lambda rng, n: values.b64(rng.randbytes({24: 16, 44: 32, 88: 64}.get(n, n * 3 // 4))),
    "crc": lambda rng, n: values.crc_token("")(rng),
    "uuid": lambda rng, n: values.guid(rng),
    "pw": lambda rng, n: f"{rng.choice(WORDS.split()).title()}{rng.randint(10, 2999)}!",
    "genpw": lambda rng, n: values.draw(rng, "{a:4}#{a:5}" + rng.choice("&@$+=?") + "{d:1}{a:6}"),
    "words": lambda rng, n: " ".join(rng.sample(WORDS.split(), n)),
    "dashwords": lambda rng, n: "-".join(rng.sample(WORDS.split(), n)),
}


def filled(name, seed, draws):
    """Yield each snippet's text and the secrets in it, several times over."""
    rng = random.Random(seed)

    def value(match):
        if match[1] in ALPHABETS:
            return values.draw(rng, f"{{{ALPHABETS[match[1]]}:{match[2]}}}")
        return MAKERS[match[1]](rng, int(match[2] or 0)) if match[1] in MAKERS else match[0]

    def encoded(match):
        return base64.b64encode(match[1].encode()).decode()

    rows = (sentences.LINES / f"{name}_snippets.txt").read_text("utf-8").splitlines()
    for row in rows * draws:
        text = re.sub(r"\{(\w+)(?::(\d+))?\}", value, row.replace("⏎", "\n"))
        text = re.sub(r"(?s)\{b64<(.*?)>\}", encoded, text)
        yield re.sub("[⟦⟧]", "", text), re.findall("(?s)⟦(.*?)⟧", text)
