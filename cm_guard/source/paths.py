"""What kind of file a path names: the project's code, a test, or someone else's."""

import re
from functools import lru_cache

_VENDORED = re.compile(
    r"(?:^|/)(?:vendor|node_modules|third[_-]party|\.?venv|site-packages|__pycache__|dist"
    r"|(?:__)?snapshots(?:__)?|testdata|(?:__)?fixtures(?:__)?)/"
)
_NOT_CODE = re.compile(
    r"(?i)md[xc]?|markdown|rst|adoc|txt|snap|golden|lock|sum|log|[ct]sv|jsonl|ndjson|ipynb|map|svg"
    r"|patch|diff|po|xlf|xliff|png|jpe?g|gif|webp|ico|icns|pdf|zip|t?gz|jar|woff2?|[ot]tf|mp[34]|wav|webm|mov"
    r"|(?:cursor|cline|windsurf|roo|kilocode)rules(?:-\w+)?|roomodes|goosehints"
    r"|bin|exe|dll|so|pyc|class|wasm|db|sqlite|xlsx|docx|pptx|pt|npy|parquet|bak|orig"
)
_BOILERPLATE = r"^(?:\.|_|(?:index|mod|doc|README|CLAUDE|AGENTS|conftest)\.)|\.d\.ts$"
_TEST = r"(?:^|/)(?:[Tt]ests?/|__tests__/|spec/|e2e/|test[_-])|[._](?:test|spec)\.|[a-z.]Tests?[./]"
_SAMPLE = (
    r"(?i)(?:^|/)(?<!com/)(?<!org/)_?(?:examples?|samples?|demos?|playground|sandbox|templates?)/"
)
_BUILT_MANUAL = r"(?:^|/)(?:_?site|docs?)/(?:.*\.html?|(?:.*/)?search[\w-]*\.js(?:on)?)$"
_SNAPSHOT = ".verified."  # A test's expected output, which may be code in any language.
_GENERATED = (".min.js", ".min.css", "-lock.json", "-lock.yaml", "LICENSE", "CHANGELOG")


def is_vendored(path: str) -> bool:
    """Tell whether a file is vendored, built or sample data, and so not what a note is about."""
    return bool(_VENDORED.search(path))


@lru_cache(maxsize=2**14)
def is_code(path: str) -> bool:
    """Tell whether names in a file count. Prose, data and other people's code don't."""
    prose = _NOT_CODE.fullmatch(path.rpartition(".")[2]) and not (
        path.endswith(".txt") and ("requirements" in path or "CMake" in path)
    )
    # cm's own answers quote the very names that are gone.
    is_generated = path.endswith(_GENERATED) or path.startswith(".cm/") or _SNAPSHOT in path
    return not (prose or is_generated or is_vendored(path) or re.search(_BUILT_MANUAL, path))


@lru_cache(maxsize=2**14)
def is_test(path: str) -> bool:
    return bool(re.search(_TEST, path))


def is_sample(path: str) -> bool:
    return bool(re.search(_SAMPLE, path))


@lru_cache(maxsize=2**14)
def is_boilerplate(name: str) -> bool:
    """Tell whether a folder's member is one that nobody lists or counts, such as `__init__.py`."""
    return bool(re.search(_BOILERPLATE, name)) or is_test(name)


def path_words(path: str) -> list[str]:
    """Return `src`, `pay.py` and `pay` for `src/pay.py`."""
    parts = path.split("/")
    return [*parts, parts[-1].rpartition(".")[0]]
