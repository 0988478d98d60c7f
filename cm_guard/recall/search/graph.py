"""The reference graph: two files are joined where one uses a name that the other defines."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from cm_guard.base.words import words


class Node(NamedTuple):
    """A file's text, and the names by which other files can refer to it."""

    text: str
    defines: set[str]


def nearness(nodes: Mapping[str, Node], seeds: Mapping[str, float]) -> dict[str, float]:
    """Return how near each file is to the seeds, from 0 to 1. Each step at least halves it."""
    definers = Counter(name for node in nodes.values() for name in node.defines)
    uses = {path: definers.keys() & _names(node.text) for path, node in nodes.items()}
    users = Counter(name for names in uses.values() for name in names)

    def bond(one: str, other: str) -> float:
        """A name that many files define or use says little about any two of them."""
        shared = (nodes[one].defines & uses[other]) | (nodes[other].defines & uses[one])
        return min(1.0, sum(2 / (users[name] * definers[name] ** 2) for name in shared))

    near = {path: seeds.get(path, 0.0) for path in nodes}
    for _ in range(2):
        reached = near.copy()
        for path, own in reached.items():
            steps = (w * bond(path, other) / 2 for other, w in reached.items() if w > 2 * own)
            near[path] = max([own, *steps])
    return near


def _names(text: str) -> set[str]:
    return {word.decode() for word in set(words(text.encode())) if len(word) > 3}
