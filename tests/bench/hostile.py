"""CPU time on input that is made to stall a reader: python -m tests.bench.hostile.

The tests read the same input at a small size, and check only the answer.
"""

import time
import timeit

from cm_guard import secrets
from cm_guard.source import manifests
from cm_guard.source.file import Source
from cm_guard.source.outline import definitions

NOTES = [
    *(" ", "a", "a1", "aA", "a1-", "a1.", "a1/", "a1&", "*", "|", "\\", "\u200b", "密码是", "\r"),
    *("a1(B!", "a1,b\n", "%253D", "QUJD", "VVZWS1JB", "ghp_a1B2c3D4\n", "AKIA1B2C3D4E5F6G7H8J "),
    *("kind: Secret\ndata:\n", "seed: cat ", "backup codes: ", "login('a1', ", "password="),
    *("sk-proj-", "eyJ-", "://a:", "# pragma: ", "-----BEGIN PRIVATE " + "KEY-----"),
    *("password: Ab1!x9 ", "q7ZxW2mK9pLr4TvB\n", "Grüße2031!", "PROFIT ARREST "),
    *("password:Ab1!", "password:aaaa", "cat dog ", "12. cat ", '"kind":"Secret","data":{"a":"'),
]
CODE = ["/* ", "a ", "a<b> ", "(/[", '"""x', "fun a.", "const a = ("]
MANIFESTS = ["[", '{"a":', '"', "a.", "a = [", "\n", "go ", '\\"', "1"]


def note(unit, size):
    return f"| password | Ab1{unit * (size // len(unit))}|"


def seconds(work, *arguments):
    return timeit.timeit(lambda: work(*arguments), timer=time.process_time, number=1)


def growth(unit):
    """Ten times the text would take a hundred times as long if time grew with the square."""
    short, long = (seconds(secrets.redact, note(unit, size)) for size in (10**5, 10**6))
    return long / (short + 0.01)


def read_manifest(path, piece):
    source = Source(path, piece.encode() * 5000 + b"\xff")
    manifests.has_target(source, "any", "build")
    for name in ("flask", "python", "version"):
        manifests.versions(source, name)


def show(work, figures, bar):
    worst = max(figures, key=figures.get)
    verdict = "" if figures[worst] <= bar else " MISSED"
    print(f"| {work} | {figures[worst]:.2f}, for {worst!r} | {bar}{verdict} |")


def main():
    from tests import test_code, test_manifests

    show("Redacting 1 MB on one line, against 100 KB", {unit: growth(unit) for unit in NOTES}, 30)
    outlines = {
        (path, piece): seconds(definitions, path, (piece * 100 + "\n") * 50 + piece * 20_000)
        for path in test_code.CASES
        for piece in CODE
    }
    show("Seconds to outline broken code", outlines, 5)
    read = {
        (path, piece): seconds(read_manifest, path, piece)
        for path in test_manifests.CASES
        for piece in MANIFESTS
    }
    show("Seconds to read a manifest of nonsense", read, 2)


if __name__ == "__main__":
    main()
