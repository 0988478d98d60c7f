"""The manifests of Node.js and Deno."""

from cm_guard.source.manifests.structured import Structured


class PackageJson(Structured):
    files = r"package\.jsonc?"
    target_tables = (("script", "scripts|tasks"), ("program", "bin"))
    package_tables = r"\w*[dD]ependencies"


class Deno(Structured):
    files = r"deno\.jsonc?"
    target_tables = (("script", "tasks"),)
