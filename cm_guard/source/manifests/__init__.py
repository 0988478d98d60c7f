"""What a project declares about itself: its targets, dependencies and versions."""

import re

from cm_guard.source.file import Source, lines_with

_MANIFEST = re.compile(
    r"(?:^|/)(?:(?:package|composer|deno)\.jsonc?|(?:pyproject|Cargo|\.?mise|libs\.versions)\.toml"
    r"|[\w.-]*requirements[\w./-]*\.(?:txt|in)|setup\.(?:py|cfg)|go\.mod|pom\.xml|Gemfile|Pipfile"
    r"|build\.gradle(?:\.kts)?|pubspec\.yaml|environment\.ya?ml|pnpm-workspace\.yaml|[\w.]+\.csproj"
    r"|(?:GNUm|[Mm])akefile|\.?[Jj]ustfile|[\w.-]+\.(?:mk|just)|[Tt]askfile[\w.]*\.ya?ml"
    r"|\.nvmrc|\.(?:python|node|ruby|java)-version|\.tool-versions|rust-toolchain(?:\.toml)?)$"
)
# For each runner: which manifests it reads, and what a target looks like in them.
_TARGETS = {
    "make": (r"akefile$|\.mk$", r"^(?:[\w.-]+ +)*NAME(?: [\w. -]*)?:(?!=)"),
    "just": (r"ustfile$|\.just$", r"^@?(?:alias )?NAME(?: [^\n]*)?:"),
    "task": (r"askfile|pyproject", r"^ {0,4}[\"']?NAME[\"']?(?::| =)|aliases:.*\bNAME\b"),
    "script": (r"\.jsonc?$|\.toml$", r"\"NAME\" *:|^(?:\[tasks\.)?\"?NAME\"? *[=\]]"),
    "gradle": (r"\.gradle", r"(?:register|create)\S*\([\"']NAME[\"']|^task +NAME\b"),
    "program": (
        r"package\.json$|pyproject",
        r"\"NAME\" *: *\"[./\w-]+\.[cm]?[jt]s\"|^\"?NAME\"? *= *\"[\w.]+:",
    ),
}
_SCRIPTS = re.compile(r'"(?:scripts|tasks)"\s*:\s*\{(?:[^"}]|"(?:[^"\\]|\\.)*")*+')
_PACKAGES = re.compile(r'"(?:\w*[dD]ependencies|require(?:-dev)?)"\s*:\s*\{([^}]*)')
_NOT_PACKAGES = re.compile(
    r"^\[(?![^\]\n]*(?:dependenc|packages|libraries|project\]|build-system)).*(?:\n(?!\[).*)*"
    r"|^(?:name|description|version|readme|license|keywords|module|authors)\b.*",
    re.MULTILINE,
)
_RUNTIMES = {
    "python": ("python", "python_requires"),
    "node": ("node",),
    "rust": ("rust", "channel", "edition"),
    "java": ("java", "jvmToolchain", "JavaLanguageVersion", "sourceCompatibility", "compiler"),
}


def is_manifest(path: str) -> bool:
    return bool(_MANIFEST.search(path))


def has_target(source: Source, runner: str, name: str) -> bool:
    if runner == "any":
        return any(has_target(source, runner, name) for runner in ("make", "just", "script"))
    files, shape = _TARGETS[runner]
    if not re.search(files, source.path):
        return False
    text = source.code
    if runner == "script" and source.family == "braces":
        text = "".join(_SCRIPTS.findall(text))
    return bool(re.search(shape.replace("NAME", re.escape(name)), text, re.MULTILINE))


def package_names(name: str) -> list[str]:
    """Return how manifests may spell what a note calls, say, "Next.js"."""
    plain = re.sub(r"\.js$", "", name)
    return list(dict.fromkeys([name, plain, plain.replace("_", "-"), plain.replace("-", "_")]))


def requirements(source: Source, name: str) -> list[str]:
    """Return the lines that ask for a package."""
    text = source.code
    if re.search(r"(?i:akefile|ustfile|askfile)|\.(?:mk|just)$", source.path):
        return []
    if source.path.endswith(".json"):
        text = "\n".join(_PACKAGES.findall(text)).replace(",", "\n")
    elif source.path.endswith((".toml", ".mod")):
        text = _NOT_PACKAGES.sub("", text).replace('", "', '"\n"')
    elif source.path.endswith(".py"):
        text = "\n".join(re.findall(r"[\"'][^\"'\n]+[\"']", text))
    elif source.path.endswith(".xml"):
        text = re.sub(r"</artifactId>\s*<version>", ":", text)
    text = text.lower()
    return [
        line
        for spelling in package_names(name)
        for line in lines_with(text, spelling)
        if "// indirect" not in line and _asks_for(spelling, line)
    ]


def _asks_for(name: str, line: str) -> bool:
    ends = r"(?:/v\d+)?(?:\.workspace)?(?:$|[\"'\[\]:;<>=~!^,]| +[=<>~v(\d])"
    return bool(re.search(rf"(?:^|^- |^require |[\"'/:>.]){re.escape(name)}{ends}", line))


def version_words(name: str) -> tuple[str, ...]:
    name = package_names(name)[-1] if name in ("node.js", "nodejs") else name
    return _RUNTIMES.get(name.removesuffix("js").removesuffix("."), (name,))


def versions(source: Source, name: str) -> list[str]:
    """Return the versions that a manifest gives for a package, a runtime or the project itself."""
    spellings = version_words(name)
    file = source.path.rpartition("/")[2]
    if file == f".{spellings[0]}-version" or (file, spellings[0]) == (".nvmrc", "node"):
        stated = [source.code]
    elif name == "version":
        stated = re.findall(r'(?:^\s{0,4}"?|[{,] ?")version"? *[:=](.*)', source.code, re.M)[:1]
    elif spellings[0] in (*_RUNTIMES, "go", "kotlin", "php", "ruby", "pnpm"):
        either = "|".join(spellings)
        shape = rf"(?<![\w/@.])(?:maven\.)?(?:{either})(?:[.-](?:version|source|release))?"
        shape += r"[\"' :=>(@]+(?:\.of\()?([^\n,]*)"
        stated = re.findall(shape, source.code)
    else:
        lines = requirements(source, name)
        stated = [re.split("|".join(map(re.escape, package_names(name))), s)[-1] for s in lines]
    found = (re.search(r"(?<![\w/.])v?(\d+(?:\.\d+)*)", text) for text in stated)
    return [match[1] for match in found if match]
