"""How the agents' hooks differ. An agent with hooks has a class here, under its job's name."""

# Claude Code shows only a preview of more than 10,000 UTF-16 units, and Codex of 2,500 tokens.
_LONGEST = 9_700


class Dialect:
    """The defaults are what most agents do."""

    # The `decision` that keeps it from stopping. With none, the question is sent as context.
    refusal = "block"
    # Whether `stop_hook_active` is set only at a stop that follows a refused one.
    flags_repeated_stop = True
    reports_every_start = True
    rereads_brief_after_compaction = False
    # Whether text for the model goes inside `hookSpecificOutput`.
    nests_context = True

    def has_room_for(self, brief: str) -> bool:
        return len(brief.encode("utf-16-le")) // 2 <= _LONGEST

    def to_model(self, event_name: str, text: str) -> dict[str, object]:
        if not self.nests_context:
            return {"additionalContext": text}
        return {"hookSpecificOutput": {"hookEventName": event_name, "additionalContext": text}}

    def question(self, text: str) -> dict[str, object]:
        if not self.refusal:
            return self.to_model("Stop", text)
        return {"decision": self.refusal, "reason": text}


class _Claude(Dialect):
    refusal = ""  # It would show a `decision` to the user as an error.
    rereads_brief_after_compaction = True


class _Codex(Dialect):
    def has_room_for(self, brief: str) -> bool:
        return len(brief.encode()) <= _LONGEST


class _Gemini(Dialect):
    refusal = "deny"

    def has_room_for(self, brief: str) -> bool:
        return True  # It takes any length, and reads no file that git ignores.


class _Copilot(Dialect):
    nests_context = False


class _Qwen(Dialect):
    flags_repeated_stop = False  # It sets the flag at every stop.
    reports_every_start = False  # With `-p` it reports none.


class _Opencode(Dialect):
    flags_repeated_stop = False  # cm's plugin passes on only prompts and stops.


BY_JOB = {
    "agent-claude": _Claude(),
    "agent-codex": _Codex(),
    "agent-gemini": _Gemini(),
    "agent-copilot": _Copilot(),
    "agent-opencode": _Opencode(),
    "agent-qwen": _Qwen(),
}
