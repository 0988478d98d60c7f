"""Telling a line about this project from an example that only shares a name with its code.

Each sign is one function, and stands in `_SILENCE` or in `_DOUBT` at the end.
"""

import posixpath
import re
from typing import NamedTuple

from cm_guard.source.paths import is_sample, is_test
from cm_guard.staleness.model import Claim, Loss, Match, Verdict
from cm_guard.staleness.parsed_note import ParsedNote
from cm_guard.staleness.reading import purpose
from cm_guard.staleness.reading.passages import Passage
from cm_guard.staleness.reading.tokens import Place, around, distinctive
from cm_guard.staleness.rules.argument import Argument
from cm_guard.staleness.rules.dependency import Dependency
from cm_guard.staleness.rules.link import Link
from cm_guard.staleness.rules.path import WHOLE, Path
from cm_guard.staleness.rules.target import Target
from cm_guard.staleness.rules.version import Version

_ABOUT_TESTS = r"(?i)(?<!la)test|\bspecs?\b|fixture|mock|e2e|测试|テスト"
_ABOUT_SAMPLES = r"example|sample|demo|playground|template|示例"
_FOR_EXAMPLE = (
    r"(?i)(?:\be\.g\b|for (?:example|instance)|\bexamples?\**:|such as|\blike\b|例如|比如)"
    r"[^)）;。]{0,80}$"
)
_NAMING_STYLE = r"(?i)(?:pascal|camel|snake|kebab).?case"
_PLACEHOLDER = r"(?i)(?<![a-z])(?:my|your)[-_]|path/to/"
_REPORTS = r"[\W\d]*(?:Removed |Deleted |(?i:problem|issue|error|bug|root cause)\**:)"
_WARNING_TITLE = (
    r"(?i)anti-?patterns?|(?:what|things) (?:not to|to avoid)|^\W*(?:don'?ts?|avoid)\W*$"
)
_BAD_EXAMPLE = r"(?i)\b(?:bad|wrong|never|avoid|don'?t|incorrect|anti-?pattern)\b|❌|错误示例|不要"
_ASKS_TO_CHANGE = (
    r"(?i)(?:^[\W\d]*|[:;.] )(?:delete|remove|drop|rename|bump|upgrade) "
    r"(?:(?! (?:before|after|when|with|using|via|by) )[^.])*$"
)
_IS_TO_CHANGE = r"""(?ix)
    [`*]*\ ?❌ | \ ?v?[\d.]+\ ?(?:→|->)\ ?v?\d              # a bump: 1.4 → 1.5
    | .{0,80} \b(?:can|should|to|will)\ be\ (?:removed|deleted|dropped)
"""
_DECLARES = (
    r"\b(?:const|let|var|val|def|fn|func|fun|function|class|struct|interface|type|enum|as) +"
)


class _Case(NamedTuple):
    """A broken claim, and what its line has `before` and `after` it."""

    note: ParsedNote
    passage: Passage
    claim: Claim
    loss: Loss
    before: str
    after: str

    @property
    def fence(self) -> str:
        return self.note.fence(self.claim.line)

    @property
    def is_path(self) -> bool:
        return isinstance(self.claim.reference, Path)

    @property
    def is_located(self) -> bool:
        """A path that says where its file lies is seldom made up."""
        return self.is_path and (self.loss.held == WHOLE or "/" in self.claim.text)

    @property
    def is_whole_path(self) -> bool:
        return self.is_path and "/" in self.claim.reference.name.strip("/")

    @property
    def is_sample_code(self) -> bool:
        """A drawn tree, a setting and a command to run are fenced too, and meant as they stand."""
        reference, passage = self.claim.reference, self.passage
        # After `cargo`, a name is that of a program or a benchmark to run.
        is_command = isinstance(reference, Target | Argument | Path) or "cargo " in self.before
        is_setting = reference.name.isupper() or isinstance(reference, Version)
        is_meant = passage.tree_path or (passage.shell and is_command) or is_setting
        return passage.fenced and not is_meant

    @property
    def is_quoted(self) -> bool:
        """Tell whether the fence names the file that lost the name, or repeats its lines."""
        lines = {line.strip() for line in self.fence.split("\n") if len(line.strip()) > 15}
        shared = lines & {line.strip() for line in self.loss.before.text.split("\n")}
        names_it = posixpath.basename(self.loss.path) in self.fence
        return len(shared) > 1 or self.passage.text.strip() in shared or names_it


def weighed(note: ParsedNote, claim: Claim, loss: Loss, verdict: Verdict) -> Verdict | None:
    """Return a rule's verdict, or a review in its place, or None where the line is an example."""
    passage = note.passage(claim.line)
    case = _Case(note, passage, claim, loss, *around(passage.text, claim.text))
    if any(sign(case) for sign in _SILENCE):
        return None
    if any(sign(case) for sign in _DOUBT):
        return verdict._replace(level="review", rewrite="")
    return verdict


