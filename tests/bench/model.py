"""20,000 random operations against the model: python -m tests.bench.model [COUNT [FIRST SEED]]."""

import sys
import traceback
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

from tests import model, warm

IN_ONE_WORLD = 400


def report(seed, failure):
    """Print a line for a failed seed, and write its traceback and operations to a file."""
    with NamedTemporaryFile(
        "w", encoding="utf-8", prefix=f"cm-model-{seed}-", suffix=".log", delete=False
    ) as file:
        traceback.print_exception(failure, file=file)
    assertion = (
        str(failure).partition("\n")[0] or traceback.extract_tb(failure.__traceback__)[-1].line
    )
    print(f"seed {seed}: {assertion} (operations in {file.name})", flush=True)


def main(count=20_000, first=100):
    seeds = range(first, first + count // IN_ONE_WORLD)
    lines = passed = 0
    for seed in seeds:
        with TemporaryDirectory(dir=warm.IN_MEMORY) as folder:
            try:
                lines += model.play(Path(folder).resolve(), seed, IN_ONE_WORLD)
            except AssertionError as failure:
                report(seed, failure)
                continue
        passed += 1
        done = passed * IN_ONE_WORLD
        print(f"{done} operations: none of {lines} lines was lost or misplaced", flush=True)
    return 0 if passed == len(seeds) else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:3])))
