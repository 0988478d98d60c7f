"""The manifests of Gradle and Maven."""

import re

from cm_guard.source.manifests.manifest import Manifest, Pairs
from cm_guard.source.manifests.structured import Structured

_DECLARATION = r"""(?xm) ^.{0,200}? (?:
    ["'][\w.-]+:[\w.-]+[:"']                 # "com.squareup.okio:okio:3.9"
    | \b(?:id|kotlin|project)[\ (]+["']      # id("com.android.library")
    | \b(?:group|name|plugin)\ ?[:=]\ ?["'] | \blibs\. | [Vv]ersion
).*"""


class Gradle(Manifest):
    files = r"build\.gradle(?:\.kts)?"
    runner = "gradle"
    target_patterns = (r"(?:register|create)\S*\([\"']([\w:.-]+)[\"']", r"^task +(\w+)")

    def read_packages(self) -> Pairs:
        """A build script is a program, and most of its lines declare nothing."""
        return self.packages_in("\n".join(re.findall(_DECLARATION, self.source.code)))


class GradleCatalog(Structured):
    files = r"libs\.versions\.toml"
    package_tables = "libraries|plugins|versions"


class Maven(Manifest):
    files = r"pom\.xml"

    def read_packages(self) -> Pairs:
        return self.packages_in(re.sub(r"</artifactId>\s*<version>", ":", self.source.code))
