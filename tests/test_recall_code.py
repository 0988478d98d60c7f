"""Finding the code for a task."""

import pytest

from cm_guard.git.project import Project
from cm_guard.recall.search import code_chunks
from cm_guard.recall.search.code import Snippet, relevant
from tests.world import fake_token

REFUND = "# 计算退款金额\ndef refundAmount(order):\n    return order.paid"
CODE = {
    "shop/refunds.py": f"import os\n\n\n{REFUND}\n",
    "shop/east.py": "def round_east(price):\n    return price  # rounding\n",
    "shop/west.py": "def round_west(price):\n    return price  # rounding\n",
    "shop/app.py": "def main():\n    round_east(1)\n",
    "shop/job.py": "def work():\n    round_west(1)\n",
    **{f"shop/other{n}.go": f"package shop\n\nfunc Other{n}() {{}}\n" for n in range(9)},
}


@pytest.fixture
def find(project, monkeypatch):
    monkeypatch.setattr("os.environ", project.machine.env)
    project.commit(CODE)
    return lambda task, cited="": relevant(Project.require(project.root), task, cited, 3)


@pytest.mark.parametrize("task", ["Fix the amounts of refunds", "修改退款逻辑", "`refundAmount`"])
def test_the_definition_comes_with_its_place(find, task):
    assert find(task)[0] == Snippet("shop/refunds.py", 4, "refundAmount", REFUND)


def test_a_task_about_nothing_here_finds_nothing(find):
    assert find("zebra") == find("") == []


def test_what_a_cited_or_changed_file_calls_comes_first(find, project):
    for number in range(20):
        project.commit({"README.md": f"{number}"})
    assert find("rounding", "Working in `app.py`.")[0].name == "round_east"
    assert find("rounding", "正在修改shop/job.py。")[0].name == "round_west"
    for caller, callee in (("app", "round_east"), ("job", "round_west")):
        project.git("switch", "-c", caller, "main")
        project.commit({f"shop/{caller}.py": CODE[f"shop/{caller}.py"] + "    pass\n"})
        assert find("rounding")[0].name == callee


def test_only_what_changed_is_read_again(find, project, monkeypatch):
    find("refund")
    read, of_files = [], code_chunks.of_files
    monkeypatch.setattr(
        code_chunks, "of_files", lambda *args: read.extend(args[1]) or of_files(*args)
    )
    project.write({"shop/refunds.py": None, "新 文件.py": "\ufeffdef refund_all():\r\n    pass"})
    assert find("refund") == [Snippet("新 文件.py", 1, "refund_all", "def refund_all():\n    pass")]
    assert read == ["新 文件.py"]


def test_another_worktree_reads_only_what_differs_and_shows_its_own_code(
    find, project, monkeypatch
):
    project.cm("init")
    project.git("worktree", "add", "-q", "../second")
    second = project.machine.folder("second")
    second.write({"shop/refunds.py": "def refund_second():\n    pass"})
    find("refund")
    read, of_files = [], code_chunks.of_files
    monkeypatch.setattr(
        code_chunks, "of_files", lambda *args: read.extend(args[1]) or of_files(*args)
    )
    [found] = relevant(Project.require(second.root), "refund", "", 3)
    assert (found.name, read) == ("refund_second", ["shop/refunds.py"])
    assert find("refund")[0].name == "refundAmount"


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_overlooks_is_seen(find, project, flag):
    find("refund")
    project.git("update-index", flag, "shop/refunds.py")
    project.write({"shop/refunds.py": "def refund_unseen(): ...\n"})
    assert find("refund")[0].name == "refund_unseen"


def test_an_edit_made_while_indexing_does_not_outlive_its_undoing(find, project, monkeypatch):
    of_files = code_chunks.of_files

    def edit_and_read(root, names):
        if len(names) > 1:
            project.write({"shop/refunds.py": "def refund_for_a_moment(): ...\n"})
        return of_files(root, names)

    monkeypatch.setattr(code_chunks, "of_files", edit_and_read)
    find("refund")
    project.git("restore", ".")
    assert find("refund")[0].name == "refundAmount"


def test_secrets_ignored_files_and_links_stay_out(find, project):
    (project.machine.home / "outside.py").write_text("def upload_outside(): pass\n")
    (project.root / "link.py").symlink_to(project.machine.home / "outside.py")
    project.write({".gitignore": "local.py\n", "local.py": "def upload_local(): pass\n"})
    project.write({"up.py": f"def upload():\n    send('{fake_token()}')\n"})
    assert [found.text for found in find("upload")] == ["def upload():\n    send('[REDACTED]')"]
    (index,) = project.machine.store.rglob("code.db")
    assert fake_token()[4:].lower().encode() not in index.read_bytes().lower()


def test_much_code_is_indexed_like_little(project):
    filler = "".join(f"def step_{n}():\n    return {n}\n" for n in range(4000))
    files = {f"bulk/part{n}.py": filler for n in range(9)}
    project.write(files | {"bulk/part4.py": f"{filler}def water_orchids(): ...\n"})
    assert "`bulk/part4.py:8001` water_orchids" in project.cm("brief", "--task", "orchid").stdout


def test_a_word_shared_by_chance_brings_no_code(find, project):
    project.write({"mail.py": "def send():\n    # fix later: should add the customer\n    pass\n"})
    assert [found.path for found in find("Fix the refund amount")] == ["shop/refunds.py"]
    assert find("Add a loyalty scheme that the customer should see") == []


def test_a_source_comes_before_its_wordier_tests(find, project):
    cases = ("of_a_paid_order", "of_an_order_is_not_negative", "is_what_the_order_paid")
    tests = "".join(f"def test_refund_amount_{case}():\n    refundAmount(1)\n" for case in cases)
    project.write({"tests/test_refunds.py": tests})
    assert find("The refund amount of a paid order")[0].path == "shop/refunds.py"
    assert find("Test the refund amount of a paid order")[0].path == "tests/test_refunds.py"


def test_a_programming_error_leaves_the_index_alone(find, project, monkeypatch):
    find("refund")
    read = []
    monkeypatch.setattr(code_chunks, "of_files", lambda _, names: read.extend(names) or [])
    monkeypatch.setattr(code_chunks, "path_of", lambda _: {}["bug"])
    with pytest.raises(KeyError):
        find("refund")
    assert read == []
