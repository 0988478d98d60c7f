"""What an agent is told to do for `/handoff`, `/teach` and `/refresh`. It supplies the words."""

HANDOFF = """\
Write a handoff, so that someone who has not seen this conversation can carry on the work.

Pick a short NAME unless the user gave one. If `memory/handoffs/NAME.md` exists, read it first.
Then run this, with each field filled in. A field that you leave out comes from the saved context.

```sh
cm handoff NAME - <<'END_OF_HANDOFF'
## Role
The expertise that the work needs.
## Objective
One goal, and how to tell that it is reached.
## Constraints
- What must hold and what is forbidden, in the user's words.
## Progress
- What is done, and what was tested.
## Decisions
- What was chosen and why, and what was rejected.
## Next Steps
- Concrete actions, in order.
## Shared Resources
- `each` file, table or service that others should leave alone meanwhile.
END_OF_HANDOFF
```

Describe the present state, not the conversation. Name files and symbols in backticks, and paste
no code and no secret. Put right what cm warns of, then tell the user where the file is.
"""

REFRESH = """\
Bring this project's notes up to date with its code. Run this, with the names of notes after it if
the user gave any:

```sh
cm stale --format prompt --since 7d
```

It prints a work order, and exits 1 if a line is surely untrue. Follow the work order to its end:
correct each line that is untrue, and answer each that is still true.
"""

TEACH = """\
Record what later sessions in this project should know: the rule that the user gave, or else the
lasting rules that the user stated or confirmed in this conversation. Leave out task state,
guesses and secrets.

Write each rule as one imperative sentence, and run one command for it:

```sh
cm teach --kind KIND - <<'END_OF_RULE'
The rule.
END_OF_RULE
```

KIND is one of:
- `style`: how code is written here.
- `preference`: how the user likes to work.
- `convention`: layout, naming or process of this project.
- `decision`: a technical choice. Add `--when 'CONDITION'`, under which it holds.

Add `--scope local` for a rule that is the user's own and not the team's, or `--scope user` if it
holds in all their projects.

cm skips a rule that it has already. If the user takes one back, run `cm teach --drop WORDS`.
Tell the user what changed.
"""
