"""Are the decisive lines of real tools in the digest? python -m tests.bench.digests FOLDER

The tools, and rtk, are taken from PATH. What they print is kept in FOLDER and used again.
`--tuning` takes the other set, and `--show` prints the digests.
"""

import json
import os
import shutil
import sys
from pathlib import Path

from tests.bench.tools import compilers, linters, others, untouched
from tests.world import Machine

TUNING = compilers.CASES | linters.CASES | others.CASES
OFFLINE = {
    "CHECKPOINT_DISABLE": "1",
    "GOPROXY": "off",
    "GOTOOLCHAIN": "local",
    "NPM_CONFIG_UPDATE_NOTIFIER": "false",
    "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    "RTK_TELEMETRY_DISABLED": "1",
    "RUSTUP_HOME": os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup")),
}
REPLAY = 'cat "$0.out"; cat "$0.err" >&2; exit $1'


def record(machine, name, case):
    """Run the tool, alone and under rtk. rtk's catch-all takes what it has no filter for."""
    project = machine.folder(name)
    project.write(case.files)

    def shell(command):
        return project.run("sh", "-c", command, code=None, env=OFFLINE)

    shell(case.before)
    done = shell(case.command)
    for built in ("build", "out", "target"):
        shutil.rmtree(project.root / built, ignore_errors=True)
    for built in project.root.rglob("*.o"):
        built.unlink()
    rewritten = project.run("rtk", "rewrite", case.command, code=None, env=OFFLINE).stdout.strip()
    peer = shell(rewritten or f"rtk err {case.command}")
    return {
        "out": done.stdout,
        "err": done.stderr,
        "code": done.returncode,
        "rtk": peer.stdout + peer.stderr,
    }


def found(decisive, text, *, within):
    """Count the lines whose place and point stand `within` so many lines of each other."""
    lines = text.splitlines()
    spans = ["\n".join(lines[at : at + within]) for at in range(len(lines))]
    return sum(any(place in s and point in s for s in spans) for place, point in decisive)


def main(folder, cases):
    shutil.rmtree(folder / "home", ignore_errors=True)
    machine = Machine(folder / "home")
    viewer = machine.project("viewer")
    totals = [0] * 6
    print("| Tool | Decisive | cm | rtk | Bytes | cm's | rtk's |\n|---|---|---|---|---|---|---|")
    for name, case in cases.items():
        kept = folder / f"{name}.json"
        if not kept.exists():
            kept.write_text(json.dumps(record(machine, name, case)), "utf-8")
        run = json.loads(kept.read_text("utf-8"))
        viewer.write({f"{name}.out": run["out"], f"{name}.err": run["err"]})
        whole = viewer.run("sh", "-c", REPLAY, name, 0)
        size = len((whole.stdout + whole.stderr).encode())
        digest = viewer.cm("run", "sh", "-c", REPLAY, name, run["code"], code=None).stdout
        # cm must have both on one row. rtk may have them anywhere, since it groups by file.
        ours = found(case.decisive, digest, within=1)
        theirs = found(case.decisive, run["rtk"], within=10**4)
        sizes = size, len(digest.encode()), len(run["rtk"].encode())
        row = [len(case.decisive), ours, theirs, *sizes]
        totals = [total + figure for total, figure in zip(totals, row, strict=True)]
        print(f"| {name} | {' | '.join(map(str, row))} |")
        if "--show" in sys.argv:
            print(digest)
    print(f"| all | {' | '.join(map(str, totals))} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), TUNING if "--tuning" in sys.argv else untouched.CASES)
