"""Adding settings to a JSON or YAML file, and taking exactly those out again.

Each function raises ValueError for a file that is not what it should be.
"""

import json
import re
from typing import Any

from cm_guard.agents.model import Setting
from cm_guard.base.files import bom_of, without_bom


def load(path: str, text: str) -> dict[str, Any]:
    text = without_bom(text)
    if not text.strip():
        return {}
    if path.endswith(".json"):
        data = json.loads(text)
    else:
        import yaml

        try:
            data = yaml.safe_load(text) or {}
        except yaml.YAMLError:
            raise ValueError(path) from None
    return _mapping(data)


def lookup(data: dict[str, Any], keys: tuple[str, ...]) -> Any:
    for key in keys[:-1]:
        data = _mapping(data.get(key, {}))
    return data.get(keys[-1])


def added(path: str, text: str, settings: list[Setting]) -> str:
    data = load(path, text)
    for setting in settings:
        *above, key = setting.keys
        holder, value = data, setting.value
        for step in above:
            holder = _mapping(holder.setdefault(step, {}))
        if isinstance(value, list):
            known = as_list(holder.get(key))
            value = known + [item for item in value if item not in known]
        holder[key] = value
    return _rewritten(path, text, data)


def removed(path: str, text: str, settings: list[Setting]) -> str:
    data = load(path, text)
    for setting in settings:
        _remove(data, setting.keys, setting.value)
    return _rewritten(path, text, data)


def as_list(value: object) -> list[Any]:
    if isinstance(value, list):
        return value
    if value is None or isinstance(value, str):
        return [value] if value else []
    raise ValueError("not a list")


def _remove(holder: dict[str, Any], keys: tuple[str, ...], value: Any) -> None:
    """Take a value out, with each list and mapping that this leaves empty."""
    key, found = keys[0], holder.get(keys[0])
    if not found:
        return
    if keys[1:]:
        _remove(_mapping(found), keys[1:], value)
    elif isinstance(found, list) and isinstance(value, list):
        found[:] = [item for item in found if item not in value]
    elif found == value:
        found = None
    if not found:
        del holder[key]


def _mapping(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError("not a mapping")
    return value


def _rewritten(path: str, text: str, data: dict[str, Any]) -> str:
    """Return the data with the file's own indentation, line endings and BOM."""
    before = load(path, text)
    if data == before:
        return text
    plain = without_bom(text).replace("\r\n", "\n")
    if path.endswith(".json"):
        indent = re.search(r"(?m)^[ \t]+", plain)
        plain = json.dumps(data, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"
    else:
        for key in (key for key in before | data if before.get(key) != data.get(key)):
            plain = _with_yaml_list(plain, key, data.get(key))
    if load(path, plain) != data:
        raise ValueError(path)
    return bom_of(text) + (plain.replace("\n", "\r\n") if "\r\n" in text else plain)


def _with_yaml_list(text: str, key: str, value: object) -> str:
    """Replace one top-level list. Dumping the whole file would drop its comments."""
    import yaml

    entry = f"{key}: {json.dumps(value, ensure_ascii=False)}" if value else ""
    for name, node in getattr(yaml.compose(text, yaml.SafeLoader), "value", None) or ():
        if name.value == key:
            in_lines = isinstance(node, yaml.SequenceNode) and not node.flow_style
            after = text[(node.value[-1] if in_lines else node).end_mark.index :]
            after = after if entry else after.removeprefix("\n")
            return text[: name.start_mark.index] + entry + after
    if text and not text.endswith("\n"):
        text += "\n"
    return f"{text}{entry}\n"
