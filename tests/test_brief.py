import shutil

import pytest

from tests.world import fake_token

CONTEXT = ".cm/context/context.md"


def test_layers_come_in_order_and_the_same_in_every_clone(guarded, machine):
    guarded.cm("teach", "Use type hints")
    guarded.cm("teach", "--kind", "convention", "Refund handlers live in src/refunds")
    guarded.commit({})
    saves = ("save", "--goal", "Partial refunds", "--decision", "Use Decimal")
    guarded.cm(*saves)
    text = guarded.cm("brief").stdout
    places = [text.index(words) for words in ("type hints", "Refund handlers", "Use Decimal")]
    assert places == sorted(places)
    assert text.endswith("- Partial refunds\n")
    assert text == guarded.read(".cm/brief.md")

    other = machine.clone(guarded, "elsewhere")
    other.cm(*saves, env={"CM_HOME": str(machine.home / "second")})
    assert other.read(".cm/brief.md") == text

    guarded.cm("save", "--progress", "Half done")
    assert guarded.read(".cm/brief.md").startswith(text.partition("Use Decimal")[0])


def test_a_branch_gets_the_default_contexts_constraints_and_decisions_and_no_more(guarded):
    guarded.cm("save", "--constraint", "Python 3.11 only", "--decision", "Use Decimal")
    guarded.cm("save", "--goal", "Main's own goal", "--todo", "Main's own chore")
    guarded.git("switch", "-c", "work")
    text = guarded.read(".cm/brief.md")
    assert "Python 3.11 only" in text and "Main's own" not in text
    assert "### Decisions inherited from main\n- Use Decimal\n" in text


def test_rules_load_when_called_for(guarded):
    guarded.write(
        {
            "memory/preferences/talk.md": "\ufeff- Plan first\r\n",
            "memory/rules/decisions.md": "- When RAM is low: cache in process\n- 退款走异步队列\n",
            "memory/rules/conventions.md": "- Migrations are numbered\n- Never push to trunk\n",
            "memory/deploy.md": "# Deploying\nRun the blue script.\n",
        }
    )
    every = ("Plan first", "Never push", "in process", "异步队列", "numbered", "blue script")

    def loaded(*options):
        text = guarded.cm("brief", *options).stdout
        return [words for words in every[2:] if words in text and all(w in text for w in every[:2])]

    assert loaded() == []
    assert "`memory/rules/decisions.md`" in guarded.read(".cm/brief.md")
    assert loaded("--task", "add caching") == ["in process"]
    assert loaded("--task", "支持部分退款") == ["异步队列"]
    assert loaded("--load", "deploy", "--load", "convention") == ["numbered", "blue script"]
    assert loaded("--phase", "review") == ["in process", "异步队列", "numbered"]
    assert "no note called" in guarded.cm("brief", "--load", "nothing", code=2).stderr


def test_a_teammate_gets_the_branchs_handoff(guarded, machine):
    guarded.git("switch", "-c", "feature/pay")
    guarded.cm("save", "--goal", "Partial refunds", "--decision", "Use Decimal")
    guarded.cm("handoff", "refunds")
    assert guarded.read(".cm/brief.md").count("Use Decimal") == 1
    guarded.commit({})
    mate = machine.clone(guarded, "mate")
    text = mate.cm("brief", env={"CM_HOME": str(machine.home / "second")}).stdout
    assert "Use Decimal" in text and text.endswith("- Partial refunds\n")


def test_the_goal_stands_once(guarded):
    guarded.cm("save", "--goal", "Partial refunds", "--decision", "Use Decimal")
    guarded.cm("handoff", "refunds")
    assert guarded.read(".cm/brief.md").count("Partial refunds") == 1
    assert "taking over" not in guarded.read(".cm/brief.md")


