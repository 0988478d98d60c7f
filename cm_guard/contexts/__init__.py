"""Which context a worktree uses, and the files that show it. The hot path imports this."""
