"""Reviews, the staged change, `cm ack` and `cm stale --fix`."""

import pytest
import yaml

PAY = "def charge_card(order):\n    total = order\n    return total * 2\ndef pay_back(): ...\n"
NOTE = "memory/handoffs/pay.md"


def rules(project, *args):
    return [(finding["rule"], finding["line"]) for finding in project.findings("stale", *args)]


def test_changed_definitions_are_reviews_that_fail_nothing(project):
    project.commit({"pay.py": PAY, "CLAUDE.md": "`charge_card` doubles\n\n`pay_back` waits\n"})
    project.commit({"pay.py": PAY.replace("total * 2", "total*2  # twice")})
    assert rules(project) == []
    project.commit({"pay.py": PAY.replace("* 2", "* 3").replace("...", "return 1")})
    assert rules(project) == [("possibly-changed", 1), ("possibly-changed", 3)]
    assert "`pay_back` changed in pay.py\n  these 2: " in project.cm("stale").stdout


@pytest.mark.parametrize("text", ["See `src/pay.py`\n", "---\nwatch: [src/**]\n---\nPaying\n"])
def test_a_handoff_is_told_of_its_files_and_a_standing_note_is_not(project, text):
    project.commit({"src/pay.py": PAY, NOTE: text, "CLAUDE.md": "See `src/pay.py`\n"})
    project.commit({"src/pay.py": PAY + "# A comment\n"})
    assert rules(project) == []
    project.commit({"src/pay.py": PAY + "x = 1\n"})
    assert [finding["path"] for finding in project.findings("stale")] == [NOTE]
    project.cm("ack", NOTE)
    assert rules(project) == []
    project.commit({"src/pay.py": PAY + "x = 2\n"})
    assert len(rules(project)) == 1


def test_a_word_that_left_the_code_is_a_review(project):
    project.commit({"d.py": 'zone = "JST"\n', "CLAUDE.md": "Dates are shown in JST.\n"})
    project.commit({"d.py": "zone = None\n"})
    assert rules(project) == [("possibly-changed", 1)]


def test_the_staged_change_is_judged_by_the_index_in_use(project):
    project.commit({"pay.py": PAY, NOTE: "# Pay\n`charge_card` doubles\n"})
    project.write({"pay.py": ""})
    other = {"GIT_INDEX_FILE": str(project.root / ".git/other")}
    project.git("add", "-A", env=other)
    assert rules(project, "--staged") == []
    (finding,) = project.findings("stale", "--staged", env=other)
    assert finding["message"] == "this removes `charge_card`, which the line relies on"


@pytest.mark.parametrize("staged", [True, False])
def test_an_ack_precedes_the_commit_survives_a_rebase_and_lapses(project, staged):
    project.commit({"pay.py": PAY, "CLAUDE.md": "`charge_card` and `pay_back`\n"})
    project.git("switch", "-qc", "side")
    project.write({"pay.py": "def pay_back(): ...\n"})
    if staged:
        project.git("add", "-A")
    project.cm("ack", "CLAUDE.md:1")
    assert rules(project, "--staged") == []
    project.commit({})
    project.git("switch", "-q", "main")
    project.commit({"other.py": ""})
    project.git("rebase", "-q", "main", "side")
    assert rules(project) == []
    answers = project.read(".cm/acks.yml")
    assert len(yaml.safe_load(answers)) == answers.count("\n") == 1
    project.commit({"pay.py": ""})
    assert [finding["reference"] for finding in project.findings("stale")] == ["pay_back"]


def test_an_ack_of_nothing_writes_nothing(project):
    project.commit({"CLAUDE.md": "All is well\n"})
    assert "nothing" in project.cm("ack", "CLAUDE.md:1").stderr
    assert "no line 9" in project.cm("ack", "CLAUDE.md:9", code=2).stderr
    assert not (project.root / ".cm").exists()


def test_fix_rewrites_paths_and_numbers_and_keeps_every_other_byte(project):
    text = "\ufeff`src/pay.py` 和 pay.py\r\nsrc/pay.py:2-3, not old/src/pay.py\r\n`b.py:1`"
    project.commit({"src/pay.py": PAY, "b.py": "b = 1\n", "CLAUDE.md": text})
    project.commit({"src/pay.py": None, "src/card.py": PAY, "b.py": "a = 0\nb = 1\n"})
    project.commit({"src/card.py": None, "src/bill.py": "import os\n" + PAY})
    project.cm("stale", "--fix")
    assert project.read("CLAUDE.md") == (
        "\ufeff`src/bill.py` 和 bill.py\r\nsrc/bill.py:3-4, not old/src/pay.py\r\n`b.py:2`"
    )


def test_fix_leaves_what_it_is_not_sure_of(project):
    text = "`pay.py` was split\n`b.py` has `old_name`\n"
    project.commit({"pay.py": PAY, "b.py": "b = 1\n", "o.py": "old_name = 1\n", "CLAUDE.md": text})
    project.commit({"pay.py": None, "x.py": PAY, "y.py": PAY, "b.py": None, "c.py": "b = 1\n"})
    project.commit({"o.py": ""})
    project.cm("stale", "--fix", code=1)
    assert project.read("CLAUDE.md") == text.replace("b.py", "c.py")
    assert [finding["reference"] for finding in project.findings("stale")] == ["pay.py", "old_name"]


def test_fix_in_a_context_leaves_the_other_error_of_its_line_standing(project):
    project.commit({"pay.py": PAY, "ship.py": "ship = 1\n"})
    project.cm("init")
    project.cm("save", "--constraint", "`pay.py` runs before `ship.py`")
    project.commit({"pay.py": None, "card.py": PAY, "ship.py": None})
    project.cm("stale", "--fix", code=1)
    assert "`card.py` runs before `ship.py`" in project.context_file.read_text()
    assert [finding["reference"] for finding in project.findings("stale")] == ["ship.py"]


def test_fix_follows_a_function_that_is_renamed_along_with_its_file(project):
    rest = "".join(f"step_{n} = {n}\n" for n in range(20))
    project.commit({"pay.py": PAY + rest, "CLAUDE.md": "`charge_card` doubles\n"})
    project.commit({"pay.py": None, "card.py": PAY.replace("charge_card", "debit_card") + rest})
    assert "renamed to `debit_card` in card.py" in project.cm("stale", code=1).stdout
    project.cm("stale", "--fix")
    assert project.read("CLAUDE.md") == "`debit_card` doubles\n"


def test_a_built_manual_keeps_no_name_alive(project):
    page = {"site/pay/index.html": "<code>PAY_MODE</code>", "site/search.json": '["PAY_MODE"]'}
    project.commit({"pay.py": 'env("PAY_MODE")\n', "CLAUDE.md": "Set `PAY_MODE`\n", **page})
    project.commit({"pay.py": "pass\n"})
    assert rules(project) == [("variable-removed", 1)]


def test_a_count_is_not_that_of_the_tests_folder_of_the_same_name(project):
    files = {f"{top}/jira/{name}.py": "" for top in ("src", "tests") for name in "abc"}
    project.commit({**files, "src/jira/d.py": "", "CLAUDE.md": "`jira/` has 3 mixins\n"})
    project.commit({"tests/jira/e.py": ""})
    assert rules(project) == []
