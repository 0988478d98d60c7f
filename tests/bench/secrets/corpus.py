"""Labelled Markdown notes with planted secrets.

Sentences live in templates.py, where «S» marks the secret, «name» its variable name,
«vendor» its issuer, and any other «slot» a harmless value (see `values.slots`).

A label has: file, line (where the secret starts), first and last (the lines of its whole
carrier), kind, group, carrier, secret. Unlabelled lines hold no secret.
"""

import random
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote

from tests.bench.secrets import templates, values


@dataclass(frozen=True)
class Item:
    text: str
    offset: int  # lines from the start of text to the secret
    kind: str
    group: str
    carrier: str
    secret: bool
    value: str = ""


class Writer:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.slots = values.slots(templates)
        self.decks: dict[str, list[tuple[int, str]]] = {}

    def fill(self, template: str, **given: str) -> str:
        def value(m: re.Match[str]) -> str:
            return given[m[1]] if m[1] in given else self.slots[m[1]](self.rng)

        return re.sub("«(\\w+)»", value, template)

    def make(self, maker: str | values.Maker) -> str:
        return values.draw(self.rng, maker) if isinstance(maker, str) else maker(self.rng)

    def positive(self, deck: str, group: str, kind: str, value: str, **given: str) -> Item:
        """Wrap value in the next carrier; each is used once before any repeats."""
        if not self.decks.get(deck):
            cards = list(enumerate(templates.CARRIERS[deck]))
            self.decks[deck] = self.rng.sample(cards, len(cards))
        index, template = self.decks[deck].pop()
        before = template[: template.index("«S»")]
        if re.search(r"://[^\s/]*:$", before):
            value = quote(value, safe="!$*")
        elif before.endswith("Basic "):
            value = values.b64(f"{self.fill('«user»')}:{value}".encode())
        elif "\n" in value:  # a block keeps its carrier's indent or quote mark
            margin = before.rpartition("\n")[2]
            value = textwrap.indent(value, margin)[len(margin) :]
        text = self.fill(template, S=value, **given)
        return Item(text, before.count("\n"), kind, group, f"{deck}:{index}", True, value)

    def positives(self) -> Iterator[Item]:
        for kind, (issuer, maker) in values.VENDOR.items():
            name = issuer.upper() + self.rng.choice(("_API_KEY", "_TOKEN"))
            for deck in ["token_en"] * 6 + ["token_zh"] * 4:
                yield self.positive(deck, deck, kind, self.make(maker), vendor=issuer, name=name)
        for kind, (issuer, maker) in list(values.WEBHOOK.items()) * 10:
            url = "https://" + self.make(maker)
            yield self.positive("webhook", "webhook", kind, url, vendor=issuer)
        for name, maker in list(values.LABELLED.items()) * 10:
            names = {"name": name, "lower": name.lower(), "spaced": name.replace("_", " ").title()}
            yield self.positive("labelled", "labelled", name.lower(), self.make(maker), **names)
        for kind, block in list(values.KEY_BLOCK.items()) * 8:
            yield self.positive("key_block", "key_block", kind, block(self.rng))
        for _ in range(40):
            opaque = self.make(self.rng.choice(("{a:40}", "{h:48}", "{u:64}")))
            yield self.positive("opaque", "url_cli", "opaque_token", opaque)
        for deck in ("prose_en", "prose_zh", "assignment", "url_cli") * 130:
            style, value = values.human(self.rng, templates.WORDS)
            yield self.positive(deck, deck, f"human_{style}", value)

    def negative(self) -> Item:
        kind = self.rng.choice(sorted(templates.NEGATIVES))
        index, template = self.rng.choice(list(enumerate(templates.NEGATIVES[kind])))
        return Item(self.fill(template), 0, kind, "negative", f"{kind}:{index}", False)

    def note(self, file: str, items: list[Item]) -> tuple[str, list[dict[str, object]]]:
        lines: list[str] = []
        labels: list[dict[str, object]] = []

        def add(item: Item, text: str) -> None:
            first = len(lines) + 1
            lines.extend(text.split("\n"))
            labels.append({
                "file": file, "line": first + item.offset, "first": first, "last": len(lines),
                "kind": item.kind, "group": item.group, "carrier": item.carrier,
                "secret": item.secret,
            })  # fmt: skip

        self.rng.shuffle(items)
        lines.extend(["---", *self.fill(templates.FRONT_MATTER).split("\n")])
        front = next((i for i in items if i.text.startswith("^")), None)  # ^ = front matter
        if front:
            add(front, front.text[1:])
        lines.append("---")
        for position, item in enumerate(i for i in items if i is not front):
            if position % 4 == 0:
                lines.extend(["", self.fill(self.rng.choice(templates.HEADINGS))])
            lines.append("")
            lines.extend(
                map(self.fill, self.rng.sample(templates.FILLER, self.rng.randrange(1, 4)))
            )
            lines.append("")
            add(item, item.text.removeprefix("^"))
        return "\n".join(lines) + "\n", labels


def write(folder, seed, *, notes=400, clean=False):
    """Write notes with ten look-alikes each into a new folder, and return their labels."""
    writer = Writer(seed)
    piles = [[writer.negative() for _ in range(10)] for _ in range(notes)]
    leaky = piles[: max(1, notes * 3 // 4)]
    for item in () if clean else writer.positives():
        writer.rng.choice(leaky).append(item)
    folder.mkdir(parents=True)
    labels = []
    for number, pile in enumerate(piles):
        file = f"{number:04}-{('context', 'HANDOFF', 'AGENTS', 'CLAUDE')[number % 4]}.md"
        text, rows = writer.note(file, pile)
        (folder / file).write_bytes(text.encode())
        labels += rows
    return labels
