"""Linters, for tuning."""

from tests.bench.tools import (
    CRATE,
    JS,
    PY,
    WORKFLOW,
    A,
    B,
    C,
    Case,
    joined,
    modules,
)

CASES = {
    "actionlint": Case(
        "actionlint -shellcheck= ci/*.yml",
        modules(
            "ci/NAME.yml",
            WORKFLOW % "uses: actions/checkout@v2\n      - run: echo ${{ matrix.OTHER }}",
            WORKFLOW % "run: echo ${{ github.event.issue.title }}",
            WORKFLOW % "run: make\n    needs: deploy",
        ),
        [(f"{A}.yml:6", "potentially untrusted"), (f"{B}.yml:3", "does not exist")],
    ),
    "bandit": Case(
        "bandit -q -r shop",
        modules(
            "shop/NAME.py",
            "import random\ndef NAME(OTHER):\n    assert OTHER\n    return random.random()\n",
            "import os\ndef f(name):\n    os.system('rm ' + name)\n",
            "def f(db, name):\n    db.execute('SELECT * FROM t WHERE a = %s' % name)\n",
        ),
        [(f"{A}.py:3", "B605"), (f"{B}.py:2", "SQL injection")],
    ),
    "biome": Case(
        "biome lint --max-diagnostics=none src",
        modules("src/NAME.js", JS, "export const = 1;\n", "export const a = 1;\na = 2;\n"),
        [(f"{A}.js:1", "Expected an identifier"), (f"{B}.js:2", "noConstAssign")],
    ),
    "cfn-lint": Case(
        "cfn-lint stacks/*.yml",
        modules(
            "stacks/NAME.yml",
            "Parameters:\n  Size: {Type: String}\n  Zone: {Type: String}\n"
            "Resources:\n  Jobs: {Type: AWS::SQS::Queue}\n",
            "Resources:\n  Jobs: {Type: AWS::SQS::Queue, DependsOn: Gone}\n",
            "Resources:\n  Jobs: {Type: AWS::SQS::Stack}\n",
            count=140,
        ),
        [(f"{A}.yml:2", "E3005"), (f"{B}.yml:2", "E3006")],
    ),
    "clippy": Case(
        "cargo clippy --offline",
        CRATE
        | modules(
            "src/NAME.rs",
            "pub fn NAME(OTHER: &Vec<u32>) -> bool {\n    return OTHER.len() == 0;\n}\n",
            "pub fn f(n: u32) -> bool {\n    n == n\n}\n",
            "pub fn f(n: f64) -> bool {\n    n == f64::NAN\n}\n",
        ),
        [(f"{A}.rs:2", "equal expressions"), (f"{B}.rs:2", "NaN comparison")],
    ),
    "cppcheck": Case(
        "cppcheck --enable=style src",
        modules(
            "src/NAME.c",
            C,
            "int f(void) {\n  int a[2] = {0};\n  return a[2];\n}\n",
            "#include <stdlib.h>\nvoid g(void) {\n  char *p = malloc(4);\n  p = 0;\n}\n",
        ),
        [(f"{A}.c:3", "out of bounds"), (f"{B}.c:4", "Memory leak")],
    ),
    "cpplint": Case(
        "cpplint src/*.cc",
        modules(
            "src/NAME.cc",
            "int NAME(int OTHER){\n\treturn (int)OTHER; //why\n}\n",
            "void f(char *to, char *from) {\n  strcpy(to, from);\n}\n",
        ),
        [(f"{A}.cc:2", "better than strcpy")],
    ),
    "djlint": Case(
        "djlint pages",
        modules(
            "pages/NAME.html",
            "<img src='NAME.png'>\n<p style=\"color: red\">{{OTHER}}</p>\n",
            "<div><p>NAME</p>\n",
            '<a href="javascript:pay()">NAME</a>\n',
        ),
        [(f"{A}.html", "H025"), (f"{B}.html", "H019")],
    ),
    "eslint": Case(
        "eslint src",
        {
            "eslint.config.js": "module.exports = [{rules: {'no-unused-vars': 1, 'no-var': 1,"
            " eqeqeq: 1, 'no-undef': 2}}]",
            **modules(
                "src/NAME.js",
                "var NAME = 1;\nexport function f(OTHER, x) { return x == 1; }\n",
                "export const x = missing + 1;\n",
                "export const = 1;\n",
            ),
        },
        [(f"{A}.js", "'missing' is not defined"), (f"{B}.js", "Parsing error")],
    ),
    "flake8": Case(
        "flake8 shop",
        modules("shop/NAME.py", PY, "def broken(:\n    pass\n", PY + "print(total)\n"),
        [(f"{A}.py:1", "E999"), (f"{B}.py:7", "undefined name")],
    ),
    "go": Case(
        "go vet ./...",
        {
            "go.mod": "module shop\n\ngo 1.21\n",
            **modules(
                "NAME.go",
                "package shop\n\ntype NAME struct {\n\tId int `json:OTHER`\n}\n\n"
                "func (NAME) f(OTHER int) int {\n\tOTHER = OTHER\n\treturn 1\n\treturn 2\n}\n",
                'package shop\n\nimport "sync"\n\nfunc f(m sync.Mutex) {}\n',
                "package shop\n\nfunc g(x int) bool { return x != 1 || x != 2 }\n",
                count=140,
            ),
        },
        [(f"{A}.go:5", "passes lock by value"), (f"{B}.go:3", "suspect or")],
    ),
    "html-validate": Case(
        "html-validate site",
        modules(
            "site/NAME.html",
            "<DIV style='a: b'><img src=\"OTHER.png\"></DIV>\n",
            '<p id="a"></p><p id="a"></p>\n',
            "<ul><div></div></ul>\n",
        ),
        [(f"{A}.html", "Duplicate ID"), (f"{B}.html", "not permitted")],
    ),
    "htmlhint": Case(
        "htmlhint site",
        modules(
            "site/NAME.html",
            "<DIV class='OTHER'>NAME</DIV>\n",
            '<p id="a"></p><p id="a"></p>\n',
            "<div><span></div>\n",
        ),
        [(f"{A}.html", "must be unique"), (f"{B}.html", "must be paired")],
    ),
    "jshint": Case(
        "jshint src",
        modules(
            "src/NAME.js",
            "var NAME = 1\nvar NAME = new Array();\nconst OTHER = 2;\ndebugger;\n",
            "var a = 'open;\n",
            "function f() { return; f(); }\n",
        ),
        [(f"{A}.js", "Unclosed string"), (f"{B}.js", "Unreachable")],
    ),
    "markdownlint": Case(
        "markdownlint docs",
        modules(
            "docs/NAME.md",
            "# NAME\n## OTHER\n* one \n- two\n",
            "# NAME\n\nSee [below](#nowhere).\n",
            "# NAME\n\nSee (this)[OTHER.md].\n",
        ),
        [(f"{A}.md:3", "MD051"), (f"{B}.md:3", "Reversed link")],
    ),
    "oxlint": Case(
        "oxlint src",
        modules("src/NAME.js", JS, "export const = 1;\n", "export const a = 1;\na = 2;\n"),
        [(f"{A}.js:1", "Unexpected token"), (f"{B}.js:", "no-const-assign")],
    ),
    "pydocstyle": Case(
        "pydocstyle shop",
        modules(
            "shop/NAME.py",
            'def NAME():\n    """returns OTHER"""\n\n\nclass Shop:\n    pass\n',
            'def f():\n    """Match \\d."""\n',
        ),
        [(f"{A}.py:2", "D301")],
    ),
    "pylint": Case(
        "pylint --persistent=n shop",
        modules("shop/NAME.py", PY, PY + "print(total)\n", PY + "json.dump_all(1)\n"),
        [(f"{A}.py:7", "Undefined variable"), (f"{B}.py:7", "no 'dump_all' member")],
    ),
    "rstcheck": Case(
        "rstcheck -r docs",
        modules(
            "docs/NAME.rst",
            "NAME\n=====\n\n*OTHER\n\n.. _OTHER:\n\n- a\nb\n",
            "See `the guide`_.\n",
            ".. code:: json\n\n   {\n",
        ),
        [(f"{A}.rst:1", "Unknown target"), (f"{B}.rst:", "json")],
    ),
    "ruff": Case(
        "ruff check --no-cache --select E,F,B",
        modules("shop/NAME.py", PY, "def broken(:\n    pass\n", PY + "print(total)\n"),
        [(f"{A}.py:1", "Expected"), (f"{B}.py:7", "Undefined name")],
    ),
    "shellcheck": Case(
        f"shellcheck {joined('bin/NAME.sh ')}",
        modules(
            "bin/NAME.sh",
            "#!/bin/sh\nNAME=`date`\ncd $1\necho $2\n",
            '#!/bin/sh\nroot=$1\nrm -rf "$root/"*\n',
            '#!/bin/sh\nif [ "$1"=x ]; then echo; fi\n',
        ),
        [(f"{A}.sh", "SC2115"), (f"{B}.sh", "SC2077")],
    ),
    "sqlfluff": Case(
        "sqlfluff lint --dialect ansi sql",
        modules(
            "sql/NAME.sql",
            "SELECT a,b  from NAME x where OTHER = 1\n",
            "SELECT a FROM NAME WHERE (\n",
            "SELECT a FROM NAME\nWHERE a = NULL\n",
        ),
        [(f"{A}.sql", "PRS"), (f"{B}.sql", "CV05")],
    ),
    "stylelint": Case(
        "stylelint css/*.css",
        {
            ".stylelintrc.json": '{"rules": {"color-named": "never", "length-zero-no-unit": true,'
            ' "declaration-no-important": true, "selector-max-id": 0,'
            ' "property-no-unknown": true}}',
            **modules(
                "css/NAME.css",
                "#NAME { color: red !important; margin: 0px; }\n",
                "a { colr: #fff; }\n",
                "a { color: #fff;\n",
            ),
        },
        [(f"{A}.css", "unknown property"), (f"{B}.css", "Unclosed block")],
    ),
    "typos": Case(
        "typos docs",
        modules("docs/NAME.md", "Teh NAME will recieve OTHER.\n")
        | {f"docs/{A}.md": "Teh passwrod.\n"},
        [(f"{A}.md:1", "password")],
    ),
    "yamllint": Case(
        "yamllint -f standard config",
        modules(
            "config/NAME.yml",
            "NAME: yes \n#OTHER\nlist: [ 1,2 ]\n",
            "---\nport: 1\nport: 2\n",
            "---\na: b: c\n",
        ),
        [(f"{A}.yml", "duplication of key"), (f"{B}.yml", "syntax error")],
    ),
    "zizmor": Case(
        "zizmor --offline ci/*.yml",
        modules(
            "ci/NAME.yml",
            WORKFLOW % "uses: actions/checkout@v4",
            WORKFLOW % "run: echo ${{ github.event.issue.title }}",
        ),
        [(f"{A}.yml:6", "template-injection")],
    ),
}
