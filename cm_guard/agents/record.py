"""The record of what cm has put into the agents' settings in one worktree."""

from pathlib import Path
from typing import Any, NamedTuple

from cm_guard import agents
from cm_guard.agents.model import Setting
from cm_guard.base import layout, records, twins
from cm_guard.git.project import Project

_PLACE = layout.WIRING.removesuffix(".json")


class Change(NamedTuple):
    original: str | None  # the settings file without cm's part, None if there would be none
    added: list[Setting]


class Record(NamedTuple):
    signature: list[str]
    changes: dict[str, Change]  # by the file's path


def read(project: Project) -> Record:
    return _read(project.git_dir / _PLACE)


def among_twins(folder: Path) -> Record:
    return _read(folder / _PLACE)


def _read(place: Path) -> Record:
    def parse(stored: dict[str, Any]) -> Record:
        changes = {
            path: Change(original, [Setting(path, tuple(keys), value) for keys, value in added])
            for path, (original, added) in stored.get("files", {}).items()
        }
        return Record(stored.get("for", []), changes)

    return records.read(place, parse, fix="delete it, then run `cm init` again")


def write(project: Project, changes: dict[str, Change]) -> None:
    files = {
        path: (change.original, [(setting.keys, setting.value) for setting in change.added])
        for path, change in changes.items()
    }
    records.write(project.git_dir / _PLACE, {"for": agents.signature(project), "files": files})
    if project.git_dir != project.common_dir:
        twins.link(project.git_dir, layout.WIRING, project.git_dir / layout.WIRING)
