"""A file, folder or glob: `src/pay.py`, `pay.py`, `db/*.sql`, "the billing folder"."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from pathlib import PurePosixPath

from cm_guard.source.file import Source, mentions
from cm_guard.source.paths import is_code, is_sample, is_test, is_vendored
from cm_guard.staleness.model import Breakage, Claim, Loss, Match, Mention, Reference, Verdict
from cm_guard.staleness.reading import nouns, tokens
from cm_guard.staleness.reading.line import Fragment, Line
from cm_guard.staleness.reading.tokens import Place
from cm_guard.staleness.rules.symbol import Symbol

REMOVED = Breakage("path-removed", "removes", "Where that work lives now.")
RENAMED = Breakage("path-renamed", "renames", "`cm stale --fix` writes it.")

# A name is a whole path, from the root or from the note's folder, or else only the end of one.
WHOLE, END_BELOW_NOTE, END_ELSEWHERE = Match.DEFINED, Match.USED, Match.MENTIONED

ON_DISK = r"^/(?:dev|etc|home|mnt|opt|root|tmp|usr|var|Users)/"
_FOLDER_NOUNS = "directory directories folder subdirectory subfolder 目录 文件夹"
_PACKAGE_NOUNS = "package module crate 模块 包"
_SCRATCH = r"(?i)\b(?:temporary|te?mp|scratch|trash|throw-?away|one-off)\b|临时"
_DESTINATION = r"(?i)^\W*(?:store|put|place|save|write)\b"
_NAMESPACE = r"\\?(?:[A-Z]\w*\\)+(?:[A-Z]\w*)?"  # PHP's `App\Models\`
_DATA = r"\.(?:jsonl?|ya?ml|toml|txt|csv|db|log|ini|xml|md)$|^\.\w"
_NAMING_EXAMPLE = r"(?i)(?:naming|file ?names?)\b.*(?:e\.g|like|[(:])"


class Path(Reference):
    BREAKAGES = (REMOVED, RENAMED)

    folder: str  # the note's

    @classmethod
    def read(cls, line: Line, earlier: list[Mention]) -> Iterator[Mention]:
        if line.tree_name.strip(".…") and (path := parse(line.tree_path, line.folder, Place.SPAN)):
            yield Mention(line.tree_name, Place.FENCE, path)
        linked = {mention.text for mention in earlier}
        for fragment in line.fragments:
            for text, read_as in _paths_in(fragment):
                if text.removeprefix("@") in linked:
                    continue
                if path := parse(text, line.folder, read_as):
                    yield Mention(text, fragment.place, path)
        for name, place in _folder_names(line):
            yield Mention(name, place, Path(f"{name}/", line.folder, needs=END_ELSEWHERE))

    def words(self) -> set[str]:
        return set()

    def path_word(self) -> str:
        return [part for part in self.name.split("/") if part and "*" not in part][-1]

    def match_path(self, path: str) -> Match:
        if "*" not in self.name and self.name.removesuffix("/") not in path:
            return Match.ABSENT
        in_folder = bool(self.folder) and path.startswith(f"{self.folder}/")
        if self._starts(path) or (in_folder and self._starts(path[len(self.folder) + 1 :])):
            return WHOLE
        parts = path.split("/")
        if not any(self._starts("/".join(parts[n:])) for n in range(1, len(parts))):
            return Match.ABSENT
        if is_vendored(path) and not is_vendored(self.name):
            return Match.ABSENT
        return END_BELOW_NOTE if in_folder or not self.folder else END_ELSEWHERE

    def _starts(self, path: str) -> bool:
        """Tell whether the name is this file, a folder above it, or the module that it holds."""
        name = self.name
        if "*" in name:
            return bool(re.match(_glob_pattern(name), path))
        is_module = path.rpartition(".")[0] == name and "." not in name.rpartition("/")[2]
        return is_module or f"{path}/".startswith(name.removesuffix("/") + "/")

    def targets(self) -> set[str]:
        """Return where the file would be. A glob has no such place."""
        found = {posixpath.normpath(posixpath.join(up, self.name)) for up in ("", self.folder)}
        return set() if "*" in self.name else {path for path in found if path[:2] != ".."}

    def namesake(self, claim: Claim) -> Reference | None:
        name = self.name.rstrip("/")
        if claim.place is Place.GUESS:
            return Symbol(name)
        return _InString(name) if re.search(_DATA, name) else None

    def verdict(self, claim: Claim, loss: Loss) -> Verdict | None:
        name = self.name.rstrip("/")
        # Its folder became a submodule or a link, and git no longer shows what is in that.
        if any(str(folder) in loss.files for folder in PurePosixPath(loss.path).parents):
            return None
        # A name that doesn't say where its file lies is still right after a move.
        moved = loss.now and any(map(self.match_path, loss.added))
        if moved and (loss.held < WHOLE or "/" not in name):
            return None
        # A bare word stood for a folder only if that held code, and the word has left the code too.
        held_code = is_code(loss.path) and not is_test(loss.path)
        if claim.place is Place.GUESS and (loss.now or loss.namesake.match or not held_code):
            return None

        # The program reads or writes a file of this name, and the one that went was a copy.
        is_made = claim.place is not Place.GUESS and loss.namesake.match
        if is_made and (loss.held < WHOLE or is_sample(loss.path)):
            return None
        # A name without a folder may have meant one of its namesakes all along.
        has_namesakes = loss.now or (
            tokens.is_file(name) and "*" not in name and len(loss.held_in) > 1
        )
        is_ambiguous = has_namesakes and "/" not in claim.text.strip("/")
        is_example = (
            is_ambiguous
            or is_made
            or re.search(_NAMING_EXAMPLE, tokens.around(loss.line, claim.text)[0])
        )
        new, sure = self._new_path(loss)
        if new:
            message = f"`{claim.text}` was renamed to `{new}`"
            rewrite = self._as_the_line_would_write(claim, loss.path, new) if sure else ""
            return Verdict(RENAMED, message, "review" if is_example else "error", rewrite, new)
        # A place for things to be put is still that place when it is empty.
        is_destination = re.search(_DESTINATION, loss.line) and not is_code(loss.path)
        only_empty = f"/{name}/" in f"/{loss.path}" and (
            is_destination or re.search(_SCRATCH, loss.line)
        )
        message = f"`{claim.text}` was removed"
        return Verdict(REMOVED, message, "review" if is_example or only_empty else "error")

    def _new_path(self, loss: Loss) -> tuple[str, bool]:
        """Return the path that the file or folder has now, or "", and whether that is sure."""
        name = self.name.rstrip("/")
        path, sure = loss.renamed()
        if not path or "*" in name:
            return "", False
        above, _, inside = f"/{loss.path}".partition(f"/{name}/")
        if not inside:
            return path, sure and len(loss.held_in) == 1
        # A folder was renamed if most of its files are under the new name.
        old, new = f"{above}/{name}/"[1:], path.removesuffix(inside)
        moved = [new + file.removeprefix(old) in loss.files for file in loss.held_in]
        if new.endswith("/") and sum(moved) * 2 > len(moved):
            return new, sure and all(moved)
        return "", False

    def _as_the_line_would_write(self, claim: Claim, old: str, new: str) -> str:
        """Return the new path in the manner in which the line wrote the old one, or ""."""
        name, written, new = self.name.rstrip("/"), claim.text.replace("\\", "/"), new.rstrip("/")
        above, found, below = f"/{old}".rpartition(f"/{name}")
        prefix = written.rstrip("/").removesuffix(name)
        if not found or below[:1] not in ("", "/") or prefix not in ("", "./", "/", "@"):
            return ""
        if f"/{new}".startswith(f"{above}/"):
            new = new[len(above) :]
        elif prefix or self.folder:
            return ""  # It left the folder that the line took for granted.
        if claim.place is Place.FENCE and "/" in new and "/" not in name:
            return ""  # A name in a drawn tree can't take a folder.
        if re.search(r"[\s`]", new) and " " not in name:
            return ""
        new = prefix + new + ("/" if written.endswith("/") else "")
        return new.replace("/", "\\") if "\\" in claim.text else new


class _InString(Symbol):
    """A path as the program itself spells it."""

    def match_code(self, source: Source, wanted: Match) -> Match:
        is_program = (
            source.language.name not in ("settings", "markup") and "json" not in source.path
        )
        has_it = is_program and self.name in source.text and not is_test(source.path)
        return Match.DEFINED if has_it and mentions(source.code, self.name) else Match.ABSENT

    def path_word(self) -> str:
        return ""


@cache
def _glob_pattern(glob: str) -> str:
    """Return a pattern for the start of a path. One star stays within a name, and two don't."""
    stars = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*"}
    pieces = re.split(r"(\*\*/|\*\*|\*)", re.sub(r"\*{3,}", "**", glob.rstrip("/")))
    # People write `src/*.py` for the files at any depth, too.
    pattern = "".join(stars.get(piece) or re.escape(piece) for piece in pieces)
    return pattern.replace("/[^/]*\\.", "/.*\\.") + "(?:/|$)"


