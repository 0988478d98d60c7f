"""Secrets are planted wherever text enters cm, and then looked for wherever it could land."""

import json
import os
import subprocess
import sys
import tomllib

import pytest

from tests.world import fake_token

READERS = (
    *(
        "cat",
        "cat --format json",
        "brief --explain",
        "list",
        "list --all",
        "log",
        "status",
        "check",
    ),
    *("check --format markdown", "stale --format json", "scan --format sarif", "scan --history"),
    *("recall deploy", "brief --task deploy"),
)


class Plot:
    """A project whose every command's output is kept, and the values planted in it."""

    def __init__(self, project):
        self.project, self.said, self.values = project, {}, {}

    def secret(self, where):
        self.values[where] = fake_token(len(self.values) + 100)
        return self.values[where]

    def run(self, *command, **options):
        done = self.project.run(*command, code=None, **options)
        lines = (done.stdout + done.stderr).splitlines()
        if command[0] == "git":
            lines = [line for line in lines if not line.startswith(("Switched", "["))]
        self.said[f"output {len(self.said)} of {command[:2]}"] = "\n".join(lines).encode()

    def cm(self, *words, **options):
        self.run("cm", *words, **options)

    def read_everything(self):
        for reader in READERS:
            self.cm(*reader.split())

    def places(self):
        """Yield the name and the bytes of each output, path, file, link and git object."""
        yield from self.said.items()
        home = self.project.machine.home
        for folder, folders, names in os.walk(home):
            for file in (home / folder / name for name in (*folders, *names)):
                name = str(file.relative_to(home))
                yield name, os.fsencode(file.name)
                if file.is_symlink():
                    yield name, os.fsencode(file.readlink())
                elif file.is_file():
                    yield name, file.read_bytes()
                elif file.name == "objects":
                    every = ("git", "cat-file", "--batch", "--batch-all-objects")
                    yield name, subprocess.check_output(every, cwd=file.parent)

    def found(self, allowed=()):
        """Return where any value is, in any case, even if only its start or its end."""
        return {
            (where, name)
            for name, content in self.places()
            if not name.startswith((".context-mode/secrets.md", *allowed))
            for where, value in self.values.items()
            if any(part.lower().encode() in content.lower() for part in (value[4:16], value[-12:]))
        }


@pytest.fixture
def plot(project):
    project.commit({"src/pay.py": "def deploy_now(): pass\n", "CLAUDE.md": "Run `deploy_now()`.\n"})
    project.cm("init", "--agent", "claude", "--agent", "codex")
    project.cm("save", "--goal", "Ship `deploy_now()`")
    project.machine.folder("notes.git").git("init", "--bare")
    project.cm("sync", "--remote", project.machine.home / "notes.git")
    return Plot(project)


def test_what_is_given_to_a_command(plot):
    for option in ("--goal", "--decision", "--summary", "--todo"):
        plot.cm("save", option, f"deploy with {plot.secret(option)}")
    plot.cm("save", f"--{plot.secret('option')}")
    plot.cm("teach", f"deploy with {plot.secret('rule')}")
    plot.cm("handoff", plot.secret("handoff's name"))
    plot.cm("handoff", "pay", "-", stdin=f"## Objective\ndeploy with {plot.secret('handoff')}")
    for command in ("new", "switch", "restore", "recall", "scan", "ack"):
        plot.cm(command, plot.secret(command))
    plot.cm("brief", "--task", f"deploy with {plot.secret('task')}")
    program = "import sys; print('deploy log line\\n' * 2000, 'error: token', sys.argv[1])"
    plot.cm("run", "--", sys.executable, "-c", program, plot.secret("output"))
    plot.cm("sync")
    plot.read_everything()
    assert not plot.found()


def test_what_is_typed_into_a_file_and_then_fixed(plot):
    project = plot.project
    folder = project.context_file.parent
    for name in ("context.md", "archive.md", "more.md"):
        project.type_in(
            f"- `deploy_now()` in `src/pay.py` uses `{plot.secret(name)}`\n", folder / name
        )
    project.type_in(f"Run `deploy_now({plot.secret('note')})`.\n", project.root / "CLAUDE.md")
    project.type_in(f"token: @{plot.secret('import')}\n", project.root / "CLAUDE.md")
    project.type_in(f"deploy with {plot.secret('brief')}\n", project.root / ".cm/brief.md")
    project.write({"src/pay.py": "def other(): pass\n"})
    plot.run("git", "commit", "-m", "Rename", "src/pay.py")
    plot.run("git", "switch", "-c", "other")
    plot.run("git", "switch", "main")
    event = json.dumps({"hook_event_name": "Stop", "session_id": "1"})
    plot.run("sh", ".git/cm/run", "agent-claude", stdin=event)
    for command in ("save", "clear", "sync", "handoff pay", "init"):
        plot.cm(*command.split())
    plot.read_everything()
    project.cm("scan", "--fix")
    project.cm("sync")
    assert not plot.found()


def test_what_an_agents_settings_hold(project):
    plot, files = Plot(project), (".claude/settings.local.json", ".codex/config.toml")
    settings = {"env": {"FORGE": plot.secret("JSON")}}
    own = f"Log in with {plot.secret('instructions')}"
    toml = f'forge = "{plot.secret("TOML")}"\ndeveloper_instructions = "{own}"\n'
    project.write({files[0]: json.dumps(settings), files[1]: toml})
    plot.cm("init", "--agent", "claude", "--agent", "codex")
    plot.cm("save", "--goal", "Ship")
    plot.cm("status")
    project.git("switch", "-c", "other")
    for branch in ("main", "other", "main"):
        project.git("switch", branch)
        codex = tomllib.loads(project.read(files[1]))
        assert codex["forge"] == plot.values["TOML"]
        assert codex["developer_instructions"] == f"{own}\n\n{project.read('.cm/brief.md')}"
    # A twin is the same file under a second name.
    assert not plot.found((*(f"app/{file}" for file in files), "app/.git/cm/twins/"))
    project.cm("uninstall")
    assert json.loads(project.read(files[0])) == settings


