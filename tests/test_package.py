"""The package as a whole: its wheel, its layers and its help."""

import ast
import sys
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import click

from cm_guard import cli
from cm_guard.base import parallel
from tests import not_on_windows
from tests.world import BIN, REPOSITORY

PACKAGE = REPOSITORY / "cm_guard"
# These take values and return values.
PURE = ("source.", "staleness.rules.", "staleness.reading.", "secrets.rules.", "lint.rules.")
# Two classes hand themselves to modules that take them as an argument, and load those late.
CALLED_BACK = {
    "store.__init__": ("store.moving", "store.records", "store.copying"),  # to recover or upgrade
    "git.project": ("git.clones",),  # to find the project of a clone that has not joined one
}


def imports():
    """Return what each module imports, anywhere in its text. cm's names lack `cm_guard.`."""
    found = {}
    for file in PACKAGE.rglob("*.py"):
        names = found.setdefault(".".join(file.relative_to(PACKAGE).with_suffix("").parts), set())
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{file} has a relative import"
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                names.update(prefix + alias.name for alias in node.names)
    return found


def own(names):
    return {name.removeprefix("cm_guard.") for name in names if name.startswith("cm_guard.")}


def holder(name, modules):
    """Return the module that an imported name is, or lies in."""
    above = name.rpartition(".")[0]
    candidates = (name, f"{name}.__init__", above, f"{above}.__init__".lstrip("."))
    return next(filter(modules.__contains__, candidates))


def part(module):
    return module.partition(".")[0]


def test_no_parts_import_each_other():
    graph = defaultdict(set)
    for module, names in imports().items():
        graph[part(module)] |= set(map(part, own(names))) - {part(module)}
    assert set(TopologicalSorter(graph).static_order()) == set(graph)


def test_no_files_import_each_other():
    modules = imports()
    graph = {}
    for module, names in modules.items():
        used = {holder(name, modules) for name in own(names)}
        graph[module] = used - {module, *CALLED_BACK.get(module, ())}
    assert set(TopologicalSorter(graph).static_order()) == set(graph)


def test_rules_readers_and_source_cannot_reach_git():
    modules = imports()

    def reached(module, seen):
        for name in own(modules[module]):
            if (used := holder(name, modules)) not in seen:
                reached(used, seen.add(used) or seen)
        return seen

    for module in (module for module in modules if module.startswith(PURE)):
        used = reached(module, {module})
        assert not [name for name in used if part(name) == "git"], module
        assert not [name for name in used if "subprocess" in modules[name]], module


def test_libraries_stay_in_their_layer():
    def users(library):
        return {part(module) for module, names in imports().items() if library in map(part, names)}

    assert users("git") == {"git"}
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
    project.run(*pip, "--python", tmp_path / "env", "install", wheel, env=builder)

    cm = tmp_path / "env" / BIN.name / "cm"
    shown = project.run(cm, "demo").stdout
    for guard in ("now in context refunds", "GitHub token", "OrderStatus", "main: edited"):
        assert guard in shown
    assert {path.name for path in project.machine.home.iterdir()} == {".gitconfig", "app"}

    project.run(cm, "init", "--ci", "github")
    assert str(REPOSITORY) not in project.read(".git/cm/run")
    assert "now in context x" in project.git("switch", "-c", "x").stderr


def test_each_name_that_windows_skips_is_a_test():
    for name in not_on_windows.REASONS:
        file, _, test = name.partition("::")
        assert f"def {test or 'test_'}" in (REPOSITORY / "tests" / file).read_text("utf-8"), name


def test_work_divided_between_cores_comes_back_whole():
    shares = parallel.each(
        lambda share: [n * n for n in share], [range(4), range(4, 9)], lambda _: 10**6
    )
    assert sorted(n for share in shares for n in share) == [n * n for n in range(9)]
