"""The settings in `.cm/config.yml`. They come from an untrusted clone, so they are only data."""

from pathlib import Path
from typing import Any, NamedTuple

from cm_guard.base import files, layout, mapping, paths
from cm_guard.base.errors import CmError


class Settings(NamedTuple):
    project: str = ""
    owner: str = ""
    default_context: str = ""
    language: str = "en"
    notes: tuple[str, ...] = ()
    block_stale: bool = False
    ask_to_save: bool = True
    summary_threshold: int = 8192
    summary_window: int = 3
    summary_overlap: int = 5
    brief_budget: int = 2000
    capture_threshold: int = 2048
    capture_days: int = 7
    capture_mb: int = 5


_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def load(root: Path) -> Settings:
    return parse(files.read_or_empty(paths.readable(root, layout.SETTINGS)))


def parse(text: str) -> Settings:
    try:
        given = mapping.load(text)
    except ValueError as error:
        raise CmError(f"{layout.SETTINGS} {error}", fix="correct the file") from None
    if unknown := given.keys() - Settings._fields:
        key = min(unknown)
        raise CmError(f"{layout.SETTINGS} has an unknown setting `{key}`", fix=_suggestion(key))
    # YAML would pass over both of these without a word.
    for key in given:
        if f"\n{files.without_bom(text)}".count(f"\n{key}:") > 1:
            raise CmError(f"{layout.SETTINGS} sets `{key}` twice", fix="keep one")
    settings = Settings(**{key: _convert(key, value) for key, value in given.items() if value})
    if "" in settings.notes:
        fix = "put quotes around one that starts with `!`"
        raise CmError(f"{layout.SETTINGS} has an empty glob in `notes`", fix=fix)
    return settings


def notes_in(text: str) -> tuple[str, ...]:
    """Return only `notes:`, or raise a ValueError if the text is not YAML."""
    globs = mapping.load(text).get("notes")
    return tuple(_convert("notes", globs)) if globs else ()


def _convert(key: str, value: mapping.Value) -> Any:
    default = Settings._field_defaults[key]
    if isinstance(default, tuple):
        return (value,) if isinstance(value, str) else tuple(value)
    if not isinstance(value, str):
        wanted = "a single value"
    elif key == "language":
        if (language := value.lower().replace("_", "-").partition("-")[0]) in ("en", "zh"):
            return language
        wanted = "en or zh"
    elif isinstance(default, bool):
        if value.lower() in _FLAGS:
            return _FLAGS[value.lower()]
        wanted = "true or false"
    elif isinstance(default, int):
        least = 0 if key == "summary_overlap" else 1
        if value.isdecimal() and len(value) < 10 and int(value) >= least:
            return int(value)
        wanted = f"a whole number from {least} up, in digits only"
    else:
        return value
    raise CmError(f"{layout.SETTINGS} has a wrong value for `{key}`", fix=f"give {wanted}")


def _suggestion(key: str) -> str:
    from difflib import get_close_matches

    if near := get_close_matches(key.lower(), Settings._fields, n=1):
        return f"did you mean `{near[0]}`?"
    return f"the settings are {', '.join(Settings._fields)}"
