"""The version of a package, a runtime or the project: "React 18", "current version 2.1.0"."""

import re
from collections.abc import Iterator

from cm_guard.source import manifests
from cm_guard.source.file import Source
from cm_guard.source.manifests.manifest import RUNTIMES
from cm_guard.staleness.model import Breakage, Claim, Loss, Match, Mention, Reference, Verdict
from cm_guard.staleness.reading import packages
from cm_guard.staleness.reading.line import Line
from cm_guard.staleness.reading.tokens import Place, around
from cm_guard.staleness.rules.value import OTHER_VALUE, SAME_VALUE, became, is_same

CHANGED = Breakage("version-changed", "changes", "`cm stale --fix` writes it.")

_OWN_VERSION = (
    r"(?ai)(?:(?:\b(?:current|project|package|app|the) |^\W*)version|(?:当前|项目|^\W*)版本号?)"
    rf"{packages.JOINED_TO}(?=\d+\.){packages.DOTTED_NUMBER}"
)
_BEFORE = (
    r"(?i)(?:\b(?:since|as of|(?:added|introduced|new|removed|fixed|deprecated) in|before"
    r"|until|unlike|(?:not|never|n't) use|avoid|still \w+)|自从?|不要使?用|禁止使?用)[ *`]*$"
)
_AFTER = r"(?i)[ *`]*(?:introduce|added|removed|deprecate|dropped|or v?\d|引入|新增|开始|起)"


class Version(Reference):
    """The project's own version has the name "version"."""

    BREAKAGES = (CHANGED,)

    number: str

    @classmethod
    def read(cls, line: Line, earlier: list[Mention]) -> Iterator[Mention]:
        text = packages.with_numbers(line)
        # A release keeps its number for good.
        if ("ersion" in text or "版本" in text) and "release" not in line.heading:
            for number in re.findall(_OWN_VERSION, text):
                yield Mention(f"version {number}", Place.PROSE, Version("version", number))
        for word, name, number in packages.versioned(line):
            if _is_of_that_release(text, word, number):
                continue
            place = Place.GUESS if word.islower() and "." not in number else Place.PROSE
            yield Mention(f"{word} {number}", place, Version(name, number))

    def words(self) -> set[str]:
        spellings = manifests.version_words(self.name)
        # Maven gives the number a line of its own, and `.nvmrc` holds nothing else.
        names = [*manifests.package_names(self.name), *spellings, "version"]
        if self.name.startswith("node") or ("." in self.number and spellings[-1] != self.name):
            names.append(self.number)
        return set(names)

    def only_in_manifests(self, wanted: Match) -> bool:
        return True

    def match_code(self, source: Source, wanted: Match) -> Match:
        versions = manifests.versions(source, self.name)
        if any(is_same(v, self.number) or v.startswith(f"{self.number}.") for v in versions):
            return SAME_VALUE
        return OTHER_VALUE if versions else Match.ABSENT

    def verdict(self, claim: Claim, loss: Loss) -> Verdict | None:
        if not (versions := manifests.versions(loss.current, self.name)):
            return None
        # Any later package is still "0.4+". A runtime's lowest version is what its users need.
        is_runtime = manifests.version_words(self.name)[0] in RUNTIMES
        if not is_runtime and re.search(rf"{re.escape(self.number)}(?:\.x)?\+", loss.line):
            return None
        message = became(claim, self.number, versions[0], loss.path)
        # The line keeps its precision: "React 18" becomes "React 19".
        depth = self.number.count(".") + 1
        short = {".".join(version.split(".")[:depth]) for version in versions}
        sure = len(short) == 1 and len(loss.held_in) == 1
        return Verdict(CHANGED, message, rewrite=short.pop() if sure else "", replaces=self.number)


def _is_of_that_release(text: str, word: str, number: str) -> bool:
    """Tell whether a line says what holds of a version, whichever one the project uses."""
    before, rest = around(text, word)
    return bool(re.search(_BEFORE, before[-40:]) or re.match(_AFTER, rest.partition(number)[2]))


RULE = Version
