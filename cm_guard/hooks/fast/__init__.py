"""The hot path: hooks that have nothing to do, answered without loading cm."""
