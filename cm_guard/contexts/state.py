"""What cm remembers of a worktree: a `State` that can be deleted, and a `Record` that lasts.

The hot path imports this, which is why these are plain classes.
"""

import os

from cm_guard.base import atomic, cache, layout

# Raise one when a field of its class changes meaning. A file of another version is not read.
STATE_VERSION = 4
RECORD_VERSION = 2
# What hooks/fast/last_part.py needs: the question for git, the room in bytes or -1 if it must leave
# the brief alone, the file that sums up merged work and the same of merged handoffs, the secret
# rules' anchors, and texts with no secret.
ForStanding = tuple[tuple[list[str], list[str], int], int, str, str, list[str], set[str]]
NO_STANDING: ForStanding = (([], [], 0), -1, "", "", [], set())


class View:
    """What a worktree shows: the link to its context, and the generated files."""

    home: str  # the store
    project: str  # the folder of the project's contexts
    context: str  # the folder of the context
    chosen: bool  # by `cm switch`, and not by the branch
    own: str  # the folder of the context that it would have without that
    waiting: str  # the folder where this clone's saves from a sandbox would wait
    branch: str | None  # its tag
    commit: str | None
    stored: list[str]  # the store's files that went into the brief, and the agents' settings
    sources: list[object]  # what `view.sources` gave before the brief was made
    inherited: dict[str, bytes]  # for the files of other contexts, what `heirs.passed_on` gave
    files: dict[str, bytes]  # generated files, by their path from the root
    copies: list[str]  # those of them that only repeat something, for an agent or a shell
    # Those that hold the user's settings too, each with the brief as it stands there. Settings
    # may hold keys, so a view that has been shown keeps only this part, and b"" in `files`.
    shared: dict[str, bytes]
    standing: ForStanding
    remark: str  # what to say on arriving here

    def __init__(self, **fields: object) -> None:
        vars(self).update(fields)

    @classmethod
    def restored(cls, fields: object) -> "View | None":
        """Return the view that was cached as these fields, if each is there and has its type."""
        kinds = cls.__annotations__
        if not isinstance(fields, dict) or fields.keys() != kinds.keys():
            return None
        return cls(**fields) if all(cache.fits(fields[k], kinds[k]) for k in kinds) else None


class State:
    """A worktree's cache. Hold `lock` to change it. A damaged field is loaded as empty."""

    def __init__(self, git_dir: atomic.StrPath) -> None:
        self.git_dir = git_dir
        kept = cache.load(f"{git_dir}/{layout.STATE}")
        self.is_loaded = kept.get("version") == STATE_VERSION
        if not self.is_loaded:
            kept = {}
        self.shown = View.restored(kept.get("shown"))
        # For each recent branch's tag, the fields of its own context's latest view.
        self.views = cache.checked(kept.get("views"), dict[str, object])
        # For each recent commit, what stale_marks.py found there.
        # Another version of cm has other rules.
        is_ours = kept.get("by") == cache.installation()
        self.marks = cache.checked(is_ours and kept.get("marks"), dict[str, object])
        # What else may be guarded than the names say, and when: see hooks/fast/reach.py.
        reach = cache.checked(kept.get("reach"), tuple[str, bytes, str, str])
        self.reach = reach or ("", b"", "", "")
        # A checksum of the guarded paths, which changes when a note comes or goes.
        self.guarded = cache.checked(kept.get("guarded"), bytes)
        # The commit being made, if pre-commit found that it breaks no note.
        self.harmless = cache.checked(kept.get("harmless"), str)

    def save(self, *, if_changed: bool = False) -> None:
        """Write the state, after the record of what it shows."""
        file = f"{self.git_dir}/{layout.STATE}"
        shown = vars(self.shown) if self.shown else None
        fields = vars(self) | {"version": STATE_VERSION, "by": cache.installation(), "shown": shown}
        del fields["git_dir"], fields["is_loaded"]
        if if_changed and fields == cache.load(file) and Record(self.git_dir).context:
            return
        # A crash between the two writes must leave no state that contradicts the record.
        if os.path.lexists(file):
            atomic.remove(file)
        if self.shown:
            Record.write(self.git_dir, self.shown)
        cache.dump(file, fields)


class Record:
    """What must be known of the last view when no cache is left. Empty before the first one.

    It is a text file with a line `KEY VALUE` for each field.
    """

    def __init__(self, git_dir: atomic.StrPath) -> None:
        lines = os.fsdecode(cache.content(f"{git_dir}/{layout.RECORD}")).split("\n")
        fields = {key: value for key, _, value in (line.partition(" ") for line in lines)}
        if fields.get("version") != str(RECORD_VERSION):
            fields = {}
        self.home = fields.get("home", "")
        self.project = fields.get("project", "")
        self.context = fields.get("context", "")
        self.own = fields.get("own", "")
        self.chosen = fields.get("chosen") == "yes"
        self.branch = fields.get("branch") or None
        self.commit = fields.get("commit") or None
        # The files that `cm uninstall` removes. cm names them, and puts no space in a name.
        self.generated = fields.get("generated", "").split()

    @staticmethod
    def write(git_dir: atomic.StrPath, view: View) -> None:
        # A file that also holds the user's settings is not among the copies, and stays.
        generated = [path for path in view.files if path == layout.BRIEF or path in view.copies]
        text = os.fsencode(
            f"version {RECORD_VERSION}\n"
            f"home {view.home}\nproject {view.project}\ncontext {view.context}\n"
            f"chosen {'yes' if view.chosen else 'no'}\nown {view.own}\n"
            f"branch {view.branch or ''}\ncommit {view.commit or ''}\n"
            f"generated {' '.join(generated)}\n"
        )
        file = f"{git_dir}/{layout.RECORD}"
        if not (old := cache.content(file)):
            atomic.write(file, text, sync=False)
        elif (padded := text.ljust(len(old), b"\n")) != old:
            # A kill can't cut one small write short, and a rename would make ext4 flush the file.
            with open(file, "r+b", buffering=0) as handle:
                handle.write(padded)


def lock(git_dir: atomic.StrPath, patience: float) -> atomic.Lock:
    return atomic.Lock(f"{git_dir}/{layout.STATE_LOCK}", patience)
