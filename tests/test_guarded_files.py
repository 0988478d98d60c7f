"""Which files are guarded, and that every command and hook agrees on it."""

import os
import subprocess

import pytest

from cm_guard.notes import names
from cm_guard.notes.selection import Files, Selection
from tests.world import fake_token

TOKEN = fake_token()
NOTES = """
    claude.md pkg/AGENTS.md CLAUDE.local.md pkg/AGENTS.override.md QWEN.md memory/a.md HANDOVER.md
    docs/pay-handoff.md .claude/skills/ship/SKILL.md .agents/skills/ship/SKILL.md skills/a/SKILL.md
    .claude/agents/review.md .claude/commands/git/go.md web/.cursor/rules/a.mdc .cursorrules
    .github/copilot-instructions.md .github/instructions/py.instructions.md
    .github/prompts/a.prompt.md .github/agents/a.agent.md .clinerules .clinerules/style.txt
    .windsurfrules .windsurf/workflows/a.md .kiro/steering/a.md .qwen/rules/a.md
    ai/py.instructions.md .gemini/commands/plan.toml .opencode/agent/a.md
    .serena/memories/a.md .roo/rules-code/a.md memory/a.markdown memory-bank/a.mdx
    pay-handoff.markdown .roorules-code .augment-guidelines .aiassistant/rules/a.md
    docs/SESSION_HANDOFF.md session-handoff-2031-01-02.md PAY_HANDOFF_2031.md SessionHandover.md
""".split()  # noqa: SIM905
OTHERS = """
    .mcp.json .vscode/mcp.json .claude/settings.json .claude/settings.local.json .codex/config.toml
    .gemini/.env .kiro/settings/mcp.json .kiro/specs/a/design.md .claude/skills/a/references/b.md
    .github/hooks/a.json opencode.json .aider.conf.yml .cm/brief.md .claude/rules/cm-brief.md
    memory/todo.txt HANDOFF.txt docs/handoff/pay.md lte_handover.md agent-handoff-protocol.md
    plugins/p/agents/a.md plugins/p/hooks/hooks.json gemini-extension.json CONVENTIONS.md replit.md
""".split()  # noqa: SIM905
CODE = """
    README.md docs/agents.md src/handoff.py memory/pool.c lib/memory/a.md package.json
    .github/workflows/ci.yml .github/CONTRIBUTING.md plugins/p/README.md commands/go.md
""".split()  # noqa: SIM905


def flagged(project, *options):
    return {finding["path"] for finding in project.findings("scan", *options)}


def commit_unchecked(project, files):
    project.write(files)
    project.git("add", "-A")
    project.git("commit", "-qm", "Change", "--no-verify")


def refuses(project, files):
    project.write(files)
    project.git("add", "-A")
    return "GitHub token" in project.git("commit", "-qm", "Change", code=None).stderr


def test_names_and_the_pattern_that_the_shell_gets():
    roles = {path: names.role_of(path) for path in NOTES + OTHERS + CODE}
    assert roles == {
        **dict.fromkeys(NOTES, "note"),
        **dict.fromkeys(OTHERS, "other"),
        **dict.fromkeys(CODE, ""),
    }
    listed = "\n".join(path for path in roles if path != "docs/agents.md")
    found = subprocess.run(
        ["grep", "-iE", names.for_grep()], input=listed, capture_output=True, text=True
    )
    assert found.stdout.split() == NOTES + OTHERS


def select(texts, links=None, globs=()):
    links = {link: [target] for link, target in (links or {}).items()}
    files = Files([*texts, *links], links, lambda notes: ((n, texts.get(n, "")) for n in notes))
    return {path: role for path, role in Selection(files, globs).roles.items() if path in texts}


def test_imports_are_followed_from_the_note_and_from_the_root():
    note = "See @a.md, @../top.txt and (@web/app.json).\n`@span.md` me@mail.md\n```\n@fence.md\n```"
    texts = {"web/CLAUDE.md": note, "web/a.md": "@my\\ notes.md#setup @a.md @~/b.md @../../b.md"}
    imported = {"top.txt": "note", "web/my notes.md": "note", "web/app.json": "other"}
    texts |= dict.fromkeys([*imported, "web/span.md", "web/mail.md", "web/fence.md", "b.md"], "")
    assert select(texts) == {"web/CLAUDE.md": "note", "web/a.md": "note", **imported}


def test_links_are_followed_through_chains_folders_and_loops():
    texts = dict.fromkeys(["ai/main.text", "ai/commands/go.md", "tools/a/use.md", "ai.md"], "")
    links = {"CLAUDE.md": "AGENTS.md", "AGENTS.md": "shared/main.text", "shared": "ai"}
    links |= {".claude": "shared", "ai/skills": "../tools", "GEMINI.md": "GEMINI.md/x"}
    expected = {"ai/main.text": "note", "ai/commands/go.md": "note", "tools/a/use.md": "other"}
    assert select(texts, links) == expected


