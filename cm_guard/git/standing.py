"""Where a branch's work stands, by git alone. It is the last part of a brief.

That part changes at each commit, so the hot path imports this.
"""

import os

from cm_guard.base import cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

HEADING = "\n## Where the work stands\n"
# No more of a branch's commits are read than these.
MOST_READ = 30
_MOST_COMMITS, _MOST_FILES, _LONGEST_SUBJECT = 5, 12, 80
# No path is empty, and the `=` keeps a subject from being, so only a commit starts with two NULs.
_FORMAT = "--format=%x00%x00@%H %at %P%x00=%s"

# The refs whose commits are not the branch's own, which the default branch has none of.
# Then the commits that the context was last saved at, and the second of that save, or 0.
Question = tuple[list[str], list[str], int]


class Commit:
    def __init__(self, logged: str) -> None:
        about, _, rest = logged.partition("\0")
        self.id, time, *self.parents = about.split()
        self.time = int(time)
        self.subject, _, paths = rest[1:].partition("\0")
        self.paths = [path for path in paths.removeprefix("\n").split("\0") if path]


class BranchCommits:
    """The branch's own commits, the latest first. The default branch's are its unsaved ones."""

    def __init__(self, git: "Callable[..., bytes]", head: str | None, question: Question) -> None:
        self.question = question
        # The subjects and paths in which `text` found no secret.
        self.cleared: set[str] = set()
        bases, saved_at, saved = question
        self.bases = bases
        self.commits = _log(git, head, bases) if head and (bases or head not in saved_at) else []
        self.unsaved = _count_after(self.commits, saved_at, saved)
        if not bases:
            del self.commits[self.unsaved :]

    @property
    def paths(self) -> list[str]:
        return self.paths_after(set())

    def paths_after(self, landings: set[str], skip: int = 0) -> list[str]:
        """Return what has changed since the latest of these commits was merged."""
        found: list[str] = []
        for commit in self.commits[skip:]:
            if not landings.isdisjoint([commit.id, *commit.parents[1:]]):
                break
            found += commit.paths
        return list(dict.fromkeys(found))

    def text(self, room: int, redact: "Callable[[str], str]") -> str:
        """Return the part of the brief, in at most `room` bytes, or "" if it has nothing to say."""
        if not self.commits:
            return ""
        paths = self.paths
        said = [commit.subject for commit in self.commits[:_MOST_COMMITS]]
        safe = {text: redact(_on_one_line(text)) for text in (*said, *paths[:_MOST_FILES])}
        self.cleared = {text for text in safe if safe[text] == text}
        subjects = [_shortened(safe[subject]) for subject in said]
        names = [safe[path] for path in paths[:_MOST_FILES]]
        while len((text := self._lay_out(subjects, names, len(paths))).encode()) > room:
            if not subjects and not names:
                return ""
            (subjects if len(subjects) * 2 > len(names) else names).pop()
        return text

    def _lay_out(self, subjects: list[str], names: list[str], changed: int) -> str:
        lines = []
        if subjects:
            own = f" on this branch: {_counted(len(self.commits))}" if self.bases else ""
            lines += [f"Commits{own}, the latest first:", *(f"- {s}" for s in subjects)]
        if names:
            more = f" and {changed - len(names)} more" if changed > len(names) else ""
            lines.append("Changed files: " + ", ".join(f"`{name}`" for name in names) + more)
        lines.append(f"Commits since the last save: {_counted(self.unsaved)}")
        return HEADING + "\n".join(lines) + "\n"


def digest(path: str) -> str:
    """Return what stands for a file in the store, which need not know its name."""
    return cache.checksum(os.fsencode(path) * 8).hex()[-8:]


def settled(brief: str) -> str:
    """Return a brief without its last part, which changes at each commit."""
    before, found, last = brief.rpartition(HEADING)
    return before if found and "\n#" not in last else brief


def _log(git: "Callable[..., bytes]", head: str, bases: list[str]) -> list[Commit]:
    logged = git(
        *("log", "-z", _FORMAT, "--name-only", "--no-renames", "--no-relative", "--root"),
        *("--first-parent", "--diff-merges=off", "--no-show-signature", "--encoding=UTF-8"),
        *(f"--max-count={MOST_READ}", "--ignore-missing", head, "--not", *bases, "--"),
    )
    return [Commit(part) for part in os.fsdecode(logged).split("\0\0@")[1:]]


def _count_after(commits: list[Commit], saved_at: list[str], saved: int) -> int:
    for count, commit in enumerate(commits):
        if commit.id in saved_at:
            return count
        if commit.parents and commit.parents[0] in saved_at:
            return count + 1
    # A rebase has replaced the commit, and has kept the dates.
    return sum(commit.time >= saved for commit in commits)


def _counted(count: int) -> str:
    return f"{count} or more" if count == MOST_READ else str(count)


def _on_one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _shortened(subject: str) -> str:
    return subject if len(subject) <= _LONGEST_SUBJECT else f"{subject[:_LONGEST_SUBJECT]}…"
