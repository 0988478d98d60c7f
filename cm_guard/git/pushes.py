"""What a push would send."""

from cm_guard.git.project import Project


def outgoing(project: Project, lines: str) -> list[str]:
    """Turn a pre-push hook's input into `TIP... --not KNOWN...`, or nothing if none is sent."""
    rows = [line.split() for line in lines.splitlines() if line.strip()]
    # A deletion names no commit, and neither may a tag.
    tips = [tip for row in rows if (tip := project.commit(row[-3]))]
    known = [row[-1] for row in rows if project.commit(row[-1])]
    return [*tips, "--not", *known] if tips else []
