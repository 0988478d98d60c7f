"""The kinds of reference that can go stale. Each file's `RULE` is a `model.Reference`."""

from importlib import import_module

from cm_guard.staleness.model import Reference

# They read a line in this order, and each is given what those above it found there.
_FILES = (
    "link",
    "heading",
    "path",
    "symbol",
    "location",
    "value",
    "target",
    "argument",
    "dependency",
    "version",
    "quote",
)
RULES: list[type[Reference]] = [import_module(f"{__name__}.{name}").RULE for name in _FILES]
