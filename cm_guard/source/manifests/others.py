"""The ecosystems that need only a few lines each."""

import re

from cm_guard.source.manifests.manifest import Manifest, Pairs
from cm_guard.source.manifests.structured import Structured


class Cargo(Structured):
    files = r"Cargo\.toml"
    package_tables = r"\S*dependencies"


class GoMod(Manifest):
    files = r"go\.mod"

    def read_packages(self) -> Pairs:
        return self.packages_in(
            re.sub(r"(?m)^module\b.*|^.*// indirect.*|//.*", "", self.source.text)
        )


class Composer(Structured):
    files = r"composer\.jsonc?"
    target_tables = (("script", "scripts"),)
    package_tables = "require(?:-dev)?"


class DotNet(Manifest):
    files = r"[\w.-]+\.[cf]sproj|Directory\.Packages\.props"

    def read_packages(self) -> Pairs:
        yield from re.findall(
            r'<Package(?:Reference|Version)\s+Include="([^"]+)"(.*)', self.source.code
        )


class PackageList(Manifest):
    files = (
        r"Gemfile|pubspec\.yaml|environment\.ya?ml|pnpm-workspace\.yaml"
        r"|\.tool-versions"
    )