def _paths_in(fragment: Fragment) -> Iterator[tuple[str, Place]]:
    """Yield each text that could be a path, with how to read it."""
    text, in_span = fragment.text, fragment.place is Place.SPAN
    if in_span and tokens.is_phrase(text) and (tokens.is_file(text) or text.endswith("/")):
        yield text, Place.SPAN
    for token in fragment.tokens:
        is_code = token.read_as is Place.FENCE or (token.called and token.read_as is Place.SPAN)
        if token.file:
            yield token.file, token.read_as
        elif not is_code and re.fullmatch(r"[\w.-]+\.[a-z]\w{0,9}", token.text):
            yield token.text, token.read_as  # Perhaps a file with a suffix that cm doesn't know.
    if not text.isascii():
        # Chinese has no spaces, so what stands before `pay.py` may or may not be part of the name.
        for word in re.findall(r"(?<![\w./-])[\w./-]+\.[a-z]{1,5}(?![a-z])", text):
            if not word.isascii() and tokens.is_file(word):
                yield word, Place.PROSE
                yield re.sub(r"^[^ -~]+(?=[a-zA-Z])", "", word), Place.PROSE


def _folder_names(line: Line) -> Iterator[tuple[str, Place]]:
    for named in nouns.beside(line, _FOLDER_NOUNS, after=False):
        if named.set_off or named.definite or not named.name.isalpha():
            yield named.name, Place.PROSE
    for named in nouns.beside(line, _PACKAGE_NOUNS):
        if named.set_off:
            yield named.name, Place.PROSE
    # A row of ordinary words lists options or keys.
    words = [span for span in line.spans if len(span) > 2 and span.isalpha() and span.islower()]
    if len(words) < 3:
        yield from ((word, Place.GUESS) for word in words)


