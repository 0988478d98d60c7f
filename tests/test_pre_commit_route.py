import os
import shutil

import pytest
import yaml

from cm_guard.base.errors import CmError
from cm_guard.install import pre_commit_config as config
from cm_guard.install.source import Source
from tests.test_ci_install import call, cm_guard_repository
from tests.world import BIN, REPOSITORY, fake_token

SOURCE = Source("https://git.example.com/tools/cm-guard", "1.10")
THEIRS = """\
# 我们的 hooks
repos:  # in order
  # lint first
  - repo: local
    hooks:
      - {id: mine, name: my own hook, entry: echo, language: system, always_run: true}
"""
CONFIGS = {
    "none": "",
    "usual": THEIRS,
    "BOM and CRLF": "\ufeff" + THEIRS.partition("\n")[2].replace("\n", "\r\n"),
    "no final newline": THEIRS.rstrip(),
    "empty list": "repos: []\n",
    "empty list, no final newline": "fail_fast: true\nrepos: []",
    "as sample-config writes it": "repos:\n-   repo: meta\n    hooks:\n    -   id: identity\n",
    "flow entry": "---\nrepos:\n- {repo: meta, hooks: [{id: identity}]}\nci:\n  autofix_prs: no\n",
    "types in a row": f"default_install_hook_types: [pre-commit, pre-push]  # both\n{THEIRS}",
    "types in a column": f"{THEIRS}default_install_hook_types:\n  - commit-msg\n  - post-merge\n",
    "own default stages": f"default_stages: [pre-push]\n{THEIRS}",
}


@pytest.mark.parametrize("before", CONFIGS.values(), ids=CONFIGS)
def test_adding_keeps_the_users_config_and_removing_restores_it(before):
    after = config.added(before, SOURCE, [])

    old, new = yaml.safe_load(before) or {"repos": []}, yaml.safe_load(after)
    ours = {"repo": SOURCE.url, "rev": "1.10", "hooks": [{"id": name} for name in config.HOOKS]}
    assert new["repos"] == [ours, *old["repos"]]
    wanted = {*config.STAGES, *old.get("default_install_hook_types", [])}
    assert sorted(new["default_install_hook_types"]) == sorted(wanted)
    assert "post-checkout" not in new["default_stages"]
    assert after.count("\r\n") in (0, after.count("\n"))
    assert config.removed(after) == before


def test_removing_keeps_what_the_user_added_since():
    theirs = "  # ours\n  - repo: meta\n    hooks: [{id: identity}]\n"
    edited = config.added("", SOURCE, []).replace("1.10", "2.0") + theirs
    assert config.removed(edited) == f"repos:\n{theirs}"


@pytest.mark.parametrize("text", ["repos: [{repo: meta}]\n", "repos: {\n", "- 1\n", "{repos: []}"])
def test_a_config_that_cannot_be_extended_is_refused(text):
    with pytest.raises(CmError, match="pre-commit-config"):
        config.added(text, SOURCE, [])


def test_the_installer_and_the_manifest_agree(project):
    manifest = REPOSITORY / ".pre-commit-hooks.yaml"
    project.run("pre-commit", "validate-manifest", manifest)
    hooks = yaml.safe_load(manifest.read_text(encoding="utf-8"))
    assert tuple(hook["id"] for hook in hooks) == config.HOOKS
    assert {stage for hook in hooks for stage in hook["stages"]} == set(config.STAGES)


@pytest.mark.parametrize("tool", ["pre-commit", "prek"])
def test_uninstalling_leaves_the_users_own_set_up(project, tool):
    if not shutil.which(tool, path=project.machine.env["PATH"]):
        pytest.skip(f"{tool} is not installed")

    def state():
        hooks = {file.name: file.read_bytes() for file in (project.root / ".git/hooks").iterdir()}
        return hooks, project.read(config.FILE), project.read(".git/config")

    project.commit({config.FILE: THEIRS})
    project.run(tool, "install")
    before = state()

    call(project, "pre_commit.add", SOURCE.url + "@v1")
    project.run("pre-commit", "validate-config", config.FILE)
    added = state()
    assert f"by {tool}" in str(added[0].get("post-checkout")) or "post-checkout" in added[2]
    assert "already" in call(project, "pre_commit.add", SOURCE.url + "@v1")
    assert state() == added

    call(project, "pre_commit.remove")
    assert state() == before


