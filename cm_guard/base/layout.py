"""The names of cm's files. The hot path imports this."""

import os

MARKDOWN = (".md", ".mdc", ".mdx", ".markdown")

# In a worktree.
SETTINGS = ".cm/config.yml"
PROJECT_ACKS = ".cm/acks.yml"
CONTEXT_LINK = ".cm/context"
BRIEF = ".cm/brief.md"
IN_USE = ".cm/in-use"
# What that holds while no context can be shown. Its lines are for hooks/prompt.sh.
NOTHING_IN_USE = b"\n\n"
WAITING = ".cm/waiting"
WAITING_SIGN = "cm-waiting.md"
MEMORY = "memory"
HANDOFFS = "memory/handoffs/"

# In a worktree's git directory.
STATE = "cm/state"
WATCH = "cm/watch"
STATE_LOCK = "cm/state-lock"
RECORD = "cm/worktree"
WIRING = "cm/wiring.json"
FIRST_SEEN = "cm/first-seen"

# In the git directory that worktrees share: CM_HOME as `cm init` saw it.
CHOSEN_STORE = "cm/store"
CONTENT_CACHE = "cm/cache"
HINTS = "cm/hints"
TIPS = "cm/tips"
PAST_TIPS = "cm/past-tips"
SURVEY = "cm/survey"
# Held while answers or notes are rewritten. That works without `cm init`, so it is not in `cm/`.
ANSWERS_LOCK = "cm-answers.lock"

# In git's configuration: the Python that serves MCP, if there is one.
MCP_PYTHON = "cm.mcp"
# In git's configuration on Windows: the alias by which an agent runs a hook.
HOOK_ALIAS = "cm-hook"

# In the store's git directory: the format that it has been set up for.
READY = "cm/ready"

# In the store.
VERSION = "cm-store-version"
CURRENT = "current.md"
VAULT = "secrets.md"
LEDGER = ".git/cm/generated"
# Two empty files: `cm sync --auto` is on, and a hook has yet to tell of its failure.
AUTO_SYNC = ".git/cm/auto-sync"
SYNC_FAILED = ".git/cm/sync-failed"
SAVED = "db/saved"
FINISHED = "db/finished"
CAPTURES = "db/recall"

# In the folder of one project.
PROJECT_RECORD = "project.tsv"
RULES_FOLDER = "private+rules"
RULES = "rules.md"
# Stands where a project would, for the rules that hold in all.
USER = "user"

# In the folder of one context, beside any other Markdown.
CONTEXT = "context.md"
ARCHIVE = "archive.md"
ACKS = "acks.yml"
ORIGINS = "origins.tsv"
CONTEXT_RECORD = "record.tsv"
# Those that only cm writes.
TABLES = (ORIGINS, CONTEXT_RECORD)


def is_table(path: str) -> bool:
    """Return whether a path of the store is one of cm's tables, in which no field cues another."""
    return path.rpartition("/")[2] in (*TABLES, PROJECT_RECORD)


def is_context_file(path: str) -> bool:
    """Return whether cm saves the file at this path in a context's folder."""
    hidden = path.startswith(".") or "/." in path or "\\" in path
    return not hidden and (is_markdown(path) or path == ACKS or path in TABLES)


def editable_files(folder: str, inside: str = "") -> list[str]:
    """Return the paths in a context's folder that cm saves and people may edit."""
    try:
        entries = list(os.scandir(f"{folder}/{inside}"))
    except OSError:
        return []
    found = []
    for entry in entries:
        path = inside + entry.name
        if path == CONTEXT:
            found.append(path)
        elif path in TABLES or entry.name.startswith("."):
            continue
        elif entry.is_dir(follow_symlinks=False):
            found += editable_files(folder, f"{path}/")
        elif entry.is_file(follow_symlinks=False) and is_context_file(path):
            found.append(path)
    return found


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN)


def root_handoffs(root: str) -> list[str]:
    """Return the names of the `HANDOFF*.md` files at a worktree's root, in any case."""
    names = (name for name in os.listdir(root) if name[:7].lower() == "handoff")
    return sorted(filter(is_markdown, names))
