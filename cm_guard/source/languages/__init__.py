"""The languages that cm reads. To add one, write its file and name it in the list."""

from cm_guard.source.languages import go, java, javascript, kotlin, python, rough, rust
from cm_guard.source.languages.language import Language

LANGUAGES: tuple[Language, ...] = (
    python.Python(),
    javascript.JavaScript(),
    go.Go(),
    rust.Rust(),
    java.Java(),
    kotlin.Kotlin(),
    *rough.FAMILIES,
)
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes.split()}


def of(path: str) -> Language:
    """Return the language of a file. An unknown file is read as settings, with `#` comments."""
    return _BY_SUFFIX.get(path.rpartition(".")[2].lower(), rough.SETTINGS)
