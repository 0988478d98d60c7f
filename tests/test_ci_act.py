"""The workflow that `cm init` writes, run by `act` on this machine."""

import json

import pytest

from tests.github_server import REPOSITORY
from tests.test_ci_install import call, cm_guard_repository, need
from tests.test_ci_issue import hub  # noqa: F401
from tests.world import REPOSITORY as CM_GUARD

# Uploading needs GitHub's own service, so a copy stands in for that one action.
UPLOAD = """\
inputs: {name: {}, path: {}, overwrite: {}}
runs:
  using: composite
  steps:
    - shell: bash
      run: mkdir "$KEPT" && cp -r "${{ inputs.path }}" "$KEPT/${{ inputs.name }}"
"""


@pytest.mark.parametrize(
    ("event", "server", "uploader"),
    [("schedule", "https://github.com", "ci"), ("merge_group", None, "ci-enterprise")],
)
def test_the_generated_workflow_runs(machine, project, hub, event, server, uploader):  # noqa: F811
    act = need("act")
    files = {"orders.py": "class OrderStatus: ...\n", "HANDOFF.md": "- Extend `OrderStatus`.\n"}
    base = project.commit(files)
    broke = project.commit({"orders.py": "class Order: ...\n"}, "Drop the status")
    call(project, "workflow.add", cm_guard_repository(machine).root.as_uri())
    project.commit({}, "Check the notes every night")
    project.git("remote", "add", "origin", f"{hub.url}/{REPOSITORY}.git")

    kept, stand_ins = machine.folder("kept"), []
    for folder in ("ci", "ci/enterprise"):
        upload = machine.folder(f"upload/{folder.replace('/', '-')}")
        upload.write({"action.yml": UPLOAD.replace("$KEPT", f"$KEPT/{upload.root.name}")})
        action = (CM_GUARD / folder / "action.yml").read_text(encoding="utf-8")
        pinned = action.partition("uses: ")[2].split()[0]
        stand_ins.append(f"--local-repository={pinned}={upload.root}")
    env = {"GITHUB_API_URL": hub.url, "GITHUB_REPOSITORY": REPOSITORY, "KEPT": kept.root}
    env["GITHUB_SERVER_URL"] = server or hub.url
    group = {"merge_group": {"base_ref": "refs/heads/main", "base_sha": base}}
    kept.write({"event.json": json.dumps(group)})
    done = project.run(
        *(act, event, "--eventpath", kept.root / "event.json"),
        *("--json", "--platform", "ubuntu-latest=-self-hosted"),
        *("--container-daemon-socket", "-", "--action-offline-mode", "--no-cache-server"),
        *(*stand_ins, "--secret", "GITHUB_TOKEN=job-token"),
        *("--artifact-server-addr", "127.0.0.1", "--cache-server-addr", "127.0.0.1"),
        *(f"--env={name}={value}" for name, value in env.items()),
        env={"ACT_DISABLE_VERSION_CHECK": "1"},
        code=1,
    )

    log = [json.loads(row) for row in done.stdout.splitlines()]
    [summary] = [row["content"] for row in log if row.get("command") == "summary"]
    period = "the last 24 hours" if event == "schedule" else "this merge"
    assert f"New in {period}: **1**" in summary
    assert f"/{REPOSITORY}/commit/{broke}" in summary
    assert "::error file=HANDOFF.md,line=1" in done.stdout
    assert {row["name"]: row["arg"] for row in log if row.get("command") == "set-output"}[
        "new"
    ] == "1"
    [finding] = json.loads(kept.read(f"{uploader}/cm-guard-report/cm-guard.json"))["findings"]
    assert (finding["reference"], finding["commit"]) == ("OrderStatus", broke)
    if event == "schedule":
        assert "Extend `OrderStatus`" in hub.issues[0]["body"]
    else:
        assert not hub.requests
