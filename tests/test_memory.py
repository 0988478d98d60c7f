import marshal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from cm_guard.lint import check_handoffs
from cm_guard.notes.document import Document
from cm_guard.notes.kinds import Note
from tests.world import fake_token

PATH = "memory/handoffs/pay.md"
COMPLETE = "".join(
    f"## {t}\n- x\n" for t in ("Role", "Constraints", "Progress", "决策", "Next Steps")
)


def field(project, key):
    return [item.text for item in Document(project.read(PATH)).items(key)]


def edit(project, path, old, new):
    assert old in project.read(path)
    project.write({path: project.read(path).replace(old, new)})


def lint(*texts):
    paths = [f"memory/handoffs/{n}.md" for n in range(len(texts))]
    notes = [Note(p, Path(p), "handoff", text) for p, text in zip(paths, texts, strict=True)]
    return [finding.rule for finding in check_handoffs(notes)]


def test_a_handoff_holds_the_context_and_the_branchs_files(guarded):
    guarded.commit({".cm/config.yml": "owner: payments\n", "old.py": ""})
    guarded.cm("save", "--constraint", "Python 3.11 only")
    guarded.git("switch", "-c", "pay")
    guarded.commit({"src/退 款.py": "x = 1\n", "old.py": None})
    guarded.write({"new.py": ""})
    code = "Wrote this:\n```\n" + "pasted()\n" * 30 + "```"
    guarded.cm("save", "--goal=Refunds", "--todo=[x] Model", "--todo=Tests", f"--progress={code}")
    assert guarded.cm("handoff", "pay").stdout == f"{PATH}\n"
    note = Document(guarded.read(PATH))
    assert [note.field(key) for key in ("status", "owner", "branch")] == ["open", "payments", "pay"]
    assert field(guarded, "objective") == ["Refunds"]
    assert field(guarded, "constraints") == ["Python 3.11 only"]
    assert field(guarded, "next_steps") == ["[ ] Tests"]
    assert field(guarded, "shared_resources") == ["`new.py`", "`src/退 款.py`"]
    assert "[x] Model" in field(guarded, "progress") and "pasted" not in note.text
    assert lint(note.text) == []
    guarded.cm("handoff", "pay")
    assert guarded.read(PATH) == note.text


def test_an_update_follows_the_context_and_keeps_hand_edits(guarded):
    guarded.cm("save", "--goal=Old", "--decision=A", "--decision=B", "--decision=C", "--todo=T")
    guarded.cm("handoff", "pay")
    edit(guarded, PATH, "- A\n- B\n", "- A, reworded\n- Mine\n")
    guarded.write({PATH: "\ufeff" + (guarded.read(PATH) + "\n## Notes\nAsk").replace("\n", "\r\n")})
    edit(guarded, ".cm/context/context.md", "[ ] T", "[x] T")
    guarded.cm("save", "--goal=New", "--decision=D")
    guarded.cm("handoff", "pay")
    assert field(guarded, "objective") == ["New"]
    assert field(guarded, "decisions") == ["A, reworded", "Mine", "C", "D"]
    assert (field(guarded, "progress"), field(guarded, "next_steps")) == (["[x] T"], [])
    text = guarded.read(PATH)
    assert text.startswith("\ufeff") and text.endswith("## Notes\r\nAsk")
    assert text.count("\n") == text.count("\r\n")

    edit(guarded, PATH, "- New", "- By hand")
    guarded.cm("save", "--goal=Newer")
    guarded.cm("handoff", "pay")
    assert field(guarded, "objective") == ["By hand"]

    guarded.cm("new", "other")
    guarded.cm("handoff", "pay")
    assert field(guarded, "decisions") == ["A, reworded", "Mine", "C", "D"]


