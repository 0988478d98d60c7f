"""A context's life: its start, its work, its end, and what later work is shown of it."""

import random
import shutil

import pytest

from cm_guard import secrets
from cm_guard.base import tokens
from cm_guard.git import standing
from cm_guard.hooks.fast.last_part import is_plain
from tests.world import Project, fake_token

DECISION = "Refunds go through the outbox table"
PAY = "def pay():\n    return 1\n"


def listed(project, *options):
    rows = project.cm("list", *options).stdout.splitlines()[1:]
    return sorted(row[2:].split()[0] for row in rows)


def work_on(project, branch, decision=DECISION, path="pay.py"):
    project.git("switch", "-qc", branch)
    project.cm("save", "--goal", f"Support {branch}", "--decision", decision)
    project.commit({path: PAY}, "Pay")
    project.commit({path: PAY + "\n\ndef repay():\n    return 2\n"}, "Repay")


def merge(project, way, branch):
    """Merge as a host would, leaving the branch itself where it is."""
    if way != "fast-forward":
        project.commit({f"beside-{branch}.py": "x = 1\n"}, "Something else")
    if way == "squash":
        project.git("merge", "-q", "--squash", branch)
        project.git("commit", "-qm", "All of it (#12)")
    elif way == "rebase":
        project.git("cherry-pick", f"HEAD..{branch}")
    else:
        project.git("merge", "-q", "--no-edit", branch)


@pytest.fixture
def host(machine):
    """Another person's repository, without cm, that stands for the remote."""
    return type(machine)(machine.home.with_name("host")).project()


@pytest.fixture
def clone(machine, host):
    project = machine.clone(host, "app")
    project.cm("init")
    return project


@pytest.mark.parametrize(
    ("way", "where", "deleted"),
    [
        ("merge commit", "here", True),
        ("merge commit", "on the remote", False),
        ("fast-forward", "here", False),
        ("fast-forward", "on the remote", True),
        ("rebase", "here", True),
        ("rebase", "on the remote", False),
        ("squash", "here", True),
        ("squash", "on the remote", False),
    ],
)
def test_a_merge_finishes_the_work_and_its_decisions_follow_the_code(
    clone, host, way, where, deleted
):
    work_on(clone, "payback")
    clone.git("push", "-qu", "origin", "payback")
    clone.git("switch", "-q", "main")
    if where == "here":
        merge(clone, way, "payback")
    else:
        merge(host, way, "payback")
        host.commit({"pay.py": "# Paying\n" + host.read("pay.py").replace("1", "3")})
        if deleted:
            host.git("branch", "-qD", "payback")
        clone.git("pull", "-q", "--prune")
    if deleted:
        clone.git("branch", "-qD", "payback")

    clone.git("switch", "-qc", "next")
    assert DECISION not in clone.read(".cm/brief.md")
    clone.commit({"pay.py": clone.read("pay.py") + "\nx = 1\n"})
    assert DECISION in clone.read(".cm/brief.md")
    assert "### Decided in payback, merged on " in clone.read(".cm/brief.md")
    assert listed(clone) == []
    assert "done, merged" in clone.cm("list", "--done").stdout


def test_only_a_task_about_merged_work_is_shown_it(guarded):
    work_on(guarded, "payback")
    guarded.git("switch", "-q", "main")
    merge(guarded, "squash", "payback")
    for task in ("change how refunds use the outbox", "tidy pay.py", "round a payback"):
        assert DECISION in guarded.cm("brief", "--task", task).stdout
    assert DECISION not in guarded.cm("brief", "--task", "sort the users table by name").stdout
    assert DECISION not in guarded.read(".cm/brief.md")
    guarded.commit({"pay.py": guarded.read("pay.py") + "\nx = 1\n"})
    assert DECISION in guarded.read(".cm/brief.md")


def test_a_branch_with_no_commits_of_its_own_is_not_merged(guarded):
    work_on(guarded, "payback")
    for name, start in (("stacked", "payback"), ("new", "main"), ("emptied", "main")):
        guarded.git("switch", "-qc", name, start)
        guarded.cm("save", "--goal", name)
    guarded.commit({"thrown.py": "away = 1\n"})
    guarded.git("reset", "-q", "--hard", "main")
    guarded.git("switch", "-q", "main")
    merge(guarded, "merge commit", "payback")
    guarded.git("switch", "-q", "new")
    guarded.git("merge", "-q", "main")
    guarded.git("switch", "-q", "main")
    guarded.commit({"later.py": "x = 1\n"})
    assert listed(guarded) == ["emptied", "new", "stacked"]


