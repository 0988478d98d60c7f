"""The gate on the store's commits and pushes, whether cm makes them or a person does."""

from cm_guard.base import layout
from cm_guard.base.config import Settings
from cm_guard.base.finding import Result
from cm_guard.git import objects, pushes
from cm_guard.git.project import Project
from cm_guard.git.runner import Git
from cm_guard.notes.document import Document
from cm_guard.secrets import scan


def outgoing(git: Git, revisions: list[str]) -> Result:
    """Check every file and message of these commits, since each one travels."""
    found = scan.history(git, revisions, _holds_words, messages=True)
    problems = [*found.unchecked, *_unfit(git, revisions[0])]
    fix = "run `cm scan --history --fix`, which takes it out of the saves not yet pushed"
    return Result(found.checked, [f._replace(fix=fix) for f in found.findings], problems)


def pushed(store: Project, lines: str) -> Result:
    """Check a plain `git push`, given what git tells the pre-push hook."""
    revisions = pushes.outgoing(store, lines)
    return outgoing(Git(store.root, foreign=True), revisions) if revisions else Result(0, [])


def staged(store: Project) -> Result:
    found = scan.staged(store, Settings(notes=("*",)))
    return found._replace(unchecked=[*found.unchecked, *_unfit(store.git, "")])


def _holds_words(path: str) -> bool:
    return not path.endswith(f"/{layout.ORIGINS}")


def _unfit(git: Git, revision: str) -> list[str]:
    """Return what must not be in a commit, or in the index: conflict markers, and secrets.md."""
    where = [revision] if revision else ["--cached"]
    listed = git.maybe("grep", "-lz", "-e", "^<<<<<<< ", *where, "--", "contexts") or ""
    marked = [name if revision else f":{name}" for name in listed.split("\0")[:-1]]
    *texts, vault = objects.blobs(git, [*marked, f"{revision}:secrets.md"])
    problems = [
        f"{name.partition(':')[2]}:{line} has a conflict marker; keep one side and save it"
        for name, text in zip(marked, texts, strict=True)
        if (line := Document((text or b"").decode(errors="replace")).conflict_marker)
    ]
    if vault is not None:
        problems.append("secrets.md must stay on this machine; run `git rm --cached secrets.md`")
    return problems
