"""What each kind of manifest declares, whole or broken."""

import re
import subprocess
import sys

import pytest

from cm_guard.source import manifests
from cm_guard.source.file import Source
from tests.bench import hostile
from tests.world import REPOSITORY

PACKAGE_JSON = """\
{
  "name": "shop",
  "version": "1.4.0",
  "main": "./index.js",
  "bin": {"shop": "bin/shop"},
  "scripts": {
    "test:unit": "echo {} && node 4",
    "lint": "eslint ."
  },
  "engines": {"node": ">=20.1"},
  "packageManager": "pnpm@9.2.0",
  "dependencies": {
    "next": "^14.2",
    "@tanstack/react-query": "~5.1"
  },
  "devDependencies": {"ts-node": "10.9"}
}
"""
PYPROJECT = """\
[project]
name = "shop"
version = "1.4.0"
requires-python = ">=3.11"
keywords = [
  "django",
]
dependencies = [
  "Requests[socks]<3,>=2.31",
  'typing_extensions; python_version < "3.12"',  # "flask"
]
[project.scripts]
shop = "shop.cli:main"
[tool.uv]
dev-dependencies = ["pytest==8.3"]
[tool.poetry.group.lint.dependencies]
ruff = "^0.6"
[tool.poe.tasks."db:reset"]
cmd = "reset"
"""
CARGO = """\
[dependencies]
json = { package = "serde_json", version = "1.0.3", features = ["indexmap", "v4"] }
[target.'cfg(any(unix, windows))'.dependencies]
log.workspace = true
[dependencies.clap]
version = "4.5"
[package]
version = "1.4.0"
edition = "2021"
"""
# For each file: targets after their runner, packages and versions. `!` marks what isn't there.
CASES = {
    "package.json": (
        PACKAGE_JSON,
        "script/test:unit any/lint program/shop !script/test !program/main !make/lint",
        "next.js react-query @tanstack/react-query ts-node !shop !eslint !react",
        "version=1.4.0 node.js=20.1 pnpm=9.2.0 next=14.2 ts-node=10.9",
    ),
    "api/pyproject.toml": (
        PYPROJECT,
        "program/shop script/shop script/db:reset task/db:reset script/ruff !script/name",
        "requests typing-extensions pytest ruff !django !flask !shop",
        "version=1.4.0 python=3.11 requests=2.31 typing_extensions= pytest=8.3 ruff=0.6",
    ),
    "Cargo.toml": (
        CARGO,
        "!script/json",
        "json serde-json indexmap log clap !edition !workspace",
        "version=1.4.0 rust=2021 json=1.0.3 serde_json=1.0.3 clap=4.5 indexmap= log=",
    ),
    "deno.jsonc": (
        '{\n// "tasks": {"old": ""},\n"tasks": {"dev": "deno run https://a/b.ts",},\n'
        '"version": "1.4.0"}',
        "script/dev !script/old",
        "!dev",
        "version=1.4.0",
    ),
    "composer.json": (
        '{"require": {"php": "^8.2", "laravel/framework": "^11"}, "scripts": {"test": ["a"]}}',
        "script/test",
        "framework !test",
        "php=8.2 framework=11",
    ),
    "libs.versions.toml": (
        '[versions]\nkotlin = "2.0"\n[libraries]\nhttp = { module = "a:okhttp", version = "4.1" }',
        "!script/kotlin",
        "http okhttp",
        "kotlin=2.0 okhttp=4.1",
    ),
    "mise.toml": (
        '[tools]\nnode = "22"\n[tasks.build]\nrun = "tsc"',
        "script/build !script/node !script/run",
        "!node",
        "node=22",
    ),
    "Pipfile": ('[packages]\nflask = "==3.0"\n[scripts]\ngo = "a"', "", "flask !go", "flask=3.0"),
    "requirements/dev.txt": (
        "-r base.txt\nflask==3.0 \\\n  --hash=sha256:0\n# django\nshop @ file:///shop\n",
        "",
        "flask shop !django",
        "flask=3.0 shop=",
    ),
    "setup.py": (
        'setup(\n  version="1.4",\n  install_requires=["click>=8"],\n  python_requires=">=3.9")',
        "",
        "click !install_requires",
        "version=1.4 click=8 python=3.9",
    ),
    "go.mod": (
        "module a/shop\n\ngo 1.22\n\nrequire (\n\tgithub.com/go-chi/chi/v5 v5.0.1\n)\n",
        "",
        "chi !shop !v5",
        "go=1.22 chi=5.0.1",
    ),
    "build.gradle.kts": (
        'implementation("com.a:gson:2.10")\njvmToolchain(17)\ntasks.register<Zip>("pack") {}',
        "gradle/pack !any/pack",
        "gson",
        "gson=2.10 java=17",
    ),
    "pom.xml": (
        "<java.version>21</java.version>\n<artifactId>gson</artifactId>\n<version>2.10</version>",
        "",
        "gson",
        "gson=2.10 java=21",
    ),
    "Makefile": (
        "CC := cc\nlint test: build\n\tpip install flask\n# old:\n",
        "make/lint any/test !make/build !make/CC !make/old",
        "!lint",
        "",
    ),
    "justfile": ('alias t := test\n@test env="a":\n  run: x', "just/t just/test !just/run", "", ""),
    "Taskfile.yml": (
        "tasks:\n  db:reset:\n    aliases: [wipe]\n",
        "task/db:reset task/wipe !task/db",
        "",
        "",
    ),
    ".nvmrc": ("v20.11\n", "", "", "node=20.11 python="),
    "rust-toolchain.toml": ('[toolchain]\nchannel = "1.80"', "", "", "rust=1.80"),
    "Gemfile": ('ruby "3.3"\ngem "rails", "~> 7.1"', "", "rails", "ruby=3.3 rails=7.1"),
}


