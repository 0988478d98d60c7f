"""The names of cm's files. The hot path imports this."""

# In a worktree.
SETTINGS = ".cm/config.yml"
PROJECT_ACKS = ".cm/acks.yml"
CONTEXT_LINK = ".cm/context"
BRIEF = ".cm/brief.md"
IN_USE = ".cm/in-use"
MEMORY = "memory"
HANDOFFS = "memory/handoffs/"

# In a worktree's git directory.
STATE = "cm/state"
STATE_LOCK = "cm/state-lock"
RECORD = "cm/worktree"

# In the git directory that worktrees share: CM_HOME as `cm init` saw it.
CHOSEN_STORE = "cm/store"
CONTENT_CACHE = "cm/cache"
HINTS = "cm/hints"

# In the store.
VERSION = "cm-store-version"
CURRENT = "current.md"
LEDGER = ".git/cm/generated"
SAVED = "db/saved"

# In the folder of one context.
CONTEXT = "context.md"
ARCHIVE = "archive.md"
ORIGINS = "origins.tsv"
ACKS = "acks.yml"
EDITABLE_FILES = (ARCHIVE, CONTEXT, ACKS)
CONTEXT_FILES = (*EDITABLE_FILES, ORIGINS)


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".mdc"))
