"""Manifests in JSON or TOML, read as a flat list of keys and values.

A key is the path to a value, with spaces between its steps: `dependencies serde version`. An item
of an array adds the step `[]`. History has manifests that don't parse, and what they declare is
not gone, so their keys and strings are picked out one by one.
"""

import re
from functools import cached_property

from cm_guard.source.manifests.manifest import RUNTIME_WORD, Manifest, Pairs

_STRING = r'"((?:[^"\\\n]|\\.)*+)"'
_RUNTIME = rf"(?:^|[ :]|requires-)({RUNTIME_WORD})(?:[ -]version| \[\])?$"  # engines node
_OWN_VERSION = r"(?:(?:project|package|workspace package|tool \S+) )?version"


class Structured(Manifest):
    # Patterns for the last steps of a table's key. The table's own keys are the names.
    target_tables: tuple[tuple[str, str], ...] = ()  # Each after its runner.
    package_tables = ""

    @cached_property
    def entries(self) -> list[tuple[str, str]]:
        is_json = self.source.path.endswith((".json", ".jsonc"))
        if is_json:
            from json import loads
        else:
            from tomllib import loads  # type: ignore[assignment]
        try:
            return list(_flatten(loads(self.source.text), ""))
        except (ValueError, RecursionError):
            salvage = _salvage_json if is_json else _salvage_toml
            return list(salvage(self.source.code))

    def _under(self, tables: str) -> list[tuple[str, str, str]]:
        """Return the name, the rest of the key and the value of each entry in some tables."""
        pattern = re.compile(rf"(?:.* )?(?:{tables}) (\S+) ?(.*)")
        matches = ((pattern.match(key), value) for key, value in self.entries)
        return [(match[1], match[2], value) for match, value in matches if match]

    @cached_property
    def targets(self) -> set[tuple[str, str]]:
        tables = self.target_tables
        return {(runner, name) for runner, table in tables for name, _, _ in self._under(table)}

    @cached_property
    def runtimes(self) -> list[tuple[str, str]]:
        pattern, found = re.compile(_RUNTIME), []
        for key, value in self.entries:
            if match := pattern.search(key):
                found.append((match[1], value))
            elif key.endswith("packageManager"):
                name, _, version = value.partition("@")
                found.append((name, version))
        return found

    @cached_property
    def own_version(self) -> str:
        stated = (value for key, value in self.entries if re.fullmatch(_OWN_VERSION, key))
        return next(filter(None, stated), "")

    def read_packages(self) -> Pairs:
        if not self.package_tables:
            return
        entries = self._under(self.package_tables)
        versions = {name: value for name, setting, value in entries if setting == "version"}
        for name, setting, value in entries:
            yield name, value if setting in ("", "version") else ""
            # A value can name a package too: its real name, a feature or a whole requirement.
            is_real_name = setting in ("package", "module", "group", "name")
            for other, text in self.packages_in(value):
                yield other, versions.get(name, text) if is_real_name else text


def _flatten(value: object, key: str) -> Pairs:
    if value and isinstance(value, dict):
        for name, inner in value.items():
            yield from _flatten(inner, f"{key} {name}".lstrip())
    elif value and isinstance(value, list):
        for item in value:
            yield from _flatten(item, f"{key} []")
    else:
        yield key, str(value) if type(value) in (str, int, float) else ""


def _salvage_json(code: str) -> Pairs:
    tables: list[str] = []
    name = ""
    for string, colon, brace in re.findall(rf"{_STRING}(\s*:)?|([{{}}])", code):
        if brace == "{":
            tables.append(name)
        elif brace == "}":
            tables = tables[:-1]
        elif colon:
            name = string
        else:
            yield " ".join([*tables[-3:], name]).strip(), string


def _salvage_toml(code: str) -> Pairs:
    def steps(dotted: str) -> str:
        return " ".join(step.strip("\"'") for step in re.findall(r"""".*?"|'.*?'|[\w-]+""", dotted))

    table = key = item_key = ""
    for line in map(str.strip, code.split("\n")):
        if header := re.match(r"\[+(\w.*)", line):
            table = steps(header[1])
            continue
        if entry := re.match(r"""((?:[\w.-]|"[^"]*")++) *=(?!=) *(.*)""", line):
            key, line = f"{table} {steps(entry[1])}".lstrip(), entry[2]
            item_key = f"{key} []" if line.startswith(("[", "{")) else key
            yield item_key, ""
        # As in `serde = { version = "1" }`, a string may have a key of its own.
        for inner, double, single in re.findall(rf"(?:\b(\w+) *= *)?(?:{_STRING}|'([^']*)')", line):
            yield f"{key} {inner}" if inner else item_key, double or single
