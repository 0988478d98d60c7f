"""The files of task runners, which have targets and ask for no packages."""

from cm_guard.source.manifests.manifest import Manifest, Pairs


class _Runner(Manifest):
    def read_packages(self) -> Pairs:
        return iter(())


class Makefile(_Runner):
    files = r"(?:GNUm|[Mm])akefile|[\w.-]+\.mk"
    runner = "make"
    target_patterns = (r"^([\w.-][\w. -]*):(?!=)", r"^([\w:.-]+):(?!=)")  # lint test:, db:reset:


class Justfile(_Runner):
    files = r"\.?[Jj]ustfile|[\w.-]+\.just"
    runner = "just"
    target_patterns = (r"^@?(?:alias )?([\w.-]+)(?: .*)?:",)  # deploy env="test":


class Taskfile(_Runner):
    files = r"[Tt]askfile[\w.]*\.ya?ml"
    runner = "task"
    target_patterns = (r"^ {0,4}[\"']?([\w:.-]+)[\"']?:", r"aliases:(.*)")
