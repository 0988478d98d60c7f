"""Telling a line about this project from an example that only shares a name with its code."""

import posixpath
import re

from cm_guard.source.paths import is_sample, is_test
from cm_guard.staleness.model import Claim, Loss, Match, Verdict
from cm_guard.staleness.parsed_note import ParsedNote
from cm_guard.staleness.reading import purpose
from cm_guard.staleness.reading.passages import Passage
from cm_guard.staleness.reading.tokens import Place, distinctive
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
_WARNS = r"(?i)anti-?patterns?|(?:what|things) (?:not to|to avoid)|^\W*(?:don'?ts?|avoid)\W*$"
_PLACEHOLDER = r"(?i)(?<![a-z])(?:my|your)[-_]|path/to/"
_BAD_EXAMPLE = r"(?i)\b(?:bad|wrong|never|avoid|don'?t|incorrect|anti-?pattern)\b|❌|错误示例|不要"
# The change is what the line asked for or told of: "Delete the hero: `A`, `B`", "bump X 1.4".
_ASKS_FOR_IT = (
    r"(?i)(?:^[\W\d]*|[:;.] )(?:delete|remove|drop|rename|bump|upgrade) "
    r"(?:(?! (?:before|after|when|with|using|via|by) )[^.])*$"
)
_TO_GO = r"(?i)[`*]* ?(?:→|->|❌)|.{0,80}\b(?:can|should|to|will) be (?:removed|deleted|dropped)"
_TOLD = (
    r"^[\W\d]*(?:Removed |Deleted |(?i:problem|issue|error|bug|root cause)\**:)"
    r"|\bfail(?:s|ed) because|\bupstream\b"
)
_MAKES = r"\b(?:const|let|var|val|def|fn|func|fun|function|class|struct|interface|type|enum|as) +"


def weighed(note: ParsedNote, claim: Claim, loss: Loss, verdict: Verdict) -> Verdict | None:
    """Return a rule's verdict, or a review in its place, or None where the line is an example."""
    passage = note.passage(claim.line)
    if _only_shares_a_name(note, passage, claim, loss):
        return None
    is_warned_of = re.search(_WARNS, f"{passage.heading} {passage.lead}")
    if _is_foreseen(passage, claim) or is_warned_of or purpose.is_record(note.note, note.document):
        return verdict._replace(level="review", rewrite="")
    if _may_be_an_example(note, passage, claim, loss):
        return verdict._replace(level="review", rewrite="")
    return verdict


def _is_foreseen(passage: Passage, claim: Claim) -> bool:
    after = passage.text.partition(claim.text.rpartition(" ")[2])[2]
    return bool(re.search(_ASKS_FOR_IT, _before(passage, claim)) or re.match(_TO_GO, after))


def _before(passage: Passage, claim: Claim) -> str:
    """Return what precedes a claim. A value or a version is not quoted as the line has it."""
    name = claim.text if claim.text in passage.text else claim.text.partition(" ")[0]
    return passage.text.partition(name)[0]


def _only_shares_a_name(note: ParsedNote, passage: Passage, claim: Claim, loss: Loss) -> bool:
    # A skill is often run in other projects, so only what plainly is this one's counts.
    if note.is_procedure and not _is_plainly_own(claim, loss):
        return True
    if re.search(_NAMING_STYLE, passage.text) or re.search(_PLACEHOLDER, claim.text):
        return True
    if re.search(_TOLD, passage.text) or f"{claim.text}=$" in note.fence(claim.line):
        return True
    # An overview often leaves out the folder that all its paths start from.
    is_entry = passage.fenced and re.match(rf"\s*{re.escape(claim.text)}\s\s", passage.text)
    if isinstance(claim.reference, Path) and is_entry and loss.now:
        return True
    if isinstance(claim.reference, Path) and (loss.held == WHOLE or "/" in claim.text):
        return False
    around = " ".join([note.note.path, *passage.headings, passage.lead, passage.text])
    is_about_samples = re.search(_ABOUT_SAMPLES, passage.text + note.note.path, re.IGNORECASE)
    if all(map(is_sample, loss.held_in)) and not is_about_samples:
        return True
    in_tests = all(is_test(path) or is_sample(path) for path in loss.held_in)
    if in_tests and not re.search(f"{_ABOUT_TESTS}|{_ABOUT_SAMPLES}", around):
        return True
    if not _is_sample_code(passage, claim):
        return False
    fence, name = note.fence(claim.line), re.escape(claim.reference.name)
    is_its_own = re.search(rf"{_MAKES}{name}\b|\b{name} *:?= ", fence) and not _is_quoted(
        fence, passage, loss
    )
    is_bad = re.search(_BAD_EXAMPLE, passage.lead + fence[: fence.find(passage.text)][-300:])
    return bool(is_its_own or is_bad or note.is_procedure)


def _is_plainly_own(claim: Claim, loss: Loss) -> bool:
    if isinstance(claim.reference, Link):
        return True
    if isinstance(claim.reference, Path):
        return "*" not in claim.text and not is_sample(loss.path)
    return loss.held == Match.DEFINED or claim.text.isupper()


def _may_be_an_example(note: ParsedNote, passage: Passage, claim: Claim, loss: Loss) -> bool:
    is_path = isinstance(claim.reference, Path)
    is_whole_path = is_path and "/" in claim.reference.name.strip("/")
    if re.search(_FOR_EXAMPLE, _before(passage, claim)):
        return True
    if _is_sample_code(passage, claim):
        is_import = re.match(r"\s*(?:import|from|use)\b", passage.text)
        # A note inside a folder takes its samples from the code beside it.
        folder = posixpath.dirname(note.note.path)
        if folder and loss.path.startswith(f"{folder}/") and distinctive(claim.text):
            return False
        return note.is_procedure or not (
            is_whole_path or is_import or _is_quoted(note.fence(claim.line), passage, loss)
        )
    # A skill is often written for any project, so a mere name in it may be anyone's.
    is_named = distinctive(claim.text) or isinstance(claim.reference, Dependency | Argument)
    is_own_name = claim.place is Place.SPAN and not is_path and is_named
    is_sure = is_whole_path or is_own_name or isinstance(claim.reference, Target | Link)
    return note.is_procedure and not is_sure


def _is_sample_code(passage: Passage, claim: Claim) -> bool:
    """A drawn tree and a command to run are fenced too, and are meant as they stand."""
    is_command = isinstance(claim.reference, Target | Argument | Path)
    is_run = passage.shell and (is_command or re.match(r"\s*cargo ", passage.text))
    is_setting = claim.reference.name.isupper() or isinstance(claim.reference, Version)
    return passage.fenced and not (passage.tree_path or is_run or is_setting)


def _is_quoted(fence: str, passage: Passage, loss: Loss) -> bool:
    """Tell whether a fence names the file that lost the name, or repeats its lines."""
    lines = {line.strip() for line in fence.split("\n") if len(line.strip()) > 15}
    shared = lines & {line.strip() for line in loss.before.text.split("\n")}
    return (
        len(shared) > 1 or passage.text.strip() in shared or loss.path.rpartition("/")[2] in fence
    )
