"""The words by which a task calls for a rule."""

from cm_guard.notes.terms import of

__all__ = ["of"]
