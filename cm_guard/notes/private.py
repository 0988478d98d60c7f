"""Where private rules lie: in a folder like a context's, to be gated, saved and synced alike."""

from pathlib import Path

from cm_guard.base import layout


def of_user(contexts: Path) -> Path:
    return of_project(contexts / layout.USER)


def of_project(project_folder: Path) -> Path:
    return project_folder / layout.RULES_FOLDER / layout.RULES


def by_scope(project_folder: Path) -> dict[str, Path]:
    """Return the files of the rules that hold in a project. They may not exist."""
    return {"user": of_user(project_folder.parent), "local": of_project(project_folder)}
