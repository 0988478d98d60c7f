"""Telling a line about this project from an example that only shares a name with its code."""

import posixpath
import re
from collections.abc import Iterable
from itertools import chain

from cm_guard.source.paths import is_sample, is_test
from cm_guard.staleness.history.line_origin import when_written
from cm_guard.staleness.model import Match
from cm_guard.staleness.reading.tokens import Place, distinctive, is_file
from cm_guard.staleness.rules.argument import Argument
from cm_guard.staleness.rules.dependency import Dependency
from cm_guard.staleness.rules.link import Link
from cm_guard.staleness.rules.path import WHOLE, Path
from cm_guard.staleness.rules.target import Target
from cm_guard.staleness.rules.version import Version
from cm_guard.staleness.signs.case import Case

_ABOUT_TESTS = r"(?i)(?<!la)test|\bspecs?\b|fixture|mock|e2e|测试|テスト"
_ABOUT_SAMPLES = r"example|sample|demo|playground|template|示例"
_FOR_EXAMPLE = (
    r"(?i)(?:\be\.g\b|for (?:example|instance)|\bexamples?\**:|such as|\blike\b|例如|比如)"
    r"[^)）;。]{0,80}$"
)
_EXAMPLES_TITLE = r"(?i)\bexamples?\b|\bnaming\b|示例|例子|命名"
_NAMING_STYLE = r"(?i)(?:pascal|camel|snake|kebab).?case"
_PLACEHOLDER = r"(?i)(?<![a-z])(?:my|your)[-_]|path/to/"
_WARNING_TITLE = (
    r"(?i)anti-?patterns?|(?:what|things) (?:not to|to avoid)|^\W*(?:don'?ts?|avoid)\W*$"
)
_BAD_EXAMPLE = r"(?i)\b(?:bad|wrong|never|avoid|don'?t|incorrect|anti-?pattern)\b|❌|错误示例|不要"
_DECLARES = (
    r"\b(?:const|let|var|val|def|fn|func|fun|function|class|struct|interface|type|enum|as) +"
)
# A note is borrowed if it names this many files, and the project had less than this share of them.
_ENOUGH_FILES, _OWN_SHARE = 8, 0.4


def _is_located(case: Case) -> bool:
    """A path that says where its file lies is seldom made up."""
    return case.is_path and (case.loss.held == WHOLE or "/" in case.claim.text)


def _is_whole_path(case: Case) -> bool:
    return case.is_path and "/" in case.claim.reference.name.strip("/")


def _is_sample_code(case: Case) -> bool:
    """A drawn tree, a setting and a command to run are fenced too, and meant as they stand."""
    reference, passage = case.claim.reference, case.passage
    # After `cargo`, a name is that of a program or a benchmark to run.
    is_command = isinstance(reference, Target | Argument | Path) or "cargo " in case.before
    is_variable = passage.shell or case.loss.held < Match.DEFINED or case.after.startswith("=")
    is_setting = (reference.name.isupper() and is_variable) or isinstance(reference, Version)
    is_meant = passage.tree_path or (passage.shell and is_command) or is_setting
    return passage.fenced and not is_meant


def _is_quoted(case: Case) -> bool:
    """Tell whether the fence names the file that lost the name, or has enough of its lines.

    Enough is most of them, or the first of the block that the name stands in.
    """
    lines = {line.strip() for line in case.fence.split("\n") if len(line.strip()) > 15}
    shared = lines & {line.strip() for line in case.loss.before.text.split("\n")}
    opening = next(case.note.lines_above(case.claim.line), "").strip()
    is_copied = len(shared) * 2 > len(lines) or opening in shared
    return is_copied or posixpath.basename(case.loss.path) in case.fence


def _is_made_up(case: Case) -> bool:
    """As in `./my-app`, or "camelCase, as in `userConfig`"."""
    shows_a_style = re.search(_NAMING_STYLE, case.before)
    return bool(shows_a_style or re.search(_PLACEHOLDER, case.claim.text))


def _is_another_projects(case: Case) -> bool:
    """A skill is often run in other projects, so only what plainly is this one's counts."""
    if not case.note.is_procedure or isinstance(case.claim.reference, Link):
        return False
    if case.is_path:
        return "*" in case.claim.text or is_sample(case.loss.path)
    return _is_sample_code(case) or not (
        case.loss.held == Match.DEFINED or case.claim.text.isupper()
    )


def _is_short_for_a_path(case: Case) -> bool:
    """An overview in columns often leaves out the folder that all its paths start from."""
    is_entry = case.passage.fenced and not case.before.strip() and case.after.startswith("  ")
    return case.is_path and is_entry and bool(case.loss.now)