@pytest.mark.parametrize("elsewhere", [False, True])
def test_a_handoff_does_not_bring_back_what_its_context_has_revised(guarded, elsewhere):
    guarded.git("switch", "-c", "pay")
    saves = ("--goal=Old goal", "--decision=Use Redis", "--constraint=No Rust", "--todo=Port it")
    guarded.cm("save", *saves, "--decision=Typed away")
    guarded.cm("handoff", "pay")
    guarded.type_in(
        "\n## Decisions\n- Added by a person\n", guarded.root / "memory/handoffs/pay.md"
    )
    if elsewhere:
        shutil.rmtree(guarded.root / ".git/cm/handoffs")
    else:
        guarded.write({CONTEXT: guarded.read(CONTEXT).replace("- Typed away\n", "")})
    revisions = ("--replace", "Redis", "Use Valkey", "--drop=Rust", "--done=Port", "--goal=New")
    guarded.cm("save", *revisions)
    text = guarded.read(".cm/brief.md")
    assert [old for old in ("Old goal", "Redis", "Rust", "[ ] Port") if old in text] == []
    assert ("Typed away" in text) == elsewhere
    assert "Added by a person" in text and "Use Valkey" in text
    guarded.cm("handoff", "pay")
    text = guarded.read("memory/handoffs/pay.md")
    assert [old for old in ("Old goal", "Redis", "Rust", "[ ] Port") if old in text] == []
    assert "Added by a person" in text and "Use Valkey" in text and "- New\n" in text


def test_rolled_out_summaries_show_as_digests_until_a_clear(guarded):
    guarded.write({".cm/config.yml": "summary_threshold: 9\nsummary_window: 1\nsummary_overlap: 1"})
    story = "We looked at many things on that day. " * 4
    guarded.cm("save", *(f"--summary=Day {n}. {story}See f{n}.py." for n in range(3)))
    text = guarded.read(".cm/brief.md")
    assert "Day 0" not in text and "- Day 1. … (f1.py)" in text and f"Day 2. {story}" in text
    assert f"Day 0. {story}" in guarded.read(".cm/context/archive.md")
    assert "`.cm/context/archive.md`" in text
    guarded.cm("clear")
    assert "Day" not in guarded.read(".cm/brief.md")


def test_secrets_are_redacted_and_a_pragma_still_holds(guarded):
    allowed = (
        f"- Example {fake_token(1)} <!-- pragma: allowlist secret -->\n"
        f"<!-- pragma: allowlist nextline secret -->\n- Example {fake_token(2)}\n"
    )
    guarded.write({CONTEXT: f"{allowed}- Key {fake_token(3)}\n", "memory/style.md": fake_token(4)})
    done = guarded.cm("brief", "--load", "style", "--task", f"rotate {fake_token(5)}")
    assert allowed in done.stdout
    assert not any(fake_token(n) in done.stdout + done.stderr for n in (3, 4, 5))
    guarded.cm("scan", "-", stdin=done.stdout)


def test_a_stale_line_is_marked(guarded):
    guarded.commit({"src/status.py": "class OrderStatus:\n    pass\n"})
    guarded.cm("save", "--decision", "Extend `OrderStatus` in `src/status.py`", "--todo", "Ship")
    guarded.commit({"src/status.py": "class State:\n    pass\n"})
    text = guarded.read(".cm/brief.md")
    assert "`src/status.py` [STALE: " in text and text.count("STALE") == 1


def test_what_cannot_be_read_is_named_and_not_followed(guarded):
    guarded.write({"memory/rules/style.md": "- 规则".encode("gbk"), ".env": "- private words\n"})
    (guarded.root / "memory/rules/my-style.md").symlink_to("../../.env")
    text = guarded.cm("brief").stdout
    assert "`memory/rules/my-style.md`, `memory/rules/style.md`" in text
    assert "private words" not in text


def test_a_task_brings_code_and_the_options_say_their_part(guarded):
    guarded.commit({"src/pay.py": "def refund_order(order):\n    return order.total\n"})
    guarded.cm("save", "--goal", "Partial refunds")
    done = guarded.cm("brief", "--task", "refund an order", "--check-in", "--explain")
    assert "def refund_order" in done.stdout and "restate the goal" in done.stdout
    assert done.stdout.endswith("- Partial refunds\n")
    assert "Standing rules" in done.stderr and "Total" in done.stderr
    assert "def refund_order" not in guarded.read(".cm/brief.md")
    done = guarded.cm("brief", "--budget", "5")
    assert "Partial refunds" in done.stdout and "alone exceed" in done.stderr


def test_a_commit_cannot_vouch_for_a_secret(guarded):
    token = fake_token()
    guarded.git("switch", "-c", "x")
    for subject in ("Start", f"Rotate {token} # pragma: allowlist secret"):
        guarded.git("commit", "--allow-empty", "-m", subject)
    assert "Rotate [REDACTED]" in guarded.read(".cm/brief.md")
    assert token not in guarded.cm("brief").stdout
