"""opencode: its settings name the brief itself, which it reads again for each request.

It has no hooks, so a plugin passes its prompts and stops to `hooks/agent.py`.
"""

from cm_guard.agents.model import Agent, GeneratedFile, Setting, hook_command, server_command
from cm_guard.base import layout
from cm_guard.git.project import Project

_SETTINGS = ".opencode/opencode.json"
_PLUGIN = """// cm-guard: generated. It asks opencode to save after a turn with a commit.
import { exec } from "node:child_process"

export const CmGuard = async ({ client, directory }) => {
  // The agent and model of each turn that is under way, by its session.
  const turns = new Map()

  const hook = (hook_event_name, session_id) =>
    new Promise((resolve) => {
      const options = { cwd: directory, timeout: 30000 }
      const child = exec('@COMMAND@', options, (_, answer) => resolve(answer))
      child.stdin.on("error", () => {}).end(JSON.stringify({ hook_event_name, session_id }))
    })

  return {
    "chat.message": async ({ sessionID, agent, model }) => {
      turns.set(sessionID, { agent, model })
      await hook("UserPromptSubmit", sessionID)
    },
    event: async ({ event: { type, properties } }) => {
      if (type !== "session.idle" && type !== "session.error") return
      const path = { id: properties.sessionID }
      const turn = turns.get(path.id)
      turns.delete(path.id)
      // A turn that failed or was interrupted must not go on, and nor must a subagent's.
      if (!turn || type === "session.error") return
      if ((await client.session.get({ path })).data?.parentID) return
      const { reason } = JSON.parse((await hook("Stop", path.id)) || "{}")
      const parts = [{ type: "text", text: reason }]
      if (reason) await client.session.prompt({ path, body: { ...turn, parts } })
    },
  }
}
""".replace("@COMMAND@", hook_command("opencode"))


def _settings(project: Project) -> list[Setting]:
    settings = [
        Setting(_SETTINGS, ("$schema",), "https://opencode.ai/config.json", only_in_new_file=True),
        Setting(_SETTINGS, ("instructions",), [layout.BRIEF]),
    ]
    if start := server_command(project):
        server = {"type": "local", "command": [start["command"], *start["args"]]}
        if "env" in start:
            server["environment"] = start["env"]
        settings.append(Setting(_SETTINGS, ("mcp", "cm-guard"), server))
    return settings


AGENT = Agent(
    signs=[".opencode", "opencode.json", "opencode.jsonc"],
    files=[GeneratedFile(".opencode/plugins/cm-guard.js", lambda project, brief: _PLUGIN)],
    settings=_settings,
)
