"""`cm run`: keep what a command prints, and say what of it to show."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from cm_guard.base import tokens
from cm_guard.base.errors import CmError, describe
from cm_guard.git.project import Project
from cm_guard.recall import ERR, OUT, Printed
from cm_guard.recall.capture import clip, process
from cm_guard.recall.capture.storage import Capture, Storage

# The setting comes with the clone, and decides how much memory a command's output may take.
_MOST_MB = 100
# Their lines can look like a log's, but only quote what people wrote.
_HISTORY = r"(?:sh -c )?git (?:-[Cc] \S+ |--\S+ )*(?:log|show|blame|reflog|shortlog)\b[^;&]*"


class Outcome(NamedTuple):
    """`shown` is the digest, or else the output itself."""

    code: int
    shown: list[Printed]
    remarks: list[str]


def run(
    project: Project,
    command: Sequence[str],
    *,
    mode: str = "auto",
    timeout: float | None = None,
    stdin: int | None = None,
    folder: str | None = None,
) -> Outcome:
    """Run a command, or with none read standard input. A failure to keep it is only a remark."""
    settings = project.settings()
    output = _Output(min(settings.capture_mb, _MOST_MB) * 10**6)
    if command:
        ending = process.run(command, output.add, timeout=timeout, stdin=stdin, folder=folder)
    else:
        ending = process.read_input(output.add)

    printed, lost = output.in_order()
    # A stream's unended last line must not run into the other's, or the lines' numbers would shift.
    texts = [part.text for part in printed]
    text = "".join([own.removesuffix("\n") + "\n" for own in texts[:-1]] + texts[-1:])
    status = f"exit {ending.code}" if command else "piped, exit code unknown"
    storage = Storage(project, settings.capture_days)
    remarks, handle = [], None
    try:
        handle = storage.keep(Capture(f"{_title(command)} ({status})", text)) if text else None
    except OSError as error:
        remarks.append(f"the output was not kept: {describe(error)}")
    threshold = settings.capture_threshold
    if not lost and len(text) < 20 * threshold and tokens.estimate(text) < threshold:
        return Outcome(
            ending.code, printed, [ending.remark, *remarks] if ending.remark else remarks
        )

    from cm_guard.recall import digest

    if mode == "auto" and not ending.code and re.fullmatch(_HISTORY, " ".join(command)):
        mode = "text"
    status += f"; {ending.remark}" if ending.remark else ""
    failed = bool(ending.code) if command or ending.code else None
    shown = digest.digest(
        printed, mode, failed=failed, status=clip.clean(status), handle=handle, lost=lost
    )
    if handle:
        with suppress(CmError, OSError):  # The next search catches up, or says what is wrong.
            from cm_guard.recall.search import lookup

            lookup.index_capture(storage, handle)
    return Outcome(ending.code, [Printed(OUT, shown)], remarks)


def _title(command: Sequence[str]) -> str:
    import shlex

    # Quoting can hide a secret from the gate, and so can the lack of it.
    words = [clip.clean(word) if not word.isalnum() else word for word in command]
    return " ".join(clip.clean(shlex.join(words)).split())[:200] or "standard input"


class _Output:
    """Both streams, kept apart so that neither can split a secret of the other."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._clips = clip.Clip(limit), clip.Clip(limit)
        self._turns: list[tuple[int, int]] = []  # a stream, and how many lines it printed

    def add(self, stream: int, data: bytes) -> None:
        self._clips[stream].add(data)
        if self._clips[stream].size <= self._limit and (lines := data.count(b"\n")):
            if self._turns and self._turns[-1][0] == stream:
                lines += self._turns.pop()[1]
            self._turns.append((stream, lines))

    def in_order(self) -> tuple[list[Printed], int]:
        """Return the lines in the order of their arrival, and how many bytes were cut."""
        out, err = self._clips
        err_text, err_lost = err.text(self._limit - min(out.size, self._limit // 2))
        out_text, out_lost = out.text(max(self._limit - len(err_text.encode()), 1000))
        lost = out_lost + err_lost
        texts, at, printed = (out_text, err_text), [0, 0], []
        if out_text and err_text and not lost:
            for stream, lines in self._turns:
                start = at[stream]
                for _ in range(lines):
                    at[stream] = texts[stream].find("\n", at[stream]) + 1 or at[stream]
                printed.append(Printed(stream, texts[stream][start : at[stream]]))
        printed += [Printed(stream, texts[stream][at[stream] :]) for stream in (OUT, ERR)]
        return [part for part in printed if part.text], lost
