"""2,000 `kill -9`s of saves, checkouts, syncs and upgrades.

python -m tests.bench.kills [COUNT [SEED]]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests import kills, warm
from tests.test_store_format import survive_an_upgrade
from tests.world import Machine

IN_ONE_WORLD = 32
UPGRADES_IN_BETWEEN = 8

if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 2000
    killer, lines = kills.Killer(seed=int(sys.argv[2]) if sys.argv[2:] else 2), 0
    while killer.landed < count:
        with TemporaryDirectory(dir=warm.IN_MEMORY) as name:
            folder = Path(name).resolve()
            lines += kills.survive(folder, killer, IN_ONE_WORLD)
            for number in range(UPGRADES_IN_BETWEEN):
                survive_an_upgrade(Machine(folder / str(number)), killer)
        print(
            f"{killer.landed} kills: each next command succeeded, with all {lines} lines",
            flush=True,
        )
