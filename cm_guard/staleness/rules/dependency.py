"""A package that the project asks for: `lxml`, "validation uses Zod"."""

import re
from collections.abc import Iterator

from cm_guard.source import manifests
from cm_guard.source.file import Source, lines_with, mentions
from cm_guard.source.paths import path_words
from cm_guard.staleness.model import Breakage, Claim, Loss, Match, Mention, Reference, Verdict
from cm_guard.staleness.reading import packages
from cm_guard.staleness.reading.line import Line
from cm_guard.staleness.reading.packages import PACKAGE
from cm_guard.staleness.reading.tokens import Place, distinctive
from cm_guard.staleness.rules.symbol import Symbol

REMOVED = Breakage("dependency-removed", "removes", "What is used now.")

_USES = rf"(?a)(?:\b(?:[Uu]s(?:es?|ing)|[Rr]equires|[Dd]epends? on)\b|基于|依赖|用)[ *]*({PACKAGE})"
_BY_MEANS_OF = rf"(?a)(?: (?:with|via|on|through) |通过)[ *]*({PACKAGE})"
_NOUN = r"library|crate|package|framework|库|框架| is (?:the|our) "
_LAST_WORD = rf"(?a)(?<![\w.@/-])({PACKAGE})[ *]*$"
_STACK_TITLE = r"stack|dependenc|librar|technolog|framework|技术栈|依赖"
# What opens an entry of a list or has a capital, and not the words that describe it.
_STACK_ENTRY = rf"(?a)(?:^\W*|[:,(+、：，|] *\**| and |\b(?=[A-Z]))({PACKAGE})"
_PROPER_NAME = r"""(?ax)
    [A-Z] (?: (?<=[a-z,:]\ .) | (?<=[^ -~]\ .) | (?<=[^ -~].)       # inside a sentence
            | (?<!\w.) (?=[a-z]*[A-Z]+[a-z] | [a-z]+[A-Z] | \w+\ for\ ) )   # FastAPI, Zod for
    [A-Za-z]*[a-z][A-Za-z]*\b (?![./-]\w)
"""
# A project stays written in a language when its compiler comes from somewhere else.
_LANGUAGES = ("typescript", "python", "kotlin")


class Dependency(Reference):
    """A manifest defines it. An import of it, or a folder of its name, uses it."""

    BREAKAGES = (REMOVED,)

    @classmethod
    def read(cls, line: Line, earlier: list[Mention]) -> Iterator[Mention]:
        spans = [span for span in line.spans if re.fullmatch(PACKAGE, span, re.ASCII)]
        found = [(word, Place.SPAN) for word in spans + re.findall(_USES, line.prose)]
        found += [(word, _place(word)) for word in _in_passing(line) if len(word) > 2]
        for word, place in found:
            if packages.may_be_package(word):
                yield Mention(word, place, Dependency(word.lower()))
        for word, name, number in packages.versioned(line):
            if "." in number:
                yield Mention(word, Place.FENCE if line.fenced else _place(word), Dependency(name))
        for word in filter(packages.may_be_package, re.findall(_PROPER_NAME, line.prose)):
            yield Mention(word, Place.GUESS, Dependency(word.lower()))

    def words(self) -> set[str]:
        return {*manifests.package_names(self.name), *manifests.version_words(self.name)}

    def path_word(self) -> str:
        return self.name if distinctive(self.name) else ""

    def match_path(self, path: str) -> Match:
        return Match.USED if self.name in path_words(path) else Match.ABSENT

    def only_in_manifests(self, wanted: Match) -> bool:
        return wanted == Match.DEFINED

    def match_code(self, source: Source, wanted: Match) -> Match:
        if manifests.is_manifest(source.path):
            return Match.DEFINED if manifests.requirements(source, self.name) else Match.ABSENT
        imported = any(_imports(source, name) for name in manifests.package_names(self.name))
        return Match.USED if imported else Match.ABSENT

    def namesake(self, claim: Claim) -> Reference | None:
        """The code may have a package's name as the line spells it, with its capitals."""
        return Symbol(claim.text) if distinctive(claim.text) and not claim.text.islower() else None

    def verdict(self, claim: Claim, loss: Loss) -> Verdict | None:
        # `parser` is not `@typescript-eslint/parser`, and a word in passing needs more than a part.
        text, name = loss.before.text.lower(), re.escape(self.name)
        is_whole = re.search(rf"(?<![\w/.-]){name}(?![\w/.-])", text) or not re.search(name, text)
        is_scoped = re.search(rf"@[\w-]+/{name}\b", text) and not distinctive(self.name)
        # A project that is named after its one module, as `github.com/go-chi/chi` is.
        is_module = re.search(rf"\.[a-z]+/[\w-]*{name}[\w-]*/{name}(?:/v\d+)?\s", text)
        if not (is_whole or is_module) and (is_scoped or claim.place is Place.GUESS):
            return None
        # `left-pad` lives on as `left-pad.core`, which the same commit asks for.
        variant = re.compile(rf"(?<![\w.-]){name}[.-]\w+")
        if set(variant.findall(loss.after.text.lower())) - set(variant.findall(text)):
            return None
        message = f"`{claim.text}` was removed from {loss.path}"
        unsure = loss.now or loss.namesake.match >= Match.USED or self.name in _LANGUAGES
        return Verdict(REMOVED, message, "review" if unsure else "error")


def _place(word: str) -> Place:
    return Place.GUESS if word.islower() else Place.PROSE


def _in_passing(line: Line) -> list[str]:
    """Return the words that merely stand where a package's name could."""
    prose = line.prose
    words = re.findall(_BY_MEANS_OF, prose)
    for noun in re.finditer(_NOUN, prose):
        words += re.compile(_LAST_WORD).findall(prose, max(0, noun.start() - 60), noun.start())
    if re.search(_STACK_TITLE, line.heading) or re.search(_STACK_TITLE, prose[:30].lower()):
        words += re.findall(_STACK_ENTRY, prose)
    return words


def _imports(source: Source, name: str) -> bool:
    if not mentions(source.text, name):
        return False
    statement = rf"\b(?:import|from|require|use|using)\b|^\"[\w./-]+\"$|{re.escape(name)}::"
    any_line = source.language.name in ("settings", "script")
    return any(any_line or re.search(statement, line) for line in lines_with(source.code, name))


RULE = Dependency
