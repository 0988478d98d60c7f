"""The files that cm guards for their name alone. The hot path imports this, so it has no `re`.

`selection.py` adds what the settings name, and what notes import or link to.
"""

from cm_guard.base.layout import MARKDOWN, WAITING_SIGN, is_markdown

# An agent loads a note as instructions or memory, and every check reads it.
NOTE = "note"
# Any other guarded file is read for secrets only.
OTHER = "other"

# At the root in any case, and below it as written here: `docs/agents.md` is a page about agents.
NOTE_FILES = (
    *("AGENTS.md", "AGENT.md", "CLAUDE.md", "GEMINI.md", "QWEN.md", "SKILL.md"),
    *("CRUSH.md", "WARP.md", ".rules"),
    *("AGENTS.local.md", "CLAUDE.local.md", "GEMINI.local.md", "QWEN.local.md"),
    *("AGENTS.override.md", "copilot-instructions.md"),
    *(".cursorrules", ".clinerules", ".windsurfrules", ".roorules", ".goosehints"),
    *(".augment-guidelines", ".kilocoderules", "airules.md", "git-commit-instructions.md"),
)
# The rules of one mode, such as `.roorules-code`.
NOTE_STARTS = (".clinerules-", ".roorules-", ".kilocoderules-")
NOTE_ENDINGS = (".instructions.md", ".prompt.md", ".agent.md", ".chatmode.md", ".mdc")
# Folders at any depth whose Markdown is notes, beside `memory/` at the root.
MEMORY_FOLDERS = ("handoffs", "memory-bank", "project_memory")
AGENT_FOLDERS = (
    *(".agent", ".agents", ".amazonq", ".augment", ".claude", ".cline", ".clinerules", ".codex"),
    *(".continue", ".copilot", ".cursor", ".gemini", ".junie", ".kilocode", ".kiro", ".opencode"),
    *(".qwen", ".roo", ".serena", ".trae", ".windsurf"),
    *(".claude-plugin", ".codebuddy", ".factory", ".openhands", ".specstory", ".zed"),
    *(".aiassistant", ".devin", ".goose", ".codex-plugin", ".cursor-plugin"),
)
# Copilot shares `.github/` with much else.
COPILOT_FOLDERS = ("agents", "chatmodes", "copilot", "hooks", "instructions", "prompts", "skills")
# What holds notes in an agent's folder. `rules` stands for Roo's `rules-code` too.
_NOTE_PLACES = (
    *("agent", "agents", "chatmodes", "command", "commands", "instructions", "memories", "memory"),
    *("microagents", "mode", "modes", "output", "prompts", "rules", "steering", "workflows"),
    *("guidelines.md", "styleguide.md", "system.md"),
)
# An extension's manifest marks its folder as a plugin, as `.claude-plugin/` does.
EXTENSIONS = ("gemini-extension.json", "qwen-extension.json")
PLUGIN_PARTS = ("agents", "commands", "hooks", "output-styles", "rules", "skills")
OTHER_FILES = (
    *(".mcp.json", "mcp.json", "mcp_config.json", "mcp-config.json", "cline_mcp_settings.json"),
    *(".claude.json", "claude_desktop_config.json", "opencode.json", "opencode.jsonc", ".roomodes"),
    *(".aider.conf.yml", ".aider.model.settings.yml"),
    *(".aider.chat.history.md", ".aider.input.history"),
    *(".kilocodemodes", "crush.json", ".crush.json", "hooks.json", ".lsp.json", *EXTENSIONS),
    # Instructions to some agents, and elsewhere a page for people.
    *("conventions.md", "replit.md"),
    # The commit hook must see it, to leave it out.
    WAITING_SIGN,
)
PROSE = (*MARKDOWN, ".txt", ".rst", ".adoc", ".org", ".prompt")
_SETTINGS = (".json", ".jsonc", ".toml", ".yaml", ".yml", ".hook", ".rules")
_HANDOFF_WORDS = ("handoff", "handover", "hand-off", "hand_off", "hand-over", "hand_over")
_NOTE_FILES_IN_ANY_CASE = frozenset(name.lower() for name in NOTE_FILES)


