"""Exchanging the store's saves with a git remote."""