def test_a_glob_adds_a_file_of_any_suffix_and_removes_any_guarded_one():
    texts = {"CLAUDE.md": "@big.md", "big.md": "", "ai/RULES": "", ".mcp.json": ""}
    roles = select(texts, globs=("ai/", "!big.md", "!.mcp.json"))
    assert roles == {"CLAUDE.md": "note", "ai/RULES": "note"}


@pytest.mark.parametrize("marker", [".claude-plugin/plugin.json", "gemini-extension.json"])
@pytest.mark.parametrize("folder", ["", "tools/p/"])
def test_a_plugin_is_read_for_secrets_only(marker, folder):
    parts = [marker, "agents/r.md", "commands/git/go.toml", "skills/s/a.md", "settings.json"]
    texts = {folder + path: "" for path in (*parts, "agents/r.py", "docs/a.md")}
    assert select(texts) == {folder + path: "other" for path in parts}


def test_a_skill_brings_its_prose():
    texts = dict.fromkeys(["s/SKILL.md", "s/forms.md", "s/a/b.txt", "s/run.py", "docs/a.md"], "")
    assert select(texts) == {"s/SKILL.md": "note", "s/forms.md": "other", "s/a/b.txt": "other"}
    texts = dict.fromkeys(["SKILL.md", "forms.md", "references/a.md", "docs/a.md"], "")
    assert select(texts) == {"SKILL.md": "note", "forms.md": "other", "references/a.md": "other"}


@pytest.mark.parametrize(
    ("path", "text", "role"),
    [
        ("opencode.json", '{"instructions": ["b.md", "ai/commands/a.md"]}', "note"),
        ("opencode.jsonc", '{"instructions": [\n// docs/a.md\n"ai/*/*.md",\n]}', "note"),
        ("opencode.json", '{"agent": {"x": {"prompt": "{file:./ai/commands/a.md}"}}}', "note"),
        (".aider.conf.yml", "# read: docs/a.md\nread: ai/commands/a.md\n", "note"),
        (".aider.conf.yml", "read: [b.md, ai/commands/a.md]\n", "note"),
        (".aider.conf.yml", "read:\r\n  - b.md # docs/a.md\r\n  - ai/commands/a.md\r\n", "note"),
        ("ai/.gemini/settings.json", '{"context": {"fileName": ["a.md"]}}', "note"),
        (".codex/config.toml", 'model_instructions_file = "../ai/commands/a.md"', "note"),
        (".kiro/steering/a.md", "See #[[file:ai/commands/a.md]]", "note"),
        (".claude-plugin/plugin.json", '{"agents": "./ai/"}', "other"),
        (".claude-plugin/marketplace.json", '{"plugins": [{"source": "./ai"}]}', "other"),
    ],
)
def test_what_settings_load_is_guarded(path, text, role):
    roles = select({path: text, "ai/commands/a.md": "", "docs/a.md": ""})
    del roles[path]
    assert roles == {"ai/commands/a.md": role}


def test_the_hot_path_knows_plugins_skills_and_what_settings_load(guarded):
    settings = {"opencode.json": '{"instructions": ["docs/oc.md", "ai/*.md"]}'}
    guarded.commit({".claude-plugin/plugin.json": "{}", "s/SKILL.md": "", **settings})
    guarded.commit({"a.py": ""})
    for path in ("commands/go.md", "s/forms.md", "docs/oc.md", "ai/a.md"):
        assert refuses(guarded, {path: TOKEN}), path
        assert flagged(guarded) == {path}
        guarded.git("rm", "-qf", path)
        assert not refuses(guarded, {"code.py": f"{TOKEN} {path}"})


@pytest.mark.parametrize("way", ["import", "link", "glob"])
def test_a_commit_checks_the_files_that_it_begins_to_guard(guarded, way):
    commit_unchecked(guarded, {"n.md": TOKEN, "old.md": TOKEN, "GEMINI.md": "@old.md"})
    if way == "link":
        os.symlink("n.md", guarded.root / "AGENTS.md")
    ways = {"import": {"CLAUDE.md": "@n.md"}, "glob": {".cm/config.yml": "notes: [n.md]"}}
    assert refuses(guarded, ways.get(way, {}))
    assert flagged(guarded, "--staged") == {"n.md"}
    guarded.cm("scan", "--staged", "--fix")
    assert not refuses(guarded, {})


def test_a_pushed_subtree_is_judged_by_its_paths_in_the_project(guarded, tmp_path):
    remote = str(tmp_path / "settings.git")
    guarded.git("init", "-q", "--bare", remote)
    commit_unchecked(guarded, {".claude/settings.json": TOKEN, "web/settings.json": f"{TOKEN} "})
    for folder, is_refused in ((".claude", True), ("web", False)):
        # This is what `git subtree push` sends.
        split = guarded.git("commit-tree", "-m", "Split", f"HEAD:{folder}").stdout.strip()
        pushed = guarded.git("push", remote, f"{split}:refs/heads/part", code=None)
        assert ("GitHub token" in pushed.stderr, bool(pushed.returncode)) == (is_refused,) * 2


