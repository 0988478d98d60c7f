"""The team's notes under `memory/`: handoffs, taught rules and their index."""

from cm_guard.base.layout import MEMORY

INDEX = f"{MEMORY}/index.md"
PREFERENCES = f"{MEMORY}/preferences/"
RULE_FOLDER = f"{MEMORY}/rules/"
CONVENTIONS = f"{RULE_FOLDER}conventions.md"
# Where `cm teach` puts each kind of rule.
RULE_FILES = {
    "style": f"{RULE_FOLDER}style.md",
    "decision": f"{RULE_FOLDER}decisions.md",
    "convention": CONVENTIONS,
    "preference": f"{PREFERENCES}workflow.md",
}
SCOPES = ("project", "local", "user")


def counts_as(path: str) -> str:
    """Return `rules/style.md` for a rule in `rules/style/`, and any other path as it is."""
    shared = f"{path.rpartition('/')[0]}.md"
    return shared if shared in RULE_FILES.values() else path


def listed_as(path: str) -> str:
    """Return `rules/style/` for a rule in that folder, and any other path as it is."""
    return path if counts_as(path) == path else f"{path.rpartition('/')[0]}/"
