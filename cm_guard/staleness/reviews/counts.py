"""A number of files, tests or registered things that matched the code, and no longer does."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache

from cm_guard.git.objects import Change
from cm_guard.source.paths import is_boilerplate, is_code, is_test, is_vendored
from cm_guard.staleness.findings import Problem
from cm_guard.staleness.history.snapshot import NoteLine
from cm_guard.staleness.model import Breakage, Verdict
from cm_guard.staleness.reading.counts import Count, counts, singular
from cm_guard.staleness.reading.passages import Passage
from cm_guard.staleness.reviews.lists import difference
from cm_guard.staleness.reviews.scope import Scope

CHANGED = Breakage("count-changed", "changes", "The number as it is now, or no number.")

_TEST = re.compile(
    rb"\n[ \t]*+(?:(?:async )?def test|func [Tt]est|(?:it|test)(?:\.each)?[( ]['\"`\[]"
    rb"|#\[(?:\w+::)?test|@Test|\[(?:Fact|Test|Theory)|TEST(?:_F|_CASE)?\()"
)
# For the noun "tool": `@mcp.tool(`, `server.registerTool(`, `server.tool(` or `class ReadTool`.
_REGISTRATION = (
    r"(?i)\n[ \t]*+(?:@(?:\w+\.)?{0}\b|(?:\w+\.)?(?:register|add)_?{0}\(|\w+\.{0}\("
    r"|(?:\w+ )*class \w+{0}\b)"
)
_REGISTERED = [
    "tool",
    "command",
    "route",
    "resource",
    "prompt",
    "task",
    "handler",
    "hook",
    "mixin",
    "provider",
    "adapter",
    "service",
    "model",
    "controller",
    "plugin",
    "agent",
    "parser",
    "rule",
]
# More changed files than this are not read for the sake of a number.
_MOST_FILES = 300
_OWN_MEMBERS = ("modules", "folders", "files")
# From this number on, a count that was a little off is still no coincidence.
_LARGE = 7


def doubts(scope: Scope) -> Iterator[Problem]:
    in_code = _InCode(scope)
    for path, note in scope.branch.notes.items():
        for passage in () if note.is_procedure else note.passages:
            for count in counts(passage.text):
                line = path, passage.line
                seen = scope.seen(*line)
                views = scope.views(*line)
                in_folders = (_in_folders(scope, line, passage, count, view) for view in views)
                found = seen and in_code.compare(line, passage, count, seen)
                if found := found or next(filter(None, in_folders), None):
                    yield found


def _in_folders(
    scope: Scope, line: NoteLine, passage: Passage, count: Count, seen: int
) -> Problem | None:
    if count.nouns[-1] in ("line", "test", "case", "function"):
        return None
    near: list[tuple[int, str, set[str], set[str]]] = []
    for folder, is_named in _folders_meant(scope, passage, count):
        ways = _ways_to_count(scope, folder, seen, count), _ways_to_count(scope, folder, 0, count)
        for way, then in ways[0].items():
            off = abs(len(then) - count.number)
            if not is_named and way not in _OWN_MEMBERS:
                continue
            is_near = is_named and count.number >= _LARGE and off <= count.number * 0.2
            if is_near or (not off and (is_named or count.number > 3)):
                near.append((off, folder, then, ways[1].get(way, set())))
    if not near:
        return None
    off, folder, then, now = min(near, key=lambda way: way[0])
    still_fits = any(len(members) == count.number for *_, members in near)
    if still_fits or len(then) == len(now) or not now:
        return None
    position, name = min((scope.folders.came_or_went(folder + name), name) for name in then ^ now)
    change = difference(now - then, then - now)
    message = f"`{count.text}`: `{folder}` went from {len(then)} to {len(now)}; it {change}"
    verdict = Verdict(CHANGED, message, "review")
    return scope.problem(
        line, count.text, verdict, position, path=folder + name, state=str(len(now))
    )


def _folders_meant(scope: Scope, passage: Passage, count: Count) -> Iterator[tuple[str, bool]]:
    """Yield each folder that the line names (True), or that is called as the things are."""
    written = re.findall(r"[\w./-]+/(?![\w.])|(?<=`)[\w.-]+/[\w./-]+(?=`)", passage.text)
    ends = [f"/{name.strip('/')}/" for name in filter(None, [passage.tree_path, *written])]
    may_be_tests = "test" in count.nouns or any(map(is_test, ends))
    for folder in scope.folders.ever:
        if is_test(folder) and not may_be_tests:
            continue  # Tests often lie in a folder that has the name of their code's.
        if f"/{folder}".endswith(tuple(ends)):
            yield folder, True
        elif singular(posixpath.basename(folder[:-1])) in _heads(count) and not is_vendored(folder):
            yield folder, count.nouns[-1] == "file" and folder.count("/") == 1


def _heads(count: Count) -> tuple[str, ...]:
    """Return the nouns that say what is counted: "6 client actions" counts no clients."""
    return count.nouns if count.nouns[-1] in ("file", "module") else count.nouns[-1:]


def _ways_to_count(scope: Scope, folder: str, position: int, count: Count) -> dict[str, set[str]]:
    members = scope.folders.members(folder, position)
    files = set(scope.folders.files(folder, position))
    ways = {
        "modules": {name for name in members & files if not is_boilerplate(name)},
        "folders": {name for name in members - files if not is_boilerplate(name)},
        "files": members & files,
        "all files": files,
        "named": {name for name in files if count.nouns[0] in posixpath.basename(name).lower()},
    }
    for name in sorted(files):
        ways.setdefault(posixpath.splitext(name)[1], set()).add(name)
    return ways


class _InCode:
    """Counts of what code declares line by line: tests, and things that it registers."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._growth = cache(self._read_growth)
        self._declared = cache(self._count)

    def compare(self, line: NoteLine, passage: Passage, count: Count, seen: int) -> Problem | None:
        noun = "test" if "test" in count.nouns and "file" not in count.nouns else count.nouns[-1]
        if (noun != "test" and noun not in _REGISTERED) or f"~{count.text}" in passage.text:
            return None
        pattern = _TEST if noun == "test" else re.compile(_REGISTRATION.format(noun).encode())
        growth = self._growth(seen, pattern)
        if not growth:
            return None
        now = self._declared(pattern)
        # The number is of one file or folder that changed, or of the whole project.
        places = {"", *growth, *(path.rpartition("/")[0] + "/" for path in growth if "/" in path)}
        named = {place for place in places if place and _is_named(place, passage.text)}
        if noun == "test":
            places = named or {""}
        for place in sorted(places, key=lambda p: (-len(p), p)):
            more = sum(n for path, n in growth.items() if path.startswith(place))
            then = sum(n for path, n in now.items() if path.startswith(place)) - more
            if then + more == count.number:
                return None
            # A runner counts each case of a parametrised test.
            is_near = noun == "test" and 0.5 <= then / count.number <= 1.2
            # A place that has none left has moved.
            if more and then + more and (is_near or then == count.number):
                break
        else:
            return None
        changes = enumerate(self.scope.history.newest(seen))
        position, path = next(
            (n, p) for n, (_, own) in changes for p in own if p in growth and p.startswith(place)
        )
        message = f"`{count.text}`: the code declared {then} then, and {then + more} now"
        verdict = Verdict(CHANGED, message, "review")
        return self.scope.problem(line, count.text, verdict, position, path=path, state=str(more))

    def _read_growth(self, seen: int, pattern: re.Pattern[bytes]) -> Counter[str]:
        """Return by how much each file's count changed since a position."""
        history, counts_in = self.scope.history, _counts_in(pattern)
        old = {c.path: c.old for _, own in history.newest(seen) for c in own.values()}
        changes = [Change(p, old[p], history.files.get(p, "")) for p in old if counts_in(p)]
        edits = self.scope.branch.edits(changes if len(changes) <= _MOST_FILES else [])
        found = {a.path: _found(pattern, b.data) - _found(pattern, a.data) for a, b in edits}
        return Counter({path: more for path, more in found.items() if more})

    def _count(self, pattern: re.Pattern[bytes]) -> dict[str, int]:
        history = self.scope.history
        paths = list(filter(_counts_in(pattern), history.files))
        contents = history.objects.contents(history.files[path] for path in paths)
        return {p: _found(pattern, data or b"") for p, data in zip(paths, contents, strict=True)}


def _is_named(place: str, line: str) -> bool:
    """The word "tests" alone doesn't name a folder."""
    name = posixpath.basename(place.rstrip("/"))
    return any(form in line for form in (f"{name}/", f"/{name}", f"`{name}`")) or (
        name in line and not name.isalpha()
    )


def _found(pattern: re.Pattern[bytes], data: bytes) -> int:
    return len(pattern.findall(b"\n" + data))


def _counts_in(pattern: re.Pattern[bytes]) -> Callable[[str], bool]:
    if pattern is _TEST:
        return lambda path: is_code(path) and (is_test(path) or path.endswith(".rs"))
    return lambda path: is_code(path) and not is_test(path)
