"""What counts as stale: each kind of reference, broken and left standing."""

# A case reads best on one line.
# ruff: noqa: E501

import pytest

from tests.test_stale_wording import watched

PAY = "def charge_card(order):\n    total = order.total\n    return total * 2\n"
STATUS = "class OrderStatus:\n    PAID = 1\n    OPEN = 2\n"
CLAP = "#[derive(Subcommand)]\nenum Cli {\n    %s {\n        #[arg(long)]\n        %s: bool,\n    },\n}\n"
ARGPARSE = 'commands.add_parser("%s").add_argument("--%s")\n'
PACKAGE = '{\n  "scripts": {\n    "%s": "x"\n  },\n  "dependencies": {\n    %s\n  }\n}\n'

# The note, the files before, the change, and the rule that it must trip.
BROKEN = {
    "path in a span": ("See `src/pay.py`.", {"src/pay.py": PAY}, {"src/pay.py": None}, "path-removed"),
    "path in Chinese": ("逻辑在src/pay.py里。", {"src/pay.py": PAY}, {"src/pay.py": None}, "path-removed"),
    "Chinese path": ("见 `文档/支付 说明.txt`", {"文档/支付 说明.txt": "x"}, {"文档/支付 说明.txt": None}, "path-removed"),
    "bare name": ("| pay.py | money |", {"a/pay.py": PAY}, {"a/pay.py": None}, "path-removed"),
    "with a line": ("a\\pay.py:2-3 doubles", {"a/pay.py": PAY}, {"a/pay.py": None}, "path-removed"),
    "link": ("[it](a/pay.py)", {"a/pay.py": PAY}, {"a/pay.py": None}, "path-removed"),
    "glob": ("`db/*.sql`", {"db/a.sql": "x", "db/b.py": ""}, {"db/a.sql": None}, "path-removed"),
    "folder in prose": ("Use the billing folder", {"billing/a.py": PAY}, {"billing/a.py": None}, "path-removed"),
    "tree": ("```\n├── a/\n│   └── pay.py\n```", {"a/pay.py": PAY, "a/b": ""}, {"a/pay.py": None, "c/pay.py": PAY}, "path-renamed"),
    "remark in a tree": ("```\n└── a/  # has charge_card\n```", {"p.py": PAY}, {"p.py": ""}, "symbol-removed"),
    "kept as a backup": ("`pay.py`", {"pay.py": PAY}, {"pay.py": None, "pay.py.bak": "x"}, "path-removed"),
    "renamed folder": ("`a/b/`", {"a/b/pay.py": PAY}, {"a/b/pay.py": None, "a/c/pay.py": PAY}, "path-renamed"),
    "symbol in prose": ("状态用OrderStatus表示", {"s.py": STATUS}, {"s.py": ""}, "symbol-removed"),
    "only in a comment": ("`charge_card`", {"p.py": PAY}, {"p.py": '"""charge_card"""\n# charge_card\n'}, "symbol-removed"),
    "commented out": ("`payNow()`", {"p.js": "function payNow() {\n}\n"}, {"p.js": "/*\nfunction payNow() {\n}\n*/\n"}, "symbol-removed"),
    "only in a caller": ("`charge_card()`", {"p.py": PAY, "q.py": "charge_card(1)\n"}, {"p.py": ""}, "symbol-removed"),
    "member": ("`OrderStatus.PAID`", {"s.py": STATUS}, {"s.py": STATUS.replace("    PAID = 1\n", "")}, "symbol-removed"),
    "go method": ("`Cart.Pay`", {"c.go": "func (c *Cart) Pay() {\n}\n"}, {"c.go": "package c\n"}, "symbol-removed"),
    "in a fence": ("```py\nfrom p import charge_card\n```", {"p.py": PAY}, {"p.py": ""}, "symbol-removed"),
    "fence around all": ("```markdown\nUse `Cart`.\n```", {"C.kt": "class Cart\n"}, {"C.kt": ""}, "symbol-removed"),
    "other language": ("`pay_now`", {"p.erl": "pay_now() -> ok.\n"}, {"p.erl": "x.\n"}, "symbol-removed"),
    "renamed symbol": ("`charge_card`", {"p.py": PAY}, {"p.py": PAY.replace("card", "all")}, "symbol-renamed"),
    "says where": ("`charge_card` is in `p.py`", {"p.py": PAY}, {"p.py": "x = 1\n", "q.py": PAY}, "symbol-moved"),
    "variable": ("Set PAY_MODE first", {"p.py": 'os.getenv("PAY_MODE")\n'}, {"p.py": ""}, "variable-removed"),
    "make": ("`make deploy`", {"Makefile": "deploy:\n\tx\n"}, {"Makefile": "ship:\n\tx\n"}, "command-removed"),
    "just": ("Run just e2e", {"justfile": "e2e *args:\n  x\n"}, {"justfile": "a:\n  x\n"}, "command-removed"),
    "npm": ("`npm run db:seed`", {"package.json": PACKAGE % ("db:seed", "")}, {"package.json": PACKAGE % ("db", "")}, "command-removed"),
    "pyproject": ("`uv run serve`", {"pyproject.toml": '[project.scripts]\nserve = "a:b"\n'}, {"pyproject.toml": ""}, "command-removed"),
    "sub-command": ("`app sync`", {"c.py": ARGPARSE % ("sync", "all")}, {"c.py": ARGPARSE % ("pull", "all")}, "command-removed"),
    "flag": ("`app sync --all`", {"c.py": ARGPARSE % ("sync", "all")}, {"c.py": ARGPARSE % ("sync", "any")}, "command-removed"),
    "derived flag": ("`app run-hook --dry-run`", {"c.rs": CLAP % ("RunHook", "dry_run")}, {"c.rs": CLAP % ("RunHook", "x")}, "command-removed"),
    "dependency": ("Validation uses Zod.", {"package.json": PACKAGE % ("a", '"zod": "3"')}, {"package.json": PACKAGE % ("a", "")}, "dependency-removed"),
    "version": ("React 18", {"package.json": PACKAGE % ("a", '"react": "^18.2.0"')}, {"package.json": PACKAGE % ("a", '"react": "^19.0.0"')}, "version-changed"),
    "runtime": ("需要 Python 3.11+", {"pyproject.toml": '[project]\nrequires-python = ">=3.11"\n'}, {"pyproject.toml": '[project]\nrequires-python = ">=3.12"\n'}, "version-changed"),
    "value": ("`MAX_TRIES` is 3.", {"p.py": "MAX_TRIES = 3\n"}, {"p.py": "MAX_TRIES = 30\n"}, "value-changed"),
}  # fmt: skip

