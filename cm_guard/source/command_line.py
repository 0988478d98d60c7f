"""The sub-commands and flags that a source file gives a program."""

import re
from functools import lru_cache

import stringzilla  # type: ignore[import-not-found]

from cm_guard.source.file import Source

_NAME = r"([a-z][\w:-]*)"
# The kind, a cue that the file must contain, and the pattern that then finds the names.
# A cue without its first letter, such as "ommand(", serves for both cases.
_SHAPES = (
    # argparse, Commander, clap, Typer, click and Cobra.
    ("subcommand", "add_parser(", rf"add_parser\(\s*[\"']{_NAME}"),
    ("subcommand", "ommand(", rf"ommand\(\s*(?:name ?= ?)?[\"'`]{_NAME}[ \"'`]"),
    ("subcommand", "Command::new", rf"subcommand\(\s*Command::new\(\"{_NAME}"),
    ("subcommand", "add_typer(", rf"add_typer\(.*name=[\"']{_NAME}"),
    ("subcommand", ".command", r"@\w+\.(?:command|group)\b.*\n(?:[ )@].*\n){0,40}? *def (\w+)"),
    ("subcommand", "cobra.Command", rf"Use: +\"{_NAME}"),
    ("subcommand", "Subcommand", r"\n    ([A-Z]\w+)(?:,| \{|\()"),
    ("subcommand", "#[command(", rf"#\[command\(.*(?:name|alias) = \"{_NAME}"),
    # Arguments that the program compares by itself.
    ("subcommand", "esac", rf"(?:\n *|\|)\"?{_NAME}\"?(?=[\w|-]*\))"),
    ("subcommand", "argv", rf"case [\"']{_NAME}[\"']"),
    ("subcommand", "os.Args", rf"case \"{_NAME}\""),
    ("subcommand", "args[0]", rf"\"{_NAME}\"(?: ->|:)"),
    ("subcommand", "env::args", rf"\"{_NAME}\"\)? =>"),
    ("subcommand", "argv", rf"==(?:(?<=ommand ==)|(?<=cmd ==)|(?<=\d\] ==))=? [\"']{_NAME}[\"']"),
    # argparse, click, Commander, picocli, yargs, Typer, clap and Go's flag.
    ("flag", "add_argument(", rf"add_argument\(\s*(?:[\"']-[\w-]+[\"'],\s*)?[\"']--{_NAME}"),
    ("flag", "ption(", rf"ption\((?:[^()\"']*[\"'](?:-\w[\"']?,\s*[\"']?)?)--{_NAME}"),
    ("flag", "@Option(", rf"names = .*\"--{_NAME}"),
    ("flag", "yargs", rf"\.option\([\"']{_NAME}"),
    ("flag", "typer.", r"(\w+): .*typer\.Option"),
    ("flag", "import typer", r"(\w+): bool = "),
    ("flag", ".long(", rf"\.long\(\"{_NAME}"),
    ("flag", "lag", rf"lags?(?:\(\))?\.\w+\(\s*(?:&[\w.]+,\s*)?\"{_NAME}"),
    ("flag", "#[arg(", r"long\b(?! =)[^\]]*\]\s*(?:pub\S* )?(\w+):"),
    ("flag", "long = ", rf"long = \"{_NAME}"),
    # Flags that the program compares by itself.
    ("flag", "esac", rf"--{_NAME}(?=[=*|\w-]*\))"),
    ("flag", "arg", rf"--(?:(?<=case .--)|(?<=== .--)|(?<=includes\(.--)){_NAME}"),
    ("flag", " in ", rf"--{_NAME}[\"'] in (?:sys\.)?arg"),
)


def offers(source: Source, kind: str, name: str) -> bool:
    """Tell whether a file defines a "subcommand" or a "flag" of that name."""
    name = _normalized(name)
    # Taking the comments out costs more than finding that the name isn't there.
    return name in _offered(source.text, kind) and name in _offered(source.code, kind)


def identifiers(name: str) -> list[str]:
    """Return the names from which clap, click and Typer would derive a word."""
    parts = re.split("[-_:]", name)
    return ["_".join(parts), "".join(part.capitalize() for part in parts)]


@lru_cache(maxsize=4)
def _offered(text: str, wanted: str) -> set[str]:
    searchable = stringzilla.Str(text)  # Its `in` is many times as fast as Python's.
    shapes = (shape for kind, cue, shape in _SHAPES if kind == wanted and cue in searchable)
    return {_normalized(name) for shape in shapes for name in re.findall(shape, text)}


def _normalized(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "")
