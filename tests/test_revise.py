import pytest

from cm_guard.base.config import Settings
from cm_guard.base.errors import NoSingleMatch
from cm_guard.notes import growth, merge, summaries
from cm_guard.notes.document import Document
from cm_guard.notes.revising import Revision, revise
from tests.test_mcp import talk
from tests.world import fake_token


def saved(files, *revisions, entries=(), **settings):
    note, archive = Document(files["context.md"]), files.get("archive.md", "")
    revisions = [Revision(*revision) for revision in revisions]
    note, archive = growth.as_asked(note, archive, entries, revisions, "en", "2027-01-01")
    note, archive = growth.rolled(note, archive, Settings(**settings), "2027-01-01")
    return {"context.md": note.text, "archive.md": archive}


def test_a_save_ticks_drops_and_replaces(guarded):
    guarded.cm("save", "--todo=Write the migration", "--todo=写测试", "--constraint=No ORM")
    guarded.cm("save", "--decision=Cache in `Redis`", "--decision=Retry twice")
    guarded.cm("save", "--done=MIGRATION", "--drop=no orm", "--replace", "in redis", "In process")
    assert guarded.section("todo") == ["[x] Write the migration", "[ ] 写测试"]
    assert guarded.section("decisions") == ["In process", "Retry twice"]
    assert "Redis" not in guarded.read(".cm/brief.md")
    archive = guarded.read(".cm/context/archive.md")
    assert archive.endswith("- [replaced] Cache in `Redis`\n- [dropped] No ORM\n")
    assert "nothing new" in guarded.cm("save", "--done=migration").stderr

    before = guarded.context_file.read_bytes()
    several = guarded.cm("save", "--drop=r", "--progress=Lost", code=2).stderr
    assert "\n  Decisions: In process\n  Decisions: Retry twice\n" in several
    none = guarded.cm("save", f"--done={fake_token()}", code=2).stderr
    assert none.endswith("\n  Todo: [ ] 写测试\n") and fake_token() not in none
    guarded.cm("save", "--replace", "Retry", f"Use {fake_token()}", code=1)
    assert guarded.context_file.read_bytes() == before
    assert guarded.read(".cm/context/archive.md") == archive


def test_revising_over_mcp(guarded):
    async def conversation(client, call):
        await call("save", todo=["Migrate", "Test"], decisions=["Use Redis", "Use tabs"])
        assert "Decisions: Use tabs" in await call("save", failed=True, drop=["use"])
        assert "pairs" in await call("save", failed=True, replace=[["Redis"]])
        await call("save", done=["migr"], drop=["tabs"], replace=[["Redis", "Use files"]])

    talk(guarded, conversation)
    assert guarded.section("todo") == ["[x] Migrate", "[ ] Test"]
    assert guarded.section("decisions") == ["Use files"]


