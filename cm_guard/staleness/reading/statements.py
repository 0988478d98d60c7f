"""The commands and dependencies that a line states."""

import re

from cm_guard.staleness.model import Reference, distinctive
from cm_guard.staleness.reading.names import Found

_RUNNER = re.compile(
    r"(?<![\w./-])(make|just|task|npm|pnpm|yarn|bun|deno|uv|poetry|pdm|hatch|poe|mise|composer"
    r"|(?:\./)?gradlew?)"
    r"(?: +(?:-[CF]|--filter|--prefix|--dir|--cwd|workspace)[ =]\S+| +--?[\w=-]+| +[A-Z_]+=\S+)*"
    r"( +(?:run|run-script|task))? +([A-Za-z][\w:.-]*+)(?![/*=<{])",
    re.ASCII,
)
_FAMILIES = {
    "make": "make",
    "just": "just",
    "task": "task",
    "gradle": "gradle",
    "gradlew": "gradle",
}
_RUN_IS_OPTIONAL = ("poe", "pnpm", "yarn", "bun", "composer")
_BUILT_IN = ("install", "add", "remove", "exec", "dlx", "publish", "update", "run", "init", "pack")
# Their sub-commands and flags are not the project's, whatever the project also defines.
_FOREIGN = re.compile(
    r"git|gh|docker(?:-compose)?|kubectl|helm|terraform|aws|gcloud|az|curl|wget|ssh|cargo|rustup|go"
    r"|pipx?|brew|apt(?:-get)?|sudo|p?npm|yarn|bunx?|npx|uvx?|poetry|make|just|task|mise|nix|pytest"
    r"|ruff|mypy|tsc|eslint|grep|rg|find|sed|ls|cd|rm|cp|mv|cat|echo|export|mkdir|gradlew?|mvn|jq"
    r"|tmux|pre-commit|import|from|const|let|use|return|pub|fn|func|def|if|for|[A-Z].*"
)
_LAUNCHER = re.compile(
    r"^[\s$>]*(?:\w+=\S* +)*(?:(?:uv|poetry|pdm) run +)?"
    r"(?:(?:cargo|npm) run\b.*? (?=-- )|go run +|python3? +(?:-m +)?|(?:node|npx|bash|sh|tsx) +)?"
)

_RUN = re.compile(
    r"(?:\bRun|\brun(?= `)|运行|执行) ?(`?)([a-z][\w-]+)(?: ([a-z][\w:-]+))?", re.ASCII
)

_STACK_TITLE = re.compile(r"stack|dependenc|librar|technolog|framework|技术栈|依赖")
PACKAGE = r"@?[A-Za-z][\w.@/-]*\w"
_NO_PACKAGE = re.compile(
    r"^[\w-]+/|[A-Z]_|\.(?:py|rs|go|ts|md|json|ya?ml|toml|sh)$"
    r"|^(?i:the|and|for|this|that|all|any|its|each|are|with|of|to|an|it|in|is|as)$"
)
_USES = re.compile(
    rf"(?:\b(?:[Uu]s(?:es?|ing)|[Rr]equires|[Dd]epends? on)\b|基于|依赖|用)[ *]*({PACKAGE})", re.A
)
_AFTER_WORD = re.compile(rf"(?: (?:with|via|on|through) |通过)[ *]*({PACKAGE})", re.ASCII)
_PROPER = re.compile(
    r"[A-Z](?:(?<=[a-z,:] .)|(?<=[^ -~] .)|(?<=[^ -~].)"
    r"|(?<!\w.)(?=[a-z]*[A-Z]+[a-z]|[a-z]+[A-Z]|\w+ for ))"
    r"[A-Za-z]*[a-z][A-Za-z]*\b(?![./-]\w)",
    re.ASCII,
)
_KIND = re.compile(r"library|crate|package|framework|库|框架| is (?:the|our) ")
_LAST_WORD = re.compile(rf"(?<![\w.@/-])({PACKAGE})[ *]*$", re.ASCII)


