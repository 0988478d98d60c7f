"""The plainest ways to write a reference, in each language. Every line is judged by itself."""

# A case reads best on one line.
# ruff: noqa: E501

import pytest

from cm_guard.notes.document import Document
from cm_guard.staleness.reading.claims import claims
from cm_guard.staleness.reading.passages import passages
from cm_guard.staleness.watched import table_of

NOTE = "CLAUDE.md"

# Each has a class with a method, a function, two constants and a variable of the environment.
CODE = {
    "py": 'class Cart:\n    def pay(self):\n        return 1\ndef charge(o):\n    return o\nMAX_TRIES = 3\nCURRENCY = "EUR"\nport = os.environ["PORT"]\n',
    "js": 'class Cart {\n  pay() {\n  }\n}\nfunction charge(o) {\n}\nconst MAX_TRIES = 3;\nconst CURRENCY = "EUR";\nlisten(process.env.PORT);\n',
    "ts": 'export class Cart {\n  pay(): void {\n  }\n}\nexport const charge = (o: O) => o;\nconst MAX_TRIES: number = 3;\nconst CURRENCY = "EUR";\nlisten(process.env.PORT);\n',
    "go": 'type Cart struct{}\nfunc (c *Cart) pay() {\n}\nfunc charge(o int) {\n}\nconst MAX_TRIES = 3\nconst CURRENCY = "EUR"\nvar port = os.Getenv("PORT")\n',
    "rs": 'struct Cart;\nimpl Cart {\n    fn pay(&self) {}\n}\nfn charge(o: u8) {}\nconst MAX_TRIES: u8 = 3;\nconst CURRENCY: &str = "EUR";\nfn port() { env::var("PORT"); }\n',
    "java": 'class Cart {\n  void pay() {\n  }\n  static void charge(int o) {\n  }\n}\nclass K {\n  static int MAX_TRIES = 3;\n  static String CURRENCY = "EUR";\n  String port = System.getenv("PORT");\n}\n',
    "kt": 'class Cart {\n    fun pay() = 1\n}\nfun charge(o: Int) = o\nconst val MAX_TRIES = 3\nconst val CURRENCY = "EUR"\nval port = System.getenv("PORT")\n',
}  # fmt: skip
EDITS = {"Cart": "Bag", "pay": "settle", "charge": "bill", "= 3": "= 5", "EUR": "USD", "PORT": "P"}
ABOUT_CODE = """\
The Cart class holds items.
Cart 类保存商品。
Call pay() first.
Call `cart.pay()`.
The pay method settles.
pay 方法负责扣款
Call `charge`.
调用charge()扣款
We retry 3 times (`MAX_TRIES`).
最多重试 3 次（MAX_TRIES）
`CURRENCY = "EUR"`
CURRENCY is EUR.
`CURRENCY` 是 “EUR”
Do not start without `PORT`.
Set the PORT environment variable.
设置环境变量 PORT
Set PORT=80 first.
"""

