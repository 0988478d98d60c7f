"""Cursor: the brief as a rule that always applies."""

from cm_guard.agents.model import Agent, brief_file, mcp_server

AGENT = Agent(
    signs=[".cursor", ".cursorrules"],
    files=[brief_file(".cursor/rules/cm-brief.mdc", "---\nalwaysApply: true\n---\n")],
    settings=lambda project: mcp_server(project, ".cursor/mcp.json"),
)
