"""What recent commits changed under lines whose references still hold."""

from cm_guard.staleness.findings import Problem
from cm_guard.staleness.history.branch import Branch
from cm_guard.staleness.history.line_origin import when_written
from cm_guard.staleness.reviews import changed_code, dropped_words, line_numbers


def problems(branch: Branch, new_commits: int) -> list[Problem]:
    """Return the newest doubt about each thing on each line that the new commits raise."""
    if not new_commits:
        return []
    doubts = [*changed_code.doubts(branch, new_commits), *dropped_words.doubts(branch, new_commits)]
    written = when_written(branch, ((doubt.note, doubt.line) for doubt in doubts), new_commits)
    found: dict[tuple[str, int, str], Problem] = {}
    for doubt in sorted(doubts, key=lambda doubt: doubt.position):
        line = written.get((doubt.note, doubt.line))
        if not line or doubt.position < line.position:
            found.setdefault((doubt.note, doubt.line, doubt.text), doubt)
    return [*line_numbers.moved(branch, new_commits), *found.values()]