def test_abandoned_work_is_finished_and_passes_nothing_on(guarded):
    work_on(guarded, "payback")
    guarded.git("switch", "-qc", "child")
    guarded.git("reset", "-q", "--hard", "HEAD~1")
    guarded.git("switch", "-q", "main")
    guarded.commit({"pay.py": "def pay():\n    return 7\n"}, "Pay")
    guarded.git("branch", "-qD", "payback")
    assert listed(guarded) == []
    assert "done, branch deleted" in guarded.cm("list", "--done").stdout
    assert DECISION not in guarded.cm("brief", "--task", "refunds and the outbox in pay.py").stdout
    guarded.git("switch", "-q", "child")
    assert DECISION not in guarded.read(".cm/brief.md")


@pytest.mark.parametrize("ending", ["git branch -qD payback; cm list", "cm done payback"])
def test_a_branch_that_carries_finished_work_on_still_inherits_from_it(guarded, ending):
    work_on(guarded, "payback")
    guarded.cm("save", "--constraint", "Never log card numbers")
    guarded.git("switch", "-qc", "child")
    guarded.commit({"more.py": "x = 1\n"})
    guarded.run("sh", "-c", ending)
    assert listed(guarded, "--done") == ["payback"]
    brief = guarded.cm("brief").stdout
    assert "Never log card numbers" in brief and DECISION in brief
    guarded.git("reset", "-q", "--hard", "HEAD~2")
    brief = guarded.cm("brief").stdout
    assert "Never log card numbers" in brief and DECISION not in brief


def test_a_partly_picked_branch_stays_open(guarded):
    work_on(guarded, "payback")
    guarded.git("switch", "-q", "main")
    guarded.commit({"other.py": "x = 1\n"})
    guarded.git("cherry-pick", "payback~1")
    assert listed(guarded) == ["payback"]


def test_a_branch_that_is_deleted_before_its_merge_arrives_passes_its_decisions_on(clone, host):
    work_on(clone, "payback")
    clone.git("push", "-qu", "origin", "payback")
    clone.git("switch", "-q", "main")
    clone.git("branch", "-qD", "payback")
    assert listed(clone) == []
    merge(host, "squash", "payback")
    clone.git("pull", "-q")
    assert DECISION in clone.cm("brief", "--task", "refunds outbox").stdout


def test_another_machine_finishes_nothing_that_it_lacks_and_hears_of_an_end(clone, host, machine):
    remote = machine.home / "notes.git"
    clone.git("init", "-q", "--bare", remote)
    work_on(clone, "payback")
    clone.git("push", "-qu", "origin", "payback")
    clone.cm("sync", "--remote", remote)
    other = type(machine)(machine.home.with_name("other")).clone(host, "app")
    other.cm("init")
    other.cm("sync", "--remote", remote)
    assert listed(other) == ["payback"]
    for step in (
        ("switch", "-q", "payback"),
        ("switch", "-q", "main"),
        ("branch", "-qD", "payback"),
    ):
        other.git(*step)
    assert listed(other) == ["payback"]

    merge(host, "squash", "payback")
    for project in (clone, other):  # Each notices the merge by itself.
        project.git("switch", "-q", "main")
        project.git("pull", "-q")
    for project in (clone, other, clone):
        project.cm("sync")
    assert listed(clone, "--done") == listed(other, "--done") == ["payback"]
    assert DECISION in other.cm("brief", "--task", "refunds outbox").stdout
    other.cm("switch", "payback")
    for project in (other, clone):
        project.cm("sync")
    assert listed(clone) == ["payback"]
    clone.cm("check")


def test_work_that_goes_on_is_reopened(clone):
    work_on(clone, "payback")
    clone.git("push", "-qu", "origin", "payback")
    clone.git("switch", "-q", "main")
    clone.git("branch", "-qD", "payback")
    assert listed(clone) == []
    clone.git("switch", "-q", "payback")
    assert listed(clone) == ["payback"]
    clone.git("switch", "-q", "main")
    merge(clone, "squash", "payback")
    clone.git("switch", "-q", "payback")
    assert listed(clone) == []
    clone.commit({"more.py": "x = 1\n"})
    assert listed(clone) == ["payback"]


