"""What holds for any text."""

import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cm_guard import secrets
from cm_guard.secrets import finder, literals
from tests.bench import hostile
from tests.bench.secrets.corpus import Writer
from tests.world import fake_token

PLANTED = [item for item in Writer(seed=3).positives() if secrets.find(item.text)]
SCRAPS = [
    *("password", ": ", "=", "密码是", "token ", "admin / ", "|", "|---|", "\n", "\r\n", " ", '"'),
    *("\\", "\\n", "\u200b", "\ud800", "&quot;", "://a:", "@b", "Harbor#2031", "-p", "mysql ", "`"),
    *("[REDACTED]", "${A_KEY}", "**", "q7ZxW2mK9pLr4TvB", fake_token()),
]
texts = st.lists(st.sampled_from(SCRAPS) | st.text(max_size=5), max_size=30).map("".join)


@given(texts)
def test_redacted_text_is_clean_and_keeps_its_lines(text):
    redacted = secrets.redact(text)
    assert secrets.findings("a.md", redacted) == []
    assert redacted.count("\n") == text.count("\n")
    assert (redacted == text) == (not secrets.findings("a.md", text))


@given(st.sampled_from(PLANTED), texts, texts)
def test_neither_redacted_text_nor_a_finding_holds_the_value(item, before, after):
    text = f"{before}.\n\nAnother matter.\n\n{item.text}\n\n{after}"
    shown = secrets.redact(text) + repr(secrets.findings("a.md", text))
    assert not any(part in shown for part in item.value.split("\n") if len(part) > 5)


@given(st.sampled_from(PLANTED))
def test_a_note_in_json_is_redacted_and_stays_json(item):
    assert item.value not in json.loads(secrets.redact(json.dumps({"note": item.text})))["note"]


def test_a_bom_crlf_and_cutting_into_pieces_change_no_finding(monkeypatch):
    text = "\n\n".join(item.text for item in PLANTED[::3])
    expected = secrets.findings("a.md", text)
    assert secrets.findings("a.md", "\ufeff" + text.replace("\n", "\r\n")) == expected
    monkeypatch.setattr(finder, "_PIECE", 3000)
    assert secrets.findings("a.md", text) == expected


@pytest.mark.parametrize("unit", hostile.NOTES)
def test_one_long_line_of_anything_ends_up_clean(unit):
    assert not secrets.find(secrets.redact(hostile.note(unit, 10_000)))


@pytest.mark.parametrize("unit", ["password:Ab1!", "password:aaaa"])
def test_a_run_of_passwords_is_weighed_as_one(monkeypatch, unit):
    weighed, is_real = [], literals.is_real
    monkeypatch.setattr(literals, "is_real", lambda *a: weighed.append(a[0]) or is_real(*a))
    text = unit * 2000
    assert secrets.redact(text) == "password:[REDACTED]"
    assert sum(map(len, weighed)) < 5 * len(text)


def test_detect_secrets_is_loaded_only_for_a_token_of_its_own_and_opens_no_socket():
    program = """if True:
        import sys
        sys.addaudithook(lambda event, _: event in sys.argv[2:] and sys.exit(event))
        from cm_guard import secrets
        secrets.redact("Token fixed in 3f2a9c1e" + "5b7d" * 8 + ", see ghp_" + "x" * 36)
        secrets.redact(sys.argv[1] + " <!-- pragma: allowlist secret -->")
        assert secrets.find(sys.argv[1]) and "detect_secrets" not in sys.modules
        assert secrets.find(sys.argv[1].replace("ghp_", "AKC"))
        assert "detect_secrets" not in sys.modules
        url = "https://api.softlayer.com/soap/v3/" + (sys.argv[1][4:] * 2)[:64].lower()
        assert secrets.find(url) and "detect_secrets" in sys.modules
    """
    events = ("socket.connect", "socket.getaddrinfo", "socket.sendto")
    subprocess.run([sys.executable, "-c", program, fake_token(), *events], check=True)
