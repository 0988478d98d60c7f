"""Python's manifests."""

import re

from cm_guard.source.manifests.manifest import Manifest, Pairs, first_number
from cm_guard.source.manifests.structured import Structured


class Requirements(Manifest):
    files = r"[\w.-]*requirements[\w./-]*\.(?:txt|in)"

    def packages_in(self, text: str) -> Pairs:
        # `packaging` is slow to import, so it waits until a version is asked for.
        for line in text.splitlines():
            if requirement := re.fullmatch(r"(\w[\w.-]*+) *([\[(<>=!~;@].*)?", line.strip()):
                yield requirement[1], requirement[2] or ""
            else:
                yield from super().packages_in(line)

    def version_in(self, text: str) -> str:
        """Return the version that is pinned, or else the lower bound, or else any bound."""
        from packaging.requirements import InvalidRequirement, Requirement

        try:
            bounds = Requirement(f"name {text}").specifier
        except InvalidRequirement:  # Poetry's `^1.2`, or pip's `==1.2 --hash=...`
            return first_number(text)
        ranked = [(bound.operator in ("<", "<=", "!="), bound.version) for bound in bounds]
        return first_number(min(ranked)[1]) if ranked else ""


class PyProject(Structured, Requirements):
    files = r"pyproject\.toml"
    target_tables = (
        # `poetry run` also runs what a dependency installs.
        ("script", r"(?:gui-)?scripts|tasks|poetry (?:group \S+ |dev-)?dependencies"),
        ("task", "tasks"),
        ("program", r"(?:project|poetry) (?:gui-)?scripts|console_scripts"),
    )
    package_tables = r"\S*dependenc\S*|build-system requires"


class Setup(Manifest):
    files = r"setup\.(?:py|cfg)"

    def read_packages(self) -> Pairs:
        text = self.source.code
        if self.source.path.endswith(".py"):
            text = "\n".join(re.findall(r"[\"'][^\"'\n]+[\"']", text))
        return self.packages_in(text)


class Pipfile(Structured):
    files = "Pipfile"
    package_tables = r"\S*packages"
