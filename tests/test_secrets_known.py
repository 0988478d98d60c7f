"""A value that secrets.md holds is caught wherever it turns up again."""

import base64
import os
import re
import time
from urllib.parse import quote

import pytest

from cm_guard import secrets
from cm_guard.base import stores
from cm_guard.secrets import vault
from tests.test_secrets import values

VALUE = "otter" + "#lamp88"
BARE = f"Then {VALUE} worked."


@pytest.fixture
def learn(tmp_path, monkeypatch):
    monkeypatch.setattr(stores, "_in_use", {str(tmp_path): None})
    return lambda text: vault.take_out(tmp_path, text)


@pytest.mark.parametrize(
    "form",
    [
        VALUE,
        VALUE.replace("#", "\\#"),
        quote(VALUE),
        base64.b64encode(BARE.encode()).decode(),
    ],
)
def test_a_known_value_is_found_in_any_form(learn, form):
    assert values(f"Then {form} worked.") == []
    learn(f"password: {VALUE} gate")
    assert values(f"Then {form} worked.") == [form]
    assert values(f"Then {form} worked. <!-- pragma: allowlist secret -->") == []


def test_a_plain_word_a_longer_word_and_a_stand_in_are_left(learn, tmp_path):
    learn("postgres://app:wordpress@db.acme.io/x\npassword: hunter" + "2")
    with vault.file(tmp_path).open("a", encoding="utf-8") as file:
        file.write("\n## DB_PASSWORD\n\n```\nDB_PASSWORD\n```\n")
    assert values("Update wordpress on hunter21 with hunter2.") == ["hunter2"]
    assert learn("See DB_PASSWORD.") == "See ${DB_PASSWORD}."


def test_the_hot_path_clears_no_subject_once_plain_words_are_a_secret(learn):
    learn(f"password: {VALUE}")
    assert "" not in secrets.anchors()
    learn("passphrase: maple-tiger" + "-orbit-candle")
    assert "" in secrets.anchors()


def test_no_way_out_lets_a_known_value_pass(machine):
    project, store = machine.project(), machine.home / "elsewhere"
    remote = machine.home / "remote.git"
    project.git("init", "--bare", str(remote))
    project.cm("init", env={"CM_HOME": str(store)})
    project.cm("save", "--goal", BARE)
    project.write({"AGENTS.md": f"{BARE}\n"})
    project.git("add", "AGENTS.md")
    project.git("commit", "-m", "Add notes")
    project.cm("check")

    project.write({"CLAUDE.md": f"The db password is {VALUE}\n"})
    project.cm("scan", "--fix", "CLAUDE.md")

    said = [
        project.cm("check", code=1),
        project.cm("save", "--decision", f"Keep {VALUE} for now", code=1),
        project.cm("sync", "--remote", str(remote), code=1),
        project.git("push", str(remote), "main", code=1),
    ]
    project.write({"AGENTS.md": f"{BARE} Twice.\n"})
    said.append(project.git("commit", "-am", "Edit notes", code=1))
    for result in said:
        assert "known secret (DB_PASSWORD in secrets.md)" in result.stdout + result.stderr
    shown = [
        *said,
        project.cm("cat"),
        project.cm("brief"),
        project.cm("run", "--", "cat", "AGENTS.md"),
    ]
    assert not any(VALUE in result.stdout + result.stderr for result in shown)
    kept = (file for file in (store / "db").rglob("*") if file.is_file())
    assert not any(VALUE.encode() in file.read_bytes() for file in kept)


def test_output_that_was_kept_before_is_recalled_without_the_value(guarded):
    guarded.write({"login.txt": BARE, "AGENTS.md": f"At last, {VALUE} worked for us.\n"})
    guarded.cm("run", "--", "cat", "login.txt")
    before = guarded.cm("recall", "worked").stdout
    assert before.count(VALUE) == 2
    [handle] = re.findall(r"(?m)^[0-9a-f]{8}\b", before)

    guarded.write({"CLAUDE.md": f"The db password is {VALUE}\n"})
    guarded.cm("scan", "--fix", "CLAUDE.md")
    os.utime(guarded.machine.store / "secrets.md", (1e9, 1e9))  # As after `cp -p`.
    assert guarded.cm("recall", "worked").stdout.count("[REDACTED] worked") == 2
    assert guarded.cm("recall", "--raw", handle).stdout.strip() == "Then [REDACTED] worked."


def test_a_new_value_leaves_the_dates_of_an_untracked_note(guarded):
    guarded.commit({"pay.py": "def charge_card(): ...\n"}, date="2020-01-01T00:00:00")
    note = guarded.root / "CLAUDE.local.md"
    note.write_text("Call `charge_card()`\n")
    os.utime(note, (1.6e9, 1.6e9))
    guarded.git("commit", "--allow-empty", "-m", "Wait")
    assert guarded.findings("stale") == []
    guarded.git("rm", "pay.py")
    guarded.git("commit", "-m", "Remove it")
    guarded.type_in("Be brief\n", note)
    os.utime(note, (time.time() + 5,) * 2)

    guarded.write({"AGENTS.md": f"The db password is {VALUE}\n"})
    guarded.cm("scan", "--fix", "AGENTS.md")
    guarded.root = guarded.root.rename(guarded.root.with_name("moved"))
    records = (guarded.root / ".git/cm/first-seen").iterdir()
    assert {b"charge_card" in record.read_bytes() for record in records} == {False}
    assert [finding["level"] for finding in guarded.findings("stale")] == ["error"]


def test_one_fix_cleans_a_note_that_comes_before_the_one_with_the_cue(guarded):
    guarded.write({"AGENTS.md": f"{BARE}\n", "CLAUDE.md": f"The db password is {VALUE}\n"})
    guarded.git("add", "AGENTS.md")
    guarded.cm("scan", "--fix")
    assert guarded.git("show", ":AGENTS.md").stdout == "Then ${DB_PASSWORD} worked.\n"
    assert guarded.read("AGENTS.md") == "Then ${DB_PASSWORD} worked.\n"


def test_one_fix_cleans_a_save_that_comes_before_the_one_with_the_cue(guarded):
    guarded.cm("save", "--goal", BARE)
    guarded.cm("save", "--goal", "Ship it")
    guarded.type_in(f"The db password is {VALUE}\n")
    guarded.store_git("commit", "--no-verify", "-am", "By hand")
    guarded.cm("scan", "--history", "--fix")
    assert VALUE not in guarded.store_git("log", "-p", "--all").stdout


def test_the_cache_drops_what_it_kept_before_a_value_became_known(guarded):
    guarded.commit({"pay.py": "", "CLAUDE.md": f"Then `{VALUE}` worked with `pay.py`.\n"})
    guarded.commit({"pay.py": None})

    def is_cached():
        guarded.cm("check", code=None)
        files = (guarded.root / ".git/cm/cache").glob("*/*")
        return any(VALUE.encode() in file.read_bytes() for file in files)

    assert is_cached()
    guarded.write({"AGENTS.md": f"The db password is {VALUE}\n"})
    guarded.cm("scan", "--fix")
    assert not is_cached()
