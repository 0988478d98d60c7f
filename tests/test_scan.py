"""`cm scan`, as a user runs it."""

import hashlib
import json
import os
import re
import stat
import subprocess

import pytest

from cm_guard.base import files
from tests.world import fake_token

TOKEN = fake_token()
PASSWORD = "Harbor" + "#2031x"
NOTE = f"# 笔记\n\nThe Grafana password is {PASSWORD}.\n先用{TOKEN}调试。\n"


def places(findings):
    return [(finding["path"], finding["line"]) for finding in findings]


def vault(machine):
    text = (machine.store / "secrets.md").read_text(encoding="utf-8")
    return dict(re.findall(r"(?s)## (\w+)\n\n```\n(.*?)\n```", text))


@pytest.mark.parametrize("form", ["text", "json", "github", "sarif"])
def test_a_report_gives_the_place_and_the_remedy_and_never_the_value(machine, form):
    folder = machine.folder("no project")
    folder.write({"交接 notes/a.md": NOTE, "交接 notes/b.txt": NOTE})
    done = folder.cm("scan", "交接 notes", "--format", form, code=1)
    assert "GitHub token" in done.stdout and "allowlist secret" in done.stdout
    assert "b.txt" not in done.stdout
    assert TOKEN[4:] not in done.stdout + done.stderr and PASSWORD not in done.stdout + done.stderr


def test_without_a_path_the_notes_are_checked_and_with_one_any_file_is(project):
    project.write({"CLAUDE.md": NOTE, "docs/guide.md": NOTE, ".env": NOTE})
    assert places(project.findings("scan")) == [("CLAUDE.md", 3), ("CLAUDE.md", 4)]
    assert places(project.findings("scan", ".env", "-", stdin=TOKEN))[:2] == [("-", 1), (".env", 3)]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "gbk"])
def test_another_encoding_is_never_reported_clean(project, encoding):
    project.write({"AGENTS.md": NOTE.encode(encoding)})
    project.git("add", "-A")
    for options in ((), ("--staged",), ("--fix",)):
        assert "AGENTS.md is not UTF-8" in project.cm("scan", *options, code=2).stderr
    project.commit({})
    assert "is not UTF-8" in project.cm("scan", "--history", code=2).stderr


def test_a_missing_or_huge_note_is_refused_and_the_others_are_still_checked(project):
    assert "does not exist" in project.cm("scan", "gone.md", code=2).stderr
    project.write({"AGENTS.md": b"a" * (files.NOTE_LIMIT + 5000), "CLAUDE.md": NOTE})
    project.git("add", "-A")
    for options in ((), ("--staged",)):
        done = project.cm("scan", *options, code=2)
        assert "is over 16 MB" in done.stderr and "CLAUDE.md:3" in done.stdout


def test_a_scan_shared_between_cores_keeps_each_finding_with_its_note(project):
    filler = "Nothing to see in this paragraph.\n\n" * 20_000
    project.write({f"memory/{n}.md": filler + NOTE * (n % 2) for n in range(4)})
    expected = [(f"memory/{n}.md", 40_000 + line) for n in (1, 3) for line in (3, 4)]
    assert places(project.findings("scan")) == expected


def test_staged_content_is_checked_whatever_the_worktree_holds(machine):
    project = machine.folder("unborn")
    project.git("init", "-q")
    project.write({"CLAUDE.md": TOKEN, "AGENTS.md": "clean", "code.md": TOKEN})
    project.git("add", "-A")
    project.write({"CLAUDE.md": "clean", "AGENTS.md": TOKEN})
    assert places(project.findings("scan", "--staged")) == [("CLAUDE.md", 1)]


def test_a_file_is_checked_once_it_is_renamed_to_a_note_or_a_note_links_to_it(project):
    os.symlink("docs/rules.md", project.root / "CLAUDE.md")
    project.commit({"draft.md": TOKEN, "docs/rules.md": "clean", "AGENTS.md": "goes"})
    project.git("mv", "draft.md", "HANDOFF.md")
    project.write({"docs/rules.md": TOKEN, "AGENTS.md": None})
    project.git("add", "-A")
    found = places(project.findings("scan", "--staged"))
    assert found == [("HANDOFF.md", 1), ("docs/rules.md", 1)]