def test_every_command_reads_the_same_files(project):
    secret = [".cursorrules", ".mcp.json", "docs/setup.txt", "docs/linked", "ai/a.cfg"]
    os.symlink(project.root / "docs/linked", project.root / "AGENTS.md")
    project.write(dict.fromkeys([*secret, "code.py"], TOKEN) | {"ai/logo.png": b"\x89PNG\0\xff"})
    project.write({"CLAUDE.md": "@docs/setup.txt", ".cm/config.yml": "notes: [ai/]"})
    project.git("add", "-A")
    assert flagged(project) == flagged(project, "--staged") == set(secret)
    assert flagged(project, ".") == set(secret)
    project.commit({})
    assert flagged(project, "--history") == set(secret)
    assert {finding["path"] for finding in project.findings("check")} == set(secret)
    project.cm("scan", "--fix", code=1)
    assert flagged(project) == {".mcp.json", "ai/a.cfg", "docs/linked"}


@pytest.mark.parametrize("arrival", ["commit", "unchecked commit", "checkout"])
def test_the_hot_path_knows_imports_links_and_globs(guarded, arrival):
    guarded.commit({"a.py": ""})
    guarded.git("switch", "-c", "notes")
    os.symlink("docs/linked.cfg", guarded.root / "AGENTS.md")
    notes = {"CLAUDE.md": "@docs/later.cfg", ".cm/config.yml": "notes: ['ai/**/r[ua]les.*']"}
    guarded.commit(notes) if arrival == "commit" else commit_unchecked(guarded, notes)
    if arrival == "checkout":
        guarded.git("switch", "main")
        guarded.commit({"b.py": ""})
        guarded.git("switch", "notes")
    for path in ("docs/later.cfg", "docs/linked.cfg", "ai/rules.cfg"):
        assert refuses(guarded, {path: TOKEN}), path
        guarded.git("rm", "-qf", path)
        assert not refuses(guarded, {"code.py": f"{TOKEN} {path}"})


def test_a_commit_is_judged_by_its_own_settings_and_by_what_the_worktree_adds(guarded):
    guarded.commit({".cm/config.yml": "notes: [NOTES.md]", "NOTES.md": "", "src/a.py": ""})
    guarded.write({"NOTES.md": TOKEN, "MORE.md": TOKEN, "CLAUDE.md": TOKEN})
    guarded.git("add", "-A")
    guarded.write({".cm/config.yml": "notes: [MORE.md, '!CLAUDE.md']"})
    assert flagged(guarded, "--staged") == {"NOTES.md", "MORE.md", "CLAUDE.md"}
    guarded.git("reset", "--hard")
    guarded.git("sparse-checkout", "set", "src")
    assert refuses(guarded, {"NOTES.md": TOKEN})
    assert flagged(guarded) == {"NOTES.md"}


def test_the_brief_stays_out_of_commits_whatever_gitignore_says(project):
    project.commit({".gitignore": ".claude/*\n!.claude/rules/\n!.claude/rules/*.md\n"})
    project.cm("init", "--agent", "claude")
    project.cm("save", "--goal", "Private")
    assert project.git("status", "--short").stdout == ""
    project.commit({".gitignore": "!*\n"})
    assert project.git("ls-files", "*brief*", ".cm").stdout == ""
    project.commit({".gitignore": ""})
    project.write({".cm/brief.md": TOKEN})
    project.git("add", "-f", ".cm/brief.md")
    project.git("commit", "-m", "On purpose", code=1)
    project.cm("uninstall")
    assert not (project.root / ".claude/rules").exists()


def test_the_commit_hook_watches_a_note_that_arrived_unchecked(guarded):
    guarded.commit({"a.py": "def pay_now(): pass\nx = 1\n"})
    guarded.commit({"a.py": "def pay_now(): pass\n"})
    commit_unchecked(guarded, {".claude/commands/pay.md": "Call `pay_now()`.\n"})
    guarded.write({"a.py": ""})
    assert "pay.md:1" in guarded.git("commit", "-am", "x").stderr


def test_an_import_is_followed_however_it_is_written(project):
    root = project.root.as_posix()
    forms = ("_@{}_", "见@{}。", "[@{}](x)", "|@{}|", f"@{root}/{{}}", "@~/app/{}")
    imported = {f"docs/{number}.md": form for number, form in enumerate(forms)}
    note = "\n\n".join(form.format(path) for path, form in imported.items())
    project.write({"CLAUDE.md": note + " me_@docs/code.md", "docs/code.md": TOKEN})
    project.write(dict.fromkeys(imported, TOKEN))
    project.git("add", "-A")
    assert flagged(project) == flagged(project, "--staged") == set(imported)


def test_a_note_outside_a_sparse_checkout_still_leads_to_files_inside(project):
    project.write({"memory/a.md": "@docs/imported.md"})
    (project.root / "memory/b.md").symlink_to("../docs/linked.md")
    project.commit({"docs/imported.md": "", "docs/linked.md": ""})
    project.git("sparse-checkout", "set", "docs")
    project.write({"docs/imported.md": TOKEN, "docs/linked.md": TOKEN})
    assert flagged(project) == {"docs/imported.md", "docs/linked.md"}
