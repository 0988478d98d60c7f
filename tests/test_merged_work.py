"""Only work that arrived and stayed passes its decisions on."""

import pytest

from tests.test_life import DECISION, PAY, listed, merge, work_on
from tests.world import Machine

IMPORTS = "import os\nimport sys\nimport json\n"


def shown(project, task="pay.py"):
    return project.cm("brief", "--task", task).stdout


def merged(project, way="fast-forward"):
    work_on(project, "payback")
    project.git("switch", "-q", "main")
    merge(project, way, "payback")
    assert DECISION in shown(project)


@pytest.mark.parametrize("way", ["fast-forward", "squash"])
def test_a_rejected_rival_is_not_credited_with_the_winners_lines(guarded, way):
    for name in ("md5", "argon2"):
        guarded.git("switch", "-qc", name, "main")
        guarded.cm("save", "--decision", f"Hash with {name}")
        guarded.commit({"pay.py": f"{IMPORTS}HASH = '{name}'\n"})
    guarded.git("switch", "-q", "main")
    merge(guarded, way, "argon2")
    for name in ("argon2", "md5"):
        guarded.git("branch", "-qD", name)
        brief = shown(guarded)
        assert "Hash with argon2" in brief and "md5" not in brief


@pytest.mark.parametrize(
    ("winner", "way"),
    [
        ("deleted here", "fast-forward"),
        ("never checked out", "squash"),
        ("a colleague's", "squash"),
    ],
)
def test_a_rival_with_no_context_is_not_taken_for_this_branch(guarded, winner, way):
    guarded.git("switch", "-qc", "md5")
    guarded.cm("save", "--decision", "Hash with md5")
    guarded.commit({"pay.py": f"{IMPORTS}HASH = 'md5'\n"}, "Use md5")
    quiet = () if winner == "deleted here" else ("-c", "core.hooksPath=none")
    guarded.git(*quiet, "switch", "-qc", "argon2", "main")
    guarded.write({"pay.py": f"{IMPORTS}HASH = 'argon2'\n"})
    guarded.git("add", "pay.py")
    guarded.git(*quiet, "commit", "-qm", "Use argon2")
    guarded.git("switch", "-q", "main")
    if winner == "a colleague's":
        guarded.machine.env |= {"GIT_AUTHOR_NAME": "Other", "GIT_AUTHOR_EMAIL": "o@example.com"}
    merge(guarded, way, "argon2")
    if winner != "never checked out":
        guarded.git("branch", "-qD", "argon2")
        assert listed(guarded) == ["md5"]
    guarded.git("branch", "-qD", "md5")
    assert "with md5" not in shown(guarded)


def test_a_squash_with_a_last_change_still_counts(guarded):
    guarded.git("switch", "-qc", "payback")
    guarded.cm("save", "--decision", DECISION)
    guarded.commit({"pay.py": f"{IMPORTS}LIMIT = 1\n"})
    guarded.git("switch", "-q", "main")
    guarded.commit({"pay.py": f"{IMPORTS}LIMIT = 2\n"})
    guarded.git("branch", "-qD", "payback")
    assert DECISION in shown(guarded)


@pytest.mark.parametrize(
    ("way", "undo", "redo"),
    [
        ("fast-forward", "reset -q --hard HEAD~2", "merge -q payback"),
        ("fast-forward", "revert --no-edit HEAD~2..", ""),
        ("merge commit", "revert --no-edit -m1 HEAD", "revert --no-edit HEAD"),
        ("squash", "revert --no-edit HEAD", "revert --no-edit HEAD"),
    ],
)
def test_a_merge_that_is_undone_passes_nothing_on(guarded, way, undo, redo):
    merged(guarded, way)
    guarded.git(*undo.split())
    assert DECISION not in shown(guarded)
    assert listed(guarded) == ["payback"]
    if redo:
        guarded.git(*redo.split())
    guarded.git("branch", "-qD", "payback")
    assert (DECISION in shown(guarded)) == bool(redo)
    assert listed(guarded) == []


@pytest.mark.parametrize(
    ("way", "undoing", "is_undone"),
    [
        ("fast-forward", {"pay.py": None}, True),
        ("merge commit", {"pay.py": None}, True),
        ("squash", {"pay.py": None}, True),
        ("squash", {"pay.py": PAY}, False),
        ("squash", {"pay.py": None, "billing.py": PAY}, False),
    ],
)
def test_a_revert_is_known_by_its_changes_too(guarded, way, undoing, is_undone):
    work_on(guarded, "payback")
    guarded.git("switch", "-q", "main")
    merge(guarded, way, "payback")
    if len(undoing) == 1:
        assert DECISION in shown(guarded)
    guarded.commit(undoing, "Back out")
    guarded.git("branch", "-qD", "payback")
    assert ("done, merged" not in guarded.cm("list", "--done").stdout) == is_undone


def test_a_revert_in_the_parent_branch_counts(guarded):
    guarded.git("switch", "-qc", "develop")
    guarded.commit({"first.py": "x = 1\n"})
    work_on(guarded, "payback")
    guarded.git("switch", "-q", "develop")
    merge(guarded, "merge commit", "payback")
    guarded.git("branch", "-qd", "payback")
    assert DECISION in shown(guarded)
    guarded.git("revert", "--no-edit", "-m1", "HEAD")
    assert DECISION not in shown(guarded)