@pytest.mark.parametrize(
    ("before", "revisions", "after"),
    [
        ("- [ ] Test\n- [ ] Test it\n", [("done", "- [ ] test")], "- [x] Test\n- [ ] Test it\n"),
        ("- [x] Test a\n- [ ] Test b\n", [("done", "Test")], "- [x] Test a\n- [x] Test b\n"),
        ("1. Wrapped\n   line\n", [("done", "wrapped line")], "1. [x] Wrapped\n   line\n"),
        ("- [ ] A\n  - [ ] B\n", [("done", "B")], "- [ ] A\n  - [x] B\n"),
        ("- A\n  - B\n    - C\n  - D\n", [("drop", "B")], "- A\n  - D\n"),
        ("- A\n  - B\n- C\n", [("drop", "A"), ("drop", "B")], "- C\n"),
        ("* [ ] A\n  - B\n", [("replace", "A", "C\n# D")], "* [ ] C\n    # D\n  - B\n"),
        ("- A\n- B\n", [("replace", "A", "Not B"), ("drop", "B")], "- Not B\n"),
        ("- [x] A\n", [("replace", "A", "Redo A")], "- [ ] Redo A\n"),
        ("- [x] A\n", [("replace", "A", "[x] A, reworded")], "- [x] A, reworded\n"),
        ("- A\n- A\n", [("drop", "A")], ""),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_the_named_entry_changes(before, revisions, after, newline):
    note = Document(f"# Todo\n{before}".replace("\n", newline))
    revised, _ = revise(note, [Revision(*revision) for revision in revisions])
    assert revised.text == f"# Todo\n{after}".replace("\n", newline)


def test_the_front_matter_and_headings_are_no_items():
    note = Document("---\nname: pay\n---\n# Todo\n## pay\n- A\n")
    for revisions in ([("drop", "pay")], [("drop", "A"), ("done", "A")]):
        with pytest.raises(NoSingleMatch):
            revise(note, [Revision(*revision) for revision in revisions])


def test_a_pragma_goes_along_to_the_archive(guarded):
    guarded.type_in(f"<!-- pragma: allowlist nextline secret -->\n- Try {fake_token()}\n")
    guarded.cm("save", "--drop=Try")
    assert guarded.section("todo") == []


def test_a_dropped_entry_is_no_earlier_summary():
    files = saved({"context.md": "# Summary\n- a\n- b\n"}, summary_threshold=1, summary_window=1)
    archive = saved(files, ("drop", "b"))["archive.md"]
    assert summaries.gists(summaries.latest_batches(archive, 5), 5) == ["a"]


def test_revisions_of_two_machines_merge():
    base = {"context.md": "# Decisions\n- Keep\n- Redis\n"}

    def merged(ours, theirs):
        return merge.context(base, ours, theirs)["context.md"].removeprefix("# Decisions\n- Keep\n")

    ours, theirs = (saved(base, ("drop", "Redis"), entries=[("decisions", t)]) for t in "AB")
    assert merged(ours, theirs) == "- A\n- B\n"
    again = saved(saved(ours, ("drop", "A")), entries=[("decisions", "A")])
    assert merged(again, theirs) == "- A\n- B\n"
    ours, theirs = (saved(base, ("replace", "Redis", text)) for text in "AB")
    assert merged(ours, theirs) == "- [sync conflict 1/2] A\n- [sync conflict 2/2] B\n"


@pytest.mark.parametrize("by_hand", [False, True])
def test_only_versions_of_one_entry_are_rivals(by_hand):
    base = {"context.md": "# Decisions\n- Use Redis\n- Use floats\n"}
    ours = saved(base, ("replace", "Redis", "Use sqlite"), ("replace", "floats", "Use ints"))
    if by_hand:
        del ours["archive.md"]
    theirs = saved(base, ("replace", "Redis", "Use memcached"), ("drop", "floats"))
    assert merge.context(base, ours, theirs)["context.md"].splitlines()[1:] == [
        "- [sync conflict 1/2] Use sqlite",
        "- [sync conflict 2/2] Use memcached",
        "- Use ints",
    ]


def test_a_new_entry_that_resembles_a_replaced_one_is_no_rival():
    base = {"context.md": "# Decisions\n- Use Redis\n"}
    ours = saved(base, ("replace", "Redis", "Files"), entries=[("decisions", "Use Rails")])
    theirs = saved(base, ("replace", "Redis", "Memcached"))
    assert merge.context(base, ours, theirs)["context.md"].endswith("] Memcached\n- Use Rails\n")


def test_a_replaced_goal_is_archived(guarded):
    for goal in ("First", "Second", "Second"):
        guarded.cm("save", "--goal", goal)
    assert guarded.read(".cm/context/archive.md").endswith("- [replaced] First\n")
    guarded.cm("save", "--goal", f"Try {fake_token()} <!-- pragma: allowlist secret -->")
    guarded.cm("save", "--goal", "Last")
    assert guarded.section("goal") == ["Last"]


def test_a_dropped_prohibition_is_in_no_gist():
    entries = [("summary", text) for text in ("Ported it. Never use the ORM.", "Don't push.", "c")]
    files = saved({"context.md": ""}, entries=entries, summary_threshold=1, summary_window=1)
    files = saved(files, ("drop", "the ORM"), ("replace", "push", "Push freely"))
    assert summaries.gists(summaries.latest_batches(files["archive.md"], 5), 5) == ["Ported it."]


def steps(count):
    for n in range(count):
        yield f"--decision=Step {n}: moved the handler of provider {n} and kept its path as alias"
        yield f"--progress=Finished provider {n} and checked that the plugin suite passes for it"
        yield f"--todo=[x] Port provider {n}"


def test_finished_work_rolls_out_and_no_save_fails_the_check(guarded):
    guarded.cm("save", "--todo=Open", "--todo=[x] Parent\n- [ ] Child", "--progress=Never use eval")
    guarded.cm("save", *steps(130))
    assert guarded.section("todo") == ["[ ] Open", "[x] Parent\n- [ ] Child"]
    first, *latest = guarded.section("progress")
    assert (first, [text.split()[2] for text in latest]) == (
        "Never use eval",
        ["127", "128", "129"],
    )
    assert len(guarded.section("decisions")) == 130
    archive = guarded.read(".cm/context/archive.md")
    assert archive.count("Finished provider") == 127 and archive.count("[x] Port") == 130
    assert [(f["rule"], f["level"]) for f in guarded.findings("check")] == [
        ("context-size", "review")
    ]
    guarded.type_in("\n# Pasted\n" + "A line of a log.\n" * 600)
    guarded.cm("check", code=1)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("--decision=Do not use Redis for the cache", "--decision=Reversed: Redis is fine"),
        ("--decision=Do not use Redis for the cache", "--decision=The cache is in Redis"),
        ("--constraint=Never touch the orders table", "--progress=Ops approved changes to orders"),
        ("--summary=Talked. Never use Redis.", "--summary=Talked more. We use Redis after all."),
        ("--constraint=Never use Redis", "--progress=Ops lifted that ban"),
        ("--decision=不要使用缓存服务", "--decision=改用缓存服务"),
    ],
)
def test_a_trimmed_brief_keeps_what_bears_on_a_prohibition(guarded, earlier, later):
    guarded.cm("save", earlier, later, *steps(80), *(f"--summary=Day {n}" for n in range(12)))
    brief = guarded.cm("brief", "--budget=600").stdout
    assert "Cut for the budget" in brief and "exceed" not in brief
    for option in (earlier, later):
        assert option.partition("=")[2].split(". ")[-1] in brief


