"""Looking for many references in the files at the top of a branch, reading each file once."""

from collections.abc import Container, Mapping

from cm_guard.base import parallel
from cm_guard.staleness.history.branch import Branch
from cm_guard.staleness.model import Found, Match, Reference
from cm_guard.staleness.prefilter import Index

_BATCH = 64
# Looking for one reference in one file takes about as long as scanning this many characters.
_COST = 8
# A file has the words of few references, so more than this many cost no more.
_MANY = 200


def best(
    branch: Branch,
    wanted: Mapping[Reference, Match],
    enough: Mapping[Reference, Match] | None = None,
    first: Container[str] = (),
    only: Container[str] | None = None,
) -> dict[Reference, Found]:
    """Return each reference's best match, if that is at least the one `wanted`.

    The search for a reference ends at a match that is `enough`. Files named in `first` go first.
    `only` limits the search to these paths.
    """
    if not wanted:
        return {}
    index = Index(wanted)

    def improves(reference: Reference, match: Match) -> bool:
        if match < index.wanted[reference]:
            return False
        if match >= (enough[reference] if enough else Match.DEFINED):
            index.drop(reference)
        else:
            index.wanted[reference] = Match(match + 1)
        return True

    def search(batch: list[tuple[str, str]]) -> list[tuple[Reference, Found]]:
        hits = []
        for source in filter(None, branch.read(file for file in batch if index.reads(file[0]))):
            for reference in index.in_text(source.path, source.data):
                match = reference.match_code(source, index.wanted[reference])
                if improves(reference, match):
                    hits.append((reference, Found(match, source.path)))
        return hits

    files = sorted(branch.history.files.items(), key=lambda f: f[0].rpartition("/")[2] not in first)
    files = files if only is None else [file for file in files if file[0] in only]
    found: dict[Reference, Found] = {}
    for path, _ in files:
        for reference in index.in_path(path):
            if improves(reference, match := reference.match_path(path)):
                found[reference] = Found(match, path)
    files = [file for file in files if index.reads(file[0])]
    batches = [files[start : start + _BATCH] for start in range(0, len(files), _BATCH)]
    cost = min(len(index.wanted), _MANY) * _COST
    for hits in parallel.each(search, batches, lambda _: _BATCH * cost):
        for reference, hit in hits:
            if hit.match > found.get(reference, Found()).match:
                found[reference] = hit
    return found
