"""What the runner and the action's inputs say about this run."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from cm_guard.base.errors import CmError
from cm_guard.github.api import Api


class Job:
    def __init__(self, env: Mapping[str, str]) -> None:
        self.env = env
        self.event = env["GITHUB_EVENT_NAME"]
        self.payload: dict[str, Any] = json.loads(Path(env["GITHUB_EVENT_PATH"]).read_bytes())
        self.server = env["GITHUB_SERVER_URL"]
        host = urlsplit(self.server).hostname or ""
        self.in_cloud = host == "github.com" or host.endswith(".ghe.com")
        self.repository = env["GITHUB_REPOSITORY"]
        self.run_id = int(env["GITHUB_RUN_ID"])
        self.address = f"{self.server}/{self.repository}/actions/runs/{self.run_id}"
        self.api = Api(f"{env['GITHUB_API_URL']}/repos/{self.repository}", self.input("token"))

        facts = self.payload.get("repository", {})
        self.public = not facts.get("private")
        self.proposal = self.event in ("pull_request", "merge_group")
        self.on_default_branch = self.event == "schedule" or (
            self.event in ("push", "workflow_dispatch")
            and env["GITHUB_REF"] == f"refs/heads/{facts.get('default_branch')}"
        )

    def input(self, name: str) -> str:
        return self.env.get(f"INPUT_{name.upper().replace('-', '_')}", "").strip()

    def choice(self, name: str, *choices: str) -> str:
        """Return an input that must be one of the choices. The first is the default."""
        value = self.input(name).lower() or choices[0]
        if value not in choices:
            raise CmError(f"the input `{name}` is wrong", fix=f"give {' or '.join(choices)}")
        return value

    def output(self, **values: object) -> None:
        self.append("GITHUB_OUTPUT", "".join(f"{key}={value}\n" for key, value in values.items()))

    def append(self, variable: str, text: str) -> None:
        with open(self.env[variable], "a", encoding="utf-8") as file:
            file.write(text)
