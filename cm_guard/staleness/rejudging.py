"""Judging only the lines that are new, or that the latest commits may have touched."""

import zlib
from collections.abc import Mapping, Set
from functools import partial

from cm_guard.staleness import broken, findings, watched
from cm_guard.staleness.history.branch import Branch
from cm_guard.staleness.model import Claim
from cm_guard.staleness.remembered import Judged, table_key


def brought_up_to_date(
    branch: Branch, names: dict[str, str], earlier: Mapping[str, Judged], same: Set[str], age: int
) -> dict[str, Judged]:
    """Return what holds of each note now. Lines that are not in doubt keep their verdicts.

    `earlier` has the verdicts of `age` commits ago, and the `same` notes are unedited since.
    """
    claims = branch.claims
    checksums = {claim: _checksum(branch, claim) for claim in claims if claim.note not in same}
    was_broken = {c: earlier[c.note].broken.get((c.line, c.text)) for c in claims if c.note in same}
    affected = broken.affected(
        branch, age, {claim.reference for claim in was_broken if was_broken[claim] is not None}
    )

    def is_in_doubt(claim: Claim) -> bool:
        if claim.reference in affected or claim.note not in earlier:
            return True
        if claim.note in same:
            return bool(was_broken[claim])
        # A sync or a restore can give a context's line another date.
        is_context = branch.notes[claim.note].note.kind == "context"
        return is_context or checksums[claim] not in earlier[claim.note].sound

    lines = {(claim.note, claim.line) for claim in filter(is_in_doubt, claims)}
    branch.claims = [claim for claim in claims if (claim.note, claim.line) in lines]

    found = {path: Judged(name, [], {}, set(), set()) for path, name in names.items()}
    for path in same & branch.notes.keys():
        _, errors, breaks, sound, _ = earlier[path]
        found[path].errors.extend(error for error in errors if (path, error[0]) not in lines)
        found[path].broken.update({c: e for c, e in breaks.items() if (path, c[0]) not in lines})
        found[path].sound.update(sound)
    for problem in broken.problems(branch) if lines else ():
        if problem.verdict.level == "error":
            found[problem.note].errors.append((problem.line, findings.answer_to(branch, problem)))
    for claim, checksum in checksums.items():
        found[claim.note].sound.add(checksum)
    for claim, expires in branch.broken.items():
        found[claim.note].broken[claim.line, claim.text] = expires
        found[claim.note].sound.discard(_checksum(branch, claim))
    for path, own in found.items():
        its_claims = branch.notes[path].claims if path in branch.notes else []
        own.mended_by.update(
            watched.table_of(c for c in its_claims if (c.line, c.text) in own.broken)
        )
        branch.cache.get(table_key(own.name), partial(watched.table_of, its_claims))
    return found


def _checksum(branch: Branch, claim: Claim) -> int:
    line = branch.notes[claim.note].quote(claim.line)
    return zlib.crc32(ascii((line, claim.text, claim.place, claim.reference)).encode())
