import os
import re
import shutil
import subprocess

import pytest
from hypothesis import settings

from tests.not_on_windows import REASONS
from tests.world import BIN, Machine

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items if os.name == "nt" else ():
        file = item.path.name
        if reason := REASONS.get(file) or REASONS.get(f"{file}::{item.originalname}"):
            item.add_marker(pytest.mark.skip(reason=reason))


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path.resolve() / "home")


@pytest.fixture
def project(machine):
    return machine.project()


@pytest.fixture
def guarded(project):
    """A project after `cm init`."""
    project.cm("init")
    return project


@pytest.fixture
def two(guarded):
    """On `refunds`, with a goal saved there and on `main`."""
    guarded.cm("save", "--goal", "main goal")
    guarded.git("switch", "-c", "refunds")
    guarded.cm("save", "--goal", "refunds goal")
    return guarded


@pytest.fixture
def notes(machine):
    """An empty repository for `cm sync --remote`."""
    folder = machine.folder("notes.git")
    folder.git("init", "-q", "--bare")
    return folder


def needs(program):
    """Return a program's path, or skip the test by the program's name."""
    return shutil.which(program, path=f"{BIN}{os.pathsep}{os.environ['PATH']}") or pytest.skip(
        f"{program} is not installed"
    )


@pytest.fixture
def new_git(machine):
    """Put a git with reftable and hooks in its configuration first on the machine's PATH."""
    git = os.environ.get("CM_TEST_NEW_GIT") or shutil.which("git")
    if git_version(git) < (2, 54):
        pytest.skip("git 2.54 or newer is not installed; name one in CM_TEST_NEW_GIT")
    if git == shutil.which("git"):
        return
    folder = machine.home / "new-git"
    folder.mkdir()
    (folder / "git").symlink_to(git)
    machine.env["PATH"] = f"{folder}{os.pathsep}{machine.env['PATH']}"


def git_version(git="git"):
    said = subprocess.run([git, "version"], capture_output=True, text=True, check=True).stdout
    return tuple(map(int, re.findall(r"\d+", said)[:2]))
