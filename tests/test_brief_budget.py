"""What holds for any notes and any budget."""

import re
import tempfile
from pathlib import Path
from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from cm_guard import brief
from cm_guard.base import tokens
from cm_guard.base.config import Settings
from cm_guard.brief import phases
from cm_guard.git.runner import Git
from cm_guard.memory.work import Work
from cm_guard.store.context import Context
from tests.world import fake_token

FILLER = ["We changed the parser.", "重写了解析器。", "See `src/a.py` for how it works now.", "Ok."]
FORBIDDING = ["Never use lib{}.", "We must not call f{}.", "禁止修改表{}。"]
HEADINGS = ["Decisions", "Constraints", "Progress", "对话摘要", "Todo", "Odd notes", ""]

entries = st.lists(
    st.tuples(
        st.sampled_from(["- ", "1. ", "\n"]),
        st.sampled_from(FILLER),
        st.sampled_from([0, 1, 3, 40]),
        st.sampled_from([*FORBIDDING, "", "", ""]),
    ),
    max_size=8,
)


def compose(files, **options):
    """Return the brief of a worktree that holds these files, and no stale line."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        for path, text in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(text.encode())
        work = Work(
            project=SimpleNamespace(git=Git(root), head=None, root=root),
            settings=Settings(),
            branch="work",
            context=Context(root / ".cm/context"),
            default=Context(root / "default"),
        )
        return brief.compose(work, lambda notes: {}, **options)


@settings(max_examples=150)
@given(
    st.lists(st.tuples(st.sampled_from(HEADINGS), entries), max_size=6),
    entries,
    entries,
    st.sampled_from([1, 30]),
    st.integers(1, 2500),
    st.sampled_from(list(phases.SHARES)),
    st.sampled_from(["\n", "\r\n"]),
)
def test_essentials_stay_and_the_rest_can_be_found(
    sections, style, standing, goals, budget, phase, newline
):
    written, essential = [], []

    def listing(path, rows, always=False):
        lines = []
        for bullet, filler, count, rule in rows:
            rule = rule.format(len(written))
            text = " ".join(
                filter(None, [f"Entry {len(written)}.", *[filler] * count, rule, "End."])
            )
            written.append((path, text))
            essential.append(text if always else rule)
            lines.append(f"{bullet}{text}\n")
        return "".join(lines)

    goal, own = " ".join(["Ship partial refunds."] * goals), ".cm/context/context.md"
    context = "".join(
        f"# {heading}\n" * bool(heading) + listing(own, rows, heading == "Constraints")
        for heading, rows in sections
    )
    files = {
        own: f"{context}# Goal\n{goal}\n",
        "memory/rules/style.md": listing("memory/rules/style.md", style),
        "default/context.md": "# Constraints\n" + listing("", standing, always=True),
    }
    files = {path: text.replace("\n", newline) for path, text in files.items()}
    made = compose(files, budget=budget, phase=phase)

    assert made.text.endswith(f"\n{goal}\n")
    assert [text for text in essential if text not in made.text] == []
    left_out = made.text.partition("## Left out")[2]
    assert all(text in made.text or f"{path}`" in left_out for path, text in written)
    assert (tokens.estimate(made.text) > budget) == made.over == ("alone exceed" in left_out)
    if tokens.estimate(compose(files, budget=10**6, phase=phase).text) <= budget * 0.93:
        assert not left_out


@settings(max_examples=30)
@given(st.integers(120, 420))
def test_no_cut_shows_part_of_a_secret(budget):
    line = " ".join(f"then {fake_token(n)}" for n in range(80))
    text = compose({".cm/context/context.md": line}, budget=budget).text
    assert not re.search(r"gh" + r"p_|[A-Za-z0-9]{16}", text)


def test_one_long_paragraph_fills_the_budget():
    made = compose({".cm/context/context.md": "The parser is done. " * 2000 + "Never use eval."})
    assert 1700 < tokens.estimate(made.text) <= 2000
    assert "Never use eval." in made.text


def test_a_change_of_mind_that_names_no_subject_stays_with_what_it_may_reverse():
    others = "".join(f"- Table number {n} gets an index\n" for n in range(200))
    context = f"# Decisions\n- Never use Redis\n- That is fine after all\n{others}"
    text = compose({".cm/context/context.md": context}, budget=500).text
    assert "- Never use Redis\n- That is fine after all\n" in text


def test_no_section_crowds_out_another():
    def many(name):
        return f"# {name}\n" + "".join(f"- {name} number {n} of this work\n" for n in range(900))

    context = many("Decisions") + many("Progress") + many("Todo")
    text = compose({".cm/context/context.md": context, "memory/rules/style.md": many("Rule")}).text
    for wanted in ("Decisions number 899", "Progress number 899", "Todo number 0", "Rule number 0"):
        assert wanted in text


def test_older_summaries_become_digests_before_they_go():
    story = "We looked at many things on that day. " * 60
    context = "# Summary\n" + "".join(f"- Day {n}. {story}See f{n}.py.\n" for n in range(8))
    text = compose({".cm/context/context.md": context}).text
    assert f"Day 7. {story}" in text
    assert "- Day 0. … (f0.py)" in text


def test_a_list_of_forbidden_things_stays_with_its_lead():
    context = "# Progress\nNever touch these:\n- a.py\n- b.py\n\nFiller.\n# Don'ts\n- tabs\n"
    text = compose({".cm/context/context.md": context}, budget=1).text
    assert "a.py" in text and "b.py" in text and "### Don'ts\n- tabs" in text
    assert "Filler" not in text


def test_review_gives_the_rules_more_room():
    files = {
        ".cm/context/context.md": "# Decisions\n" + "- We chose one more thing\n" * 900,
        "memory/rules/style.md": "".join(f"- Follow rule {n}\n" for n in range(900)),
    }
    build, review = (compose(files, phase=p).text.count("Follow") for p in ("build", "review"))
    assert review > 1.5 * build > 0


def test_the_index_gives_all_but_its_bare_links():
    index = "* [Style](style.md)\n- [Pay](pay.md): ask Mei first\n- [ ] Rotate the logs\n"
    text = compose({".cm/context/context.md": "", "memory/index.md": index}).text
    assert "ask Mei first" in text and "Rotate the logs" in text and "[Style]" not in text


def test_a_shortened_summary_keeps_its_bold_start():
    context = f"# Summary\n- **Parser** redone. {'More words. ' * 400}\n- {'Later. ' * 900}\n"
    assert "\n- **Parser** redone." in compose({".cm/context/context.md": context}, budget=300).text
