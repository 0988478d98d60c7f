"""The YAML mappings of settings and front matter. Every scalar stays a string."""

import re

from cm_guard.base.files import without_bom

Value = str | list[str]

# A scalar that needs no quotes, such as `feat/refunds` or `2026-01-31 12:00`.
_PLAIN = r"\w[\w./+@-]*(?:[ :][\w./+@-]+)*"
# `key: scalar`, `key: []`, `key:`, a comment or nothing.
_SIMPLE_LINE = re.compile(rf"(?:([\w-]+):(?: +({_PLAIN}|\[\]))?|#.*)? *")
_LOOK_ALIKES = {
    "\t": "a tab",
    "\xa0": "a no-break space",
    "\u3000": "a full-width space",
    "：": "a full-width colon",
}
_NULLS = ("~", "null", "Null", "NULL")


def load(text: str, first_line: int = 1) -> dict[str, Value]:
    """Parse a mapping of scalars and lists, or raise a ValueError that quotes none of it."""
    lines = without_bom(text).replace("\r\n", "\n").split("\n")
    simple = [_SIMPLE_LINE.fullmatch(line) for line in lines]
    # Importing PyYAML costs a hook more than all its other work, and most mappings are plain.
    if all(simple):
        return {m[1]: [] if m[2] == "[]" else _plain(m[2] or "") for m in simple if m and m[1]}

    import yaml

    class Loader(yaml.BaseLoader):
        def construct_scalar(self, node: yaml.ScalarNode | yaml.MappingNode) -> str:
            quoted = getattr(node, "style", None)
            return str(node.value) if quoted else _plain(node.value)

    try:
        data = yaml.load(text, Loader=Loader) or {}
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + first_line}" if mark else ""
        raise ValueError(f"is not valid YAML{where}{_cause(text)}") from None
    if not isinstance(data, dict):
        raise ValueError(f"is not a set of `key: value` lines{_cause(text)}")
    return {key: _value(value) for key, value in data.items()}


def _cause(text: str) -> str:
    """Name a character that looks right and that YAML takes for something else."""
    return next((f" (it has {name})" for mark, name in _LOOK_ALIKES.items() if mark in text), "")


def _value(value: object) -> Value:
    if isinstance(value, list | dict):
        return [item for item in value if isinstance(item, str)]
    return str(value)


def _plain(value: str) -> str:
    return "" if value in _NULLS else value


def scalar(value: str) -> str:
    """Return YAML that reads back as this string."""
    if not value or (re.fullmatch(_PLAIN, value) and value not in _NULLS):
        return value

    import json

    return json.dumps(value, ensure_ascii=False)