STATUS = {"s.py": "class OrderStatus:\n    pass\n"}
TOTAL = "class %s:\n    def total(self):\n        return 1\n"
NPM = '{"version":"%s","scripts":{%s},"dependencies":{%s}}'
POM = "<maven.compiler.source>%s</maven.compiler.source>\n<artifactId>junit</artifactId>\n<version>%s</version>\n"
# The files before, the change, and lines that it makes untrue.
BROKEN = {
    "words of removal": (STATUS, {"s.py": ""}, ["Instead of strings use `OrderStatus`.", "Don't remove `OrderStatus`.", "不要删除 `OrderStatus`", "Deleting an order sets `OrderStatus`.", "删除订单时用 `OrderStatus`", "`OrderStatus` is set when a row is deleted.", "Drop-down menus show `OrderStatus`", "Fixed-point sums use `OrderStatus`", "- ✅ Use `OrderStatus`", "Updated orders keep their `OrderStatus`", "_OrderStatus_ or", "OrderStatus/Refund"]),
    "old decisions": (STATUS, {"s.py": ""}, ["# Decisions on `OrderStatus`", "- 2026-01-02: keep `OrderStatus`", "## 2026-01-03 `OrderStatus` stays"]),
    "dated title": (STATUS, {"s.py": ""}, ["# 2026-01-02 `OrderStatus`"]),
    "file of the same name": ({"UserCard.ts": "class UserCard {}\n"}, {"UserCard.ts": "class Card {}\n"}, ["`UserCard`"]),
    "module of the same name": ({"charge_card.py": "def charge_card(): ...\n"}, {"charge_card.py": "def bill(): ...\n"}, ["`charge_card()`", "Call charge_card(order) first"]),
    "frozen object": ({"a.js": "const A = Object.freeze({ PAID: 1, OPEN: 2 });\nconst B = Object.freeze({\n  SENT: 1,\n});\n"}, {"a.js": "const A = Object.freeze({ OPEN: 2 });\nconst B = Object.freeze({\n});\n"}, ["`A.PAID`", "`B.SENT`"]),
    "listed field": ({"a.ts": "interface A {\n  fastModel?: string\n}\n"}, {"a.ts": "interface A {\n}\n"}, ["```ts", "fastModel?: string", "```"]),
    "folder": ({"src/billing/a.py": "x\n"}, {"src/billing/a.py": None}, ["`billing` has the code", "The `billing` package", "billing 模块", "Put payment code in `src/billing/`."]),
    "make": ({"Makefile": "deploy:\n\tx\n"}, {"Makefile": "ship:\n\tx\n"}, ["用make deploy发布", "`make ENV=prod deploy`", "`make ship deploy`", "The `deploy` target"]),
    "npm": ({"package.json": NPM % ("1.0.0", '"lint":"x"', '"react":"^18.2.0","ws":"1","axios":"1.2"')}, {"package.json": NPM % ("2.0.0", "", '"react":"^19.0.0"')}, ["The `lint` script", "`ws`", "Requires axios", "通过 axios 发请求", "axios 1.2", "Client: Axios", "请求是 Axios 发的", "react@18", "React 版本是 18", "React is pinned to 18.2.0", '`"react": "^18.2.0"`', "The current version v1.0.0", "当前版本 1.0.0"]),
    "fenced manifest": ({"Cargo.toml": '[dependencies]\nclap = "4.1"\n'}, {"Cargo.toml": '[dependencies]\nclap = "4.5"\n'}, ["```toml", 'clap = "4.1"  # parses', "```"]),
    "program": ({"pyproject.toml": '[project.scripts]\nserve = "a:b"\n'}, {"pyproject.toml": ""}, ["Run `serve`."]),
    "go": ({"go.mod": "go 1.21\nrequire github.com/gin-gonic/gin v1.9.0\n"}, {"go.mod": "go 1.22\n"}, ["go1.21", "Golang 1.21", "`github.com/gin-gonic/gin`"]),
    "maven": ({"pom.xml": POM % (17, "4.13")}, {"pom.xml": POM % (21, "5.0")}, ["JDK 17", "JUnit 4.13"]),
    "duration": ({"a.go": "const Timeout = 30 * time.Second\n"}, {"a.go": "const Timeout = 60 * time.Second\n"}, ["`Timeout` is 30 seconds"]),
    "setup.py": ({"setup.py": "setup(install_requires=['lxml>=4', 'rich'])\n"}, {"setup.py": "setup()\n"}, ["Uses lxml", "`rich`"]),
    "namesake member": ({"a.py": TOTAL % "Cart" + TOTAL % "Order"}, {"a.py": "class Cart: ...\n" + TOTAL % "Order"}, ["`Cart.total`"]),
    "members in one line": ({"a.rs": "enum A { Paid, Open }\n", "a.ts": "class B { pay() { go(1, 2) } }\n", "a.kt": "data class C(val total: Int)\n", "D.java": "enum D {\n  PAID, OPEN;\n}\n"}, {"a.rs": "enum A { Open }\n", "a.ts": "class B { }\n", "a.kt": "data class C(val x: Int)\n", "D.java": "enum D {\n  PAID;\n}\n"}, ["`A::Paid`", "`B.pay()`", "`C.total`", "`D.OPEN`"]),
    "a variant's payload": ({"a.rs": "struct Body;\n", "b.rs": "enum E {\n    V(u8, Body),\n}\n"}, {"a.rs": ""}, ["`Body`"]),
    "gradle": ({"build.gradle.kts": 'tasks.register("seed") {}\n'}, {"build.gradle.kts": ""}, ["`./gradlew seed`"]),
    "command in prose": ({"c.py": 'add_parser("sync")\n'}, {"c.py": ""}, ["The `sync` command", "Run app sync first.", "运行 app sync 同步"]),
}  # fmt: skip