def assert_declares(path, text):
    source = Source(path, text.encode())
    _, targets, packages, versions = CASES[path]
    assert manifests.is_manifest(path)
    for target in targets.split():
        runner, name = target.lstrip("!").split("/")
        assert manifests.has_target(source, runner, name) != target.startswith("!"), target
    for name in packages.split():
        assert bool(manifests.requirements(source, name.lstrip("!"))) != name.startswith("!"), name
    for name, version in (pair.split("=") for pair in versions.split()):
        assert manifests.versions(source, name) == version.split(), name


@pytest.mark.parametrize("path", CASES)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_manifest_declares_targets_packages_and_versions(path, saved):
    assert_declares(path, saved(CASES[path][0]))


@pytest.mark.parametrize("path", ["package.json", "api/pyproject.toml", "Cargo.toml"])
@pytest.mark.parametrize(
    "broken",
    [
        lambda text: text.replace(",\n", "\n").replace(", ", " "),
        lambda text: text.replace("\n", "\n<<<<<<< HEAD\n", 1) + "=======\n>>>>>>> topic\n",
        lambda text: text.replace("\n  },", "").replace("\n]", "").replace(" }", ""),
    ],
    ids=["lost commas", "conflict markers", "lost brackets"],
)
def test_a_manifest_that_does_not_parse_declares_the_same(path, broken):
    assert_declares(path, broken(CASES[path][0]))


@pytest.mark.parametrize("path", CASES)
@pytest.mark.parametrize("piece", hostile.MANIFESTS)
def test_nonsense_is_read_without_crashing(path, piece):
    source = Source(path, piece.encode() * 5000 + b"\xff")
    assert not manifests.has_target(source, "any", "build")
    for name in ("flask", "python", "version"):
        assert not manifests.versions(source, name)


def test_a_broken_commit_neither_removes_a_script_nor_hides_its_removal(project):
    note = "Run `npm run lint` first.\n\nThe app uses `next`.\n"
    project.commit({"CLAUDE.md": note, "package.json": PACKAGE_JSON})
    project.commit({"package.json": PACKAGE_JSON.replace(",\n", "\n")})
    assert project.findings("stale") == []

    commit = project.commit({"package.json": PACKAGE_JSON.replace('"lint"', '"check"')})
    (finding,) = project.findings("stale")
    assert (finding["rule"], finding["line"], finding["commit"]) == ("command-removed", 1, commit)


def test_a_parser_is_imported_only_when_it_is_needed():
    script = """
import sys
from cm_guard.source import manifests
from cm_guard.source.file import Source
from tests.bench import hostile
assert "tomllib" not in sys.modules
source = Source("pyproject.toml", b"[project]\\ndependencies = ['click>=8']")
assert manifests.requirements(source, "click") and "packaging" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_manual_has_one_row_for_each_kind_of_manifest():
    page = (REPOSITORY / "docs/languages.md").read_text(encoding="utf-8")
    cells = re.findall(r"(?m)^\| (`.*?`) \|", page.partition("## Manifests")[2])
    for kind, cell in zip(manifests.MANIFESTS, cells, strict=True):
        for file in cell.replace("`", "").replace("*", "any").split():
            assert re.fullmatch(kind.files, file), file
