"""A name in the code: `OrderStatus`, `charge_card()`, `Order.pay`, `PAY_MODE`, "the Cart class"."""

import re
from collections.abc import Iterator
from typing import Literal

from cm_guard.source import successors
from cm_guard.source.file import Source, lines_with, mentions
from cm_guard.source.manifests import is_configuration
from cm_guard.source.paths import is_test, is_vendored, path_words
from cm_guard.staleness.model import Breakage, Claim, Loss, Match, Mention, Reference, Verdict
from cm_guard.staleness.reading import nouns
from cm_guard.staleness.reading.line import Fragment, Line
from cm_guard.staleness.reading.tokens import Place, Token, distinctive

REMOVED = Breakage("symbol-removed", "removes", "What replaced it.")
RENAMED = Breakage("symbol-renamed", "renames", "`cm stale --fix` writes it.")
VARIABLE_REMOVED = Breakage("variable-removed", "removes", "The new setting.")

_NOUNS = "class method function enum constant interface struct trait 类 方法 函数 枚举 常量 接口"
_VARIABLE_NOUNS = "variable var 环境变量"
_QUALIFIER = r"::|\.|#|->"
_QUALIFIED_NAME = rf"(?a)[A-Za-z_]\w*(?:(?:{_QUALIFIER})[A-Za-z_]\w*)*"
_HYPHENATED = r"[a-z][a-z0-9]*(?:-[a-z0-9]+)+"
_UPPER_SNAKE = r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+"
_NAMING_STYLE = r"(?i)(?:upper|lower|screaming)?[_-]?(?:pascal|camel|snake|kebab)[_-]?case"
# `$PORT`, `PORT=80` and `PORT is 80`.
_READ_OR_SET = r"(?a)\$\{?([A-Z]{3,})\b|\b([A-Z]{3,})(?==| = | is [\"'\d])"
_PLACEHOLDER = r"<[\w-]+>$"
_WIRE_TAG = r"(?:\b(?:json|yaml|xml):|\b(?:rename|alias) ?= ?|@(?:SerializedName|JsonProperty)\()"
_FORBIDS = r"(?i)\b(?:never|avoid|don'?t|not|no|bad|wrong)\b|❌|禁止|不要|避免"
_LOMBOK = r"@(?:Getter|Setter|Data)\b"  # These write a class's accessors.
_BRANCHES = ("main", "master", "dev", "develop")
# In these languages a file is often named after its one class or function.
_CLASS_FILES = (".java", ".kt", ".ts", ".js", ".py")

_Level = Literal["error", "review"] | None