def test_a_baseline_from_detect_secrets_allows_only_the_values_that_it_identifies(project):
    stripe = "sk_" + "live_" + fake_token(1)[4:] + fake_token(2)[4:]
    note = f'password = "{PASSWORD}"\n{stripe}\n{TOKEN}\n'
    project.commit({"CLAUDE.md": note})
    baseline = json.loads(project.run("detect-secrets", "scan", "--no-verify").stdout)
    baseline["plugins_used"].append({"name": "Mine", "path": "file://mine.py"})
    project.write({"mine.py": "open('ran', 'w')", "AGENTS.md": note})
    project.write({".secrets.baseline": json.dumps(baseline)})
    others = [("AGENTS.md", line) for line in (1, 2, 3)]
    assert places(project.findings("scan")) == [*others, ("CLAUDE.md", 3)]
    assert not (project.root / "ran").exists()


def test_a_baseline_entry_marked_as_a_secret_or_a_broken_baseline_allows_nothing(project):
    entry = {"hashed_secret": hashlib.sha1(TOKEN.encode()).hexdigest()}
    project.write({"CLAUDE.md": TOKEN})
    for is_secret, code in ((False, 0), (True, 1)):
        results = {"CLAUDE.md": [entry | {"is_secret": is_secret}]}
        project.write({".secrets.baseline": json.dumps({"results": results})})
        project.cm("scan", code=code)
    project.write({".secrets.baseline": "[]"})
    assert ".secrets.baseline is not" in project.cm("scan", code=2).stderr


def test_fix_moves_each_value_to_the_vault_and_changes_nothing_else(project):
    other = fake_token(1)
    text = f"\ufeff{NOTE}$GITHUB_TOKEN is CI's.\nDEPLOY_TOKEN={other}\nAgain {TOKEN}"
    project.write({"CLAUDE.md": text.replace("\n", "\r\n"), "AGENTS.md": TOKEN})
    assert "secrets.md" in project.cm("scan", "--fix", "CLAUDE.md").stderr
    project.cm("scan", "--fix")
    names = {"GRAFANA_PASSWORD": PASSWORD, "GITHUB_TOKEN_2": TOKEN, "DEPLOY_TOKEN": other}
    assert vault(project.machine) == names
    for name, value in names.items():
        text = text.replace(value, f"${{{name}}}")
    assert project.read("CLAUDE.md") == text.replace("\n", "\r\n")
    assert project.read("AGENTS.md") == "${GITHUB_TOKEN_2}"
    store = project.machine.store
    assert [stat.S_IMODE(p.stat().st_mode) for p in (store, store / "secrets.md")] == [0o700, 0o600]


def test_fix_writes_only_to_markdown_and_never_to_the_vault(project):
    project.write({"a.md": TOKEN, ".env": TOKEN})
    project.cm("scan", "--fix", "a.md", ".env", code=1)
    assert project.read(".env") == TOKEN
    project.cm("scan", project.machine.store)
    project.cm("scan", "--fix", project.machine.store / "secrets.md", code=1)
    assert vault(project.machine) == {"GITHUB_TOKEN": TOKEN}


def test_fixes_at_the_same_time_lose_no_value(project):
    project.write({f"{n}.md": f"password: {PASSWORD}{n}" for n in range(6)})
    options = {"cwd": project.root, "env": project.machine.env, "stdout": subprocess.DEVNULL}
    runs = [subprocess.Popen(["cm", "scan", "--fix", f"{n}.md"], **options) for n in range(6)]
    assert [run.wait() for run in runs] == [0] * 6
    kept = vault(project.machine)
    for n in range(6):
        assert kept[project.read(f"{n}.md").removeprefix("password: ${")[:-1]] == f"{PASSWORD}{n}"