def test_a_refused_install_changes_nothing(project):
    project.git("config", "core.hooksPath", ".husky/_")
    assert "hooksPath" in call(project, "pre_commit.add", SOURCE.url)
    assert not (project.root / config.FILE).exists()


@pytest.mark.parametrize("tool", ["pre-commit", "prek"])
def test_the_hooks_work_without_cm_init_or_cm_on_path(machine, project, tool):
    # Without uv, prek would download it.
    if tool == "prek" and not (shutil.which("prek") and shutil.which("uv")):
        pytest.skip("prek or uv is not installed")
    machine.env |= {"UV_PYTHON_DOWNLOADS": "never"}
    source = cm_guard_repository(machine)
    project.commit(
        {
            config.FILE: THEIRS,
            "orders.py": "class OrderStatus: ...\nclass Order: ...\n",
            "HANDOFF.md": "- Extend `OrderStatus` in `orders.py`.\n",
        }
    )
    project.run(tool, "install")
    call(project, "pre_commit.add", source.root.as_uri())
    folders = machine.env["PATH"].split(os.pathsep)
    machine.env["PATH"] = os.pathsep.join(f for f in folders if not shutil.which("cm", path=f))
    project.commit({}, "Use cm-guard")

    switched = project.git("switch", "-c", "refunds")
    assert "my own hook" not in switched.stderr
    project.type_in("- 支持部分退款\n")

    project.write({"CLAUDE.md": f"Deploy with {fake_token()}\n"})
    project.git("add", "CLAUDE.md")
    refused = project.git("commit", "-m", "Add notes", code=1)
    assert "CLAUDE.md:1" in refused.stderr
    assert fake_token() not in refused.stderr
    project.git("commit", "--no-verify", "-m", "Add notes")
    remote = machine.folder("code.git")
    remote.git("init", "--bare")
    pushed = project.git("push", remote.root, "refunds", code=1)
    assert "CLAUDE.md:1" in pushed.stdout + pushed.stderr
    project.git("reset", "--hard", "HEAD^")

    project.write({"orders.py": "class Order: ...\n"})
    assert "HANDOFF.md:1" in project.git("commit", "-am", "Drop the status").stderr
    assert "部分退款" in project.git("-C", machine.store, "log", "-p").stdout

    project.git("switch", "main")
    assert "部分退款" not in project.read(".cm/brief.md")
    assert "HANDOFF.md:1" in project.git("merge", "refunds").stderr
    project.run(BIN / "cm", "uninstall")
    assert project.read(config.FILE) == THEIRS


def test_a_branch_without_cms_hooks_gets_its_own_context(project):
    project.git("branch", "older")
    project.cm("init", "--pre-commit", "--source", f"{project.root.as_uri()}@v1")
    assert "pins cm-guard at `v1`" in project.cm("init", "--pre-commit").stderr
    assert "framework, which pins `v1`\n" in project.cm("status").stdout
    project.write({config.FILE: None})
    project.git("switch", "older")
    assert project.shown == "older"

    project.write({".git/cm-answers.lock": ""})
    project.cm("uninstall")
    assert not [*project.root.glob(".git/cm*"), *project.root.glob(".git/hooks/post-checkout*")]


@pytest.mark.parametrize(
    ("folder", "is_taken_over"),
    [("pre-commit/repo1/py_env-python3", True), ("prek/hooks/python-a1", True), ("venv", False)],
)
def test_an_install_takes_the_hooks_over_from_a_frameworks_copy(guarded, folder, is_taken_over):
    runners = [guarded.root / ".git/cm/run", guarded.machine.store / ".git/cm/run"]
    other = f"cm_python=/{folder}/bin/python\ncm_library=/{folder}/lib\ncm_version=1\n".encode()
    for runner in runners:
        runner.write_bytes(other)
    guarded.cm("save", "--goal", "x")
    assert [runner.read_bytes() != other for runner in runners] == [is_taken_over] * 2