def parse(text: str, folder: str, read_as: Place) -> Path | None:
    if re.fullmatch(_NAMESPACE, text):
        return None
    name = text.replace("\\", "/").removeprefix("@").removesuffix("...")
    name = re.sub(r"(?<=\*)\.\{[\w,]+\}$", "", name)  # `src/*.{ts,tsx}`
    if text.startswith("@/"):
        name = name[1:]
    is_file = tokens.is_file(name)
    is_route = name.startswith("/") and not is_file and not name.endswith("/")
    # Homes, variables, placeholders and routes lie outside the repository.
    if re.search(rf"^~|{ON_DISK}|[$<>{{}}:]|//", name) or is_route:
        return None
    # Prose joins any two words with a slash, so those count only as a whole path.
    is_sure = read_as is Place.SPAN or is_file or name.endswith("/") or name.count("/") > 1
    needs = END_ELSEWHERE if is_sure and not name.startswith(("/", "./", "../")) else WHOLE
    if name.startswith("../"):
        name, folder = posixpath.normpath(posixpath.join(folder, name)), ""
    name = re.sub(r"(?<=/)[*/]+$", "", name.removeprefix("./").lstrip("/"))
    has_name = any(part.strip(".") and "*" not in part for part in name.split("/"))
    return Path(name, folder, needs=needs) if has_name and name.count("*") < 9 else None


RULE = Path