class Symbol(Reference):
    BREAKAGES = (REMOVED, RENAMED, VARIABLE_REMOVED)
    # Callers that a commit missed are soon mended. Those that stay get the name from elsewhere.
    FAIR = Match.USED

    owner: str = ""  # `Order` in `Order.pay`
    called: bool = False  # written as a function, and so not the module of that name

    @classmethod
    def read(cls, line: Line, earlier: list[Mention]) -> Iterator[Mention]:
        for command in line.commands:
            for name in re.findall(r"--(?:bin|bench|example)[ =]([\w-]+)", command.text):
                yield Mention(name, command.place, Symbol(name))
        for fragment in line.fragments:
            for text, symbol in _symbols_in(fragment, fenced=line.fenced):
                yield Mention(text, fragment.place, symbol)
        for name, set_off, definite in nouns.beside(line, _NOUNS):
            if (set_off or definite) and name.isidentifier():
                yield Mention(name, Place.PROSE, Symbol(name))
        for name, _, _ in nouns.beside(line, _VARIABLE_NOUNS):
            if name.isupper():
                yield Mention(name, Place.PROSE, Symbol(name, needs=Match.MENTIONED))

    def as_called(self) -> "Symbol":
        return Symbol(self.name, needs=self.needs, owner=self.owner, called=True)

    def path_word(self) -> str:
        return self.name if self.owner or distinctive(self.name) else ""

    def match_path(self, path: str) -> Match:
        """A module, a package or a program is defined by its file or folder."""
        words = path_words(path)
        if self.name not in words or (self.owner and self.owner not in words) or is_vendored(path):
            return Match.ABSENT
        # A file that is named after its class or function can outlive that name.
        is_class = self.name == words[-1] and not self.name.islower()
        if self.called or (is_class and path.endswith(_CLASS_FILES)):
            return Match.USED
        return Match.DEFINED

    def match_code(self, source: Source, wanted: Match) -> Match:
        name = self.name
        owner = "" if self.is_owned_by_file(source.path) else self.owner
        if source.defines(name, owner):
            return Match.DEFINED
        if wanted > Match.USED or not mentions(source.text, name):
            return Match.ABSENT
        if is_test(source.path) and re.fullmatch(_UPPER_SNAKE, name) and "TEST" not in name:
            return Match.ABSENT  # A test can go on setting a variable that nothing reads.
        uses = [f"{owner}.{name}", f"{owner}::{name}"] if owner else [name]
        if any(source.has(use) and mentions(source.code_without_strings, use) for use in uses):
            return Match.USED
        if wanted > Match.MENTIONED:
            return Match.ABSENT
        # Messages are full of ordinary words, so only a string of nothing else is a trace of one.
        traces = [name] if self.owner or distinctive(name) else _quoted(name)
        if name.isupper():
            traces += [f"${name}", f"${{{name}"]
        found = any(source.has(trace) and mentions(source.code, trace) for trace in traces)
        return Match.MENTIONED if found else Match.ABSENT

    def is_owned_by_file(self, path: str) -> bool:
        """Tell whether the owner is the module at this path, as in `output::success`."""
        return bool(self.owner) and not self.owner[0].isupper() and self.owner in path_words(path)

    def could_be_lost(self, removed: Source, rest: Source, wanted: Match) -> bool:
        if wanted < Match.DEFINED and not rest.surely_uses(self.name):
            return True
        return removed.seems_to_define(self.name)

    def verdict(self, claim: Claim, loss: Loss) -> Verdict | None:
        kind, new_name = self._what_it_was(loss)
        was_defined = loss.held == Match.DEFINED
        judge = self._judge_definition if was_defined else self._judge_use
        if not (level := judge(claim, loss, kind)):
            return None
        if new_name:
            message = f"`{claim.text}` was renamed to `{new_name}` in {_continued(loss).path}"
            is_sure = level == "error" and not loss.now
            owner, found, rest = claim.text.rpartition(self.name)
            rewrite = owner + new_name + rest if is_sure and found else ""
            return Verdict(RENAMED, message, level, rewrite)
        breakage = VARIABLE_REMOVED if claim.text.isupper() and not was_defined else REMOVED
        return Verdict(breakage, f"`{claim.text}` was removed from {loss.path}", level)

    def _what_it_was(self, loss: Loss) -> tuple[str, str]:
        """Return the kind of the lost definition, or "string" or "", and its new name, if any."""
        if not (definitions := loss.before.definitions_of(self.name)):
            return "string" if any(s in loss.before.code for s in _quoted(self.name)) else "", ""
        gone = definitions[0]
        kind = "method" if gone.parent and gone.kind == "function" else gone.kind
        return kind, successors.of_definition(gone, loss.before, _continued(loss))

    def _is_coincidence(self, claim: Claim, loss: Loss, kind: str) -> bool:
        """Tell whether the line meant something else than the definition that had its word."""
        in_test = is_test(loss.path)
        if claim.place is Place.FENCE:
            # Examples make up fields and variables, as tests do. A listing of a type doesn't.
            is_listed = re.match(rf"{re.escape(self.name)}\??: ", loss.line)
            return (kind == "field" and not is_listed) or (kind == "variable" and in_test)
        # "CRITICAL" in a sentence is emphasis.
        is_minor = in_test or kind == "field"
        return claim.place is Place.PROSE and is_minor and self._is_ordinary(claim)

    def _is_ordinary(self, claim: Claim) -> bool:
        return claim.text == self.name and not distinctive(self.name)

    def _judge_definition(self, claim: Claim, loss: Loss, kind: str) -> _Level:
        """Judge a name whose definition is gone, by what is left of it."""
        if self._is_coincidence(claim, loss, kind) or claim.text in _BRANCHES:
            return None
        if re.match(r"[gs]et[A-Z]|is[A-Z]", self.name) and re.search(_LOMBOK, loss.current.code):
            return "review"
        if loss.now == Match.ABSENT:
            return "error"
        if claim.text.isupper() and loss.now == Match.USED and self._is_read_from_outside(loss):
            return None
        if self.owner:
            if loss.now == Match.USED:
                return None
            if self._went_to_another_type(loss):
                return "error"
            return "review" if self.owner[0].isupper() and self._kept_in_use(loss) else "error"
        if kind in ("", "string", "field") or self._kept_in_use(loss):
            return None
        if self._is_ordinary(claim):
            if claim.place is not Place.SPAN:
                return None
            # A row of ordinary words lists options or keys, whatever functions shared their names.
            in_row = len(re.findall(r"`[a-z]+`", loss.line)) > 2
            if in_row or kind not in ("type", "function") or is_test(loss.path):
                return "review"
        # The uses that are left are callers that the commit missed, or another type's method.
        return "review" if loss.now == Match.USED and kind == "method" else "error"

    def _judge_use(self, claim: Claim, loss: Loss, kind: str) -> _Level:
        """Judge a name that the project used but didn't define, such as a library's API."""
        if loss.now:
            return None
        # A key of a wire format belongs to whoever sends it.
        if re.search(rf'{_WIRE_TAG}"{re.escape(self.name)}[",]', loss.before.code):
            return "review"
        # A build script or a workflow speaks of many things that it doesn't own.
        if is_configuration(loss.path) and ".env" not in loss.path and not claim.text.isupper():
            return "review"
        if loss.path.endswith(".json") and kind != "string":
            return None  # It stood in some text of a data file.
        if claim.text.isupper():
            is_outside = loss.path.startswith(".github/") or loss.path.endswith("Makefile")
            return "review" if is_outside else "error"
        # A word inside a longer string, such as a URL or a message, shows little.
        # Nor does a word with hyphens, which is no name in most languages.
        was_meant = (loss.held == Match.USED and "-" not in self.name) or kind == "string"
        return "error" if was_meant and not re.search(_FORBIDS, loss.line) else "review"

    def _went_to_another_type(self, loss: Loss) -> bool:
        """Tell whether the owner stays, has no base, and its member is now another type's."""
        heads = list(lines_with(loss.after.code_without_strings, self.owner))
        is_plain = any(re.fullmatch(rf"(?:\w+ )*class {self.owner} ?[:{{]", head) for head in heads)
        others = {found.parent for found in loss.after.definitions_of(self.name)}
        return is_plain and bool(others - {""})

    def _is_read_from_outside(self, loss: Loss) -> bool:
        """Tell whether the constant only held the environment variable of its name."""
        return any(line.count(self.name) > 1 for line in lines_with(loss.before.code, self.name))

    def _kept_in_use(self, loss: Loss) -> bool:
        """Tell whether the commit left a use of the name in its file, or wrote one elsewhere."""
        for old, new in loss.edits():
            if self.name not in new.text:
                continue
            if new.path == loss.path:
                meant = not self._is_left_to_other_types(old, new)
            else:
                meant = self.name in new.lines_missing_from(old).text
            if meant and Symbol(self.name).match_code(new, Match.USED) >= Match.USED:
                return True
        return False

    def _is_left_to_other_types(self, old: Source, new: Source) -> bool:
        """Tell whether only types that had such a member keep one, and none is the owner's base."""
        if not self.owner:
            return False
        had, has = (
            {found.parent for found in side.definitions_of(self.name)} for side in (old, new)
        )
        about_owner = "\n".join(lines_with(new.code_without_strings, self.owner))
        inherits = any(mentions(about_owner, parent) for parent in has if parent)
        return bool(has) and has < had and not inherits


