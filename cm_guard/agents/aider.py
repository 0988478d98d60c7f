"""aider: its settings name the brief itself, in full, since aider may start in any folder."""

from cm_guard.agents.model import Agent, Setting
from cm_guard.base import layout

_SETTINGS = ".aider.conf.yml"

AGENT = Agent(
    signs=[_SETTINGS, ".aiderignore", ".aider.chat.history.md"],
    settings=lambda project: [
        Setting(_SETTINGS, ("read",), [str(project.root / layout.BRIEF)], default=[]),
        # Without this, aider commits with `--no-verify`.
        Setting(_SETTINGS, ("git-commit-verify",), True),
    ],
)