def role_of(path: str) -> str:
    """Return NOTE, OTHER or "" for a path from the root."""
    *folders, name = path.lower().split("/")
    if folders[:1] == [".cm"] or name.startswith("cm-brief."):
        return OTHER
    if name in _NOTE_FILES_IN_ANY_CASE and (not folders or path[-len(name) :] in NOTE_FILES):
        return NOTE
    if name.endswith(NOTE_ENDINGS) or name.startswith(NOTE_STARTS):
        return NOTE
    is_memory = is_prose(name) and (_in_memory(folders) or is_handoff(path))
    if is_memory and is_markdown(name):
        return NOTE
    below = [*folders, name]
    for folder in folders:
        del below[0]
        if folder in AGENT_FOLDERS or (folder == ".github" and below[0] in COPILOT_FOLDERS):
            return _role_in(folder, below) or (OTHER if name in OTHER_FILES else "")
    if name in OTHER_FILES:
        return OTHER
    # `memory/CMakeLists.txt` is no note, but `memory/todo.txt` may hold a secret.
    return OTHER if is_memory or (is_prose(name) and _may_be_for_agents(path.lower())) else ""


def _may_be_for_agents(path: str) -> bool:
    """Know `handoff/pay.md`, `pay-handover-notes.md` and `plugins/pay/commands/go.md`."""
    in_plugin = f"/{path}".partition("/plugins/")[2].split("/")[1:-1]
    is_prompt = in_plugin[:1] in (["agents"], ["commands"])
    return is_prompt or any(word in path for word in _HANDOFF_WORDS)


def _in_memory(folders: list[str]) -> bool:
    return folders[:1] == ["memory"] or any(folder in MEMORY_FOLDERS for folder in folders)


def _role_in(agent_folder: str, below: list[str]) -> str:
    place, name = below[0], below[-1]
    if "node_modules" in below:
        return ""
    holds_notes = agent_folder == ".clinerules" or place.partition("-")[0] in _NOTE_PLACES
    # Gemini CLI and Qwen Code write a command as TOML.
    is_command = place == "commands" and name.endswith(".toml")
    if holds_notes and (is_prose(name) or is_command or "." not in name):
        return NOTE
    # A skill's scripts and data are code.
    is_settings = name.endswith(_SETTINGS) and place != "skills"
    is_environment = name.endswith(".env") or name.startswith(".env.")
    return OTHER if is_prose(name) or is_settings or is_environment else ""


def is_handoff(path: str) -> bool:
    """Know `handoffs/pay.md`, `HANDOVER.md` and `PAY_HANDOFF_2031-05-04.md`, in any folder."""
    *folders, name = path.lower().split("/")
    if "handoffs" in folders:
        return True
    # `.claude/commands/handoff.md` says how to write one.
    if folders and folders[-1] in ("agents", "command", "commands", "prompts", "workflows"):
        return False
    stem = name.rpartition(".")[0].replace("_", "").replace("-", "").strip("0123456789. ")
    starts = ("handoff", "handover", "sessionhandoff", "sessionhandover")
    return stem.startswith(starts) or stem.endswith("handoff")


def is_prose(path: str) -> bool:
    return path.lower().endswith(PROSE)


def for_grep() -> str:
    """Return a pattern for `grep -iE` that matches each path with a role, and few others."""
    files = _any_of((*NOTE_FILES, *OTHER_FILES))
    folders = f"{_any_of(AGENT_FOLDERS)}|\\.github/{_any_of(COPILOT_FOLDERS)}"
    memory = f"(^memory/|(^|/){_any_of(MEMORY_FOLDERS)}/).*"
    likely = f"({_any_of(_HANDOFF_WORDS)}|(^|/)plugins/[^/]+/(agents|commands)/).*"
    named = f"(^|/)({files}$|({folders})/|{_any_of(NOTE_STARTS)}|cm-brief\\.)"
    return f"^\\.cm/|{named}|({memory}|{likely}){_any_of(PROSE)}$|{_any_of(NOTE_ENDINGS)}$"


def hints_for_grep(hints: list[str]) -> str:
    """Return a line for `grep -E -f` for each of a selection's hints."""
    return "".join(f"^{'.*'.join(map(_escaped, hint.split('*')))}$\n" for hint in hints)


def _any_of(words: tuple[str, ...]) -> str:
    return f"({'|'.join(map(_escaped, words))})"


def _escaped(text: str) -> str:
    return "".join(f"\\{mark}" if mark in "\\.^$+?()[{|" else mark for mark in text)