STILL_TRUE = {
    "a stray NUL": ("`charge_card`", {"p.py": PAY}, {"p.py": PAY * 4 + "SEP = '\0'\n"}),
    "never resolved": ("Plan: `src/new.py` with `NewThing`", {"p.py": PAY}, {"p.py": None}),
    "moved symbol": ("`charge_card`", {"p.py": PAY}, {"p.py": "", "q.py": PAY}),
    "now imported": ("`charge_card`", {"p.py": PAY}, {"p.py": "from lib import charge_card\n"}),
    "moved bare name": ("`pay.py`", {"pay.py": PAY}, {"pay.py": None, "src/pay.py": PAY}),
    "route and home": ("`/api/pay` and `~/bin`", {"api/pay/a": "", "bin/a": ""}, {"api/pay/a": None, "bin/a": None}),
    "now ignored": ("`logs/a.log`", {"logs/a.log": "x"}, {"logs/a.log": None, ".gitignore": "logs/\n"}),
    "unvendored": ("`left_pad`", {"vendor/a.py": "def left_pad(): 0\n"}, {"vendor/a.py": None}),
    "forbidden": ("Never call `set_level`", {"p.py": "set_level(1)\n"}, {"p.py": ""}),
    "a log": ("## Changelog\n- `pay.py` doubles", {"pay.py": PAY}, {"pay.py": None}),
    "a plan to remove": ("TODO: delete `pay.py`", {"pay.py": PAY}, {"pay.py": None}),
    "done handoff": ("---\nstatus: done\n---\n`pay.py`", {"pay.py": PAY}, {"pay.py": None}),
    "sample of a name": ("`.env`", {".env.example": "A=1"}, {".env.example": None}),
    "naming example": ("Name files in PascalCase (`Pay.tsx`)", {"Pay.tsx": "x"}, {"Pay.tsx": None}),
    "scratch folder": ("Put scripts in `trash/`", {"trash/a": "x"}, {"trash/a": None}),
    "built in": ("`bun test`", {"package.json": PACKAGE % ("test", "")}, {"package.json": PACKAGE % ("a", "")}),
    "task in a file": ("`mise run db:up`", {"mise.toml": '[tasks."db:up"]\n'}, {"mise.toml": "", "mise-tasks/db/up": "x"}),
    "foreign flag": ("`git push --force`", {"c.py": ARGPARSE % ("push", "force")}, {"c.py": ""}),
    "word in a URL": ("`pay-cli`", {"a.json": '{"url": "x.org/pay-cli/a"}'}, {"a.json": "{}"}),
    "namesake method": ("`getItem()`", {"A.java": "class A {\n  int getItem() {\n  }\n}\n", "b.js": "store.getItem(1)\n"}, {"A.java": None}),
    "own package": ("`pay-core`", {"pay-core/a": "", "package.json": PACKAGE % ("a", '"pay-core": "1"')}, {"package.json": "{}"}),
    "patch release": ("React 18", {"package.json": PACKAGE % ("a", '"react": "18.2.0"')}, {"package.json": PACKAGE % ("a", '"react": "18.3.1"')}),
    "binary": ("`charge_card`", {"p.py": PAY, "a.dat": b"\0charge_card"}, {"a.dat": None}),
}  # fmt: skip


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    """Judge each case in a repository of its own, in this process, which is many times quicker."""
    from cm_guard.base import config
    from cm_guard.git import diffs
    from cm_guard.git.project import Project
    from cm_guard.hooks.fast.watch import Removals
    from cm_guard.notes import catalog
    from cm_guard.staleness import check
    from cm_guard.staleness.history.window import window_of
    from tests.world import Machine

    machine = Machine(tmp_path_factory.mktemp("home").resolve() / "home")

    def judge(name, note, before, change):
        project = machine.folder(name)
        project.git("init", "-q")
        project.commit(before | {"CLAUDE.md": note + "\n"})
        project.write(change)
        project.git("add", "-A")
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("os.environ", machine.env)
            found = Project.require(project.root)
            notes = list(catalog.read(catalog.in_project(found, config.Settings()), []))
            patch.chdir(project.root)
            removals = Removals(diffs.staged())
            is_suspect = removals and removals.weaken_any({"CLAUDE.md": watched(note)})
            staged = check.staged(found, notes) if is_suspect else []
            commit = project.commit({})
            found = Project.require(project.root)
            routes = [
                check.errors_and_reviews(found, notes, window_of(found), new_only=n) for n in (0, 1)
            ]
            routes += [staged, check.errors(found, notes, f"{commit}~")]
        errors = [[f for f in route if f.level == "error"] for route in routes]
        return errors, commit

    return judge


@pytest.mark.parametrize("name", BROKEN)
def test_every_route_finds_a_broken_reference(verdicts, name):
    note, before, change, rule = BROKEN[name]
    routes, commit = verdicts(name, note, before, change)
    assert [[finding.rule for finding in route] for route in routes] == [[rule]] * 4
    assert routes[0][0].commit == commit


@pytest.mark.parametrize("name", STILL_TRUE)
def test_no_route_raises_a_false_alarm(verdicts, name):
    assert verdicts(name, *STILL_TRUE[name])[0] == [[]] * 4