# Each offers a sub-command and a flag, whose names stand for the two %s.
INTERFACES = {
    "typer.py": "import typer\n@app.command()\ndef %s(%s: bool = False): ...\n",
    "argv.py": 'if sys.argv[1] == "%s":\n    go("--%s" in sys.argv)\n',
    "yargs.js": 'yargs.command("%s", "x").option("%s", {});\n',
    "flag.go": 'switch os.Args[1] {\ncase "%s":\n\tflag.Bool("%s", false, "")\n}\n',
    "clap.rs": 'app.subcommand(Command::new("%s").arg(Arg::new("x").long("%s")));\n',
    "match.rs": 'match env::args().nth(1) {\n    "%s" => go(arg == "--%s"),\n}\n',
    "Picocli.java": '@Command(name = "%s")\nclass C {\n  @Option(names = {"-f", "--%s"})\n}\n',
    "When.kt": 'when (args[0]) {\n    "%s" -> go("--%s" in args)\n}\n',
}

STILL_TRUE = {
    "a style of name": ({"a.yml": "style: PascalCase\n"}, {"a.yml": ""}, ["Types are in `PascalCase`"]),
    "a test's variable": ({"a.test.ts": "const initialState = 1\n"}, {"a.test.ts": ""}, ["```ts", "useState(initialState)", "```"]),
    "namesake of a tree's entry": ({"utils/a": "x", "src/utils/b": "y"}, {"utils/a": None}, ["```", "├── src/", "│   └── utils/", "```"]),
    "a release": ({"package.json": NPM % ("1.0.0", "", "")}, {"package.json": NPM % ("2.0.0", "", "")}, ["## Release", "Version 1.0.0"]),
    "a former package": ({"requirements.txt": "meval==0.2\n"}, {"requirements.txt": ""}, ["Removed: `meval`", "Now evalexpr (was meval 0.2)", "Changed: `meval` → `evalexpr`"]),
    "now inherited": ({"a.py": "class Cart:\n    def pay(self): ...\n"}, {"a.py": "class Cart(Base): ...\n", "b.py": "class Base:\n    def pay(self): ...\n"}, ["`Cart.pay`"]),
    "a language": ({"package.json": NPM % ("1", "", '"typescript":"5"')}, {"package.json": "{}"}, ["Written in TypeScript"]),
    "run in a sentence": ({"c.py": 'add_parser("auth")\n'}, {"c.py": ""}, ["Reload tokens or run headless auth"]),
    "an argument in setup.py": ({"setup.py": "f(\n  user_agent=1,\n)\n", "b.py": "user_agent\n"}, {"setup.py": ""}, ["`user_agent`"]),
    "an override": ({"a.py": TOTAL % "Base" + TOTAL % "Cart(Base)"}, {"a.py": TOTAL % "Base" + "class Cart(Base): ...\n"}, ["`Cart.total`"]),
    "minified code": ({"lib.js": 'switch(argv){case "build":' + "x();" * 9000}, {"lib.js": None}, ["`router build`"]),
    "a row of keywords": ({"a.py": "def build(): ...\n", "b.py": "f(build=1)\n"}, {"a.py": ""}, ["Commit types: `feat`, `fix`, `build`"]),
    "a module that outlives its function": ({"charge_card.py": "def charge_card(): ...\n"}, {"charge_card.py": "def bill(): ...\n"}, ["See `charge_card`"]),
    "a word that outlives its folder": ({"sync/a.py": "x\n", "c.py": 'add_parser("sync")\n'}, {"sync/a.py": None}, ["Try `sync`"]),
    "a word like a folder": ({"docs/a.md": "x\n", "perf/a.py": "y\n"}, {"docs/a.md": None, "perf/a.py": None}, ["Label it `docs`", "Types: `feat`, `fix`, `perf`"]),
    "a forbidden variable": ({"a.py": 'getenv("NO_TLS")\n'}, {"a.py": ""}, ["Never set `NO_TLS`"]),
}  # fmt: skip