def test_given_fields_take_the_contexts_place_and_last(guarded, machine):
    guarded.cm("save", "--goal=Saved", "--constraint=Keep", "--decision=D")
    given = "---\nwatch: [src/*]\n---\n# 目标\nGiven\n# Constraints\n- Too\n# Next steps\n1. One\n"
    guarded.cm("handoff", "pay", "-", stdin=given + "# Risks\n- Late\n")
    guarded.cm("handoff", "pay")
    assert field(guarded, "objective") == ["Given"]
    assert sorted(field(guarded, "constraints")) == ["Keep", "Too"]
    assert field(guarded, "decisions") == ["D"]
    assert "Late" in guarded.read(PATH) and "watch: [src/*]\n" in guarded.read(PATH)

    edit(guarded, PATH, "- One\n", "- One\n- Mine\n")
    guarded.cm("handoff", "pay", "-", stdin="## Next Steps\n- Two\n")
    assert field(guarded, "next_steps") == ["Mine", "Two"]
    assert "- One" in next((machine.store / "kept").iterdir()).read_text(encoding="utf-8")
    assert "none of" in guarded.cm("handoff", "pay", "-", stdin="just words", code=2).stderr


def test_nothing_is_written_past_the_gate_or_through_a_link(guarded, machine):
    for command in (("teach", f"Use {fake_token()}"), ("handoff", "pay", "-")):
        done = guarded.cm(*command, stdin=f"## Role\n{fake_token()}", code=1)
        assert fake_token() not in done.stdout + done.stderr
    guarded.cm("handoff", "../pay", code=2)
    assert not (guarded.root / "memory").exists()
    outside = machine.folder("outside").root
    (guarded.root / "memory").symlink_to(outside)
    guarded.cm("teach", "Be brief", code=2)
    guarded.cm("handoff", "pay", code=2)
    assert list(outside.iterdir()) == []


def test_teach_skips_duplicates_and_keeps_the_index(guarded):
    index = "# Ours\nRead these.\n- [Gone](gone.md)\n"
    guarded.write({"memory/index.md": index, "memory/my notes.md": "# Deploying"})
    guarded.cm("teach", "Use type hints")
    assert "already" in guarded.cm("teach", "--kind=preference", "use  type hints.").stderr
    assert "--when" in guarded.cm("teach", "--kind=decision", "No Redis", code=2).stderr
    guarded.cm("teach", "--kind=decision", "--when=if RAM is low", "-", stdin="No Redis\n")
    guarded.cm("teach", "--when=内存不足时", "用本地缓存")
    assert guarded.read("memory/rules/style.md") == "# Code style\n\n- Use type hints\n"
    decisions = guarded.read("memory/rules/decisions.md")
    assert decisions.endswith("- When RAM is low: No Redis\n- 当内存不足时：用本地缓存\n")
    assert guarded.read("memory/index.md").splitlines() == [
        "# Ours",
        "Read these.",
        "- [Deploying](my%20notes.md)",
        "- [Code style](rules/style.md)",
        "- [Technical decisions, each with its condition](rules/decisions.md)",
    ]


def test_rules_taught_at_once_all_reach_the_brief(guarded):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: guarded.cm("teach", f"Rule {n}"), range(4)))
    assert all(f"- Rule {n}\n" in guarded.read(".cm/brief.md") for n in range(4))


@pytest.mark.parametrize(
    ("rest", "rules"),
    [
        ("## Objective\nOne. It has two sentences.\nAnd a third.\n- a detail\n- another\n", []),
        ("## Objective\n", ["missing-field"]),
        ("", ["missing-field"]),
        ("## Objective\n- One\n- Two\n", ["many-objectives"]),
        ("## Objective\nOne.\n\nTwo.\n", ["many-objectives"]),
        ("## Objective\nOne\n## Objective\nTwo\n", ["many-objectives"]),
        ("## Objective\nOne\n\n```\n" + "x\n" * 15 + "```\n", []),
        ("## Objective\nOne\n\n```\n" + "x\n" * 16 + "```\n", ["long-code-block"]),
    ],
)
def test_lint_of_one_handoff(rest, rules):
    assert lint(COMPLETE + rest) == rules
    assert lint(f"---\nstatus: done\n---\n{COMPLETE}{rest}") == []


