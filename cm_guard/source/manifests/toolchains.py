"""The files that pin the version of a runtime."""

import re
from functools import cached_property

from cm_guard.source.manifests.manifest import Manifest
from cm_guard.source.manifests.structured import Structured


class Mise(Structured):
    files = r"\.?mise\.toml"
    target_tables = (("script", "tasks"),)


class RustToolchain(Structured):
    files = r"rust-toolchain(?:\.toml)?"


class VersionFile(Manifest):
    files = r"\.nvmrc|\.(?:python|node|ruby|java)-version"

    @cached_property
    def runtimes(self) -> list[tuple[str, str]]:
        named = re.search(r"(\w+)-version$", self.source.path)
        return [(named[1] if named else "node", self.source.code)]
