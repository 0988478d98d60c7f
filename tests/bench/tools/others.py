"""Package, infrastructure and file tools, for tuning."""

from tests.bench.tools import (
    DEPLOYMENT,
    NAMES,
    RESOURCE,
    SUM,
    TASK,
    A,
    B,
    Case,
    joined,
    modules,
    package,
)

CASES = {
    "ansible": Case(
        "ansible-playbook -i localhost, -c local site.yml",
        {
            "site.yml": "- hosts: all\n  gather_facts: false\n"
            "  vars: {ansible_python_interpreter: '{{ ansible_playbook_python }}'}\n  tasks:\n"
            + joined(
                TASK,
                "  - name: Check NAME\n    command: cat rates.csv\n    ignore_errors: true\n",
                "  - name: Check NAME\n    copy: {dest: out.txt, content: x}\n",
                count=140,
            )
        },
        [(A, "No such file"), (B, "changed")],
    ),
    "coverage": Case(
        "coverage report -m",
        {
            "all.py": joined("import shop.NAME as m; m.f(0)\n", "import shop.NAME\n", count=380),
            **modules(
                "shop/NAME.py",
                "def f(x):\n    x += 1\n    return x\n",
                "def f(x):\n" + "    x += 1\n" * 30,
                count=380,
            ),
        },
        [(f"{A}.py", "3%")],
        "coverage run all.py",
    ),
    "diff": Case(
        "diff -rqs old new",
        modules("old/assets/NAME/index.html", "NAME", count=380)
        | modules("new/assets/NAME/index.html", "NAME", "other", count=380)
        | {f"old/assets/{B}/uploads.db": ""},
        [(A, "differ"), (B, "uploads.db")],
    ),
    "dpkg": Case(
        "dpkg-query --admindir=. -l",
        {
            "status": joined(
                *(
                    f"Package: NAME\nStatus: install ok {state}\nMaintainer: Shop\nVersion: 1.0\n"
                    "Architecture: all\nDescription: Tools for OTHER\n\n"
                    for state in ("installed", "half-configured", "unpacked")
                ),
                count=380,
            ).replace("_", "-")
        },
        [(A.replace("_", "-"), "iF"), (B.replace("_", "-"), "iU")],
    ),
    "git": Case(
        "git diff --cached --check",
        modules(
            "src/NAME.py",
            "NAME = 1 \nOTHER = 2 \n",
            "<<<<<<< HEAD\n",
            "if x:\n \tpass\n",
            count=140,
        ),
        [(f"{A}.py:1", "conflict marker"), (f"{B}.py:2", "space before tab")],
        "git init && git add .",
    ),
    "helm": Case(
        "helm lint .",
        {
            "Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
            **modules("templates/NAME.yaml", DEPLOYMENT, "kind: [\n", count=200),
        },
        [(f"{A}.yaml", "unable to parse YAML")],
    ),
    "jsonschema": Case(
        "check-jsonschema --schemafile schema.json config/*.json",
        {
            "schema.json": '{"properties": {"port": {"type": "integer", "maximum": 65535}},'
            ' "required": ["owner", "port"]}'
        }
        | modules(
            "config/NAME.json", '{"port": "OTHER"}', '{"port": 70000}', '{"port": ', count=200
        ),
        [(f"{A}.json", "greater than the maximum"), (f"{B}.json", "Failed to parse")],
    ),
    "lizard": Case(
        "lizard src",
        modules(
            "src/NAME.py",
            "def NAME(x):\n    return x\n",
            "def NAME(x):\n" + "    if x: x += 1\n" * 30,
            count=200,
        ),
        [(f"{A}.py", " 31 ")],
    ),
    "npm": Case(
        "npm ls --all --offline",
        {
            "package.json": package("shop", **dict.fromkeys(NAMES[:380], "^1.0.0")),
            **modules(
                "node_modules/NAME/package.json",
                package("NAME", **{NAMES[0]: "1", NAMES[1]: "1"}),
                package("NAME", "2.0.0"),
                package("NAME", absent="^3.0.0"),
                count=380,
            ),
        },
        [(f"{A}@2.0.0", "invalid"), (B, "absent@^3.0.0")],
    ),
    "perl": Case(
        "perl -w report.pl",
        {
            "report.pl": joined(
                'print "NAME: " . $row{OTHER} . "\\n";\n',
                'print {NAME} "total";\n',
                'print "3 items" + 1, "\\n";\n',
                count=300,
            )
        },
        [("report.pl line 24", "unopened filehandle"), ("report.pl line 48", "isn't numeric")],
    ),
    "pip": Case(
        "pip install --no-index --no-compile --target out -f wheels -r requirements.txt",
        {
            "requirements.txt": joined("NAME\n", count=140),
            "make.py": "import zipfile, os\nos.mkdir('wheels')\n"
            f"for n in {NAMES[:140]}:\n"
            "    with zipfile.ZipFile(f'wheels/{n}-1.0-py3-none-any.whl', 'w') as z:\n"
            f"        needs = 'Provides-Extra: x' if n != {A!r} else 'Requires-Dist: {B}>=2'\n"
            "        z.writestr(f'{n}-1.0.dist-info/METADATA', "
            "f'Metadata-Version: 2.1\\nName: {n}\\nVersion: 1.0\\n{needs}\\n')\n"
            "        z.writestr(f'{n}-1.0.dist-info/WHEEL', 'Wheel-Version: 1.0\\n')\n",
        },
        [(A.replace("_", "-"), f"{B}>=2")],
        "python make.py",
    ),
    "rsync": Case(
        "rsync -ain --delete new/ old/",
        {
            **modules("new/assets/NAME/index.html", "NAME", count=380),
            f"old/assets/{A}/uploads.db": "",
        },
        [("uploads.db", "deleting")],
    ),
    "sha256sum": Case(
        "sha256sum -c SUMS",
        {"SUMS": joined(f"{SUM}  dist/packages/NAME-1.0.0-linux-x86_64.tar.gz\n", count=380)}
        | modules("dist/packages/NAME-1.0.0-linux-x86_64.tar.gz", "", "changed", count=380),
        [(A, "FAILED")],
    ),
    "sqlite": Case(
        "sqlite3 -header -column :memory: '.read jobs.sql'",
        {
            "jobs.sql": "CREATE TABLE jobs (name, owner, queue, state, tries);\n"
            + joined(
                *(
                    f"INSERT INTO jobs VALUES ('NAME', 'OTHER', 'nightly', {rest});\n"
                    for rest in ("'done', 1", "'stuck', 1", "'done', 9")
                ),
                count=380,
            )
            + "SELECT * FROM jobs;\n"
        },
        [(A, "stuck"), (B, " 9")],
    ),
    "terraform": Case(
        "terraform plan",
        {
            "main.tf": joined(RESOURCE % ("small", "")),
            "next": joined(
                RESOURCE % ("large", ""), "\n", RESOURCE % ("large", "  triggers_replace = 1\n")
            ),
        },
        [(A, "will be destroyed"), (B, "must be replaced")],
        "terraform init && terraform apply -auto-approve && mv next main.tf",
    ),
    "unzip": Case(
        "unzip -t all.zip",
        modules("assets/images/NAME/thumbnail-large.png", "NAME", "intact", count=380),
        [(A, "bad CRC")],
        "python -c \"import zipfile, glob; z = zipfile.ZipFile('all.zip', 'w');"
        " [z.write(f) for f in glob.glob('assets/*/*/*')]; z.close();"
        " b = open('all.zip', 'rb').read().replace(b'intact', b'broken');"
        " open('all.zip', 'wb').write(b)\"",
    ),
    "valgrind": Case(
        "valgrind --leak-check=full ./a.out",
        {
            "main.c": "#include <stdlib.h>\n"
            + joined(
                'void NAME(void) { malloc(sizeof "OTHER"); }\n',
                "void NAME(void) { char *p = malloc(4); free(p); p[1] = 1; }\n",
            )
            + f"int main(void) {{ {joined('NAME(); ')} }}\n"
        },
        [("main.c:25", "Invalid write")],
        "gcc -g -w main.c",
    ),
    "xmllint": Case(
        "xmllint --noout --valid feeds/*.xml",
        modules(
            "feeds/NAME.xml",
            "<!DOCTYPE a [<!ELEMENT a ANY>]>\n<a OTHER='1'><NAME/></a>\n",
            "<!DOCTYPE a [<!ELEMENT a ANY>]>\n<a></b>\n",
            "<!DOCTYPE a [<!ELEMENT a ANY>]>\n<a>&euro;</a>\n",
        ),
        [(f"{A}.xml:2", "tag mismatch"), (f"{B}.xml:2", "'euro' not defined")],
    ),
}
