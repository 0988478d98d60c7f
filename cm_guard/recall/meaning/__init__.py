"""Finding code by meaning, with the model that the user chose for this clone.

`fetch` gets the model, which `model` runs on `weights` and `bert`. `vocabulary` gives each word of
the code a vector, and `ranking` searches for the words nearest to a task's.

This module works without the `semantic` extra. The others here need it.
"""

import os
import sys
from importlib import import_module
from pathlib import Path

from cm_guard.base.errors import CmError
from cm_guard.git.project import Project
from cm_guard.recall.search import code_index
from cm_guard.recall.search.index import Index

_SETTING = "cm.model"
_THREADS = "OPENBLAS_NUM_THREADS"


def set_up(project: Project, name: str) -> str:
    """Get a model, index the code with it and choose it. Return what to tell the user."""
    try:
        _start_numpy()
        from cm_guard.recall.meaning import fetch, model, vocabulary
    except ImportError as error:
        raise CmError(
            f"--semantic needs {error.name}, which {sys.executable} lacks",
            fix="install cm-guard from its source with the `semantic` extra",
        ) from None

    folder = fetch.folder_of(name)
    loaded = model.load(folder)
    code_index.using(project, lambda db: vocabulary.update(db, loaded))
    files = code_index.listed(project)
    project.remember(_SETTING, str(folder))
    return f"`cm brief --task` now finds code by meaning; files indexed: {len(files):,}"


def scores(project: Project, db: Index, task: str) -> dict[int, float]:
    """Return the chunks' scores by meaning, or none if there is no model that works."""
    if _SETTING not in project.config:
        return {}
    # Not from an included file, which may be one of the project's own.
    folder = project.git.maybe("config", "--local", "--no-includes", "--get", _SETTING)
    if not folder:
        return {}
    try:
        _start_numpy()
        from cm_guard.recall.meaning import model, ranking

        loaded = model.load(Path(folder.rstrip("\n")))
    except (ImportError, CmError):
        return {}
    return ranking.scores(db, loaded, task)


def _start_numpy() -> None:
    """Keep it to one thread. On a busy machine, several spend their time waiting for each other."""
    if _THREADS not in os.environ:
        os.environ[_THREADS] = "1"
        try:
            import_module("numpy")
        finally:
            del os.environ[_THREADS]