def watched(text, kind="note"):
    return table_of(claims(NOTE, "", passages(Document(text), kind)))


def untrue(project, before, change, lines):
    project.commit(before | {NOTE: "\n".join(lines) + "\n"})
    project.commit(change)
    found = {f["line"] for f in project.findings("stale") if f["level"] == "error"}
    return [line for n, line in enumerate(lines, 1) if n in found]


@pytest.mark.parametrize("suffix", CODE)
def test_ordinary_words_as_names(project, suffix):
    changed = CODE[suffix]
    for old, new in EDITS.items():
        changed = changed.replace(old, new)
    before = {f"a.{suffix}": CODE[suffix], f"b.{suffix}": 'say("could not charge")\n'}
    lines = ABOUT_CODE.splitlines()
    assert untrue(project, before, {f"a.{suffix}": changed}, lines) == lines


@pytest.mark.parametrize("name", BROKEN)
def test_a_plain_line_is_not_excused(project, name):
    lines = [line for line in BROKEN[name][2] if not line.startswith("```")]
    assert untrue(project, *BROKEN[name]) == lines


def test_each_library_for_command_lines(project):
    names = {file: (f"sync{n}", f"force{n}") for n, file in enumerate(INTERFACES)}
    before = {file: code % names[file] for file, code in INTERFACES.items()}
    change = {file: code % ("pull", "hard") for file, code in INTERFACES.items()}
    lines = [line for word, flag in names.values() for line in (f"`app {word}`", f"`--{flag}`")]
    assert untrue(project, before, change, lines) == lines


@pytest.mark.parametrize("name", STILL_TRUE)
def test_a_coincidence_is_no_error(project, name):
    assert untrue(project, *STILL_TRUE[name]) == []


def test_a_handoff_relies_on_its_progress_and_not_on_its_account_of_past_work(project):
    logged = ["- Added: `OrderStatus`", "Changed `OrderStatus`", "- `s.py` - Added OrderStatus"]
    relied_on = {
        "# Orders": "Added `OrderStatus` first",
        "## Progress\n### Backend": "- Added `OrderStatus`",
        "## Current state": "- Created `OrderStatus`",
        "## How it went": "- [x] Added `OrderStatus` too",
        "## Notes": "Updated orders keep their `OrderStatus`",
    }
    text = "\n".join([*(f"{title}\n{line}" for title, line in relied_on.items()), *logged])
    project.commit(STATUS | {"HANDOFF.md": text})
    project.commit({"s.py": ""})
    lines = [text.split("\n")[finding["line"] - 1] for finding in project.findings("stale")]
    assert lines == list(relied_on.values())


def test_the_hook_watches_a_report_because_a_context_relies_on_it():
    assert b"OrderStatus" in watched("## Notes\n- Added `OrderStatus`\n", "context")


def test_a_sentence_in_a_test_describes_no_behaviour(project):
    project.commit({"a.test.js": 'it("switches between")\n', NOTE: "Choose between them\n"})
    project.commit({"a.test.js": ""})
    assert project.findings("stale") == []


def test_a_package_named_in_passing_can_be_answered_before_the_commit(project):
    project.commit({"requirements.txt": "lxml\n", NOTE: "Parse with lxml\n"})
    project.write({"requirements.txt": ""})
    project.cm("ack", f"{NOTE}:1")
    project.commit({})
    assert project.findings("stale") == []


def test_a_note_of_nothing_but_watch_is_told(project):
    project.commit({"a.py": "x = 1\n", "HANDOFF.md": "---\nwatch: a.py\n---\n"})
    project.commit({"a.py": "x = 2\n"})
    assert [finding["level"] for finding in project.findings("stale")] == ["review"]
