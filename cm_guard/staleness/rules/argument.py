"""A sub-command or a flag of the project's own program: `app sync --dry-run`."""

import re
from collections.abc import Iterator

from cm_guard.source import command_line
from cm_guard.source.file import Source, mentions
from cm_guard.staleness.model import Claim, Loss, Match, Mention, Reference, Verdict
from cm_guard.staleness.reading import commands, nouns
from cm_guard.staleness.reading.line import Line
from cm_guard.staleness.reading.packages import may_be_package
from cm_guard.staleness.reading.tokens import Place
from cm_guard.staleness.rules.target import REMOVED


class Argument(Reference):
    BREAKAGES = (REMOVED,)

    is_flag: bool = False

    @classmethod
    def read(cls, line: Line, earlier: list[Mention]) -> Iterator[Mention]:
        for command in line.commands:
            for text, argument in _in_command(command.text):
                yield Mention(text, command.place, argument)
        for _, _, word in commands.after_run(line):
            if word and may_be_package(word):
                yield Mention(word, Place.SPAN, Argument(word))
        for named in nouns.beside(line, commands.NOUNS):
            if named.set_off:
                yield Mention(named.name, Place.PROSE, Argument(named.name))
        for flag in re.findall(r"(?a)(?<![\w-])--([a-z][a-z0-9_-]+)", line.prose):
            yield Mention(f"--{flag}", Place.PROSE, Argument(flag, is_flag=True))

    def words(self) -> set[str]:
        return {self.name, *command_line.identifiers(self.name)}

    def match_code(self, source: Source, wanted: Match) -> Match:
        if source.path.startswith(".github/workflows/"):
            return Match.ABSENT  # A workflow calls programs, and is none.
        if command_line.offers(source, "flag" if self.is_flag else "subcommand", self.name):
            return Match.DEFINED
        if wanted > Match.MENTIONED:
            return Match.ABSENT
        traces = [f"--{self.name}"] if self.is_flag else [f'"{self.name}"', f"'{self.name}'"]
        found = any(source.has(trace) and mentions(source.code, trace) for trace in traces)
        return Match.MENTIONED if found else Match.ABSENT

    def verdict(self, claim: Claim, loss: Loss) -> Verdict | None:
        if self._became_a_constant(loss):
            return None
        message = f"`{claim.text}` was removed from {loss.path}"
        # A sub-command that has a new module of its name has moved, however it is registered.
        has_module = not self.is_flag and any(self.name in path for path in loss.added)
        unsure = has_module or (loss.now and self._kept_in_use(loss))
        return Verdict(REMOVED, message, "review" if unsure else "error")

    def _became_a_constant(self, loss: Loss) -> bool:
        """Tell whether its file now spells it as a name: `flags.DryRun` for "dry-run"."""
        written = loss.after.lines_missing_from(loss.before).code_without_strings
        names = re.findall(r"\w*[A-Z]\w*", written)
        letters = re.sub(r"[\W_]", "", self.name)
        return any(name.lower().replace("_", "").endswith(letters) for name in names)

    def _kept_in_use(self, loss: Loss) -> bool:
        """Tell whether the commit left the word in its file, or wrote it elsewhere."""
        return any(
            (new.path == loss.path or self.name in new.lines_missing_from(old).text)
            and self.match_code(new, Match.MENTIONED)
            for old, new in loss.edits()
            if self.name in new.text
        )


def _in_command(text: str) -> Iterator[tuple[str, Argument]]:
    for words in commands.split(text):
        program = commands.program(words)
        if not commands.is_own(program):
            continue
        # After `cargo run`, the program's arguments follow a `--`.
        if program == "--" or not program.startswith("-"):
            for word in words[1:3]:
                if not re.fullmatch(r"[a-z][a-z0-9:_-]+", word):
                    break
                yield word, Argument(word)
        for word in words:
            if flag := re.match(r"\[?--([a-z][a-z0-9_-]+)", word):
                yield f"--{flag[1]}", Argument(flag[1], is_flag=True)


RULE = Argument