def _continued(loss: Loss) -> Source:
    """Return the file after the commit, which may have renamed that too."""
    path = "" if loss.after.data else loss.renamed()[0]
    return (
        next((new for _, new in loss.edits() if new.path == path), loss.after)
        if path
        else loss.after
    )


def _quoted(name: str) -> list[str]:
    return [f"{quote}{name}{quote}" for quote in "\"'`"]


def _symbols_in(fragment: Fragment, *, fenced: bool) -> list[tuple[str, Symbol]]:
    text, in_span = fragment.text, fragment.place is Place.SPAN
    option = in_span and re.fullmatch(r"(\w+): [\w\"'.-]+", text)
    if option and distinctive(option[1]):
        return [(option[1], Symbol(option[1], needs=Match.USED))]
    if in_span and re.fullmatch(_HYPHENATED, text):
        is_style = re.fullmatch(_NAMING_STYLE, text)
        return [] if is_style else [(text, Symbol(text, needs=Match.MENTIONED))]
    names = [found for token in fragment.tokens for found in _symbols_of(token)]
    words = [] if fenced else list(_words_as_names(text))
    return words + names if in_span else names + words


def _words_as_names(text: str) -> Iterator[tuple[str, Symbol]]:
    """Yield the ordinary words that are written as a call or as a variable."""
    if "()" in text:
        for name in re.findall(r"(?a)(?<![\w$])([A-Za-z]+)\(\)", text):
            if not distinctive(name):
                yield f"{name}()", Symbol(name)
    for name in map("".join, re.findall(_READ_OR_SET, text)):
        yield name, Symbol(name, needs=Match.MENTIONED)


