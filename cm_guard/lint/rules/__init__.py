"""The lint rules, in the order of the manual."""

from importlib import import_module

from cm_guard.lint.rule import Rule

_FILES = (
    "front_matter",
    "conflict_marker",
    "sync_conflict",
    "context_size",
    "handoff_idle",
    "missing_field",
    "many_objectives",
    "long_code_block",
    "shared_resource",
)
RULES: list[Rule] = [import_module(f"{__name__}.{file}").RULE for file in _FILES]
