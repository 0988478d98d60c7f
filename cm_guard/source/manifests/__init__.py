"""What a project declares about itself. To read one more manifest, name its class in the list."""

import re
from functools import lru_cache

from cm_guard.source.file import Source
from cm_guard.source.languages.rough import SETTINGS
from cm_guard.source.manifests import javascript, jvm, others, python, runners, toolchains
from cm_guard.source.manifests.manifest import RUNTIMES, Manifest, first_number

MANIFESTS: tuple[type[Manifest], ...] = (
    *(python.PyProject, python.Requirements, python.Setup, python.Pipfile),
    *(javascript.PackageJson, javascript.Deno),
    *(jvm.Gradle, jvm.GradleCatalog, jvm.Maven),
    *(runners.Makefile, runners.Justfile, runners.Taskfile),
    *(toolchains.Mise, toolchains.RustToolchain, toolchains.VersionFile),
    *(others.Cargo, others.GoMod, others.Composer, others.DotNet, others.PackageList),
)
# One group for each kind, in the list's order.
_PATH = re.compile("(?:^|/)(?:{})$".format("|".join(f"({kind.files})" for kind in MANIFESTS)))


@lru_cache(maxsize=2**14)
def is_manifest(path: str) -> bool:
    return bool(_PATH.search(path))


def is_configuration(path: str) -> bool:
    """Tell whether a file holds settings or data, and no logic."""
    return is_manifest(path) or path.rpartition(".")[2] in ("json", *SETTINGS.suffixes.split())


def has_target(source: Source, runner: str, name: str) -> bool:
    """`runner` is make, just, task, gradle, script (as of `npm run`), program or any."""
    wanted = ("make", "just", "script") if runner == "any" else (runner,)
    targets = _read(source.path, source.data).targets
    return any((each, name) in targets for each in wanted)


def package_names(name: str) -> list[str]:
    """Return how manifests may spell what a note calls, say, "next.js"."""
    plain = name.removesuffix(".js")
    return list(dict.fromkeys([name, plain, plain.replace("_", "-"), plain.replace("-", "_")]))


def requirements(source: Source, name: str) -> list[str]:
    """Return what a manifest says after each mention of a package that it asks for."""
    packages = _read(source.path, source.data).packages
    return [text for spelling in package_names(name) for text in packages.get(spelling, ())]


def version_words(name: str) -> tuple[str, ...]:
    """Return the words that can stand before the version of a runtime, or else the name."""
    return RUNTIMES.get("node" if name in ("node.js", "nodejs") else name, (name,))


def versions(source: Source, name: str) -> list[str]:
    """Return the versions given for a package, a runtime, or "version", the project's own."""
    manifest = _read(source.path, source.data)
    words = version_words(name)
    if name == "version":
        found = [first_number(manifest.own_version)]
    elif words[0] in RUNTIMES:
        found = [first_number(text) for word, text in manifest.runtimes if word in words]
    else:
        found = [manifest.version_in(text) for text in requirements(source, name)]
    return [version for version in found if version]


@lru_cache(maxsize=64)
def _read(path: str, data: bytes) -> Manifest:
    match = _PATH.search(path)
    kind = MANIFESTS[match.lastindex - 1] if match and match.lastindex else Manifest
    return kind(Source(path, data))
