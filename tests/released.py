"""An install of version 0.1, which wrote store format 1, and its upgrade in place."""

import shutil
import sys

import pytest

from tests.world import REPOSITORY

COMMIT = "abdb25c"


class Released:
    def __init__(self, machine, scratch):
        if sys.platform == "win32":
            pytest.skip("version 0.1 did not run on Windows")
        archive, self.library = scratch / "released.tar", scratch / f"{machine.home.name}-library"
        home = machine.folder(".")
        if home.git("-C", REPOSITORY, "archive", "-o", archive, COMMIT, code=None).returncode:
            pytest.skip(f"the released commit {COMMIT} is not in this clone")
        self.library.mkdir()
        home.run("tar", "-xf", archive, "-C", self.library)

    def cm(self, project, *args, **options):
        env = {"PYTHONPATH": str(self.library)}
        return project.run(sys.executable, "-m", "cm_guard", *args, env=env, **options)

    def upgrade(self):
        shutil.rmtree(self.library)
        for folder in ("cm_guard", "hooks", "ci"):
            shutil.copytree(REPOSITORY / folder, self.library / folder)
