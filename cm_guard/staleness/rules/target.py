"""What a manifest lets people run: `make deploy`, `npm run db:seed`, "the `lint` script"."""

import posixpath
import re
from collections.abc import Iterator

from cm_guard.source import manifests
from cm_guard.source.file import Source, mentions
from cm_guard.staleness.model import Breakage, Claim, Loss, Match, Mention, Reference, Verdict
from cm_guard.staleness.reading import commands, nouns
from cm_guard.staleness.reading.line import Line
from cm_guard.staleness.reading.tokens import Place, distinctive

REMOVED = Breakage("command-removed", "removes", "The command that does the job.")

_INVOCATION = r"""(?ax)
    (?<![\w./-])
    (make|just|task|npm|pnpm|yarn|bun|deno|uv|poetry|pdm|hatch|poe|mise|composer|(?:\./)?gradlew?)
    (?: \ +(?:-[CF]|--filter|--prefix|--dir|--cwd|workspace)[ =]\S+   # an option with its value
      | \ +--?[\w=-]+ | \ +[A-Z_]+=\S+ )*
    (\ +(?:run|run-script|task))?
    \ +([A-Za-z][\w:.-]*+) (?![/*=<{])
"""
# Any other tool runs a "script".
_RUNNERS = {"make": "make", "just": "just", "task": "task", "gradle": "gradle", "gradlew": "gradle"}
_RUN_IS_OPTIONAL = ("poe", "pnpm", "yarn", "bun", "composer")
_BUILT_IN = ("install", "add", "remove", "exec", "dlx", "publish", "update", "run", "init", "pack")


class Target(Reference):
    BREAKAGES = (REMOVED,)

    runner: str  # as `manifests.has_target` names them

    @classmethod
    def read(cls, line: Line, earlier: list[Mention]) -> Iterator[Mention]:
        for command in line.commands:
            for text, target in (*_invocations(command.text), *_in_command(command.text)):
                yield Mention(text, command.place, target)
        for in_span, program, _ in commands.after_run(line):
            if in_span or distinctive(program):
                yield Mention(program, Place.SPAN, Target(program, "program"))
        for named in nouns.beside(line, commands.NOUNS):
            if named.set_off:
                yield Mention(named.name, Place.PROSE, Target(named.name, "any"))
        for text, target in _invocations(line.prose):
            yield Mention(text, Place.PROSE, target)

    def only_in_manifests(self, wanted: Match) -> bool:
        return True

    def match_code(self, source: Source, wanted: Match) -> Match:
        found = manifests.has_target(source, self.runner, self.name)
        return Match.DEFINED if found else Match.ABSENT

    def verdict(self, claim: Claim, loss: Loss) -> Verdict:
        # Some runners take a script's path as its name: `tasks/db/seed.sh` is `db:seed`.
        name = f"/{self.name.replace(':', '/')}/"
        scripts = (f"{posixpath.splitext(path)[0]}/" for path in loss.added if "task" in path)
        message = f"`{claim.text}` was removed from {loss.path}"
        # A rule such as `$(TARGETS):` takes its names from a variable.
        is_listed = re.search(r"(?m)^\$[({]", loss.current.code) and mentions(
            loss.current.code, self.name
        )
        unsure = is_listed or any(name in script for script in scripts)
        return Verdict(REMOVED, message, "review" if unsure else "error")


def _invocations(text: str) -> Iterator[tuple[str, Target]]:
    for tool, run, name in re.findall(_INVOCATION, text):
        runner = _RUNNERS.get(tool.removeprefix("./"), "script")
        built_in = name in _BUILT_IN or (tool == "bun" and name in ("test", "build", "x"))
        needs_no_run = (
            runner != "script"
            or (tool == "npm" and name in ("test", "start"))
            or (tool in _RUN_IS_OPTIONAL and not built_in)
        )
        if run or needs_no_run:
            yield " ".join([tool, *run.split(), name]), Target(name.rstrip(".:"), runner)


def _in_command(text: str) -> Iterator[tuple[str, Target]]:
    """Yield make's further targets, and a program that a manifest may install."""
    for words in commands.split(text):
        program = commands.program(words)
        if program == "make":
            yield from ((f"make {w}", Target(w, "make")) for w in words[2:] if w.isidentifier())
        elif commands.is_own(program) and words[1:] and re.fullmatch(r"[a-z][\w-]+", words[0]):
            yield program, Target(program, "program")


RULE = Target
