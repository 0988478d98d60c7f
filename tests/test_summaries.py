import pytest
from hypothesis import given
from hypothesis import strategies as st

from cm_guard.notes import prohibitions, summaries
from cm_guard.notes.document import Document


def roll(text, archive="", keep=1, day="2027-01-01"):
    return summaries.roll(Document(text), archive, keep=keep, day=day, language="en")


def texts(note, key):
    return [item.text for item in note.items(key)]


@pytest.mark.parametrize(
    "sentence",
    [
        "We must not call the old API.",
        "Never use floats for money.",
        "**Do not** edit the lock file.",
        "Rule: don’t rebase main.",
        "You can't use Redis here.",
        "Global state isn't allowed.",
        "No new dependencies are allowed.",
        "[ ] never push to main",
        "禁止直接修改生产配置。",
        "这个模块不允许引入 ORM。",
        "不能提交到 main。",
        "别动 orders 表。",
        "上线前，千万别改配置。",
    ],
)
def test_a_prohibition_is_found_among_other_sentences(sentence):
    assert prohibitions.find(f"It works. {sentence}\n\nAll is well.") == [sentence]


@pytest.mark.parametrize(
    "text",
    [
        "I don't know why.",
        "The hook never fires.",
        "Never tested on macOS.",
        "别的都好。别人改了级别和别名。别忘了发布。",
        "不得不重写。要不要重试？",
    ],
)
def test_a_remark_forbids_nothing(text):
    assert prohibitions.find(text) == []


def test_a_prohibition_keeps_its_list_and_leaves_other_entries():
    assert prohibitions.find("Did this\n- ran tests\n- never use eval\n- left") == [
        "never use eval"
    ]
    assert prohibitions.find("Never touch:\n- a.py\n- b.py") == ["Never touch: a.py; b.py"]


def test_a_prohibition_moves_to_the_constraints_once():
    summaries = (
        "- Did a. Never use eval.\n- 改完了。禁止改表。never use eval\n- Latest. Do not stop.\n"
    )
    note, _ = roll(f"# Constraints\n- 禁止改表\n# Summary\n{summaries}")
    assert texts(note, "constraints") == ["禁止改表", "Never use eval."]
    assert texts(note, "summary") == ["Latest. Do not stop."]


def test_a_moved_prohibition_keeps_its_pragma():
    line = "Never use `abc123`. It is an example. <!-- pragma: allowlist secret -->"
    note, _ = roll(f"# Summary\n- {line}\n- Latest\n")
    assert texts(note, "constraints") == [line]


def test_a_sub_heading_stays_with_its_summaries():
    note, archive = roll("# Summary\n## Monday\nFirst\n\nSecond\n## Tuesday\n- Third\n")
    assert note.text == "# Summary\n\n## Tuesday\n- Third\n"
    assert summaries.gists(summaries.latest_batches(archive, 5), 5) == ["First", "Second"]


@given(
    st.lists(st.text("ab 退.`#-\n", min_size=1).filter(str.strip), max_size=8), st.integers(0, 4)
)
def test_every_summary_is_in_the_context_or_the_archive(written, keep):
    note, archive = Document("# Goal\n- g\n# Summary\n"), ""
    lines = []
    for summary in written:
        note = note.with_item("summary", f"s {summary}")
        lines += [line for line in note.lines if line not in lines]
        note, archive = summaries.roll(note, archive, keep=keep, day="2027-01-01", language="en")
    assert all(line in note.text + archive for line in lines)
    assert texts(note, "goal") == ["g"]


def test_a_gist_is_one_line_with_the_names():
    filler = "We tried many things that day and few of them worked. " * 5
    summary = (
        f"Reworked refunds. {filler}\nSee src/pay/api.py, OrderStatus and `retry()`, max_tries."
    )
    names = "src/pay/api.py, OrderStatus, `retry()`, max_tries"
    assert summaries.gist(summary) == f"Reworked refunds. … ({names})"
    assert summaries.gist("重构退款。" + "试了很多办法。" * 20 + "改了pay.py和OrderStatus") == (
        "重构退款。 … (pay.py, OrderStatus)"
    )


def test_digests_are_the_latest_and_stop_at_a_clear():
    _, archive = roll("# Summary\n- a\n- b\n")
    _, archive = roll("# Summary\n- b\n", archive, keep=0)
    _, archive = roll("# Summary\n- c\n- d\n", archive)
    _, archive = roll("# Summary\n- d\n- e\n- f\n", archive, day="2027-01-02")
    assert summaries.gists(summaries.latest_batches(archive, 9), 9) == ["c", "d", "e"]
    assert summaries.gists(summaries.latest_batches(archive, 1), 1) == ["e"]
