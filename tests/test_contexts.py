import json
import shutil

import pytest

from tests.world import BIN, fake_token


def test_save_fills_sections_and_commits(guarded):
    guarded.cm("save", "--goal", "one", "--decision", "a", "--decision", "b", "--todo", "t")
    guarded.cm("save", "--goal", "-", "--decision", "a", stdin="支持部分退款\n")
    assert guarded.section("goal") == ["支持部分退款"]
    assert guarded.section("decisions") == ["a", "b"]
    assert guarded.section("todo") == ["[ ] t"]
    assert guarded.cm("cat", "--format", "text").stdout.startswith("# Goal\n- 支持部分退款\n")
    assert "支持部分退款" in guarded.read(".cm/brief.md")
    assert (guarded.machine.store / "current.md").read_text("utf-8") == guarded.read(".cm/brief.md")
    assert len(guarded.cm("log").stdout.splitlines()) == 2
    assert guarded.store_git("status", "--porcelain").stdout == ""
    assert guarded.git("status", "--porcelain").stdout == ""


def test_no_identity_or_signing_key_is_needed(guarded):
    (guarded.machine.home / ".gitconfig").write_text(
        "[user]\nuseConfigOnly = true\n[commit]\ngpgsign = true\n[gpg]\nprogram = false\n"
    )
    guarded.cm("save", "--goal", "x")
    assert "main: goal" in guarded.cm("log").stdout


def test_chinese_template(project):
    project.write({".cm/config.yml": "\ufefflanguage: zh-CN\r\nproject: 商店\r\n"})
    project.cm("new", "退款")
    assert "# 当前目标\n\n# 关键决策\n" in project.cm("cat").stdout
    assert project.cm("list").stdout.splitlines()[1].split()[:3] == ["*", "退款", "商店"]


def test_switch_exports_any_name_as_text(guarded):
    name = "it's $(touch pwned); x"
    guarded.cm("new", name)
    script = 'eval "$(cm switch "$1")"; printf "%s|%s" "$CM_PROJECT" "$CM_CONTEXT"'
    assert guarded.run("sh", "-c", script, "sh", name).stdout == f"app|{name}"
    assert not (guarded.root / "pwned").exists()


def test_switch_to_the_default_and_to_another_project(guarded):
    other = guarded.machine.project("portal")
    other.cm("save", "--goal", "portal's goal")
    guarded.cm("save", "--goal", "main's goal")
    assert "CM_PROJECT=portal" in guarded.cm("switch", "portal/main").stdout
    assert guarded.section("goal") == ["portal's goal"]
    guarded.cm("switch")
    assert guarded.section("goal") == ["main's goal"]
    guarded.write({".cm/config.yml": "default_context: base\n"})
    assert "CM_CONTEXT=base" in guarded.cm("switch").stdout
    assert len(guarded.machine.folder("elsewhere").cm("list", "--all").stdout.splitlines()) == 3


def test_clear_and_the_size_limit_archive_summaries(guarded):
    summaries = [f"Summary {n}. " + "word " * 400 for n in range(5)]
    guarded.cm("save", "--goal", "stay", *(a for s in summaries[:3] for a in ("--summary", s)))
    assert not (guarded.root / ".cm/context/archive.md").exists()
    guarded.cm("save", "--summary", summaries[3], "--summary", summaries[4])
    assert guarded.section("summary") == [summary.strip() for summary in summaries[2:]]
    guarded.cm("clear")
    assert (guarded.section("summary"), guarded.section("goal")) == ([], ["stay"])
    archive = guarded.read(".cm/context/archive.md")
    assert [archive.count(summary.strip()) for summary in summaries] == [1] * 5


def test_a_secret_is_refused_and_never_shown(guarded):
    token = fake_token()
    guarded.cm("save", "--goal", "clean")
    before = guarded.context_file.read_bytes()
    refused = guarded.cm("save", "--decision", f"use {token}", code=1)
    assert "context.md:" in refused.stderr and "GitHub" in refused.stderr
    assert guarded.context_file.read_bytes() == before

    guarded.cm("new", "other")
    guarded.type_in("- harmless\n")
    other = guarded.context_file
    guarded.cm("switch", "--auto")
    guarded.type_in("- also harmless\n", other)
    guarded.type_in(f"- key {token}\n")
    outputs = [refused, guarded.cm("save", "--all", code=1), guarded.cm("cat")]
    outputs += [guarded.cm("status", code=1), guarded.cm("switch", token, code=2)]
    outputs += [guarded.cm("list", token, code=2), guarded.cm("new", token, code=2)]
    assert not any(token in done.stdout + done.stderr for done in outputs)
    assert token in guarded.read(".cm/context/context.md")
    assert token not in guarded.read(".cm/brief.md")
    history = guarded.store_git("log", "-p").stdout
    assert "also harmless" in history and token not in history