def test_done_closes_the_handoff_and_switch_reopens(guarded):
    work_on(guarded, "payback")
    guarded.cm("handoff", "money")
    earlier = "---\nbranch: payback\nstatus: done\n---\n## Objective\n- A first try\n"
    guarded.write({"memory/handoffs/old.md": earlier})
    assert "closed memory/handoffs/money.md" in guarded.cm("done").stderr
    assert "status: done" in guarded.read("memory/handoffs/money.md")
    guarded.commit({})
    guarded.git("switch", "-q", "main")
    assert (listed(guarded), listed(guarded, "--done")) == ([], ["payback"])
    assert DECISION not in guarded.cm("brief", "--task", "refunds outbox").stdout
    merge(guarded, "merge commit", "payback")
    assert DECISION in guarded.cm("brief", "--task", "refunds outbox").stdout

    assert "reopened memory/handoffs/money.md" in guarded.cm("switch", "payback").stderr
    assert "status: open" in guarded.read("memory/handoffs/money.md")
    assert guarded.read("memory/handoffs/old.md") == earlier
    guarded.commit({"later.py": "x = 1\n"})
    assert listed(guarded) == ["payback"]
    assert "status: active" in guarded.cm("cat").stdout
    guarded.cm("done", "payback")
    assert guarded.shown == "main"
    assert "default context" in guarded.cm("done", code=2).stderr
    guarded.cm("done", "nothing-like-it", code=2)


def test_finished_work_is_neither_stale_nor_a_claim(guarded):
    def handoff(branch):
        text = f"---\nbranch: {branch}\n---\n## Decisions\n- Call `repay()`.\n"
        return {f"memory/handoffs/{branch}.md": f"{text}## Shared Resources\n- `orders`\n"}

    work_on(guarded, "payback", "Call `repay()` in `pay.py`")
    guarded.cm("save", "--decision", "Then call `repay()` again")
    guarded.commit(handoff("payback") | handoff("export"))
    assert "shared-resource" in {finding["rule"] for finding in guarded.findings("check")}
    guarded.git("switch", "-q", "main")
    merge(guarded, "merge commit", "payback")
    guarded.commit({"pay.py": PAY})
    found = guarded.findings("check")
    assert {finding["path"] for finding in found} == {"memory/handoffs/export.md"}
    assert "shared-resource" not in {finding["rule"] for finding in found}


def test_a_handoff_without_a_branch_field_ends_with_the_branch_it_is_named_after(guarded):
    def is_claimed():
        return "shared-resource" in {finding["rule"] for finding in guarded.findings("check")}

    text = "## Shared Resources\n- `orders`\n"
    work_on(guarded, "feat/pay")
    guarded.commit({"memory/handoffs/pay.md": text, "memory/handoffs/export.md": text})
    assert is_claimed()
    guarded.git("switch", "-q", "main")
    merge(guarded, "merge commit", "feat/pay")
    assert not is_claimed()
    work_on(guarded, "fix/pay", path="fix.py")
    assert is_claimed()


def test_a_branch_inherits_and_copies_nothing(guarded):
    guarded.cm("save", "--decision", "Money is in cents", "--todo", "Main's own chore")
    work_on(guarded, "payback")
    guarded.cm("save", "--constraint", "Never refund twice")
    guarded.git("worktree", "add", "-q", "../tree", "-b", "beside")
    guarded.git("switch", "-qc", "child")
    for project in (guarded, Project(guarded.machine, guarded.root.with_name("tree"))):
        brief = project.read(".cm/brief.md")
        assert "### Constraints inherited from payback\n- Never refund twice\n" in brief
        assert f"### Decisions inherited from payback\n- {DECISION}\n" in brief
        assert "### Decisions inherited from main\n- Money is in cents\n" in brief
        assert "chore" not in brief and "Support payback" not in brief and "Repay" not in brief
        assert project.section("decisions") == []
    guarded.git("switch", "-q", "payback")
    guarded.cm("save", "--replace", "outbox", "Refunds are sent at once")
    guarded.git("switch", "-q", "child")
    assert "sent at once" in guarded.read(".cm/brief.md")
    guarded.git("switch", "-qc", "apart", "main")
    assert "payback" not in guarded.read(".cm/brief.md")


def test_work_merged_into_a_branch_goes_where_that_one_goes(guarded):
    work_on(guarded, "epic", "One queue serves all", "queue.py")
    work_on(guarded, "payback")
    guarded.git("switch", "-q", "epic")
    merge(guarded, "merge commit", "payback")
    assert listed(guarded) == ["epic"]
    assert DECISION in guarded.cm("brief", "--task", "refunds outbox").stdout
    guarded.git("switch", "-q", "main")
    assert DECISION not in guarded.cm("brief", "--task", "refunds outbox").stdout
    merge(guarded, "squash", "epic")
    assert DECISION in guarded.cm("brief", "--task", "refunds outbox").stdout


