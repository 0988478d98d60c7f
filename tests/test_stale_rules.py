"""The list of stale rules, and the cache of what they read."""

import re
import shutil

import pytest

from cm_guard.staleness import reviews, rules
from cm_guard.staleness.model import Match
from cm_guard.staleness.prefilter import Index
from cm_guard.staleness.rules.symbol import Symbol
from tests.world import REPOSITORY, fake_token

PAY = "def charge_card():\n    pass\n"


def test_every_rule_file_is_in_the_list():
    files = {file.stem for file in (REPOSITORY / "cm_guard/staleness/rules").glob("[!_]*.py")}
    assert {rule.__module__.rpartition(".")[2] for rule in rules.RULES} == files


def test_the_manual_has_each_id_with_its_remedy():
    page = (REPOSITORY / "docs/staleness.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| `([a-z-]+)` \| .* \| (.*) \|$", page)
    stated = {(b.id, b.remedy) for rule in rules.RULES for b in rule.BREAKAGES}
    stated |= {(b.id, b.remedy) for b in reviews.BREAKAGES}
    assert set(rows) == stated, "give each id a row in the table of docs/staleness.md"


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data.replace(b"_card", b"_carf"), None]
)
def test_the_cache_changes_no_answer(guarded, damage):
    token = fake_token()
    guarded.commit({"pay.py": PAY, "CLAUDE.md": "Call `charge_card`.\n"})
    guarded.commit({"pay.py": ""})
    guarded.write({"CLAUDE.md": f"Call `charge_card`.\nUse `{token}`.\n"})
    first = guarded.findings("stale")
    assert [finding["rule"] for finding in first] == ["symbol-removed"]
    cache = guarded.root / ".git/cm/cache"
    entries = list(cache.glob("*/*"))
    assert entries and not any(token[4:].encode() in entry.read_bytes() for entry in entries)
    assert guarded.findings("stale") == first
    if damage is None:
        shutil.rmtree(cache)
    else:
        for entry in entries:
            entry.write_bytes(damage(entry.read_bytes()))
    assert guarded.findings("stale") == first


def test_without_init_a_check_writes_nothing(project):
    project.commit({"pay.py": PAY, "CLAUDE.md": "Call `charge_card`.\n"})
    project.commit({"pay.py": ""})
    before = set(project.machine.home.rglob("*"))
    assert project.findings("stale")
    assert set(project.machine.home.rglob("*")) == before


@pytest.mark.parametrize("others", [0, 50])
def test_the_prefilter_finds_a_name_without_an_ascii_word(others):
    names = ["订单", *(f"name_{n}" for n in range(others))]
    index = Index({Symbol(name): Match.DEFINED for name in names})
    assert index.in_text("a.py", 'route("/订单")'.encode()) == {Symbol("订单")}
