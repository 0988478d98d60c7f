"""GitHub Copilot in VS Code: the brief as instructions for every file."""

from cm_guard.agents.model import Agent, brief_file, mcp_server

AGENT = Agent(
    signs=[".github/copilot-instructions.md", ".github/instructions"],
    files=[
        brief_file(".github/instructions/cm-brief.instructions.md", '---\napplyTo: "**"\n---\n')
    ],
    settings=lambda project: mcp_server(project, ".vscode/mcp.json", "servers", type="stdio"),
)
