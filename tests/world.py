"""Real git repositories under a private home, driven as a user would. Benchmarks use it too."""

import json
import os
import random
import shutil
import string
import subprocess
import sys
from pathlib import Path

from cm_guard.base import context_link
from cm_guard.contexts.state import Record
from cm_guard.store.context import Context

REPOSITORY = Path(__file__).parent.parent
BIN = Path(sys.executable).parent


def fake_token(seed=0):
    """Return a GitHub-shaped token, built here so that none stands in the repository."""
    alphabet = string.ascii_letters + string.digits
    return "gh" + "p_" + "".join(random.Random(seed).choices(alphabet, k=36))


def _text(printed):
    return printed.decode(errors="replace").replace("\r\n", "\n").replace("\r", "\n")


class Machine:
    """One person's computer: a home with its own git settings and store."""

    def __init__(self, home):
        self.home = home
        # Runs in each new process, before its command.
        self.restrict = None
        self.store = home / ".context-mode"
        home.mkdir(parents=True)
        (home / ".gitconfig").write_text(
            "[user]\nname = Test Author\nemail = test@example.com\n[init]\ndefaultBranch = main\n",
            encoding="utf-8",
        )
        private = ("GIT_", "CM_", "XDG_", "GITHUB_", "GH_", "PRE_COMMIT", "VISUAL", "EDITOR")
        self.env = {key: value for key, value in os.environ.items() if not key.startswith(private)}
        # Users run compiled modules, and without them each command takes twice as long.
        self.env.pop("PYTHONDONTWRITEBYTECODE", None)
        self.env |= {"HOME": str(home), "USERPROFILE": str(home), "GIT_CONFIG_NOSYSTEM": "1"}
        self.env["PATH"] = f"{BIN}{os.pathsep}{os.environ['PATH']}"

    def folder(self, name):
        (self.home / name).mkdir(parents=True, exist_ok=True)
        return Project(self, self.home / name)

    def project(self, name="app", *init_options):
        """Return a new repository with one commit, and without `cm init`."""
        project = self.folder(name)
        project.git("init", "-q", *init_options)
        project.commit({"README.md": f"# {name}\n"}, "Start")
        return project

    def clone(self, source, name, *options):
        self.folder(".").git("clone", "-q", *options, f"file://{source.root.as_posix()}", name)
        return Project(self, self.home / name)


class Project:
    """A folder to run commands in. Each must exit with `code`, unless that is None."""

    def __init__(self, machine, root):
        self.machine = machine
        self.root = root

    def run(self, *command, code=0, stdin="", env=None):
        env = self.machine.env | (env or {})
        program, *args = map(str, command)
        if os.name == "nt":  # It would search this process's PATH.
            program = shutil.which(program, path=env["PATH"]) or program
        done = subprocess.run(
            [program, *args],
            cwd=self.root,
            env=env,
            input=stdin.encode(errors="replace"),
            capture_output=True,
            preexec_fn=self.machine.restrict,
        )
        done.stdout, done.stderr = _text(done.stdout), _text(done.stderr)
        assert "Traceback (most" not in done.stderr or command[1:2] == ("run",), done.stderr
        assert code in (None, done.returncode), (command, done.returncode, done.stdout, done.stderr)
        return done

    def git(self, *args, **options):
        return self.run("git", *args, **options)

    def cm(self, *args, **options):
        return self.run("cm", *args, **options)

    def findings(self, *args, **options):
        done = self.cm(*args, "--format", "json", code=None, **options)
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)["findings"]

    def write(self, files):
        """Write text or bytes to each path; None deletes it."""
        for path, content in files.items():
            file = self.root / path
            if content is None:
                file.unlink()
                continue
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def commit(self, files, message="Change", *, date=None):
        """Write and commit files, and return the commit's id."""
        self.write(files)
        self.git("add", "-A")
        dates = {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date} if date else None
        self.git("commit", "-q", "--allow-empty", "-m", message, env=dates)
        return self.git("rev-parse", "HEAD").stdout.strip()

    @property
    def context_file(self):
        """The real file behind the worktree's link, or where none can be made, the one in use."""
        if (self.machine.restrict or os.name == "nt") and not context_link.target(self.root):
            git_dir = self.git("rev-parse", "--absolute-git-dir").stdout.strip()
            return Path(Record(git_dir).context, "context.md")
        return (self.root / ".cm/context/context.md").resolve()

    @property
    def shown(self):
        """The name of the context that the link leads to, with no cm command to correct it."""
        return Context(self.context_file.parent).name

    def type_in(self, text, file=None):
        """Append to a context as an editor would."""
        with (file or self.context_file).open("a", encoding="utf-8", newline="") as note:
            note.write(text)

    def section(self, key):
        return json.loads(self.cm("cat", "--format", "json").stdout)["sections"][key]

    def store_git(self, *args, **options):
        return self.git("-C", self.machine.store, *args, **options)
