"""`cm recall`: what it finds, and what it survives."""

import random
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cm_guard.recall.search import index
from cm_guard.recall.search.index import Searchable
from cm_guard.recall.search.terms import of_query
from tests.world import fake_token

LOG = """\
retrying the connections to pay-api
getCustomerByEmail took 31ms
检测到数据库死锁，调用WeChatPay失败
cc: -Werror=unused in src/a.py
built commit 9f86d081884c7d65
"""


def first_line(project, *query):
    return project.cm("recall", *query).stdout.split("\n")[1].strip()


def test_it_finds_word_forms_parts_and_chinese(project):
    project.cm("run", "-", stdin=LOG)
    queries = [
        ["retried connection", "pay-api"],
        ["customer email", "get_customer_by_email", "getcustomerbyemail"],
        ["死锁", "锁", "为什么数据库出问题", "wechatpay"],
        ["-Werror=unused", '"src/a.py'],
        ["9f86d08"],
    ]
    for line, own in zip(LOG.splitlines(), queries, strict=True):
        for query in own:
            assert first_line(project, query) == line


@given(st.text() | st.text("\"'*^:(){}+- ANDORNEAR死锁\0\udc80"))
def test_any_text_is_a_query(tmp_path_factory, query):
    def work(db):
        rows = [chunk.as_row() for chunk in index.cut("title", f"{LOG} and or near")]
        db.update([Searchable("log", "")], lambda _: [rows])
        terms = db.terms(query, 10)
        return (
            bool(terms),
            bool(db.best([term.match for term in terms], 5)),
            bool(db.newest(terms[:1], 5)),
        )

    assert len(set(index.using(tmp_path_factory.mktemp("db") / "index.db", work))) == 1


def test_a_title_outweighs_a_mention(project):
    project.write(
        {"memory/a.md": "# Misc\nSee billing.\n", "memory/b.md": "# Billing\nUse cents.\n"}
    )
    assert project.cm("recall", "billing").stdout.startswith(
        "memory/b.md L2  Billing\n  Use cents."
    )


def test_notes_are_searched_as_they_now_are(project):
    project.cm("save", "--summary", "Profiled the tax lookup", "--decision", "退款走异步队列")
    project.cm("clear")
    project.write(
        {"memory/团队 规则.md": "\ufeff---\r\nkind: rule\r\n---\r\n# 发布\r\nNever on Fridays"}
    )
    assert project.cm("recall", "profiling").stdout.startswith("archive:main L")
    assert project.cm("recall", "异步").stdout.startswith("context:main L")
    assert (
        project.cm("recall", "friday").stdout
        == "memory/团队 规则.md L5  发布\n  Never on Fridays\n"
    )
    raw = project.cm("recall", "--raw", "memory/团队 规则.md", "--lines", "5")
    assert raw.stdout == "Never on Fridays"
    project.write({"memory/团队 规则.md": "Never on Mondays\n"})
    assert project.cm("recall", "friday").stdout == ""
    assert first_line(project, "monday") == "Never on Mondays"


def test_secrets_links_and_other_projects_stay_out(project, machine):
    machine.project("other").cm("run", "echo", "zebra")
    (machine.store / "secrets.md").write_text("zebra")
    project.write({"memory/keys.md": f"Deploy with {fake_token()}\n", "memory/gbk.md": b"\xd6\xd0"})
    (project.root / "memory/link.md").symlink_to(machine.store / "secrets.md")
    assert project.cm("recall", "zebra", fake_token()).stdout == ""
    assert first_line(project, "deploy") == "Deploy with [REDACTED]"
    assert project.cm("recall", "--raw", "memory/keys.md").stdout == "Deploy with [REDACTED]\n"
    for handle in ("memory/link.md", "../../../secrets.md", "README.md"):
        assert "nothing under" in project.cm("recall", "--raw", handle, code=2).stderr


@pytest.mark.parametrize("span", ["0:2", "3:2", "9:", "two", "1:2:3"])
def test_a_wrong_range_is_refused(project, span):
    project.write({"memory/a.md": "1\n2\n3\n"})
    done = project.cm("recall", "--raw", "memory/a.md", "--lines", span, code=2)
    assert "between 1 and 3" in done.stderr


def test_a_word_deep_in_one_long_line_is_shown(project):
    project.cm("run", "-", stdin='{"id":1},' * 9000 + '{"note":"quarantined"},' + '{"id":2},' * 900)
    line = first_line(project, "quarantine")
    assert "quarantined" in line and len(line) < 300


def test_a_damaged_index_is_rebuilt(project):
    project.cm("run", "-", stdin=LOG * 300)
    (file,) = project.machine.store.rglob("index.db")
    good = file.read_bytes()
    noise = random.Random(0).randbytes(len(good))
    for damaged in (b"", noise, good[: len(good) // 2], good[:4096] + noise[4096:]):
        file.write_bytes(damaged)
        assert "死锁" in first_line(project, "死锁")
    for damage in ("DROP TABLE chunks", "UPDATE chunks_content SET c2 = NULL"):
        with sqlite3.connect(file) as db:
            db.execute(damage)
        assert "死锁" in first_line(project, "死锁")


def test_writers_at_once_lose_nothing(project):
    def work(name):
        project.cm("run", "-", stdin=f"{LOG * 300}{name} was here\n")
        return first_line(project, name)

    names = ["alpha", "bravo", "charlie", "delta"]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, names)) == [f"{name} was here" for name in names]
    assert project.cm("recall", "here").stdout.count("was here") == 4


def test_captures_outlive_the_first_commit(machine):
    project = machine.folder("new")
    project.git("init", "-q")
    project.cm("run", "echo", "early")
    assert first_line(project, "early") == "early"
    project.commit({"a": "a"})
    assert first_line(project, "early") == "early"


WITHOUT_FTS5 = """
import sqlite3
from cm_guard.cli import main

class Connection(sqlite3.Connection):
    def executescript(self, script):
        return super().executescript(script.replace("fts5", "fts5_absent"))

sqlite3.connect = Connection
main()
"""


def test_without_fts5_only_searching_fails(project):
    cm = sys.executable, "-c", WITHOUT_FTS5
    handle = project.run(*cm, "run", "-", stdin=LOG * 300).stdout.partition(":")[0]
    assert project.run(*cm, "recall", "--raw", handle).stdout == LOG * 300
    assert "has no FTS5" in project.run(*cm, "recall", "commit", code=2).stderr
    project.run(*cm, "scan", "-", stdin=fake_token(), code=1)


def test_a_line_is_found_under_its_real_heading(project):
    note = (
        "\ufeff# Pay\n---\nstatus: open\n---\n## Todo\n## Deploy\n```sh\n# build\nmake ship\n```\n"
    )
    project.write({"memory/pay.md": note.replace("\n", "\r\n")})
    assert project.cm("recall", "ship").stdout == "memory/pay.md L9  Deploy\n  make ship\n"
    assert project.cm("recall", "status", "todo").stdout == ""


def test_a_long_query_keeps_its_last_chinese_words():
    english = " ".join(f"word{letter}" for letter in "abcdefghijklmnopqrstuvwxyz0123456789")
    chinese = "".join(map(chr, range(0x4E00, 0x4E28)))
    assert {"退款", "队列"} <= set(of_query(f"{english} {chinese}退款队列"))
