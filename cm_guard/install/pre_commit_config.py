"""cm's lines in a `.pre-commit-config.yaml`, put in and taken out with every other byte kept.

YAML libraries rewrite the layout, so the parser only says where things are.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

import yaml

from cm_guard.base.errors import CmError
from cm_guard.base.files import BOM
from cm_guard.install.source import Source

FILE = ".pre-commit-config.yaml"
HOOKS = ("cm-switch", "cm-secrets", "cm-push", "cm-stale", "cm-save", "cm-pull")
STAGES = (
    "pre-commit",
    "pre-merge-commit",
    "pre-push",
    "post-checkout",
    "post-commit",
    "post-merge",
)
_MARK = "# added by cm init"
_EMPTY = f"repos: [] {_MARK}\n"
_TYPES = "default_install_hook_types"
_OTHER_STAGES = ("pre-rebase", "prepare-commit-msg", "commit-msg", "post-rewrite", "manual")


def has_hooks(text: str) -> bool:
    return pinned(text) is not None


def pinned(text: str) -> str | None:
    """Return the `rev` of cm's hooks: "" if they have none, and None if they aren't there."""
    for repo in map(_fields, _items(_fields(_parse(text)).get("repos"))):
        ids = (_fields(hook).get("id") for hook in _items(repo.get("hooks")))
        if any(node and node.value in HOOKS for node in ids):
            return str(repo["rev"].value) if "rev" in repo else ""
    return None


def added(text: str, source: Source, installed: Sequence[str]) -> str:
    """Return the config with cm's hooks. `installed` are the stages that git already runs."""
    text = text or _EMPTY
    newline = "\r\n" if "\r\n" in text else "\n"
    root = _parse(text)
    fields = _fields(root)
    repos = fields.get("repos")
    if not isinstance(repos, yaml.SequenceNode) or (repos.flow_style and repos.value):
        raise CmError(
            f"{FILE} has no `repos:` list with one `- repo:` under another",
            fix="write it that way, or add cm's hooks by hand",
        )
    key = next(key for key, value in root.value if value is repos) if root else repos
    types = _items(fields.get(_TYPES))
    missing = [stage for stage in STAGES if stage not in [item.value for item in types]]

    settings = [] if _TYPES in fields else [f"{_TYPES}: [{', '.join(missing)}] {_MARK}"]
    if "default_stages" not in fields:
        # A hook that names no stage runs at every one, so the user's would start at each checkout.
        ours = {*missing} - {*installed, "pre-commit"}
        theirs = ", ".join(stage for stage in STAGES + _OTHER_STAGES if stage not in ours)
        settings.append(f"default_stages: [{theirs}] {_MARK}")
    mark = f"{_MARK}, with the stages {' '.join(missing)}" if types and missing else _MARK
    entry = _entry(source, mark, text, repos)

    margin = " " * key.start_mark.column
    above = key.start_mark.index - key.start_mark.column
    below = above + len(text[above:].partition("\n")[0].removesuffix("\r"))
    edits = [
        (above, above, "".join(f"{margin}{line}{newline}" for line in settings)),
        (below, below, "".join(newline + line for line in entry)),
    ]
    if not repos.value:
        edits.append((key.end_mark.index + 1, repos.end_mark.index, ""))
    if types:
        at, column = types[0].start_mark.index, types[0].start_mark.column
        flow = getattr(fields[_TYPES], "flow_style", False)
        gap = ", " if flow else newline + text[at - column : at]
        edits.append((at, at, "".join(stage + gap for stage in missing)))
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    if not has_hooks(text):
        raise CmError(f"{FILE} is laid out in a way cm can't add to", fix="add the hooks by hand")
    return text


def removed(text: str) -> str:
    """Return the config as it was before `added`: "" if there was none."""
    root = _parse(text)
    repos = _items(_fields(root).get("repos"))
    marked = re.compile(rf".* {_MARK}(?:, with the stages ([a-z -]+))?").match
    for repo in repos:
        if not (mark := marked(text, repo.start_mark.index)):
            continue
        start = len(text[: text.rindex("\n", 0, repo.start_mark.index)].removesuffix("\r"))
        rest = text[_end(repo) :].partition("\n")[0].removesuffix("\r")
        text = text[:start] + text[_end(repo) + len(rest) :]
        if len(repos) == 1:
            text = re.sub(rf"(?m)^({BOM}? *repos:)", r"\1 []", text, count=1)
        for stage in (mark[1] or "").split():
            text = _without_type(text, stage)
        text = re.sub(rf" *default_\w+: \[.*\] {_MARK}\r?\n", "", text)
        break
    return "" if text.split() == _EMPTY.split() else text.replace(f"repos: {_MARK}", "repos:")


def _entry(source: Source, mark: str, text: str, repos: yaml.SequenceNode) -> list[str]:
    """Return cm's lines, indented like the first repository and its first hook."""

    def lead(items: list[yaml.Node], default: str) -> str:
        at = items[0].start_mark if items else None
        found = text[at.index - at.column : at.index] if at else ""
        return found if found.strip() == "-" else default

    dash = lead(repos.value, " " * (repos.start_mark.column if repos.value else 2) + "- ")
    inside = " " * len(dash)
    first = _items(_fields(repos.value[0]).get("hooks")) if repos.value else []
    hook = lead(first, f"{inside}  - ")
    plain = yaml.safe_load(source.ref) == source.ref
    return [
        f"{dash}repo: {source.url} {mark}",
        f"{inside}rev: {source.ref if plain else repr(source.ref)}",
        f"{inside}hooks:",
        *(f"{hook}id: {name}" for name in HOOKS),
    ]


def _without_type(text: str, stage: str) -> str:
    items = _items(_fields(_parse(text)).get(_TYPES))
    for item, following in pairwise(items):
        if item.value == stage:
            return text[: item.start_mark.index] + text[following.start_mark.index :]
    return text


def _end(node: yaml.Node) -> int:
    """Return where a node's last word ends. A block's own end lies past the comments below it."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        return _end(last[1] if isinstance(last, tuple) else last)
    return int(node.end_mark.index)


def _parse(text: str) -> yaml.Node | None:
    try:
        root: yaml.Node | None = yaml.compose(text, Loader=yaml.SafeLoader)
    except yaml.YAMLError:
        raise CmError(f"{FILE} is not valid YAML", fix="correct the file") from None
    return root


def _fields(node: yaml.Node | None) -> dict[str, yaml.Node]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return {str(key.value): value for key, value in pairs}


def _items(node: yaml.Node | None) -> list[yaml.Node]:
    return node.value if isinstance(node, yaml.SequenceNode) else []
