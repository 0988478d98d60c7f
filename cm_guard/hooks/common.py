"""What the steps of a hook share."""

import functools
import sys

from cm_guard.base.config import Settings
from cm_guard.base.errors import CmError
from cm_guard.base.finding import Result
from cm_guard.git.project import Project


def say(message: str) -> None:
    from cm_guard import reports

    print(reports.remark(message), file=sys.stderr)


def complain(result: Result) -> bool:
    if result.findings or result.unchecked:
        from cm_guard import reports

        sys.stderr.write(reports.complaint(result))
    return result.exit_code != 0


@functools.cache
def find_project() -> Project | None:
    """A bare clone has none."""
    return Project.find()


@functools.cache
def project_and_settings() -> tuple[Project, Settings]:
    project = find_project() or Project.require()
    try:
        settings = project.settings()
        if settings.notes:
            from cm_guard.notes import selection

            selection.matcher(settings.notes)
    except CmError as error:
        say(f"{error}. Until then cm uses its defaults")
        return project, Settings()
    return project, settings
