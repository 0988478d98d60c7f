"""The guards and a context's life, in a project, store and home that exist only meanwhile."""

import os
import random
import shlex
import string
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from cm_guard import secrets
from cm_guard.base import atomic, layout, processes
from cm_guard.base.errors import CmError
from cm_guard.contexts.state import Record
from cm_guard.git.runner import Git

_CODE = "class OrderStatus:\n    PAID = 1\n\n\ndef refund(order):\n    return order\n"
_HANDOFF = "# Orders\n\n## Decisions\n- Every state is a member of `OrderStatus`.\n"


def tour() -> Iterator[str]:
    """Yield the lines of the tour: titles, commands after a `$`, and what they printed."""
    with TemporaryDirectory(prefix="cm-demo-") as folder:
        box = _Sandbox(Path(folder).resolve())
        box.set_up()

        yield "1. The context follows the branch"
        yield from box.show("cm", "save", "--goal", "Keep the shop running")
        yield from box.show("git", "switch", "-qc", "refunds")
        yield from box.show("cm", "save", "--goal", "Support partial refunds")
        yield from box.show("git", "switch", "-q", "main")
        yield from box.show("cm", "cat", "--format", "text", most=2)

        yield "2. Secrets are refused"
        token = "gh" + "p_" + "".join(random.choices(string.ascii_letters + string.digits, k=36))
        yield from box.show("cm", "save", "--decision", f"Deploy with {token}", code=1)

        yield "3. A commit that makes a handoff stale is caught"
        atomic.write(box.root / "orders.py", _CODE.partition("\n\n\n")[2])
        yield from box.show("git", "commit", "-qam", "Use events for order state")
        yield from box.show("cm", "stale", code=1)

        yield "4. Every save is a commit, and so is an edit by hand"
        shown = Path(Record(box.root / ".git").context, layout.CONTEXT)
        with shown.open("a", encoding="utf-8", newline="\n") as note:
            note.write("- [ ] Typed in an editor\n")
        yield from box.show("git", "switch", "-q", "refunds")
        yield from box.show("cm", "log")

        yield "5. Work ends with its merge, and its decisions follow the code"
        yield from box.show("cm", "save", "--decision", "Refunds go through the outbox")
        atomic.write(box.root / "refunds.py", "OUTBOX = []\n")
        box.run("git", "add", "refunds.py")
        yield from box.show("git", "commit", "-qm", "Add the outbox")
        yield from box.show("git", "switch", "-q", "main")
        yield from box.show("git", "merge", "-q", "--no-edit", "refunds")
        yield from box.show("git", "switch", "-qc", "retries")
        atomic.write(box.root / "refunds.py", "OUTBOX = []\nTRIES = 3\n")
        yield from box.show("git", "commit", "-qam", "Retry what fails")
        yield "   $ cm brief"
        parts = box.run("cm", "brief").split("\n## ")
        for part in parts:
            if part.startswith(("Project memory", "Where")):
                yield from (f"   {line}" for line in f"## {part}".splitlines())


class _Sandbox:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.root = home / "shop"
        private = ("GIT_", "CM_", "XDG_", "PRE_COMMIT")
        self.env = {key: value for key, value in os.environ.items() if not key.startswith(private)}
        self.env |= {
            "CM_HOME": str(home / "store"),
            "GIT_CONFIG_GLOBAL": str(home / "gitconfig"),
            "GIT_CONFIG_NOSYSTEM": "1",
        }

    def set_up(self) -> None:
        Git(self.home)("version")  # A missing git is reported as it is everywhere else.
        settings = "[user]\nname = Demo\nemail = demo@example.com\n[core]\n"
        atomic.write(self.home / "gitconfig", f"{settings}excludesFile = {os.devnull}\n")
        atomic.write(self.root / "orders.py", _CODE)
        atomic.write(self.root / "memory/handoffs/orders.md", _HANDOFF)
        self.run("git", "init", "-q", "-b", "main")
        self.run("git", "add", "-A")
        self.run("git", "commit", "-qm", "Start the shop")
        self.run("cm", "init")

    def run(self, *command: str, code: int = 0) -> str:
        is_cm = command[0] == "cm"
        program = [sys.executable, "-m", "cm_guard"] if is_cm else [processes.program("git")]
        done = subprocess.run(
            [*program, *command[1:]],
            cwd=self.root,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        if done.returncode != code:
            problem = f"`{' '.join(command[:2])}` failed in the demo: {done.stdout.strip()}"
            raise CmError(problem, fix="please report this")
        return done.stdout.replace(f"{self.home}{os.sep}", "")

    def show(self, *command: str, code: int = 0, most: int | None = None) -> Iterator[str]:
        yield f"   $ {secrets.redact(shlex.join(command))}"
        for line in self.run(*command, code=code).splitlines()[:most]:
            yield f"   {line}".rstrip()
