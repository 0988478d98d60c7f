"""Where rules and handoffs come from: scopes, branches and the root."""

from tests.world import fake_token


def test_private_rules_hold_in_their_scope_and_stay_out_of_the_project(guarded, machine):
    blog = machine.project("blog")
    blog.cm("init")
    machine.folder("nowhere").cm("teach", "--scope=user", "Answer briefly")
    guarded.git("switch", "-c", "pay")
    guarded.git("switch", "main")
    guarded.cm("teach", "--scope=local", "--when=testing", "Use port 5544")
    assert "already" in guarded.cm("teach", "--scope=user", "answer briefly.").stderr
    guarded.cm("teach", "--scope=user", f"Log in with {fake_token()}", code=1)
    guarded.git("switch", "pay")
    assert "- Answer briefly\n" in guarded.read(".cm/brief.md")
    assert "- When testing: Use port 5544\n" in guarded.read(".cm/brief.md")
    assert "briefly" in blog.read(".cm/brief.md") and "5544" not in blog.cm("brief").stdout
    assert guarded.git("status", "--porcelain").stdout == ""
    assert guarded.store_git("grep", "-l", "Log in", "HEAD", code=1).stdout == ""
    assert "private" not in guarded.cm("list", "--all").stdout
    assert guarded.cm("recall", "5544").stdout.startswith("rules:local")

    (file,) = (f for f in machine.store.glob("contexts/*/*/rules.md") if "5544" in f.read_text())
    guarded.type_in("- By hand\n", file)
    assert "deleted" not in guarded.git("switch", "main").stderr
    assert "- By hand\n" in guarded.read(".cm/brief.md")
    guarded.cm("restore", guarded.cm("log").stdout.splitlines()[1].split()[0])
    assert "By hand" not in file.read_text() and "5544" in file.read_text()


def test_private_rules_of_two_machines_merge(guarded, machine, tmp_path):
    other = type(machine)(tmp_path.resolve() / "other").clone(guarded, "app")
    other.cm("init")
    remote = tmp_path / "notes.git"
    guarded.git("init", "-q", "--bare", remote)
    for project, name in ((guarded, "first"), (other, "second")):
        for scope in ("local", "user"):
            project.cm("teach", f"--scope={scope}", f"A {scope} rule of the {name}")
        project.cm("sync", "--remote", remote)
    guarded.cm("sync")
    for project in (guarded, other):
        assert project.read(".cm/brief.md").count(" rule of the ") == 4


def test_rules_of_two_branches_merge_without_a_driver(guarded, machine):
    guarded.commit({"memory/rules/conventions.md": "# Project conventions\n\n- Never use eval\n"})
    for branch in ("one", "two"):
        guarded.git("switch", "-c", branch, "main")
        guarded.cm("teach", "--kind=convention", f"Never skip step {branch}")
        guarded.cm("teach", "Use tabs")
        guarded.cm("teach", "--kind=convention", f"Workers of kind {branch} are lazy")
        guarded.commit({})
    # A forge merges in a bare repository, which has no attributes.
    machine.clone(guarded, "forge", "--bare").git("merge-tree", "--write-tree", "one", "two")
    guarded.git("merge", "--no-edit", "one")
    brief = guarded.read(".cm/brief.md")
    for rule in ("Never use eval", "Never skip step one", "Never skip step two", "Use tabs"):
        assert brief.count(f"- {rule}\n") == 1
    assert "- Workers of kind one" not in brief
    assert "- Workers of kind one" in guarded.cm("brief", "--load=convention").stdout
    assert "already" in guarded.cm("teach", "use tabs").stderr
    assert "needs them: `memory/rules/conventions/`\n" in brief
    guarded.git("switch", "main")
    guarded.git("merge", "two")
    guarded.cm("teach", "Be kind")
    assert guarded.read("memory/index.md").count("](rules/conventions/") == 1
    guarded.cm("check")


def test_rules_of_two_clones_default_branches_merge(guarded, machine):
    other = machine.clone(guarded, "other")
    for project, name in ((guarded, "tabs"), (other, "commas")):
        project.cm("teach", f"Use {name}")
        project.commit({})
    other.git("pull", "--no-rebase", "--no-edit")
    assert other.read("memory/rules/style.md") == "# Code style\n\n- Use commas\n- Use tabs\n"


def test_a_tracked_handoff_at_the_root_is_the_branchs(guarded):
    guarded.git("switch", "-c", "pay")
    guarded.write({"HANDOFF.md": "## Objective\nShip refunds\n"})
    assert "Ship refunds" not in guarded.cm("brief").stdout
    guarded.commit({})
    assert "Ship refunds" in guarded.read(".cm/brief.md")
    guarded.commit({"HANDOFF-old.md": "---\nbranch: old\n---\n## Objective\nShip carts\n"})
    brief = guarded.read(".cm/brief.md")
    assert brief.count("Ship refunds") == 1 and "Ship carts" not in brief
    guarded.git("switch", "main")
    assert "Ship refunds" not in guarded.read(".cm/brief.md")


def test_cat_and_recall_reach_other_notes(two):
    two.write({"docs/AGENTS.md": "Deploys need a zebra\n", "README.md": "A zebra\n"})
    two.write({".cm/context/plan.md": "Feed the giraffe\n"})
    assert "main goal" in two.cm("cat", "main").stdout and two.shown == "refunds"
    assert "no context" in two.cm("cat", "nobody", code=2).stderr
    assert two.cm("recall", "zebra").stdout == "docs/AGENTS.md L1\n  Deploys need a zebra\n"
    assert two.cm("recall", "giraffe").stdout.startswith("context:refunds/plan.md L1")