def test_what_the_project_holds(plot):
    """The project's own history keeps these, so only cm's files and output count."""
    project = plot.project
    plot.run("git", "switch", "-c", f"rotate-{plot.secret('branch')}")
    plot.run("git", "remote", "add", "origin", project.machine.home / plot.secret("address"))
    code = f"def deploy_later():\n    return '{plot.secret('code')}'\n"
    project.write({"src/pay.py": code, f"src/{plot.secret('path')}.py": "def deploy(): pass\n"})
    project.git("add", "-A")
    author = f"--author={plot.secret('author')} <a@example.com>"
    plot.run("git", "commit", "-q", author, "-m", f"Use {plot.secret('subject')}")
    for words in (("save", "--goal", "Rotate"), ("handoff", "pay"), ("sync",)):
        plot.cm(*words)
    plot.read_everything()
    gits = ("HEAD", "COMMIT_EDITMSG", "config", "index", "logs", "objects", "refs")
    assert not plot.found(("app/src", *(f"app/.git/{name}" for name in gits)))


def test_nothing_that_a_person_adds_to_the_store_is_pushed(plot):
    project, store = plot.project, plot.project.machine.folder(".context-mode")
    store.git("config", "push.followTags", "true")
    blob = store.git("hash-object", "-w", "--stdin", stdin=plot.secret("blob")).stdout.strip()
    for tag in (
        ("v1", "-m", plot.secret("tag's text")),
        (plot.secret("tag's name"), "-m", "Words"),
        ("v2", blob),
    ):
        store.git("tag", *tag)
        store.git("push", "origin", tag[0], code=1)
    store.git("push", "origin", f"main:{plot.secret('branch')}", code=1)

    path = f"{plot.secret('path')}.md"
    store.write({path: "Words"})
    store.git("add", "-f", path)
    store.git("commit", "-m", "By hand", code=1)
    author = f"--author={plot.secret('author')} <a@example.com>"
    store.git("commit", "--no-verify", author, "-m", plot.secret("message"))
    said = project.cm("sync", code=1).stderr
    assert all(place in said for place in ("(path)", "(author)", "(commit message)"))
    plot.cm("scan", "--history", "--fix")
    project.cm("sync")
    assert not plot.found((".context-mode",))

    store.write({"old.zip": b"PK\0"})
    store.git("add", "-f", "old.zip")
    store.git("commit", "-m", "By hand")
    assert "old.zip" in project.cm("sync", code=2).stderr


def test_nothing_that_is_pasted_into_a_table_is_pushed(plot):
    project, store = plot.project, plot.project.machine.folder(".context-mode")
    folder = project.context_file.parent
    origins = (folder / "origins.tsv").read_text()
    plot.values["password"] = "Harbor" + "#2031xq-Lk9"
    pasted = {
        folder / "origins.tsv": f"token: {plot.secret('origins')}\n".encode(),
        folder / "record.tsv": f"branch\t{plot.secret('record')} ".encode() + b"\xff\n",
        folder.parent / "project.tsv": f"password\t{plot.values['password']}\n".encode(),
    }
    for file, text in pasted.items():
        file.write_bytes(file.read_bytes() + text)
    store.git("add", "-A")
    refused = store.git("commit", "-m", "By hand", code=1)
    store.git("commit", "--no-verify", "-m", "By hand")
    for done in (refused, store.git("push", "origin", "main", code=1), project.cm("sync", code=1)):
        assert all(f"{file.name}:" in done.stderr for file in pasted)
    assert "save it as UTF-8" in project.cm("scan", "--history", "--fix", code=2).stderr
    record = folder / "record.tsv"
    record.write_bytes(record.read_bytes().replace(b"\xff", b""))
    store.git("commit", "--no-verify", "-am", "As UTF-8")
    project.cm("scan", "--history", "--fix")
    project.cm("sync")
    assert not plot.found()
    assert (folder / "origins.tsv").read_text().startswith(origins)


def test_the_vault_does_not_leave_in_an_earlier_commit(plot):
    project, store = plot.project, plot.project.machine.folder(".context-mode")
    store.write({"secrets.md": "plain words that no rule finds\n"})
    store.git("add", "-f", "secrets.md")
    store.git("commit", "-m", "By hand", code=1)
    store.git("commit", "--no-verify", "-m", "By hand")
    store.git("rm", "--cached", "secrets.md")
    store.git("commit", "-m", "Undo")
    assert "secrets.md must stay" in project.cm("sync", code=2).stderr
    project.cm("scan", "--history", "--fix")
    project.cm("sync")
    assert (
        "secrets.md" not in project.machine.folder("notes.git").git("log", "--all", "--stat").stdout
    )
    assert store.read("secrets.md") == "plain words that no rule finds\n"


@pytest.mark.parametrize("table", ["record.tsv", "../project.tsv"])
def test_nothing_that_is_pasted_into_a_table_is_committed(plot, table):
    project = plot.project
    file = project.context_file.parent / table
    before = file.read_text()
    file.write_text(f"{before}note\t{plot.secret(table)}\n")
    project.git("switch", "-c", "other")
    plot.cm("save", "--goal", "A first save commits the project's record")
    project.git("switch", "main")
    plot.cm("save", "--goal", "Go on")
    assert f"{file.name}:" in project.cm("sync", code=1).stderr
    file.write_text(before)
    project.cm("save", "--goal", "Go on")
    project.cm("sync")
    assert not plot.found()