def test_a_refused_commit_goes_through_after_the_fix_that_it_names(guarded):
    guarded.write({"CLAUDE.md": f"Use {TOKEN}\n"})
    guarded.git("add", "CLAUDE.md")
    guarded.write({"CLAUDE.md": f"Use {TOKEN}\nNot staged\n"})
    assert "cm scan --fix" in guarded.git("commit", "-m", "Note", code=1).stderr
    guarded.cm("scan", "--staged", "--fix")
    guarded.git("commit", "-m", "Note")
    assert guarded.git("show", "HEAD:CLAUDE.md").stdout == "Use ${GITHUB_TOKEN}\n"
    assert guarded.read("CLAUDE.md") == "Use ${GITHUB_TOKEN}\nNot staged\n"


def test_fix_saves_a_context_that_was_refused(guarded):
    guarded.cm("save", "--goal", "Ship")
    guarded.write({".cm/context/context.md": guarded.read(".cm/context/context.md") + NOTE})
    guarded.cm("save", "--all", code=1)
    guarded.cm("scan", "--fix")
    saved = guarded.git("-C", guarded.machine.store, "log", "-p", "--all").stdout
    assert "${GITHUB_TOKEN}" in saved and TOKEN not in saved and PASSWORD not in saved


def test_history_names_the_commit_that_added_each_secret_once(project):
    added = project.commit({"CLAUDE.md": f"{TOKEN}\n", "code.md": fake_token(1)})
    project.commit({"CLAUDE.md": f"# Title\n{TOKEN}\n"})
    project.git("switch", "-c", "side", "HEAD~2")
    project.commit({"other.txt": "a"})
    project.git("merge", "--no-commit", "main")
    merge = project.commit({"CLAUDE.md": "clean\n", "memory/a.md": f"\n{fake_token(2)}"})
    head = project.commit({"memory/a.md": None})
    found = project.findings("scan", "--history", "--fix")
    assert places(found) == [("CLAUDE.md", 1), ("memory/a.md", 2)]
    assert [finding["commit"] for finding in found] == [added, merge]
    assert project.git("rev-parse", "HEAD").stdout.strip() == head


def test_history_does_not_call_a_shallow_clone_clean(project):
    project.commit({"CLAUDE.md": TOKEN})
    project.commit({"CLAUDE.md": "clean"})
    clone = project.machine.clone(project, "shallow", "--depth", "1")
    assert "--unshallow" in clone.cm("scan", "--history", code=2).stderr


def test_history_covers_the_store_and_its_messages_outside_a_project(guarded):
    guarded.cm("save", "--goal", "Ship")
    store = guarded.machine.folder(".context-mode")
    context = next(store.root.glob("contexts/*/*/context.md"))
    context.write_text(context.read_text(encoding="utf-8") + TOKEN, encoding="utf-8")
    store.git("-c", "core.hooksPath=/dev/null", "commit", "-am", f"password: {PASSWORD}")
    outside = guarded.machine.folder("elsewhere")
    rules = {finding["rule"] for finding in outside.findings("scan", "--history")}
    assert rules == {"password", "vendor-token"}
    outside.cm("scan", "--history", "--fix")
    assert set(vault(guarded.machine).values()) == {TOKEN, PASSWORD}


@pytest.mark.parametrize("words", [("--staged", "--history"), ("--staged", "a"), ("--fix", "-")])
def test_options_that_contradict_each_other_are_refused(project, words):
    assert len(project.cm("scan", *words, code=2).stderr.splitlines()) == 1


@pytest.mark.parametrize("staged", [True, False])
def test_the_remedy_of_a_refused_commit_lets_it_through(guarded, staged):
    guarded.commit({"CLAUDE.md": "Notes\n"})
    guarded.write({"CLAUDE.md": f"Use {TOKEN}\n"})
    commit = ("commit", "-m" if staged else "-am", "Note")
    if staged:
        guarded.git("add", "-A")
    assert "`cm scan --fix`" in guarded.git(*commit, code=1).stderr
    guarded.cm("scan", "--fix")
    guarded.git(*commit)
    assert guarded.git("show", "HEAD:CLAUDE.md").stdout == "Use ${GITHUB_TOKEN}\n"
