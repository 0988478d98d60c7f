"""The package as a whole: its wheel, its layers and its help."""

import ast
import sys
from pathlib import Path

import click

from cm_guard import cli
from cm_guard.base import parallel
from tests.world import REPOSITORY

LAYERS = [
    "atomic cache config errors files finding layout mapping parallel paths tokens vcs view watch",
    "code digests leaks notes reports staleness",
    "agents brief catalog check contexts demo follow health install lint memory memory_lint"
    " recall scan stale store sync vault",
    "__init__ __main__ cli github hook hook_jobs mcp_server",
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names.split()}
PACKAGE = REPOSITORY / "cm_guard"


def imports():
    """Yield each part of the package with each module that it imports."""
    for file in PACKAGE.rglob("*.py"):
        part = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((part, prefix + alias.name) for alias in node.names)


def test_imports_run_downward():
    inner = {(part, name.split(".")[1]) for part, name in imports() if name.startswith("cm_guard.")}
    assert [pair for pair in inner if LEVEL[pair[1]] > LEVEL[pair[0]]] == []
    assert [part for part, used in inner if used == "vcs" and LEVEL[part] == 1] == []


def test_libraries_stay_in_their_layer():
    def users(library):
        return {part for part, name in imports() if name.split(".")[0] == library}

    assert users("git") == {"vcs"}
    assert users("click") <= {"cli", "github"}


def test_help_groups_the_commands_and_each_has_an_example(project):
    listing = project.cm("--help").stdout
    for job, commands in cli.JOBS.items():
        assert f"\n{job}:\n" in listing
        for name in commands:
            example = cli.cm.get_command(click.Context(cli.cm), name).help.partition("Example")[2]
            assert f"cm {name}" in example


def test_the_wheel_works_outside_the_checkout(project, tmp_path):
    # The user's HOME stays, for pip's settings; nothing else of theirs is used.
    builder = {"HOME": str(Path.home())}
    pip = (sys.executable, "-m", "pip", "--quiet")
    project.run(*pip, "wheel", "--no-deps", "-w", tmp_path / "dist", REPOSITORY, env=builder)
    project.run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "env")
    (wheel,) = (tmp_path / "dist").iterdir()
    project.run(*pip, "--python", tmp_path / "env/bin/python", "install", wheel, env=builder)

    cm = tmp_path / "env/bin/cm"
    shown = project.run(cm, "demo").stdout
    for guard in ("now in context refunds", "GitHub token", "OrderStatus", "main: edited"):
        assert guard in shown
    assert {path.name for path in project.machine.home.iterdir()} == {".gitconfig", "app"}

    project.run(cm, "init", "--ci", "github")
    assert str(REPOSITORY) not in project.read(".git/cm/run")
    assert "now in context x" in project.git("switch", "-c", "x").stderr


def test_work_divided_between_cores_comes_back_whole():
    shares = parallel.divided(lambda share: [n * n for n in share], list(range(9)), size=10**7)
    assert sorted(n for share in shares for n in share) == [n * n for n in range(9)]