def test_edit_saves_what_the_editor_wrote(guarded):
    guarded.cm("edit", env={"EDITOR": 'sh -c \'echo "- typed" >> "$0"\''})
    assert "typed" in guarded.store_git("log", "-p").stdout


def test_a_new_goal_does_not_erase_an_unsaved_one(guarded):
    guarded.context_file.write_text("# Goal\ntyped by hand\n")
    guarded.cm("save", "--goal", "newer")
    assert "+typed by hand" in guarded.store_git("log", "-p").stdout


def test_restore_brings_back_an_earlier_and_a_deleted_context(guarded):
    guarded.cm("new", "spike")
    guarded.cm("save", "--goal", "first")
    first = guarded.cm("log").stdout.split()[0]
    guarded.cm("save", "--goal", "second")
    guarded.cm("restore", first)
    assert guarded.section("goal") == ["first"]
    assert "restored" in guarded.cm("log", "spike").stdout.splitlines()[0]

    folder = guarded.context_file.parent
    guarded.cm("switch", "--auto")
    shutil.rmtree(folder)
    assert "spike deleted" in guarded.cm("status").stdout
    assert "cm restore" in guarded.cm("save", "--all").stderr
    deletion = guarded.cm("log").stdout.splitlines()[0]
    assert deletion.endswith("spike: deleted")
    guarded.cm("restore", deletion.split()[0])
    assert "first" in (folder / "context.md").read_text()


@pytest.mark.parametrize(
    ("settings", "command", "cause"),
    [
        ("notes: [a\n", ["save", "--goal", "x"], "not valid YAML"),
        ("langauge: zh\n", ["init"], "did you mean `language`"),
        ("language：zh\n", ["cat"], "full-width colon"),
        ("brief_budget: 2,000\n", ["cat"], "whole number"),
        (b"project: \xb2\xe2\n", ["list"], "not UTF-8"),
        ("", ["switch", "nowhere"], "no context nowhere"),
        ("", ["restore", "nothing"], "no save nothing"),
        ("", ["sync"], "--remote URL"),
        ("", ["stale", "missing.md"], "missing.md"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(project, settings, command, cause):
    project.write({".cm/config.yml": settings})
    done = project.cm(*command, code=2)
    assert cause in done.stderr and done.stderr.count("\n") == 1
    assert not project.machine.store.exists()
    assert "[cm]" not in project.read(".git/config")


def test_no_project_and_no_git(project):
    assert "git init" in project.machine.folder("plain").cm("cat", code=2).stderr
    assert "git is not on PATH" in project.cm("cat", code=2, env={"PATH": str(BIN)}).stderr


def test_the_store_tracks_only_its_own_files(project):
    store = project.machine.folder(".context-mode")
    store.write({"config.toml": "x", "contexts/theirs/context.md": "x", "secrets.md": "x"})
    project.cm("save", "--all", "--goal", "x")
    store.git("add", "-A")
    tracked = {path.rpartition("/")[2] for path in store.git("ls-files").stdout.split()}
    assert tracked == {"cm-store-version", "context.md", "origins.tsv", "record.tsv", "project.tsv"}
    assert json.loads(project.cm("cat", "--format", "json").stdout)["name"] == "main"


def test_a_newer_store_is_refused(guarded):
    (guarded.machine.store / "cm-store-version").write_text("3\n")
    for command in ("cat", "list", "check"):
        assert "upgrade cm-guard" in guarded.cm(command, code=2).stderr
    assert "upgrade cm-guard" in guarded.git("switch", "-c", "x").stderr


def test_saving_leaves_sub_sections_alone(guarded):
    text = "# Goal\nold\n\n## Background\nwhy\n\n# Decisions\n- a\n\n## Rejected\n- b\n"
    guarded.context_file.write_text(text)
    guarded.cm("save", "--goal", "new", "--decision", "c")
    expected = text.replace("old", "- new").replace("- a\n", "- a\n- c\n")
    assert guarded.cm("cat", "--format", "text").stdout == expected