def test_each_commit_renews_only_the_end_of_every_copy(project):
    project.cm("init", "--agent", "claude", "--agent", "codex")
    project.git("switch", "-qc", "payback")
    project.cm("save", "--goal", "Support refunds")
    start, token = project.read(".cm/brief.md"), fake_token()
    copies = (".cm/brief.md", ".claude/rules/cm-brief.md", ".codex/config.toml")
    for n, subject in enumerate(["Add paying", 'Say "退款"', f"Use {token}", "Ask @ann"], 1):
        project.commit({f"src/step {n}.py": "x = 1\n"}, subject)
        brief, written = project.read(copies[0]), [project.read(path) for path in copies]
        assert standing.settled(brief) == start
        assert f"- {secrets.redact(subject)}\n" in brief and f"`src/step {n}.py`" in brief
        assert brief.endswith(f"Commits since the last save: {n}\n")
        assert token not in "".join(written)
        (project.root / ".git/cm/state").unlink()
        done = project.cm("brief")
        assert (done.stdout, done.stderr) == (brief, "")
        assert [project.read(path) for path in copies] == written
    project.cm("save", "--progress", "Paying works")
    assert project.read(".cm/brief.md").endswith("Commits since the last save: 0\n")


def test_what_the_hot_path_takes_for_plain_holds_no_secret():
    cues = "password is pass pin PIN key token secret login admin root mysql gmail app code seed"
    words = [*cues.split(), "hunter", "xkqzvbwp", "qwzx", "Plmk", "swordfish", "the", "for", "p"]
    words += ["useGitStatus", "MCP", "QWZX", "7", "4821", "90217735", "#315", "1.4.2"]
    choice, anchors, plain = random.Random(0).choice, secrets.anchors(), 0
    for _ in range(4000):
        marks = [" ", " ", " ", ": ", "-", "_", "/", ".", " -", " '", "(", " (#4821)", "+"]
        text = "".join(choice(words) + choice(marks) for _ in range(choice(range(1, 8))))
        if is_plain(text, anchors):
            plain += 1
            assert secrets.redact(text) == text
    assert plain > 500


def test_many_finished_contexts_leave_the_brief_within_its_budget(guarded):
    work_on(guarded, "payback")
    guarded.cm("save", *(f"--decision=Refunds of kind {n} wait in the outbox" for n in range(60)))
    folder = guarded.context_file.parent
    guarded.git("switch", "-q", "main")
    merge(guarded, "merge commit", "payback")
    for n in range(60):
        shutil.copytree(folder, folder.with_name(f"payback+{n:08}"))
    guarded.store_git("add", "-A")
    guarded.store_git("commit", "-qm", "More", "--no-verify")
    guarded.commit({"pay.py": PAY})
    brief = guarded.cm("brief", "--task", "refunds outbox", "--budget", "900").stdout
    assert "wait in the outbox" in brief and tokens.estimate(brief) <= 900


@pytest.mark.parametrize("way", ["squash", "merge commit"])
def test_a_clone_that_merges_a_branch_it_only_fetched_finishes_it(clone, host, machine, way):
    remote = machine.home / "notes.git"
    clone.git("init", "-q", "--bare", remote)
    clone.git("switch", "-qc", "empty")
    clone.cm("save", "--goal", "Not begun")
    clone.git("switch", "-q", "main")
    work_on(clone, "payback")
    clone.git("push", "-q", "origin", "payback", "empty")
    clone.cm("sync", "--remote", remote)
    other = type(machine)(machine.home.with_name("other")).clone(host, "app")
    other.cm("init")
    other.cm("sync", "--remote", remote)
    other.commit({"beside.py": "x = 1\n"})
    other.git("merge", "-q", "--no-edit", *(["--squash"] * (way == "squash")), "origin/payback")
    other.git("push", "-q", "origin", ":payback")
    other.git("commit", "-qm", "All of it", "--allow-empty")
    assert DECISION in other.cm("brief", "--task", "pay.py").stdout
    assert listed(other) == ["empty"]


def test_a_handoff_that_a_second_done_closes_is_reopened_too(guarded):
    work_on(guarded, "payback")
    guarded.cm("done")
    path = guarded.cm("handoff", "money").stdout.strip()
    assert f"closed {path}" in guarded.cm("done").stderr
    assert f"reopened {path}" in guarded.cm("switch", "payback").stderr