def _was_only_in_tests_or_samples(case: Case) -> bool:
    path, passage, held_in = case.note.note.path, case.passage, case.loss.held_in
    if _is_located(case):
        return False
    if all(map(is_sample, held_in)):
        return not re.search(_ABOUT_SAMPLES, passage.text + path, re.IGNORECASE)
    context = " ".join([path, *passage.headings, passage.lead, passage.text])
    is_about_them = re.search(f"{_ABOUT_TESTS}|{_ABOUT_SAMPLES}", context)
    return all(is_test(file) or is_sample(file) for file in held_in) and not is_about_them


def _is_the_samples_own(case: Case) -> bool:
    """As in `const myJob = ...`, or a shell's `FILE=$(pwd)`."""
    name = re.escape(case.claim.reference.name)
    declared = re.search(rf"{_DECLARES}{name}\b|\b{name} *:?= ", case.fence)
    is_declared = (
        declared and _is_sample_code(case) and not _is_located(case) and not _is_quoted(case)
    )
    return bool(is_declared) or f"{case.claim.text}=$" in case.fence


def _is_a_bad_example(case: Case) -> bool:
    """The words above the line in its fence, or before the fence, say not to do this."""
    above = case.fence.partition(case.passage.text)[0][-300:]
    is_warned_of = re.search(_BAD_EXAMPLE, case.passage.lead + above)
    return _is_sample_code(case) and not _is_located(case) and bool(is_warned_of)


def _is_called_an_example(case: Case) -> bool:
    title = f"{case.passage.heading} {case.passage.lead}"
    return bool(re.search(_FOR_EXAMPLE, case.before) or re.search(_WARNING_TITLE, title))


def _stands_among_examples(case: Case) -> bool:
    """Its column or its section is of examples. A command or a whole path there is still real."""
    if _is_whole_path(case) or isinstance(case.claim.reference, Target | Argument | Link):
        return False
    column = case.note.column_title(case.claim.line, case.before)
    return bool(re.search(_EXAMPLES_TITLE, f"{case.passage.heading} {column}"))


def _is_in_a_free_sample(case: Case) -> bool:
    """An import, a whole path and code that is quoted from the project are not free."""
    # A note inside a folder takes its samples from the code beside it.
    folder = posixpath.dirname(case.note.note.path)
    is_near = folder and case.loss.path.startswith(f"{folder}/") and distinctive(case.claim.text)
    is_import = re.match(r"\s*(?:import|from|use)\b", case.passage.text)
    return _is_sample_code(case) and not (
        is_near or is_import or _is_whole_path(case) or _is_quoted(case)
    )


def _is_a_mere_name_in_a_skill(case: Case) -> bool:
    is_sure = _is_own_name(case) or (_is_whole_path(case) and not case.passage.tree_path)
    return case.note.is_procedure and (_is_sample_code(case) or not is_sure)


def _is_a_mere_name_in_a_borrowed_note(case: Case) -> bool:
    """A note that came with a tool shares a few common names with any project, and no more."""
    folder, _, name = case.claim.text.strip("./").rpartition("/")
    is_own_path = case.is_path and ("/" in folder or (folder and distinctive(name)))
    if is_own_path or _is_own_name(case):
        return False
    paths = (c.reference for c in case.note.claims if is_file(c.text) and "*" not in c.text)
    named = {path for path in paths if isinstance(path, Path)}
    if len(named) < _ENOUGH_FILES:
        return False
    history, line = case.branch.history, (case.claim.note, case.claim.line)
    since = history.newest(when_written(case.branch, [line])[line].position)
    changed = (path for _, changes in since for path in changes)
    return len(_found(named, chain(history.files, changed))) < len(named) * _OWN_SHARE


def _is_own_name(case: Case) -> bool:
    """Tell whether a name is unlikely to be the project's by chance."""
    claim = case.claim
    if isinstance(claim.reference, Target | Link):
        return True
    is_named = distinctive(claim.text) or isinstance(claim.reference, Dependency | Argument)
    return claim.place is Place.SPAN and not case.is_path and is_named


def _found(named: set[Path], files: Iterable[str]) -> set[Path]:
    names = {path.path_word() for path in named}
    namesakes = {file for file in files if file.rpartition("/")[2] in names}
    return {path for path in named if any(map(path.match_path, namesakes))}


SILENCE = (
    _is_made_up,
    _is_another_projects,
    _is_short_for_a_path,
    _was_only_in_tests_or_samples,
    _is_the_samples_own,
    _is_a_bad_example,
)
DOUBT = (
    _is_called_an_example,
    _stands_among_examples,
    _is_in_a_free_sample,
    _is_a_mere_name_in_a_skill,
    _is_a_mere_name_in_a_borrowed_note,
)