def targets(code: str) -> Found:
    """Yield what some text asks a task runner to do."""
    for runner, run, target in _RUNNER.findall(code):
        built_in = target in _BUILT_IN or (runner == "bun" and target in ("test", "build", "x"))
        run = run or " " * (runner == "npm" and target in ("test", "start"))
        family = _FAMILIES.get(runner.removeprefix("./"), "script")
        if run or family != "script" or (runner in _RUN_IS_OPTIONAL and not built_in):
            text = f"{runner}{run} {target}"
            yield " ".join(text.split()), Reference("target", target.rstrip(".:"), family)


def commands(code: str) -> Found:
    """Yield what a command line asks of the project."""
    yield from targets(code)
    for target in re.findall(r"--(?:bin|bench|example)[ =]([\w-]+)", code):
        yield target, Reference("symbol", target)
    for command in re.split(r"&&|[|;]", code.partition(" #")[0]):
        words = _LAUNCHER.sub("", command, 1).split()
        sentence = len(words) > 3 and words[-1][-1] in ".,:" and len(words[-1]) > 3
        if words and not sentence and re.fullmatch(r"[\w./-]+", words[0]):
            yield from _own_command(words)


def _own_command(words: list[str]) -> Found:
    program = words[0].rpartition("/")[2]
    for word in words[2:] if program == "make" else ():
        if word.isidentifier():
            yield f"make {word}", Reference("target", word, "make")
    if _FOREIGN.fullmatch(program):
        return
    if len(words) > 1 and re.fullmatch(r"[a-z][\w-]+", words[0]):
        yield program, Reference("target", program, "program")
    if program == "--" or not program.startswith("-"):
        for word in words[1:3]:
            if not re.fullmatch(r"[a-z][a-z0-9:_-]+", word):
                break
            yield word, Reference("subcommand", word)
    for word in words:
        if flag := re.match(r"\[?(--[a-z][a-z0-9_-]+)", word):
            yield flag[1], Reference("flag", flag[1][2:])


def flags(prose: str) -> Found:
    for flag in (
        re.findall(r"(?<![\w-])--([a-z][a-z0-9_-]+)", prose, re.ASCII) if "--" in prose else ()
    ):
        yield f"--{flag}", Reference("flag", flag)


def runs(line: str) -> Found:
    """Yield the program and the sub-command that follow the word "run"."""
    for span, program, word in _RUN.findall(line):
        if _FOREIGN.fullmatch(program) or _NO_PACKAGE.search(program):
            continue
        if span or distinctive(program):
            yield program, Reference("target", program, "program")
        if word and not _NO_PACKAGE.search(word):
            yield word, Reference("subcommand", word)


def may_be_package(name: str) -> bool:
    return not _NO_PACKAGE.search(name)


def packages(prose: str, spans: list[str]) -> Found:
    """Yield the words that are set off as names, or that the line says are used."""
    names = [span for span in spans if re.fullmatch(PACKAGE, span, re.ASCII)] + _USES.findall(prose)
    return ((name, Reference("dependency", name.lower())) for name in filter(may_be_package, names))


def proper_names(prose: str) -> Found:
    """Yield the words whose capitals don't come from opening a sentence."""
    for name in filter(may_be_package, _PROPER.findall(prose)):
        yield name, Reference("dependency", name.lower())


def dependencies(prose: str, heading: str) -> Found:
    """Yield the words that merely stand where a package's name could."""
    names = _AFTER_WORD.findall(prose)
    for kind in _KIND.finditer(prose):
        names += _LAST_WORD.findall(prose, max(0, kind.start() - 60), kind.start())
    if _STACK_TITLE.search(heading) or _STACK_TITLE.search(prose[:30].lower()):
        # What opens an entry or is written like a name, and not the words that describe it.
        names += re.findall(
            rf"(?:^\W*|[:,(+、：，|] *\**| and |\b(?=[A-Z]))({PACKAGE})", prose, re.A
        )
    for name in names:
        if len(name) > 2 and may_be_package(name):
            yield name, Reference("dependency", name.lower())
