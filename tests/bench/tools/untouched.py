"""The tools that no rule was changed for."""

from tests.bench.tools import (
    JS,
    A,
    B,
    C,
    Case,
    modules,
)

CASES = {
    "clang-tidy": Case(
        "clang-tidy --checks=-*,clang-diagnostic-*,clang-analyzer-core* src/*.c -- -Wall -Wextra",
        modules(
            "src/NAME.c",
            C,
            "int f(void) {\n  int *p = 0;\n  return *p;\n}\n",
            "int g(void) {\n  return total;\n}\n",
        ),
        [(f"{A}.c:3", "Dereference of null"), (f"{B}.c:2", "undeclared identifier")],
    ),
    "cmake-lint": Case(
        "cmake-lint cmake/*.cmake",
        modules(
            "cmake/NAME.cmake",
            "function(NAME OTHER)\n      set(x 1) \nendfunction()\n",
            "break()\n",
            "foreach(x RANGE 1 2 3 4 5)\nendforeach()\n",
            count=140,
        ),
        [(f"{A}.cmake", "E0103")],
    ),
    "coffeelint": Case(
        "coffeelint src",
        modules(
            "src/NAME.coffee",
            "class NAME\n  f: -> throw 'OTHER'; \n",
            "a = {b: 1, b: 2}\n",
            "a = (\n",
        ),
        [(f"{A}.coffee", "Duplicate key"), (f"{B}.coffee", "missing )")],
    ),
    "csslint": Case(
        "csslint css",
        modules(
            "css/NAME.css",
            "#NAME { color: red !important; margin: 0px; }\n",
            "a { colr: #fff; }\n",
            "a { color: ; }\n",
        ),
        [(f"{A}.css", "Unknown property"), (f"{B}.css", "Unexpected token")],
    ),
    "deptry": Case(
        "deptry .",
        {"requirements.txt": "left-pad\n"}
        | modules(
            "shop/NAME.py", "import ext_OTHER\nimport ext_NAME\n", "import yaml\n", count=140
        ),
        [("requirements.txt", "DEP002"), (f"{A}.py:1", "DEP003")],
    ),
    "fortitude": Case(
        "fortitude check src",
        modules(
            "src/NAME.f90",
            "subroutine NAME(OTHER)\n  real*8 OTHER\nend\n",
            "program p\n  x = = 1\nend program p\n",
        ),
        [(f"{A}.f90:2", "Syntax error")],
    ),
    "pymarkdown": Case(
        "pymarkdown scan docs",
        modules(
            "docs/NAME.md",
            "# NAME\n## OTHER\n* one \n- two\n",
            "# NAME\n\nSee [below]().\n",
            "# NAME\n\nSee (this)[OTHER.md].\n",
        ),
        [(f"{A}.md:3", "MD042"), (f"{B}.md:3", "MD011")],
    ),
    "radon": Case(
        "radon cc -s src",
        modules(
            "src/NAME.py",
            "def NAME(x):\n    return x\ndef OTHER(x):\n    return x\n",
            "def NAME(x):\n" + "    if x: x += 1\n" * 45,
            count=300,
        ),
        [(f"{A}.py", "F (46)")],
    ),
    "rollup": Case(
        "for f in src/*.js; do rollup $f -o out/$f; done",
        {"lib.js": "export const a = 1;\n"}
        | modules(
            "src/NAME.js",
            "import * as lib from '../lib.js';\nlib.OTHER(this);\n",
            "import './missing.js';\n",
            "export const = 1;\n",
            count=50,
        ),
        [(f"{A}.js", "Could not resolve"), (f"{B}.js", "RollupError")],
    ),
    "standard": Case(
        "standard src",
        modules("src/NAME.js", JS, "export const = 1\n", "export const a = total\n"),
        [(f"{A}.js:1", "Parsing error"), (f"{B}.js:1", "is not defined")],
    ),
    "tar": Case(
        "tar -dvf all.tar",
        modules("assets/images/NAME/thumbnail-of-NAME.png", "NAME", count=380),
        [(A, "Size differs"), (B, "No such file")],
        f"tar -cf all.tar assets; echo >>assets/images/{A}/thumbnail-of-{A}.png;"
        f" rm assets/images/{B}/*",
    ),
}
