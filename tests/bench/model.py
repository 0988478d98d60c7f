"""20,000 random operations against the model: python -m tests.bench.model [COUNT [FIRST SEED]]."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests import model, warm

IN_ONE_WORLD = 400

if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 20_000
    first = int(sys.argv[2]) if sys.argv[2:] else 100
    lines = 0
    for world in range(count // IN_ONE_WORLD):
        with TemporaryDirectory(dir=warm.IN_MEMORY) as folder:
            lines += model.play(Path(folder).resolve(), first + world, IN_ONE_WORLD)
        done = (world + 1) * IN_ONE_WORLD
        print(f"{done} operations: none of {lines} lines was lost or misplaced", flush=True)
