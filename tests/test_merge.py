import random

import pytest

from cm_guard.base import layout
from cm_guard.notes import context, entries, merge, summaries
from cm_guard.notes.document import Document

BASE = """\
---
name: pay
updated: 2026-01-01
tags: [a]
status: active
---

# Goal
- Refund orders

# Decisions
- Use Postgres for the ledger
- Round half up
  - in cents

# Todo
- [ ] Write the migration
- [ ] Load test
"""


def merged(ours, theirs):
    """Merge two lists of (old, new) replacements in BASE, and check that order doesn't matter."""
    sides = [BASE, BASE]
    for side, edits in enumerate((ours, theirs)):
        for old, new in edits:
            assert old in sides[side]
            sides[side] = sides[side].replace(old, new)
    result = merge.notes(BASE, *sides)
    if "sync conflict" not in result:
        assert len(merge.notes(BASE, *reversed(sides))) == len(result)
    return result


def test_front_matter_merges_by_key():
    result = merged(
        [("2026-01-01", "2026-03-01T10:00:00Z"), ("[a]", "[a, b]")],
        [("2026-01-01", "2026-02-01"), ("[a]", "[c]"), ("active", "done")],
    )
    assert result == BASE.replace("2026-01-01", "2026-03-01T10:00:00Z").replace(
        "[a]", "[b, c]"
    ).replace("active", "done")


def test_additions_ticks_and_deletions_of_both_sides_hold():
    result = merged(
        [("cents\n", "cents\n- Ours\n"), ("[ ] Write", "[x] Write"), ("- [ ] Load test\n", "")],
        [("cents\n", "cents\n  - always\n"), ("migration", "migration today")],
    )
    assert result.endswith(
        "  - in cents\n  - always\n- Ours\n\n# Todo\n- [x] Write the migration today\n"
    )


@pytest.mark.parametrize(
    ("old", "ours", "theirs"),
    [
        ("Refund orders", "Ship v2", "Fix the build"),
        ("Postgres", "MySQL", "SQLite"),
        ("active", "done", "paused"),
    ],
)
def test_rival_changes_are_both_kept_and_labelled(old, ours, theirs):
    result = merged([(old, ours)], [(old, theirs)])
    rivals = [line for line in result.splitlines() if line.startswith("- [sync conflict")]
    assert len(rivals) == 2 and ours in rivals[0] and theirs in rivals[1]
    assert Document(result).front_problem is None


def test_an_edit_outlives_the_deletion_of_its_section():
    todo = BASE[BASE.index("# Todo") :]
    assert merged([(todo, "")], [("Load test", "Load test twice")]).endswith(
        "# Todo\n- [ ] Load test twice\n"
    )


def test_our_line_endings_stay():
    ours = "\ufeff" + BASE.replace("Round", "Always round").replace("\n", "\r\n")
    result = merge.notes(BASE, ours, BASE.rstrip().replace("Load", "Soak"))
    assert result == ours.replace("Load", "Soak")


@pytest.mark.parametrize("seed", range(150))
def test_nothing_that_nobody_deleted_is_lost_and_no_summary_comes_back(seed):
    chance = random.Random(seed)
    written, deleted = set(), set()

    def edit(files):
        note, archive = Document(files[layout.CONTEXT]), files[layout.ARCHIVE]
        for _ in range(chance.randrange(6)):
            key, action = chance.choice(["decisions", "todo", "summary"]), chance.random()
            if action < 0.6:
                written.add(line := f"<line {len(written)}>")
                note = context.with_entries(note, [(key, line)], "en")
            elif action < 0.75:
                note, archive = summaries.roll(
                    note, archive, keep=1, day="2026-01-01", language="en"
                )
            elif action < 0.85:
                note = Document(note.text.replace("[ ]", "[x]", 1))
            elif items := note.items(key):
                item = chance.choice(items)
                deleted.update(line for line in written if line in item.text)
                note = note.without([item])
        return files | {layout.CONTEXT: note.text, layout.ARCHIVE: archive}

    start = {layout.CONTEXT: context.template("a", "b", "c", "2026-01-01", "en")}
    base = edit(edit({layout.ARCHIVE: ""} | start))
    ours, theirs = edit(base), edit(base)
    result = merge.context(base, ours, theirs)
    note, archive = result[layout.CONTEXT], result.get(layout.ARCHIVE, "")
    assert all((note + archive).count(line) == 1 for line in written - deleted)
    for side in (ours, theirs):
        ticked = {line for line in written - deleted if f"[x] {line}" in side[layout.CONTEXT]}
        assert all(f"[x] {line}" in note for line in ticked)


@pytest.mark.parametrize("bullet", ["- ", "• ", "1、"])
def test_a_label_goes_after_any_bullet(bullet):
    base, ours, theirs = (f"# Goal\n{bullet}Ship in {month}\n" for month in ("May", "June", "July"))
    assert f"\n{bullet}[sync conflict 1/2] Ship in June\n" in merge.notes(base, ours, theirs)


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        ("a:\n  b: 0\n  c: 0", "a:\n  b: 1\n  c: 0", "a:\n  b: 0\n  c: 2", "a:\n  b: 1\n  c: 2"),
        ("z: 0", "z: 0\na:\n    name: 1", "z: 0\na:\n    c: 2", "z: 0\na:\n    name: 1\n    c: 2"),
        ("a b: 0\nc.d: 0", "a b: 1\nc.d: 0", "a b: 0\nc.d: 2", "a b: 1\nc.d: 2"),
        ("a:\n  name: 0", "a:\n  name: one", "a:\n  name: two", None),
        ("a: {b: 0, c: 0}", "a: {b: one, c: 0}", "a: {b: 0, c: two}", None),
        ("a:\n- b: 0", "a:\n- b: one", "a:\n- b: two", None),
        ("a: |\n  zero", "a: |\n  one", "a: |\n  two", None),
        ("a: 0", "a: 1 # one", "a: 1 # two", None),
        ("a: 0", "a: [one", "a: [two", None),
    ],
)
def test_nested_front_matter_is_merged_or_labelled(base, ours, theirs, merged):
    text = merge.notes(*(f"---\n{front}\n---\n" for front in (base, ours, theirs)))
    if merged:
        assert text == f"---\n{merged}\n---\n"
    else:
        assert "one" in text and "two" in text and text.count("[sync conflict") == 2


def test_comments_above_the_first_key_are_merged():
    base = "---\n# one\nname: a\n---\n- x\n"
    theirs = base.replace("# one\n", "# one\n# two\n")
    assert merge.notes(base, base + "- y\n", theirs) == theirs + "- y\n"


@pytest.mark.parametrize(
    ("left", "settled"),
    [
        ("1A 1C 2D", "A 1C 2D"),
        ("1A 2D", "A D"),
        ("2X 1C 2D", "X 1C 2D"),
        ("1X 2B 1C 2D", "1X 2B 1C 2D"),
    ],
)
def test_a_label_goes_once_its_rival_is_deleted(left, settled):
    def note(items):
        lines = (f"[sync conflict {i[0]}/2] {i[1]}" if i[1:] else i for i in items.split())
        return "# Decisions\r\n" + "".join(f"- {line}\r\n" for line in lines)

    assert entries.without_lone_labels(note("1A 2B 1C 2D"), note(left)) == note(settled)


@pytest.mark.parametrize(("gives_way", "stays"), [("done", "active"), ("active", "blocked")])
def test_a_status_that_cm_wrote_is_no_rival(gives_way, stays):
    one, other = (f"---\nstatus: {status}\n---\n" for status in (gives_way, stays))
    assert merge.notes("", one, other) == merge.notes("", other, one) == other
