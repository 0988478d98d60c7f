"""What every format does to a finding before showing it: no secret, and nothing that acts."""

from collections.abc import Callable, Iterable
from functools import cache

from cm_guard.base.finding import Finding

# Terminal controls, line separators, and the marks that reorder text on the screen.
_CONTROLS = (*range(0x20), *range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A))
_VISIBLE = {code: ascii(chr(code))[1:-1] for code in _CONTROLS} | {ord("\t"): " ", 0xFEFF: ""}
_WORDS = ("path", "reference", "message", "fix", "author", "quote", "subject", "changed")


def redact(text: str) -> str:
    from cm_guard import secrets

    # A file name that isn't UTF-8 arrives with surrogates, which no report can hold.
    return secrets.redact(text.encode("utf-8", "backslashreplace").decode("utf-8"))


def flat(text: str) -> str:
    """Return text redacted, and with single spaces for all its white space."""
    return " ".join(redact(text).split())


def line(text: str) -> str:
    """Return text as one line that neither a terminal nor an Actions runner takes for a command."""
    shown = text.translate(_VISIBLE).replace("##[", "##\\[")
    return f"\\{shown.lstrip()}" if shown.lstrip().startswith("::") else shown


def findings(found: Iterable[Finding]) -> list[Finding]:
    """Return the findings redacted, the most urgent first."""
    clean = cache(redact)
    return [_redacted(finding, clean) for finding in sorted(found, key=_urgency)]


def _redacted(finding: Finding, clean: Callable[[str], str]) -> Finding:
    fields = finding._asdict()
    names: Iterable[str] = _WORDS
    if finding.check == "secret":
        # The gate's own words talk about passwords, and must not be taken for one.
        names, fields["quote"] = ("path", "author", "subject"), None
    fields.update((name, clean(fields[name])) for name in names if fields[name])
    return Finding(**fields)


def _urgency(f: Finding) -> tuple[bool, bool, bool, str, int]:
    return f.check != "secret", f.level != "error", not f.new, f.path, f.line or 0
