"""The manifests of Gradle and Maven."""

import re

from cm_guard.source.manifests.manifest import Manifest, Pairs
from cm_guard.source.manifests.structured import Structured


class Gradle(Manifest):
    files = r"build\.gradle(?:\.kts)?"
    runner = "gradle"
    target_patterns = (r"(?:register|create)\S*\([\"']([\w:.-]+)[\"']", r"^task +(\w+)")


class GradleCatalog(Structured):
    files = r"libs\.versions\.toml"
    package_tables = "libraries|plugins|versions"


class Maven(Manifest):
    files = r"pom\.xml"

    def read_packages(self) -> Pairs:
        return self.packages_in(re.sub(r"</artifactId>\s*<version>", ":", self.source.code))