def _symbols_of(token: Token) -> Iterator[tuple[str, Symbol]]:
    if token.file:
        if token.read_as is Place.PROSE and re.fullmatch(r"[A-Z]\w+(?:/[A-Z]\w+)+", token.text):
            for name in token.text.split("/"):  # OrderStatus/Refund
                yield from _parts_of(name, Place.PROSE)
        if token.member and not token.file.endswith(".md"):
            yield from _parts_of(token.member, Place.SPAN)
    elif not token.quoted and "*" not in token.text and not re.match(_PLACEHOLDER, token.text):
        for name in re.findall(_QUALIFIED_NAME, token.text):
            # Only the name that opens a span is what the span is about.
            opens = token.text.lstrip("@$.{").startswith(name) and "-" not in token.text
            read_as = token.read_as if opens or token.read_as is Place.PROSE else Place.FENCE
            for text, symbol in _parts_of(name, read_as):
                is_function = token.called and text == token.text and "_" in text and text.islower()
                yield text, symbol.as_called() if is_function else symbol


def _parts_of(name: str, read_as: Place) -> Iterator[tuple[str, Symbol]]:
    """Yield `Order.pay` as a member, and each part of it that can't be a mere word."""
    *owners, last = parts = re.split(_QUALIFIER, name)
    if owners and len(last) > 1 and owners[-1] not in ("self", "this", "cls", "Self", "crate"):
        yield name, Symbol(last, owner=owners[-1])
    in_span = read_as is Place.SPAN
    alone = in_span and not owners
    is_constant = read_as is Place.PROSE and re.fullmatch(r"[A-Z]{5,}", name)
    for part in parts:
        if re.fullmatch(_NAMING_STYLE, part):
            continue
        stands_out = alone and (distinctive(part) or re.fullmatch(r"[A-Z]{3,}", part))
        opens_span = in_span and part == parts[0] and len(part) > 2
        # A setting or a library's name is never defined here, and holds while the code has it.
        if stands_out or re.fullmatch(_UPPER_SNAKE, part):
            yield part, Symbol(part, needs=Match.MENTIONED)
        elif distinctive(part) or is_constant or (opens_span and (alone or part[0].isupper())):
            yield part, Symbol(part)


RULE = Symbol