def _is_plan_or_report(case: _Case) -> bool:
    """As in "Problem: `a.py` imports `b.py`"."""
    return purpose.is_plan(case.note.note) or bool(re.match(_REPORTS, case.passage.text))


def _is_made_up(case: _Case) -> bool:
    """As in `./my-app`, or "camelCase, as in `userConfig`"."""
    shows_a_style = re.search(_NAMING_STYLE, case.before)
    return bool(shows_a_style or re.search(_PLACEHOLDER, case.claim.text))


def _is_another_projects(case: _Case) -> bool:
    """A skill is often run in other projects, so only what plainly is this one's counts."""
    if not case.note.is_procedure or isinstance(case.claim.reference, Link):
        return False
    if case.is_path:
        return "*" in case.claim.text or is_sample(case.loss.path)
    return case.is_sample_code or not (case.loss.held == Match.DEFINED or case.claim.text.isupper())


def _is_short_for_a_path(case: _Case) -> bool:
    """An overview in columns often leaves out the folder that all its paths start from."""
    is_entry = case.passage.fenced and not case.before.strip() and case.after.startswith("  ")
    return case.is_path and is_entry and bool(case.loss.now)


def _was_only_in_tests_or_samples(case: _Case) -> bool:
    path, passage, held_in = case.note.note.path, case.passage, case.loss.held_in
    if case.is_located:
        return False
    if all(map(is_sample, held_in)):
        return not re.search(_ABOUT_SAMPLES, passage.text + path, re.IGNORECASE)
    context = " ".join([path, *passage.headings, passage.lead, passage.text])
    is_about_them = re.search(f"{_ABOUT_TESTS}|{_ABOUT_SAMPLES}", context)
    return all(is_test(file) or is_sample(file) for file in held_in) and not is_about_them


def _is_the_samples_own(case: _Case) -> bool:
    """As in `const myJob = ...`, or a shell's `FILE=$(pwd)`."""
    name = re.escape(case.claim.reference.name)
    declared = re.search(rf"{_DECLARES}{name}\b|\b{name} *:?= ", case.fence)
    is_declared = declared and case.is_sample_code and not case.is_located and not case.is_quoted
    return bool(is_declared) or f"{case.claim.text}=$" in case.fence


def _is_a_bad_example(case: _Case) -> bool:
    """The words above the line in its fence, or before the fence, say not to do this."""
    above = case.fence.partition(case.passage.text)[0][-300:]
    is_warned_of = re.search(_BAD_EXAMPLE, case.passage.lead + above)
    return case.is_sample_code and not case.is_located and bool(is_warned_of)


def _is_foreseen(case: _Case) -> bool:
    """The change is what the line asks for: "Delete `A`", "`a.py` can be removed"."""
    return bool(re.search(_ASKS_TO_CHANGE, case.before) or re.match(_IS_TO_CHANGE, case.after))


def _is_of_another_day(case: _Case) -> bool:
    return purpose.is_record(case.note.note, case.note.document)


def _is_called_an_example(case: _Case) -> bool:
    title = f"{case.passage.heading} {case.passage.lead}"
    return bool(re.search(_FOR_EXAMPLE, case.before) or re.search(_WARNING_TITLE, title))


def _is_in_a_free_sample(case: _Case) -> bool:
    """An import, a whole path and code that is quoted from the project are not free."""
    # A note inside a folder takes its samples from the code beside it.
    folder = posixpath.dirname(case.note.note.path)
    is_near = folder and case.loss.path.startswith(f"{folder}/") and distinctive(case.claim.text)
    is_import = re.match(r"\s*(?:import|from|use)\b", case.passage.text)
    return case.is_sample_code and not (
        is_near or is_import or case.is_whole_path or case.is_quoted
    )


def _is_a_mere_name_in_a_skill(case: _Case) -> bool:
    claim = case.claim
    is_named = distinctive(claim.text) or isinstance(claim.reference, Dependency | Argument)
    is_own_name = claim.place is Place.SPAN and not case.is_path and is_named
    is_sure = case.is_whole_path or is_own_name or isinstance(claim.reference, Target | Link)
    return case.note.is_procedure and (case.is_sample_code or not is_sure)


_SILENCE = (
    _is_plan_or_report,
    _is_made_up,
    _is_another_projects,
    _is_short_for_a_path,
    _was_only_in_tests_or_samples,
    _is_the_samples_own,
    _is_a_bad_example,
)
_DOUBT = (
    _is_foreseen,
    _is_of_another_day,
    _is_called_an_example,
    _is_in_a_free_sample,
    _is_a_mere_name_in_a_skill,
)
