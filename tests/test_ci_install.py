import json
import shutil
import sys
from types import SimpleNamespace

import pytest
import yaml

from cm_guard.base.errors import CmError
from cm_guard.install import source, workflow
from cm_guard.install.source import Source
from tests.world import REPOSITORY, fake_token

COMMIT = "1f" * 20
ON_GITHUB = f"https://github.com/acme/cm-guard@{COMMIT}"
ELSEWHERE = f"https://git.example.com/tools/cm-guard.git@{COMMIT}"
_CALL = """
import json, sys
from cm_guard.base.errors import CmError
from cm_guard.install import pre_commit, workflow
from cm_guard.git.project import Project
try:
    print(*{}(Project.require(), *json.loads(sys.argv[1])), sep="\\n")
except CmError as error:
    print(error)
"""


def call(project, function, *args):
    """Run one installer under the project's private home, and return what it tells the user."""
    return project.run(sys.executable, "-c", _CALL.format(function), json.dumps(args)).stdout


def cm_guard_repository(machine):
    """Return a repository that holds the working tree's cm-guard, committed or not."""
    copy = machine.project("cm-guard")
    for name in ("cm_guard", "hooks", "ci"):
        shutil.copytree(REPOSITORY / name, copy.root / name, ignore=lambda *_: ["__pycache__"])
    for name in ("pyproject.toml", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(REPOSITORY / name, copy.root)
    copy.commit({})
    return copy


def need(tool):
    return shutil.which(tool) or pytest.skip(f"{tool} is not installed")


@pytest.fixture
def installed_from(monkeypatch):
    def record(direct_url):
        found = SimpleNamespace(read_text=lambda name: direct_url and json.dumps(direct_url))
        monkeypatch.setattr(source.metadata, "distribution", lambda name: found)

    record(None)
    return record


@pytest.mark.parametrize(
    ("given", "url", "ref"),
    [
        ("https://github.com/acme/cm-guard", "https://github.com/acme/cm-guard", "HEAD"),
        ("git+https://example.com/a/b.git@release/1", "https://example.com/a/b.git", "release/1"),
        ("git@github.com:acme/cm-guard.git@v1", "ssh://git@github.com/acme/cm-guard.git", "v1"),
        ("ssh://git:pw@example.com:2222/a/b/", "ssh://git@example.com:2222/a/b", "HEAD"),
        (f"https://{fake_token()}@example.com/a/b@v1", "https://example.com/a/b", "v1"),
        ("https://ann:p@ss@example.com/a/b?token=x", "https://example.com/a/b", "HEAD"),
    ],
)
def test_a_given_source_loses_its_credentials(installed_from, given, url, ref):
    assert source.find(given) == Source(url, ref)


@pytest.mark.parametrize(
    "given",
    ["", "cm-guard", "https://a.example/${{ x }}", "https://a.example/b@-x", "https://u:p/w@h/b"],
)
def test_anything_but_an_address_is_refused(installed_from, given):
    with pytest.raises(CmError, match="not the address"):
        source.find(given)


def test_the_source_is_how_this_copy_was_installed(installed_from, machine):
    assert source.find(None) is None
    installed_from({"url": "https://me:pw@example.com/cm", "vcs_info": {"commit_id": COMMIT}})
    assert source.find(None) == Source("https://example.com/cm", COMMIT)

    upstream = machine.project("upstream 副本")
    pushed = upstream.commit({})
    installed_from({"url": upstream.root.as_uri(), "dir_info": {}})
    assert source.find(None) == Source(upstream.root.as_uri(), pushed)

    clone = machine.clone(upstream, "clone")
    clone.git("remote", "set-url", "origin", "git@github.com:acme/cm-guard.git")
    clone.commit({}, "Not pushed")
    installed_from({"url": clone.root.as_uri(), "dir_info": {"editable": True}})
    assert source.find(None) == Source("ssh://git@github.com/acme/cm-guard.git", pushed)


def test_a_missing_source_is_said_and_can_be_given_later(installed_from, project):
    here = SimpleNamespace(root=project.root)
    for _ in range(2):
        assert "--source" in workflow.add(here, None)[-1]

    workflow.add(here, ON_GITHUB)
    written = project.read(workflow.FILE)
    assert f"uses: acme/cm-guard/ci@{COMMIT}\n" in written
    assert workflow.add(here, ON_GITHUB) == [f"{workflow.FILE} is up to date"]
    assert f"pins cm-guard at `{COMMIT}`" in workflow.add(here, None)[0]
    assert project.read(workflow.FILE) == written
    workflow.add(here, ELSEWHERE)
    assert f"pins cm-guard at `{COMMIT}`" in workflow.add(here, None)[0]


def test_a_changed_workflow_is_never_overwritten(project):
    call(project, "workflow.add", ON_GITHUB)
    changed = project.read(workflow.FILE).replace("23 4", "0 9")
    project.write({workflow.FILE: changed})
    assert "alone" in call(project, "workflow.add", ELSEWHERE)
    assert project.read(workflow.FILE) == changed


def test_no_link_is_written_through(machine, project):
    outside = machine.folder("outside").root
    (project.root / ".github").symlink_to(outside)
    (project.root / ".pre-commit-config.yaml").symlink_to(outside / "config")
    assert "link" in call(project, "workflow.add", ON_GITHUB)
    assert "link" in call(project, "pre_commit.add", ON_GITHUB)
    assert not list(outside.iterdir())


@pytest.fixture
def workflows(project):
    for name, given in {"github": ON_GITHUB, "elsewhere": ELSEWHERE}.items():
        workflow.add(project, given)
        (project.root / workflow.FILE).rename(project.root / f".github/workflows/{name}.yml")
    return [*project.root.glob(".github/workflows/*"), *REPOSITORY.glob(".github/workflows/*")]


def test_the_workflows_and_the_action_pass_their_schemas_and_zizmor(project, workflows):
    actions = list(REPOSITORY.glob("ci/**/action.yml"))
    project.run("check-jsonschema", "--builtin-schema", "vendor.github-workflows", *workflows)
    project.run("check-jsonschema", "--builtin-schema", "vendor.github-actions", *actions)
    project.run("zizmor", "--offline", "--persona", "pedantic", *actions, *workflows)


def test_the_workflows_pass_actionlint(project, workflows):
    project.run(need("actionlint"), *workflows)


def test_this_repository_runs_the_same_workflow():
    own = (REPOSITORY / workflow.FILE).read_text(encoding="utf-8")
    assert yaml.safe_load(own) == yaml.safe_load(workflow.compose("- uses: ./ci\n"))