def test_a_revert_withdraws_a_deleted_branch_only_if_it_takes_all(guarded):
    merged(guarded)
    guarded.git("branch", "-qD", "payback")
    guarded.git("revert", "--no-edit", "HEAD")
    assert DECISION in shown(guarded)
    guarded.git("revert", "--no-edit", "HEAD~2")
    assert DECISION not in shown(guarded)


def test_a_merge_that_takes_nothing_is_no_merge(guarded):
    work_on(guarded, "payback")
    guarded.git("switch", "-q", "main")
    guarded.git("merge", "-q", "--no-edit", "-s", "ours", "payback")
    guarded.git("branch", "-qd", "payback")
    assert DECISION not in shown(guarded)


def test_an_abandoned_afterthought_takes_only_its_own_decisions(guarded):
    merged(guarded)
    guarded.git("switch", "-q", "payback")
    guarded.commit({"pay.py": "later = 1\n"})
    guarded.cm("save", "--decision", "Try floats")
    guarded.git("switch", "-q", "main")
    guarded.git("branch", "-qD", "payback")
    brief = shown(guarded)
    assert DECISION in brief and "floats" not in brief


def test_a_merged_decision_comes_with_the_later_one_that_reverses_it(guarded):
    work_on(guarded, "one", "Use Redis for the cache")
    guarded.git("switch", "-q", "main")
    merge(guarded, "fast-forward", "one")
    work_on(guarded, "two", "No Redis any more: cache in process instead", "ops.py")
    guarded.cm("save", "--decision", "Logs are now JSON")
    guarded.git("switch", "-q", "main")
    merge(guarded, "fast-forward", "two")
    brief = shown(guarded)
    assert "- Use Redis for the cache [may be reversed by two, below]\n" in brief
    assert "cache in process" in brief and "JSON" not in brief


def test_a_handoffs_decisions_follow_the_code_for_its_author_and_the_team(guarded, machine):
    guarded.git("switch", "-qc", "payback")
    guarded.commit({"pay.py": IMPORTS})
    guarded.cm("handoff", "refunds", "-", stdin=f"## Decisions\n- {DECISION}\n")
    guarded.commit({})
    guarded.git("switch", "-q", "main")
    assert DECISION not in shown(guarded)
    merge(guarded, "squash", "payback")
    mate = Machine(machine.home / "mate").clone(guarded, "app")
    mate.cm("init")
    for project in (guarded, mate):
        project.git("switch", "-qc", "next")
        project.commit({"other.py": IMPORTS})
        assert DECISION not in project.read(".cm/brief.md")
        project.commit({"pay.py": f"{IMPORTS}LIMIT = 1\n"})
        assert project.read(".cm/brief.md").count(DECISION) == 1


def test_a_handoff_passes_on_nothing_that_was_replaced_or_left_behind(guarded):
    work_on(guarded, "payback", "Use floats")
    guarded.cm("handoff", "refunds")
    guarded.cm("save", "--replace", "floats", DECISION)
    guarded.commit({})
    guarded.git("switch", "-q", "main")
    merge(guarded, "fast-forward", "payback")
    untracked = "---\nbranch: gone\n---\n# Decisions\n- Use ints\n# Shared Resources\n- pay.py\n"
    guarded.write({"memory/handoffs/gone.md": untracked})
    brief = shown(guarded)
    assert DECISION in brief and "floats" not in brief and "Use ints" not in brief


def test_a_new_goal_reopens_a_branch_that_lives_on(guarded):
    merged(guarded)
    guarded.git("switch", "-q", "payback")
    guarded.cm("save", "--progress", "Released")
    assert listed(guarded) == []
    assert "reopened payback" in guarded.cm("save", "--goal", "Release 2").stderr
    assert listed(guarded) == ["payback"]
    assert "is over" not in guarded.read(".cm/brief.md")


@pytest.mark.parametrize("name", ["develop", "mine"])
def test_a_long_lived_branch_stays_open_at_its_merges(guarded, name):
    work_on(guarded, name)
    for turn in range(2):
        guarded.git("switch", "-q", "main")
        guarded.git("merge", "-q", name)
        lives_on = name == "develop" or turn > 0
        assert listed(guarded) == [name] * lives_on and DECISION in shown(guarded)
        guarded.git("switch", "-q", name)
        assert ("is over" in guarded.read(".cm/brief.md")) != lives_on
        if not turn:
            guarded.commit({"pay.py": "later = 1\n"})
    guarded.git("switch", "-q", "main")
    guarded.git("branch", "-qd", name)
    assert listed(guarded, "--done") == [name] and DECISION in shown(guarded)


def test_a_branch_inherits_only_while_it_is_built_on_its_parent(guarded):
    guarded.commit({"first.py": "x = 1\n"})
    work_on(guarded, "payback")
    guarded.git("switch", "-qc", "fix")
    guarded.commit({"fix.py": "x = 1\n"}, "Fix")
    assert "inherited from payback" in guarded.cm("save", "--drop", "outbox", code=2).stderr
    guarded.git("switch", "-q", "main")
    guarded.commit({"later.py": "x = 1\n"})
    guarded.git("rebase", "-q", "main", "fix")
    assert DECISION in guarded.read(".cm/brief.md")
    guarded.git("rebase", "-q", "--onto", "main", "HEAD~1")
    assert DECISION not in guarded.read(".cm/brief.md")