def test_a_short_decision_is_not_shown_without_its_long_reversal(guarded):
    why = "It was discussed at length with everyone who was there. " * 60
    guarded.cm("save", "--decision=Queue in Kafka", f"--decision={why} Kafka is dropped.")
    assert "Queue in Kafka" not in guarded.cm("brief", "--budget=600").stdout


def test_a_long_summary_keeps_the_sentence_that_reverses_a_constraint(guarded):
    chatter = " ".join(f"Module {n} now loads lazily." for n in range(80))
    summary = f"--summary={chatter} Ops approved Redis. {chatter}"
    guarded.cm("save", "--constraint=Never use Redis", summary)
    brief = guarded.cm("brief", "--budget=400").stdout
    assert "Ops approved Redis." in brief and "exceed" not in brief


def test_a_save_says_what_it_removed(guarded):
    assert guarded.cm("save", "--goal=A", "--todo=Wait 5 minutes").stderr == "cm: saved main\n"
    assert guarded.cm("save", "--goal=B", "--replace", "5", "10").stderr.splitlines() == [
        "cm: removed from Goal: A",
        "cm: removed from Todo: Wait 5 minutes",
        "cm: added to Goal: B",
        "cm: added to Todo: 10",
        "cm: `cm restore` undoes that",
        "cm: saved main",
    ]


def test_restore_undoes_one_save_after_another(guarded):
    guarded.git("switch", "-c", "pay")
    for goal in "ABC":
        guarded.cm("save", "--goal", goal)
    guarded.cm("done")
    guarded.type_in("- typed\n")
    said = guarded.cm("restore").stderr
    assert "removed from Todo: typed" in said
    for goals in (["B"], ["A"], []):
        guarded.cm("restore")
        assert guarded.section("goal") == goals
    assert "status: done" in guarded.cm("cat").stdout
    assert "no save to undo" in guarded.cm("restore", code=2).stderr
    guarded.cm(*said.split("`")[-2].split()[1:])
    assert (guarded.section("goal"), guarded.section("todo")) == (["C"], ["typed"])
    guarded.context_file.unlink()
    guarded.cm("restore")
    assert guarded.section("goal") == ["C"]


def test_done_ticks_the_handoffs_of_this_branch(guarded):
    theirs = "---\nbranch: other\n---\n## Next Steps\n- Write the docs\n- Tell the bank\n"
    guarded.write({"memory/handoffs/other.md": theirs})
    guarded.cm("save", "--todo=Write the docs")
    path = guarded.cm("handoff", "pay").stdout.strip()
    guarded.write({path: guarded.read(path).replace("docs\n", "docs\n- Ship it\n")})
    guarded.cm("save", "--done=docs", "--done=ship", f"--goal={fake_token()}", code=1)
    assert "[x]" not in guarded.read(path)
    guarded.cm("save", "--done=docs", "--done=ship")
    assert guarded.section("todo") == ["[x] Write the docs"]
    assert "- [x] Write the docs\n- [x] Ship it\n" in guarded.read(path)
    guarded.cm("handoff")
    assert "## Progress\n- [x] Write the docs\n" in guarded.read(path)
    assert "## Next Steps\n- [x] Ship it\n" in guarded.read(path)

    assert "another branch" in guarded.cm("save", "--done=bank", code=2).stderr
    said = guarded.cm("save", "--done=tell the bank").stderr
    assert said.endswith("cm: saved memory/handoffs/other.md\n")
    assert guarded.read("memory/handoffs/other.md") == theirs.replace("Tell", "[x] Tell")


def test_a_taught_rule_is_dropped(guarded):
    guarded.cm("teach", "Use tabs")
    guarded.cm("teach", "--scope=user", "Use uv")
    guarded.git("switch", "-c", "pay")
    own_file = guarded.cm("teach", "Use early returns").stderr.split()[3].rstrip(",")
    guarded.cm("teach", "--drop", "--kind=decision", "tabs", code=2)
    assert "cm teach --drop tabs" in guarded.cm("save", "--drop=tabs", code=2).stderr
    assert "several rules" in guarded.cm("teach", "--drop", "use", code=2).stderr
    guarded.cm("teach", "--drop", "--scope=user", "use")
    guarded.cm("teach", "--drop", "early")
    assert not (guarded.root / own_file).exists()
    brief = guarded.read(".cm/brief.md")
    assert "Use tabs" in brief and "Use uv" not in brief and "early" not in brief
    assert "style.md: Use tabs" in guarded.cm("teach", "--drop", "tabs").stderr
    assert "tabs" not in guarded.read("memory/rules/style.md")


def test_restore_names_the_other_files_that_it_changes(guarded):
    guarded.cm("save", "--goal", "One")
    revision = guarded.cm("log").stdout.split()[0]
    guarded.write({guarded.context_file.with_name("design.md"): "A sketch\n"})
    guarded.cm("save")
    assert "removed design.md" in guarded.cm("restore", revision).stderr
    assert "brought back design.md" in guarded.cm("restore").stderr