@pytest.mark.parametrize(
    ("one", "other", "clash"),
    [
        ("- `src/a.py`", "* ./src/a.py (adding a field)", True),
        ("- `src/`", "- `src/a.py`", True),
        ("- `src/a.py`", "- `src/`", True),
        ("- Tables: orders, users", "- the `orders` table", True),
        ("- orders table", "- orders 表", True),
        ("| Name | Why |\n|--|--|\n| orders | a |", "- orders: new column", True),
        (
            "| Name | Why |\n|--|--|\n| orders | a |",
            "| Name | Why |\n|--|--|\n| users | a |",
            False,
        ),
        ("- `src/a.py`", "- `src/b.py`", False),
        ("- `src/a.py`", "- `src/a.py` (read-only)", False),
        ("- None", "- None", False),
        ("- N/A", "- N/A", False),
    ],
)
def test_lint_of_shared_resources(one, other, clash):
    texts = (f"{COMPLETE}## Objective\nOne\n## Shared Resources\n{t}\n" for t in (one, other))
    assert lint(*texts) == ["shared-resource"] * 2 * clash


def test_handoff_and_check_warn_of_a_shared_file_and_fail_nothing(guarded):
    guarded.write({"a.py": ""})
    guarded.cm("save", "--goal", "Refunds")
    assert guarded.cm("handoff", "one").stderr == ""
    assert "a.py is also claimed" in guarded.cm("handoff", "two").stderr
    guarded.cm("check")
    assert [finding["rule"] for finding in guarded.findings("check")] == ["shared-resource"] * 2


@pytest.mark.parametrize("ending", ["## Don't\n", "Never do these:\n", "**Avoid**\n"])
def test_a_rule_does_not_land_in_a_list_that_would_turn_its_meaning(guarded, ending):
    style = "memory/rules/style.md"
    guarded.write({style: f"# Style\n\n{ending}- Use tabs\n"})
    for rule in ("Don't shout", "don’t shout.", "Annotate functions"):
        guarded.cm("teach", rule)
    assert guarded.read(style).endswith(
        "- Use tabs\n\n## More rules\n\n- Don't shout\n- Annotate functions\n"
    )


def test_a_given_heading_with_nothing_below_it_is_kept(guarded):
    guarded.cm("handoff", "pay", "-", stdin="# Handoff\n## Objective\nPay\n## Blocked on legal\n")
    assert "## Blocked on legal\n" in guarded.read(PATH)
    assert guarded.read(PATH).count("# Handoff") == 1


def test_a_refusal_says_that_nothing_was_written(guarded):
    text = f"## Objective\nDeploy with {fake_token()}\n"
    for command in (("teach", "-"), ("handoff", "pay", "-")):
        assert guarded.cm(*command, stdin=text, code=1).stderr.endswith("nothing was written\n")


def test_a_record_of_version_0_1_is_read_and_a_damaged_one_is_named(guarded):
    guarded.cm("save", "--goal=Old", "--decision=A", "--decision=B")
    guarded.cm("handoff", "pay")
    (record,) = guarded.root.glob(".git/cm/handoffs/**/pay.md.json")
    record.unlink()
    fields = {"objective": ({"Old"}, set()), "decisions": ({"A", "B"}, set())}
    updated = Document(guarded.read(PATH)).field("updated")
    record.with_suffix("").write_bytes(marshal.dumps({updated: fields}, 4))
    edit(guarded, PATH, "- A\n", "")
    guarded.cm("save", "--goal=New")
    guarded.cm("handoff", "pay")
    assert (field(guarded, "objective"), field(guarded, "decisions")) == (["New"], ["B"])
    assert list(record.parent.iterdir()) == [record]

    record.write_text("[]")
    assert "pay.md.json is damaged" in guarded.cm("handoff", "pay", code=2).stderr


def test_an_entry_that_starts_with_a_number_sign_is_no_heading(guarded):
    guarded.cm("save", "--progress=#12 is merged")
    guarded.cm("handoff", "pay")
    assert "- #12 is merged\n" in guarded.read(PATH)


def test_a_secret_in_a_files_or_branchs_name_does_not_block_a_handoff(guarded):
    token = fake_token()
    guarded.git("switch", "-c", f"fix-{token}")
    guarded.commit({f"{token}.txt": "a\n", "pay.py": "a\n"})
    guarded.cm("handoff", "x")
    text = guarded.read("memory/handoffs/x.md")
    assert "`pay.py`" in text and token not in text
