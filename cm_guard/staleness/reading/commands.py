"""The commands that a line tells its reader to run."""

import re
from collections.abc import Iterator

from cm_guard.staleness.reading.line import Line
from cm_guard.staleness.reading.packages import may_be_package

NOUNS = "command subcommand sub-command script target recipe task 命令 子命令 脚本"

# Their sub-commands and flags are not the project's, whatever the project also defines.
_FOREIGN = (
    r"git|gh|docker(?:-compose)?|kubectl|helm|terraform|aws|gcloud|az|curl|wget|ssh|cargo|rustup|go"
    r"|pipx?|brew|apt(?:-get)?|sudo|p?npm|yarn|bunx?|npx|uvx?|poetry|make|just|task|mise|nix|pytest"
    r"|ruff|mypy|tsc|eslint|grep|rg|find|sed|ls|cd|rm|cp|mv|cat|echo|export|mkdir|gradlew?|mvn|jq"
    r"|tmux|pre-commit|import|from|const|let|use|return|pub|fn|func|def|if|for|[A-Z].*"
)
# What stands before the program in `$ DEBUG=1 uv run python -m app`.
_LAUNCHER = (
    r"^[\s$>]*(?:\w+=\S* +)*(?:(?:uv|poetry|pdm) run +)?"
    r"(?:(?:cargo|npm) run\b.*? (?=-- )|go run +|python3? +(?:-m +)?|(?:node|npx|bash|sh|tsx) +)?"
)
_AFTER_RUN = r"(?a)(?:\bRun|\brun(?= `)|运行|执行) ?(`?)([a-z][\w-]+)(?: ([a-z][\w:-]+))?"


def split(text: str) -> Iterator[list[str]]:
    """Yield the words of each command in a shell line, from the program's name on."""
    for command in re.split(r"&&|[|;]", text.partition(" #")[0]):
        words = re.sub(_LAUNCHER, "", command, count=1).split()
        is_sentence = len(words) > 3 and words[-1][-1] in ".,:" and len(words[-1]) > 3
        if words and not is_sentence and re.fullmatch(r"[\w./-]+", words[0]):
            yield words


def program(words: list[str]) -> str:
    return words[0].rpartition("/")[2]


def is_own(program: str) -> bool:
    """Tell whether a program could be the project's."""
    return not re.fullmatch(_FOREIGN, program)


def after_run(line: Line) -> Iterator[tuple[bool, str, str]]:
    """Yield what follows the word "run": whether in a code span, the program, its next word."""
    if not line.fenced:
        for span, name, word in re.findall(_AFTER_RUN, line.text):
            if is_own(name) and may_be_package(name):
                yield bool(span), name, word
