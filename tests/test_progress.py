"""The bar that slow work shows."""

import io
import sys

import pytest

from cm_guard.base import progress


@pytest.mark.parametrize(
    ("terminal", "seconds", "shown"), [(True, 0.3, True), (True, 0.1, False), (False, 9, False)]
)
def test_only_slow_work_on_a_terminal_shows_a_bar(monkeypatch, terminal, seconds, shown):
    screen, now = io.StringIO(), 0
    screen.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(progress.time, "monotonic", lambda: now)
    seen = ""
    for letter in progress.each("Indexing", "abcd"):
        seen += letter
        now += seconds
    assert seen == "abcd"
    drawn = screen.getvalue()
    if shown:
        assert "Indexing:  50%" in drawn
        assert drawn.endswith(" \r") and "\n" not in drawn
    else:
        assert not drawn
