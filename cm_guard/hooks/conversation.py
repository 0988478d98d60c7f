"""What a running agent has been told, and what it has done since its turn began."""

import os
import re

from cm_guard.base import cache, layout

# In the common git directory: a cache of each recent conversation.
_FILE = "cm/conversations"
_WRITES_OTHER_NOTES = r"\bcm\b[\"']? +(?:teach|handoff)\b"
_SAVES = r"\bcm\b[\"']? +save\b|cm[-_]guard[-_]+save\b"
_REMOVES, _TICKS, _SETS_GOAL = r"--(?:drop|replace)\b", r"--done\b", r"--goal\b"
_MADE_A_COMMIT = (b"commit", b"cherry-pick", b"revert")


class Conversation:
    """One that cm has not met, or no longer remembers, has empty fields."""

    def __init__(self, common_dir: str, id: str) -> None:
        self._file, self._id = f"{common_dir}/{_FILE}", id
        self._kept = cache.checked(cache.load(self._file).get(id), dict[str, object])
        # The context whose brief it has, and checksums of that brief and of its sources.
        self.context = cache.checked(self._kept.get("context"), str)
        self.brief = cache.checked(self._kept.get("brief"), bytes)
        self.sources = cache.checked(self._kept.get("sources"), bytes)
        # The context that it last worked in. A compaction may bring another's brief before its
        # summary is saved.
        self.worked_in = cache.checked(self._kept.get("worked_in"), str)
        # Of the context in its brief: a checksum of each line, those of the goal again, and the
        # number of ticked boxes.
        self.lines = cache.checked(self._kept.get("lines"), list[bytes])
        self.goal = cache.checked(self._kept.get("goal"), list[bytes])
        self.ticks = cache.checked(self._kept.get("ticks"), int)
        # A checksum of the brief's other sources.
        self.others = cache.checked(self._kept.get("others"), bytes)
        # For each git directory: HEAD and the size of its log, when the turn began.
        self.began = cache.checked(self._kept.get("began"), dict[str, tuple[str, int]])
        # Whether its last stop was answered with the question.
        self.was_asked = cache.checked(self._kept.get("was_asked"), bool)

    def save(self) -> None:
        fields = {key: value for key, value in vars(self).items() if not key.startswith("_")}
        if fields != self._kept:
            every = cache.load(self._file)
            cache.keep(every, self._id, fields)
            cache.dump(self._file, every)

    def note_sources(self, context_text: str, others: bytes) -> None:
        from cm_guard.notes.document import Document

        goal = "\n".join(item.text for item in Document(context_text).items("goal"))
        self.lines = [_checksum(words) for words in _entries(context_text)]
        self.goal = [_checksum(words) for words in _entries(goal)]
        self.ticks, self.others = context_text.count("[x]"), others

    def wrote_it_all(self, call: str, context_text: str, others: bytes) -> bool:
        """Return whether a tool call wrote notes, and accounts for each change of the sources."""
        is_save = re.search(_SAVES, call)
        if not re.search(_WRITES_OTHER_NOTES, call) and (not is_save or others != self.others):
            return False
        # Each revision names one item, so any beyond their number was changed by someone else.
        if context_text.count("[x]") - self.ticks > len(re.findall(_TICKS, call)):
            return False
        entries = {_checksum(words): words for words in _entries(context_text)}
        said, known = set(_words(call)), set(self.lines)
        lost = known - entries.keys()
        if re.search(_SETS_GOAL, call):
            lost -= set(self.goal)
        if lost and len(lost - self._rolled_out()) > len(re.findall(_REMOVES, call)):
            return False
        new = (entries[checksum] for checksum in entries.keys() - known)
        # The shell may have expanded a word or two.
        return all(sum(word in said for word in words) > len(words) * 2 / 3 for words in new)

    def _rolled_out(self) -> set[bytes]:
        """Return the lines that left only for their age, which any save may cause."""
        from cm_guard.notes import archive

        text = cache.content(f"{self.context}/{layout.ARCHIVE}").decode(errors="replace")
        aged = (
            b for b in archive.batches(text) if b.startswith((archive.ROLLED, archive.FINISHED))
        )
        return {_checksum(words) for batch in aged for words in _entries(batch)}

    def begin_turn(self, git_dir: str, head: str) -> None:
        stamp = cache.stamp(f"{git_dir}/logs/HEAD")
        self.began = self.began | {git_dir: (head, stamp[1] if stamp else 0)}

    def has_committed(self, git_dir: str, head: str) -> bool:
        """Return whether the turn made a commit of what is checked out. A pull makes none."""
        first, size = self.began.get(git_dir, ("", 0))
        if head == first:
            return False
        if not os.path.exists(f"{git_dir}/logs/HEAD"):
            return bool(first)
        for entry in reversed(cache.content(f"{git_dir}/logs/HEAD")[size:].splitlines()):
            commits, _, action = entry.partition(b"\t")
            if action.startswith(_MADE_A_COMMIT):
                return True
            if action.startswith(b"checkout") and len(set(commits.split()[:2])) == 2:
                break
        return False


def _entries(context_text: str) -> list[list[str]]:
    """Return the words of each line, without front matter, headings and checkboxes."""
    body = re.sub(r"(?s)\A\ufeff?---\r?\n.*?\n---\r?\n", "", context_text)
    lines = (line.replace("[x]", "") for line in body.splitlines() if not line.startswith("#"))
    return [words for words in map(_words, lines) if words]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text)


def _checksum(words: list[str]) -> bytes:
    return cache.checksum(" ".join(words).encode())
