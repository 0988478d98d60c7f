"""Compilers, type checkers and build tools, for tuning."""

from tests.bench.tools import (
    CRATE,
    JAVA,
    TYPED,
    A,
    B,
    C,
    Case,
    joined,
    modules,
)

CASES = {
    "cargo": Case(
        "cargo check --offline",
        {
            **CRATE,
            **modules(
                "src/NAME.rs",
                "use std::fmt;\npub fn NAME(OTHER: u32) -> u32 {\n    let mut n = 1;\n    n\n}\n",
                "pub fn f(s: String) -> String {\n    drop(s);\n    s\n}\n",
            ),
        },
        [(f"{A}.rs:3", "use of moved value")],
    ),
    "cmake": Case(
        "cmake -S . -B build",
        {
            "CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(shop NONE)\n"
            + joined("add_subdirectory(NAME)\n"),
            **modules(
                "NAME/CMakeLists.txt",
                'message(STATUS "Configuring NAME")\nmessage(STATUS "Looking for OTHER - found")\n'
                'message(DEPRECATION "The option OTHER will be removed, use NAME")\n',
                "include(Packaging)\n",
            ),
        },
        [(f"{A}/CMakeLists.txt:1", "could not find requested file")],
    ),
    "cython": Case(
        "cython -3 -Wextra src/*.pyx",
        modules(
            "src/NAME.pyx",
            "def NAME(OTHER):\n    cdef int spare_NAME\n    return 1\n    print(2)\n",
            "def f():\n    cdef int n = 1\n    cdef char *s = n\n",
        ),
        [(f"{A}.pyx:3", "Cannot assign type")],
    ),
    "doxygen": Case(
        "doxygen",
        {"Doxyfile": "INPUT = src\nGENERATE_LATEX = NO\nOUTPUT_DIRECTORY = out\nHAVE_DOT = NO\n"}
        | modules(
            "src/NAME.h",
            "/** @file */\nint NAME(int OTHER);\n",
            "/** @file */\n/** Pay.\n * @param cents how much\n */\nvoid pay(void);\n",
        ),
        [(f"{A}.h", "@param")],
    ),
    "esbuild": Case(
        "esbuild main.js --bundle --outfile=out.js --log-limit=0",
        {
            "main.js": joined("import './src/NAME.js';\n"),
            **modules(
                "src/NAME.js",
                "export const x = {OTHER: 1, OTHER: 2};\nif (x.NAME === NaN) console.log(x);\n",
                "import './missing.js';\n",
                "export const = 1;\n",
            ),
        },
        [(f"{A}.js:1", "Could not resolve"), (f"{B}.js:1", "Expected identifier")],
    ),
    "gcc": Case(
        f"gcc -Wall -Wextra -fsyntax-only {joined('src/NAME.c ')}",
        modules(
            "src/NAME.c",
            C,
            "int f(void) {\n  return total;\n}\n",
            "int *f(void) {\n  int local = 1;\n  if (local = 2) return 0;\n  return 0;\n}\n",
        ),
        [(f"{A}.c:2", "undeclared"), (f"{B}.c:3", "assignment used as truth value")],
    ),
    "javac": Case(
        f"javac -Xlint:all -Xmaxwarns 999 -d out {joined('src/NAME.java ')}",
        modules(
            "src/NAME.java",
            JAVA,
            "class NAME {\n  int f() { return total; }\n}\n",
            'class NAME {\n  int f() { return "1"; }\n}\n',
        ),
        [(f"{A}.java:2", "cannot find symbol"), (f"{B}.java:2", "incompatible types")],
    ),
    "make": Case(
        "make -k",
        {
            "Makefile": f"CFLAGS = -Wall -Wextra\nall: {joined('src/NAME.o ')} data/rates.csv\n",
            **modules("src/NAME.c", C, "#include <ledger.h>\n"),
        },
        [(f"{A}.c:1", "ledger.h"), ("data/rates.csv", "No rule to make target")],
    ),
    "meson": Case(
        "meson setup build",
        {
            "meson.build": "project('shop')\n" + joined("subdir('NAME')\n", count=140),
            **modules(
                "NAME/meson.build",
                "message('Configuring NAME')\nfind_program('OTHER', required: false)\n"
                "configure_file(output: 'NAME.h', configuration: {'OTHER': 1})\n",
                "find_program('sh')\nwarning('the schema is older than its migrations')\n",
                count=140,
            ),
        },
        [(f"{A}/meson.build:2", "older than its migrations")],
    ),
    "mkdocs": Case(
        "mkdocs build",
        {
            "mkdocs.yml": "site_name: Shop\n",
            **modules(
                "docs/NAME.md",
                "# NAME\n\n[a](/OTHER) [b](OTHER/) [c](#OTHER)\n",
                "# NAME\n\n[a](missing.md)\n",
            ),
        },
        [(f"{A}.md", "missing.md")],
    ),
    "mypy": Case(
        "mypy --strict --pretty shop",
        modules("shop/NAME.py", TYPED, "x: int = 1\nx.upper()\n", "import billing\n"),
        [(f"{A}.py:2", "has no attribute"), (f"{B}.py:1", "Cannot find implementation")],
    ),
    "ninja": Case(
        "ninja -j1 -k0",
        {
            "build.ninja": "rule cc\n  command = g++ -g -Wall -Wextra -c $in -o $out\n"
            "rule link\n  command = g++ $in -o $out\n"
            + joined("build NAME.o: cc NAME.cc\n")
            + f"build shop: link {joined('NAME.o ')}\n",
            **modules("NAME.cc", C, "int charge(int);\nint main() { return charge(1); }\n"),
        },
        [(f"{A}.cc:2", "undefined reference to `charge")],
    ),
    "nvcc": Case(
        f"for f in {joined('NAME ', count=50)}; do nvcc -cuda src/$f.cu; done",
        modules(
            "src/NAME.cu",
            "int NAME(unsigned n) {\n  int OTHER;\n  return n >= 0;\n}\n",
            "int f() {\n  return total;\n}\n",
            count=50,
        ),
        [(f"{A}.cu(2)", "is undefined")],
    ),
    "pyrefly": Case(
        "pyrefly check shop",
        {"pyrefly.toml": ""}
        | modules("shop/NAME.py", "import OTHER\nNAME: int = 'x'\n", "len(1, 2)\n", "total\n"),
        [(f"{A}.py:1", "positional argument"), (f"{B}.py:1", "Could not find name")],
    ),
    "pyright": Case(
        "pyright",
        {
            "pyrightconfig.json": '{"typeCheckingMode": "strict"}',
            **modules("shop/NAME.py", TYPED, "x: int = 'one'\n", "print(total)\n"),
        },
        [(f"{A}.py:1", "is not assignable"), (f"{B}.py:1", '"total" is not defined')],
    ),
    "sphinx": Case(
        "sphinx-build -n . out",
        {
            "conf.py": "",
            "index.rst": "Shop\n====\n\n.. toctree::\n   :glob:\n\n   pages/*\n",
            **modules(
                "pages/NAME.rst",
                "NAME\n===================\n\nSee :class:`OTHER` and :func:`NAME`.\n",
                "NAME\n===================\n\n.. diagram:: flow\n",
                "NAME\n===================\n\n.. image:: missing.png\n",
            ),
        },
        [(f"{A}.rst:4", "Unknown directive"), (f"{B}.rst", "image file not readable")],
    ),
    "tsc": Case(
        "tsc --noEmit",
        {
            "tsconfig.json": '{"compilerOptions": {"strict": true, "noUnusedLocals": true}}',
            **modules(
                "src/NAME.ts",
                "export function NAME(OTHER, size) {\n  const spare_NAME: number = 'x';\n}\n",
                "import { x } from './missing';\nexport const y = x;\n",
                "export const y = [1].first;\n",
            ),
        },
        [(f"{A}.ts", "Cannot find module"), (f"{B}.ts", "'first' does not exist")],
    ),
    "ty": Case(
        "ty check shop",
        modules(
            "shop/NAME.py",
            "import OTHER\nNAME: int = 'x'\n",
            "len(1, 2)\n",
            "print(total)\n",
        ),
        [(f"{A}.py:1", "Too many positional"), (f"{B}.py:1", "when not defined")],
    ),
    "webpack": Case(
        "webpack --mode development ./main.js",
        {"main.js": joined("import './src/NAME.js';\n"), "lib.js": "export const a = 1;\n"}
        | modules(
            "src/NAME.js",
            "import * as lib from '../lib.js';\nlib.OTHER();\nrequire(window.NAME);\n",
            "import './missing.js';\n",
            "export const = 1;\n",
        ),
        [(f"{A}.js", "Can't resolve"), (f"{B}.js", "Module parse failed")],
    ),
}
