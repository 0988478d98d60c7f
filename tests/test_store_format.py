"""A store of each released format opens whole. Never regenerate a fixture; add the next one."""

from tests import kills, warm
from tests.world import REPOSITORY, Machine

FIXTURES = REPOSITORY / "tests/fixtures"


def fixed_project(machine):
    """Return the project that the fixtures were saved in, whose commit ids never change."""
    project = machine.folder("shop")
    project.git("init", "-q")
    code = {"orders.py": "class OrderStatus: ...\n", "cart.py": "class CartLine: ...\n"}
    project.commit(code, "Start", date="2026-01-01T00:00:00Z")
    return project


def remove_the_classes(project):
    emptied = {"orders.py": "x = 1\n", "cart.py": "y = 1\n"}
    return project.commit(emptied, "Remove", date="2026-01-02T00:00:00Z")


def on_format_1(machine):
    """Give a machine the store of the fixture, and return the project."""
    store = machine.folder(".context-mode")
    store.git("init", "-q")
    store.git("fast-import", "--quiet", stdin=(FIXTURES / "store-1.export").read_text("utf-8"))
    store.git("reset", "-q", "--hard")
    return fixed_project(machine)


def survive_an_upgrade(machine, killer):
    project = on_format_1(machine)
    project.git("branch", "feature/退款")
    project.type_in("- never saved\n", next(machine.store.glob("*/*/main/context.md")))
    killer.run("upgrade", project, "save")
    warm.cm(project, "save")
    assert "never saved" in project.read(".cm/brief.md")
    assert "CM_CONTEXT" in warm.cm(project, "switch", "feature/退款")
    assert "支持部分退款" in project.read(".cm/brief.md")
    assert project.store_git("show", "HEAD:cm-store-version").stdout == "2\n"
    assert project.store_git("status", "--porcelain", "-uno").stdout == ""


def test_a_killed_upgrade_is_finished_by_the_next_command(tmp_path):
    killer = kills.Killer(seed=1)
    for number in range(4):
        survive_an_upgrade(Machine(tmp_path.resolve() / str(number)), killer)


def test_format_1(machine):
    project = on_format_1(machine)
    culprit = remove_the_classes(project)
    project.git("branch", "feature/退款")
    project.cm("init")

    assert project.section("goal") == ["Keep the shop running"]
    assert project.section("todo") == ["[ ] Count the stock"]
    assert "The first day" in project.read(".cm/context/archive.md")
    # One line was acknowledged, and the other is judged from the commit that it was saved at.
    errors = [f for f in project.findings("stale") if f["level"] == "error"]
    assert [(f["reference"], f["commit"]) for f in errors] == [("CartLine", culprit)]

    project.git("switch", "feature/退款")
    assert project.section("goal") == ["支持部分退款"]
    project.cm("restore", project.cm("log", "spike").stdout.split()[0])
    project.cm("switch", "spike")
    assert project.section("progress") == ["Tried a queue"]
