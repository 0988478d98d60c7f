"""Reading source code: its comments, strings and definitions. Values in, values out."""

from cm_guard.source.outline import Definition, definitions

__all__ = ["Definition", "definitions"]
