"""The gate on the store's commits and pushes, whether cm makes them or a person does."""

from cm_guard.base import files, layout, paths, stores
from cm_guard.base.finding import Result, sum_up
from cm_guard.git import objects, pushes, versions
from cm_guard.git.project import Project
from cm_guard.git.runner import Git
from cm_guard.notes.document import Document
from cm_guard.secrets import history, scan

_IN_REF = "delete that branch or tag, and make it again without the secret"
_VAULT_STAYS = f"{layout.VAULT} must stay on this machine"


def outgoing(git: Git, revisions: list[str]) -> Result:
    """Check every file, path and message of these commits, since each one travels."""
    git = git.as_sent()
    found = history.of_store(git, revisions)
    problems = [*found.unchecked, *_conflicts(git, revisions[0])]
    fix = "run `cm scan --history --fix`, which takes it out of the saves not yet pushed"
    if commit := with_vault(git, revisions):
        problems.append(f"{_VAULT_STAYS}, and commit {commit[:7]} holds it; {fix}")
    return Result(found.checked, [f._replace(fix=fix) for f in found.findings], problems)


def with_vault(git: Git, revisions: list[str]) -> str:
    """Return one of these commits that wrote secrets.md, if any did."""
    touched = git("rev-list", "--full-history", *revisions, "--", layout.VAULT).split()
    return next((v.commit for v in versions.written(git, touched) if v.path == layout.VAULT), "")


def pushed(store: Project, lines: str, remote: list[str]) -> Result:
    """Check a plain `git push`, given what git tells the pre-push hook."""
    stores.use(store.root)
    git = Git(store.root, foreign=True)
    push = pushes.described(git, lines, remote)
    commits = (outgoing(git, [tip, "--not", *push.known]) for tip in push.tips(git))
    return sum_up([refs(git, push.names, push.objects), *commits])


def refs(git: Git, names: list[str], targets: list[str]) -> Result:
    """Check the names of branches and tags, and the text of the tags among their `targets`."""
    found = [f for name in names for f in history.in_label("(branch or tag)", name, _IN_REF)]
    problems = []
    with objects.Objects(git) as reader:
        while targets:
            held, targets = list(filter(None, reader.stored(targets))), []
            for target in held:
                if target.kind == "tag":
                    # It starts with `object ID`, which may be another tag.
                    first, _, text = files.lenient(target.data).partition("\n")
                    targets.append(first.removeprefix("object "))
                    found += history.in_label("(tag)", text, _IN_REF)
                elif target.kind != "commit":
                    problems.append(f"a tag of a {target.kind} can't be checked; delete that tag")
    return Result(0, found, problems)


def staged(store: Project) -> Result:
    stores.use(store.root)
    changes = versions.staged(store.git)
    changed = [version.path for version in changes if version.is_file]
    checked, found, unchecked = scan.staged(store.git, changes, set(changed), scan.StoreGate())
    parts = {paths.decode_name(part) for path in changed for part in path.split("/")}
    in_paths = [f for part in parts for f in history.in_label("(path)", part, "rename that file")]
    problems = [*unchecked, *_conflicts(store.git, "")]
    if store.git("ls-files", "--", layout.VAULT):
        problems.append(f"{_VAULT_STAYS}; run `git rm --cached {layout.VAULT}`")
    return Result(checked, [*found, *in_paths], problems)


def _conflicts(git: Git, revision: str) -> list[str]:
    """Name each conflict marker in a commit, or in the index."""
    where = [revision] if revision else ["--cached"]
    listed = git.maybe("grep", "-lz", "-e", "^<<<<<<< ", *where, "--", "contexts") or ""
    marked = [name if revision else f":{name}" for name in listed.split("\0")[:-1]]
    texts = objects.blobs(git, marked)
    return [
        f"{name.partition(':')[2]}:{line} has a conflict marker; keep one side and save it"
        for name, text in zip(marked, texts, strict=True)
        if (line := Document((text or b"").decode(errors="replace")).conflict_marker)
    ]
