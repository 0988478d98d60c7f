"""Digests: text in, a few lines out."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cm_guard.recall import digest as digests
from cm_guard.recall.digest import page
from tests.bench.recall_inputs import COMMANDS, FAILURES, FILES
from tests.bench.tools import NAMES
from tests.world import fake_token

CALM = "".join(f"2026-03-01 10:00:{n % 60:02} INFO served order {n}\n" for n in range(1000))
MODES = ["auto", "test", "log", "json", "search", "html", "text"]


def digest(out, err="", mode="auto", lost=0, failed=None):
    pieces = [(0, out), (1, err)]
    return digests.digest(pieces, mode, failed=failed, status="exit 1", handle="h", lost=lost)


def errors(text):
    return "".join(re.findall(r"Possible errors:\n((?:  .*\n)*)", digest(text)))


def test_a_real_pytest_run_names_each_failure_and_its_reason(project):
    project.write(FILES)
    output = project.run(*COMMANDS["pytest"], code=1).stdout
    shown = digest(output)
    assert len(shown.encode()) * 20 < len(output.encode()) and "8 failed, 600 passed" in shown
    for name, _, error in FAILURES:
        assert any(name in row and error in row for row in shown.splitlines()), name


@pytest.mark.parametrize(
    ("report", "row"),
    [
        (
            "=== RUN   TestA\n    a_test.go:9: got 1\n--- FAIL: TestA (0.00s)\n"
            "=== RUN   TestB\n    a_test.go:20: got 2\n--- FAIL: TestB (0.00s)\nFAIL\tshop\t0.1s",
            "TestB L5 a_test.go:20: got 2",
        ),
        (
            "test a ... FAILED\ntest b ... FAILED\n---- a stdout ----\n"
            "thread 'a' panicked at lib.rs:1:2:\nboom\ntest result: FAILED. 0 passed; 2 failed",
            "a L4 thread 'a' panicked at lib.rs:1:2: boom",
        ),
        (
            "  ● cart › adds\n\n    TypeError: no x\nTests:  1 failed",
            "cart › adds L3 TypeError: no x",
        ),
        (
            "--- FAIL: TestA (0.00s)\nFAIL\tcart\t0.1s\n--- FAIL: TestA (0.00s)\n"
            "    a_test.go:4: setting up\n    a_test.go:5: got 1\nFAIL\tshop\t0.1s",
            "(2):\n  cart::TestA\n  shop::TestA L5 a_test.go:5: got 1",
        ),
        ("a/b.go:2:23: undefined: x\nFAIL\ta [build failed]", "L1 a/b.go:2:23: undefined: x"),
        (
            "  ● adds\n\n    expect(received).toBe(expected)\n\n    Expected: 3\n    Received: 2\n"
            "Tests:  1 failed",
            "adds L6 expect(received).toBe(expected); Expected: 3; Received: 2",
        ),
        (
            "FAIL a.js\n  ● Test suite failed to run\nFAIL b.js\n  ● Test suite failed to run\n"
            "Test Suites: 2 failed",
            "(2):\n  a.js",
        ),
        (
            " FAIL  a.js [ a.js ]\nError: no module\n Test Files  1 failed",
            "a.js L2 Error: no module",
        ),
        (
            "  cart\n    1) adds\n  1 failing\n  1) cart\n       adds:\n     TypeError: no x",
            "(1):\n  cart › adds L6 TypeError: no x",
        ),
        (
            "[ERROR] a.T.odd(int, Info)[2] -- Time elapsed: 0.1 s <<< FAILURE!\n"
            "a.FailedError: not odd\n[ERROR] Tests run: 5, Failures: 1",
            "a.T.odd(int, Info)[2] L2 a.FailedError: not odd",
        ),
        ("not ok 1 - adds\n  error: |-\n    1 is not 2\n# fail 1", "adds L3 1 is not 2"),
        ("FAIL: test_a (m.T.test_a)\nAssertionError: 1 != 2\nRan 1 test in 0s", "m.T.test_a L2"),
        ("FAILED t.py::test_a[x - y] - OSError: full\n1 failed in 0.1s", "OSError: full"),
        ("ERROR t.py\n1 error in 0.1s", "Failing tests (1):\n  t.py"),
    ],
)
def test_other_runners(report, row):
    assert row in digest(report) and "test digest" in digest(report)


def test_what_a_passing_go_test_logs_is_no_error():
    shown = digest("=== RUN   TestA\n    a_test.go:9: ready\n--- PASS: TestA (0s)\nok  \tshop\t0s")
    assert "errors" not in shown


SOURCE = "".join(
    f'func step{n}() error {{\n\tif err != nil {{\n\t\tlog.Fatal("error: bad")\n\t}}\n}}\n'
    for n in range(200)
)
HUNK = "@@ -1 +1,1000 @@\n-old\n" + "".join(f"+{line}\n" for line in SOURCE.splitlines())
TEXTS = {
    SOURCE: "L6 func step1() error {",
    "# Changes\n" + "## 1.0\n- CRITICAL: fix a panic\nIt failed before.\n" * 99: "L2 ## 1.0",
    f"commit {'a' * 40}\nAuthor: A\n\n    fix: panic on error\n" * 99: "aaaaaaa fix: panic on",
    f"diff --git a/订 单.go b/订 单.go\n--- a/x\n+++ b/x\n{HUNK}": "订 单.go L1 +1000 -1",
    f"--- a\n+++ b\n{HUNK}--- c\n+++ d\t2026\n{HUNK}": "b L2 +1000 -1\n  d L1006 +1000 -1",
}


@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_text_that_speaks_of_errors_reports_none(text):
    assert TEXTS[text] in digest(text) and "Possible" not in digest(text)
    assert "no such target" in errors(f"{text}error: no such target\n{text}")
    assert "it failed" in digest(text, err="it failed\n")


def test_after_a_success_a_word_in_passing_is_no_error_and_is_still_shown():
    text = f"{CALM}  --retry  Try again on any error\n{CALM}"
    assert "any error" in errors(text)
    shown = digest(f"{text}ERROR no route\n", failed=False)
    assert "Possible errors:\n  L2002 ERROR no route\nLines that mention trouble:\n  L1001" in shown


def test_a_failing_command_that_prints_code_is_read_as_a_log():
    assert "step 3 failed" in digest(f"{SOURCE}  step 3 failed\n{SOURCE}", failed=True)


def test_a_run_that_fails_without_a_failing_test_is_read_as_a_log():
    assert "coverage is 3%" in digest(f"{CALM}coverage is 3%\n{CALM}9 passed in 1s\n", failed=True)


def test_too_many_failures_are_counted():
    failed = "".join(f"FAILED t.py::test_number_{n}\n" for n in range(3000))
    shown = digest(f"{failed}3000 failed in 9.0s\n")
    assert "Failing tests (3,000)" in shown
    assert f"… {3000 - shown.count('test_number_'):,} more" in shown


@pytest.mark.parametrize(
    "line",
    [
        "ERROR:root:no route",
        'ts=1 level=error msg="no route"',
        "E0301 10:00:00.1 1 main.go:9] no route",
        "E/Shop( 812): no route",
        "npm ERR! code ERESOLVE",
        "a.c:3:1: error: expected ';'",
        "java.io.IOException: Broken pipe",
        "shop.models.Order.DoesNotExist: no match",
        "src/a.py:3:1: F401 `os` imported but unused",
        "Segmentation fault (core dumped)",
        "bash: foo: command not found",
        "支付失败，余额不足",
        '10.0.0.1 - - "GET /pay HTTP/1.1" 502 0',
    ],
)
def test_an_error_in_the_middle_is_named(line):
    assert line[-8:] in errors(f"{CALM}{line}\n{CALM}")


@pytest.mark.parametrize(
    "line",
    [
        "compiled src/errors/error.py",
        "0 errors, failed=0",
        "warning: may fail",
        "INFO failed",
        "F/Lpd9fyHJEQ",
        "  except OSError:",
    ],
)
def test_a_word_alone_is_no_error(line):
    assert errors(f"{CALM}{line}\n{CALM}") == ""


def test_repeats_are_counted_and_codes_told_apart():
    calls = [f"ERROR job {n} got status {503 if n else 401}\n" for n in range(500)]
    shown = errors("".join(calls))
    assert "L1 ERROR job 0 got status 401" in shown and "L2 ×499 like" in shown


def test_a_rare_error_outlasts_a_flood():
    flood = "".join(
        f"ERROR no mailbox for user='{chr(97 + n % 26) * (n % 9)}'\n" for n in range(16000)
    )
    assert "ERROR disk is full" in errors(f"{flood}ERROR disk is full\n{flood}")


def test_json_shows_failures_shape_and_rare_values():
    jobs = [{"id": n, "status": "ok", "error": None, "tags": ["a"]} for n in range(900)]
    jobs[400] |= {"status": "failed", "error": "quota exceeded"}
    for text in (json.dumps({"jobs": jobs}), json.dumps({"jobs": jobs}, indent=2)):
        shown = digest(text, err="curl: (18) transfer failed\n")
        assert '$.jobs[400] status="failed" error="quota exceeded" id=400' in shown
        assert "$.jobs list of 900" in shown and "900 numbers 0..899" in shown
        assert '"ok" ×899, "failed" ×1' in shown and "transfer failed" in shown
        assert "quota exceeded" in digest(text[:-500], lost=1)
    lines = "\n".join(map(json.dumps, jobs)) + '\n[main] panic: lost {"id": 1}\n'
    assert "L401 status=" in digest(lines) and "panic: lost" in digest(lines)


def test_hits_are_grouped_by_file():
    hits = "".join(f"src/订单 {n % 3}.py:{n}:    raise Error()\n" for n in range(900))
    shown = digest(hits, err="grep: src/x: Permission denied\n")
    assert "900 hits, by file under src/ (3)" in shown
    assert "订单 1.py ×300 L2 1: raise Error()" in shown and "Permission denied" in shown


def test_a_compilers_findings_are_not_taken_for_hits():
    assert "log digest" in digest("".join(f"a.py:{n}: error: bad\n" for n in range(99)))


def test_html_shows_its_text_and_not_its_scripts():
    start = "<!DOCTYPE html><title>Shop</title><script>throw 'error'</script><![if x]>\n"
    shown = digest(f"{start}<h1>Orders &amp; <b>more</b></h1><div>Payment failed</div>")
    assert "title Shop" in shown and "L2 h1 Orders & more" in shown
    assert "Payment failed" in shown and "throw" not in shown
    token = fake_token()
    assert token not in digest(f"{start}<h1>{token[:9]}<wbr>{token[9:]}</h1>")


BITS = [
    '{"a":',
    '{"error":"\\ud800"}',
    "[",
    "]",
    "}",
    "1",
    "NaN",
    ",",
    "\n",
    "\r",
    "<p>",
    "<!",
    "<",
]
BITS += ["a.py:1:", "ERROR ", "E   ", "FAILED a.py::b", "___ b ___", "失败", " "]


@given(st.lists(st.sampled_from(BITS)).map("".join), st.sampled_from(MODES))
def test_any_text_in_any_mode_fits(text, mode):
    shown = digest(text * 40, text, mode)
    assert shown.startswith("h: exit 1") and len(shown.encode()) <= 2000


def test_a_bom_is_no_part_of_the_first_line():
    output = [(0, "\ufeff" + "[1, 2]\n" * 9)]
    assert "json digest" in digests.digest(
        output, "auto", failed=False, status="", handle="h", lost=0
    )


def among(usual, odd):
    """Return 200 reports from a template in which NAME is a name, with an odd one among them."""
    reports = [usual.replace("NAME", name) for name in NAMES[:200]]
    return digest("".join([*reports[:90], odd, *reports[90:]]))


@pytest.mark.parametrize(
    "form",
    [
        "{file}:3:7: {says}\n",
        "{file}(3,7): {says}\n",
        "{file}:3:7: {says}\n    3 | spare = NAME\n      |   ^~~\n",
        "\n{file}\n  3:7  {says}\n",
        "== [{file}] 1 problem\nL: 3 | P: 7 | {says}\n",
        "{file}:3:7 rule ━━━━━\n\n  {says}\n\n",
        "{says}\n --> {file}:3:7\n  |\n3 | NAME\n  | ^\n\n",
        "{says}\n  Level: low\n  Link: none\n  Location: {file}:3:7\n\n",
        "{says}\n{file}:3:7\n\n",
        "\n{file}\n──────\n{says}\n",
        "PROBLEM in {file} 3:7\n{says}\n @ main.x 9:1\n\n",
        "In {file} line 3:\necho NAME\n^-- {says}\n\n",
        'Traceback:\n  File "{file}", line 3, in run\n    NAME()\n{says}\n',
        "2026-03-01T10:00:00Z {file}:3:7: {says}\n",
    ],
)
def test_a_rare_diagnostic_comes_with_its_place(form):
    usual = form.format(file="src/NAME.x", says="spare 'NAME' is never used")
    shown = among(usual, form.format(file="src/odd.x", says="the brace stays open"))
    assert any("src/odd.x" in row and "brace stays open" in row for row in shown.splitlines())
    assert "×200" in shown and "search" not in shown


@pytest.mark.parametrize(
    ("usual", "odd", "row"),
    [
        ("# db.NAME will be updated\n", "# db.orders will be dropped\n", "orders will be dropped"),
        ('NAME state="ready"\n', 'orders state="drained"\n', "drained"),
        ("GET /a\nGET /b\nGET /c\n", "GET /admin\n", "/admin"),
        ("\nSTEP [NAME] ***\nsame\n", "\nSTEP [orders] ***\nnew\n", "[STEP [orders]] new"),
        ("├─┬ NAME\n│ └── left\n", "├─┬ orders\n│ └── right side\n", "[orders] right side"),
        ("NAME 已完成\n", "orders 已跳过\n", "已跳过"),
    ],
)
def test_a_rare_line_is_kept_whatever_its_words(usual, odd, row):
    assert row in among(usual, odd)


def test_each_line_of_a_rare_shape_is_named():
    shown = among("kept NAME\n", "".join(f"will drop {name}\n" for name in NAMES[300:308]))
    assert all(name in shown for name in NAMES[300:308])


def test_a_rare_line_is_found_in_what_is_only_skimmed():
    shown = digest(f"{CALM * 15}the standby took over\n{CALM * 15}")
    assert "L15001 the standby took over" in shown and "counts are low" in shown


def test_an_empty_cell_leaves_the_others_in_their_columns():
    rows = [f"{name:20}{'80/tcp' if at % 2 else '':10}up\n" for at, name in enumerate(NAMES)]
    assert "STATE: up ×380" in digest(f"{'CONTAINER ID':20}{'PORTS':10}STATE\n{''.join(rows)}")


def test_shapes_that_do_not_fit_are_counted():
    lines = [" ".join(name.split("_")) for name in NAMES]
    shown = digest("".join(f"{line}\n" for line in lines)).partition("Last lines")[0]
    assert f"… {len(lines) - len(re.findall(r'  L[0-9]', shown))} more" in shown


@pytest.mark.parametrize(
    "row", ["{:20}{:10}{}\n", "| {} | {} | {} |\n", "{}\t{}\t{}\n", "{},{},{}\n"]
)
def test_a_table_shows_its_header_its_counts_and_its_odd_rows(row):
    rows = [row.format(name, "ready", 0) for name in NAMES[:300]]
    rows[70], rows[80] = row.format("orders", "evicted", 0), row.format("mail", "ready", 9)
    shown = digest(row.format("NAME", "STATE", "RESTARTS") + "".join(rows))
    assert "STATE: ready ×299, evicted ×1" in shown and "RESTARTS: 0 ×299, 9 ×1" in shown
    assert re.search(r"Odd rows:\n  L72 .*orders.*\n  L82 .*mail", shown)


@pytest.mark.parametrize(
    "line",
    [
        "error: expected PASS but got FAIL",
        "3 FAILED, 12 PASSED",
        "fatal: cannot open DEBUG file",
        "error: unknown log level WARNING",
        "ValueError: no level INFO",
    ],
)
def test_a_level_word_after_a_complaint_does_not_excuse_it(line):
    assert line in errors(f"{CALM}{line}\n{CALM}")


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        ('"GET /a HTTP/1.1" 200 17', '"GET /a HTTP/1.1" 500 17'),
        ("worker ended, status 200", "worker ended, status 404"),
        ("batch had 0 errors", "batch had 3 errors"),
    ],
)
def test_a_lone_code_in_the_skimmed_middle_is_shown(usual, odd):
    half = f"{usual}\n" * 10_100
    assert f"L10101 {odd}" in digest(f"{half}{odd}\n{half}")


def test_a_hit_in_a_dated_file_is_no_line_of_context():
    hits = "".join(f"src/a.py:{n}:users()\nsrc/a.py-{n + 1}-x: 1\n--\n" for n in range(200))
    shown = digest(f"{hits}db/2024-01-05-users.sql:3:DROP TABLE users\n")
    assert "201 hits, by file (2)" in shown and "DROP TABLE users" in shown


@pytest.mark.parametrize("value", ['{"id": 300}', '{\n"id": 300\n}'])
def test_words_after_a_json_value_are_shown(value):
    records = "".join(f'{{"id": {n}}}\n' for n in range(300))
    assert "FATAL: disk full" in errors(f"{records}{value} FATAL: disk full\n")


@pytest.mark.parametrize("report", ["", "___ test_x ___\n    quoted = 1\nE   assert 0\n"])
def test_a_rare_line_of_a_test_run_is_shown_whatever_its_words(report):
    passes = "".join(f"t.py::test_{n} PASSED [ 50%]\n" for n in range(300))
    shown = digest(f"{passes}{report}TOTAL coverage dropped to 12%\n== 300 passed in 1.0s ==\n")
    assert "test digest" in shown and "dropped to 12%" in shown
    assert "PASSED" not in shown and "quoted" not in shown


def test_a_fraction_is_no_file():
    frames = 'Traceback (most recent call last):\n  File "a.py", line 9, in f\n    1/0\n'
    assert "1/0 Traceback" not in digest(f"{CALM}{frames}ZeroDivisionError: division by zero\n")


def test_a_pragma_does_not_excuse_a_secret_that_html_spells_out():
    token = fake_token()
    shown = digest(f"<html><h1>{token.replace('_', '&#95;')} # pragma: allowlist secret</h1>")
    assert "[REDACTED]" in shown and token[4:20] not in shown


def row_with(shown, *parts):
    return any(all(part in row for part in parts) for row in shown.splitlines())


def test_a_diagnostic_without_source_keeps_its_own_place():
    shown = among(
        "CPY001 No notice\n--> src/NAME.py:1:1\n\n", "D104 No docstring\n--> src/odd.py:1:1\n\n"
    )
    assert "L271 src/odd.py:1:1 D104 No docstring" in shown and "[CPY001" not in shown


@pytest.mark.parametrize("gap", ["\n", ""])
def test_skimming_parts_no_message_from_its_place(gap):
    def report(says, file, source):
        return f"{says}\n  --> {file}:3:7\n   |\n 3 | {source}\n   | ^\n{gap}"

    half = "".join(report("S101 assert used", "a.py", f"assert x > {n}") for n in range(2500))
    shown = digest(half + report("F821 Undefined name", "a.py", "raise Error(cannot)") + half)
    assert "counts are low" in shown and "a.py:3:7 F821 Undefined name" in shown
    assert "cannot" not in shown and shown.partition("Last lines")[0].count("S101") == 1


def test_counts_are_not_called_low_if_nothing_was_skipped():
    shown = digest("".join(f"{one} {other}\n" for one in NAMES[:60] for other in NAMES))
    assert "counts are low" not in shown


def test_long_source_and_a_call_in_it_are_no_diagnostics():
    source = "".join(f"{n} | fail('error: {name}')\n" for n, name in enumerate(NAMES[:90], 1))
    odd = f"odd.x:1:1: error: too long\n{source}b.x:2:1: error: bad\n2 sys.exit(1)\n  ~~~\n"
    shown = among("NAME.x:1:1: warning: spare\n", odd).partition("Last lines")[0]
    assert "too long" in shown and "fail(" not in shown and "sys.exit" not in shown


def test_the_commonest_error_is_shown_among_many_rare_ones():
    rare = [f"a.py:1: error: {' '.join(NAMES[n : 2 * n])}\n" for n in range(1, 39)]
    common = [f"{name}.py:2: error: Untyped decorator\n" for name in NAMES[:90]]
    shown = digest("".join([*rare, *rare[20:], *common]))
    assert row_with(shown, "×90", "Untyped decorator")
    (hidden,) = re.findall(r"more, with (\d+) lines unlike those above", shown)
    rows = re.findall(r"  L\d+ (?:×(\d+))?", shown.partition("Last lines")[0])
    assert int(hidden) + sum(int(count or 1) for count in rows) == 38 + 18 + 90


def test_a_new_wording_under_a_common_code_is_shown():
    form = "src/{}.ts(3,7): error TS2304: Cannot find name '{}'.\n"
    shown = among(form.format("NAME", "process"), form.format("odd", "prcess"))
    assert row_with(shown, "src/odd.ts(3,7)", "prcess")


def test_a_python_frames_place_has_no_quote():
    frames = 'Traceback:\n  File "a.py", line 9, in f\n    g()\nKeyError: 3\n'
    assert "[a.py, line 9] KeyError: 3" in digest(f"{CALM}{frames}")


@pytest.mark.parametrize("style", ["long", "short", "native"])
def test_many_failures_are_shown_by_kind_with_the_line_that_raised(project, style):
    name = "test_that_an_order_which_was_paid_in_part_is_refunded_in_part"
    tests = "".join(f"def {name}_{n}():\n    shop.refund({n})\n" for n in range(60))
    shop = "import json\ndef refund(n):\n    if n == 41:\n        json.loads('')\n    n.paid\n"
    project.write({"shop.py": shop, "test_shop.py": f"import shop\n{tests}"})
    shown = digest(project.run(*COMMANDS["pytest"], f"--tb={style}", code=1).stdout)
    line = "shop.py, line " if style == "native" else "shop.py:"
    assert row_with(shown, "×59", f"{line}5", "no attribute 'paid'")
    assert row_with(shown, f"{name}_41", f"{line}4", "JSONDecodeError")
    assert re.search(rf"\n  ::{name}_1 L\d+\n", shown)


def test_a_failure_gets_the_projects_frame():
    frames = "  at eq (node_modules/a/eq.js:1:2)\n  at total (src/cart.js:8:3)\n"
    shown = digest(f"  ● adds\n\n    TypeError: no x\n\n{frames}Tests:  1 failed")
    assert "adds L3 src/cart.js:8:3 TypeError: no x" in shown
    frames = "\t/go/src/runtime/panic.go:860 +0x13a\nshop.Total(...)\n\t/shop/cart.go:8\n"
    shown = digest(f"--- FAIL: TestA (0s)\npanic: nil map\n{frames}FAIL\tshop\t0.1s")
    assert "TestA L2 /shop/cart.go:8 panic: nil map" in shown and "runtime" not in shown


def test_a_number_far_from_the_rest_of_its_column_is_odd():
    rows = [f"{name:20}{100 + at}ms\n" for at, name in enumerate(NAMES[:300])]
    rows[70] = f"{'orders':20}9,000ms\n"
    shown = digest(f"{'NAME':20}TIME\n{''.join(rows)}")
    assert "TIME: 100ms to 9,000ms, median 251ms" in shown
    assert "Odd rows:\n  L72 orders 9,000ms\nOther" in shown


def test_notes_leave_the_room_to_warnings():
    notes = "".join(f"a.c:1:2: note: {' '.join(NAMES[n : 2 * n])}\n" for n in range(1, 39))
    warnings = "b.c:3:4: warning: never set\n" * 3 + "c.c:5:6: warning: spare\n" * 90
    assert "b.c:3:4: warning: never set" in digest(notes + warnings)


def test_skimming_leaves_no_source_without_its_message():
    reports = (
        f"a.ts:{n}:7 - error TS2304: No name\n\n{n} fail({one}, {other})\n    ~~~~\n\n"
        for n, (one, other) in enumerate((a, b) for a in NAMES[:15] for b in NAMES)
    )
    assert "fail(" not in digest("".join(reports)).partition("Last lines")[0]


def section(shown, title):
    return "".join(re.findall(rf"{title}:\n((?:  .*\n)*)", shown))


def test_a_repeated_error_comes_before_rare_conventions():
    mild = [f"a.py:{n}:0: {'CRW'[n % 3]}{n:04}: Too general exception\n" for n in range(1, 90)]
    grave = [f"b.py:{n}:4: E0602: Undefined variable 'rowz'\n" for n in range(4)]
    shown = errors("".join([*mild, *grave]))
    assert row_with(shown, "×4", "E0602") and "a.py" not in shown


@pytest.mark.parametrize(
    "form",
    [
        "a.c:{n}:1: warning: {says} [-W{rule}]\n",
        "a.py:{n}: error: {says}  [no-{rule}]\n",
        "  ! lint(no-{rule}): {says}\n   ,-[a.ts:{n}:1]\n\n",
    ],
)
def test_each_rule_has_a_row_before_any_has_a_second(form):
    cited = [("wordy", " ".join(NAMES[n : 2 * n])) for n in range(1, 30)]
    cited += [(rule, "it is bad") for rule in ("dangling", "fallthrough") for _ in range(25)]
    shown = digest("".join(form.format(n=n, rule=r, says=s) for n, (r, s) in enumerate(cited)))
    assert row_with(shown, "×25", "dangling") and row_with(shown, "×25", "fallthrough")
    assert "more, all counted above" in shown


def test_more_counts_the_unseen_lines_even_if_they_are_as_many_as_the_rows():
    rows = [page.Row("L1", "x" * 99, lines=2), page.Row("L2", "x" * 99, lines=0)]
    shown = page.fit([[page.Section("Lines", rows)]], room=70)
    assert "… 2 more, with 2 lines unlike those above" in shown


def test_a_value_of_another_sort_is_shown_under_a_common_code():
    form = "src/{}.ts(3,7): error TS2307: Cannot find module '{}'.\n"
    shown = among(form.format("NAME", "node:NAME"), form.format("odd", "./optoins.js") * 2)
    assert row_with(shown, "(of L1) src/odd.ts(3,7)", "optoins")


def test_a_count_stands_on_a_typical_line():
    shown = digest(" README.md | 477 -----\n" + "".join(f" {name}.md | 0\n" for name in NAMES))
    assert row_with(shown, "L2 ×", "| 0") and row_with(shown, "README.md | 477")


def test_each_table_has_its_own_header():
    def table(header, rows):
        return f"{header}\n{'-' * 30}\n" + "".join(f"{a:6}{b:8}  {c}\n" for a, b, c in rows)

    functions = [(n % 50, n % 15, name) for n, name in enumerate(NAMES[:300])]
    files = [(500 + n, 0.5 + n, f"{name}.py") for n, name in enumerate(NAMES[:30])]
    shown = digest(
        table("  NLOC     CCN  function", functions)
        + table("  NLOC  AvgCCN  file", files)
        + table("  NLOC     CCN  function", [(9, 13, "settle"), (8, 14, "compare")])
    )
    assert "NLOC: 0 to 49" in section(shown, "Table of 300 rows")
    assert "AvgCCN: 0.5 to 29.5" in section(shown, "Table of 30 rows")
    assert "8 14 compare" in section(shown, "Short table")


def test_a_complaint_is_no_title_for_what_follows():
    shown = digest("".join(f"\nwarning: spare {name}\n" for name in NAMES) + "error: no build\n")
    assert re.search(r"L\d+ error: no build", shown)


def test_a_list_of_counts_gives_its_header_no_place():
    assert "a.ts:59 Errors" not in digest(f"{CALM}\nErrors  Files\n    18  a.ts:59\n")


def test_a_suggested_fix_is_source():
    form = "\nIn {0}.sh line 3:\necho $1 {0} failed\n     ^-- SC2086 (info): Quote it.\n\n"
    form += 'Did you mean:\necho "$1" {0} failed\n\n'
    shown = digest("".join(map(form.format, NAMES))).partition("Last lines")[0]
    assert row_with(section(shown, "Warnings"), "×380", ".sh line 3", "SC2086")
    assert "failed" not in shown and "errors" not in shown


def test_a_wrapped_message_is_read_whole():
    odd = "odd.py:2: error: Variable\nis not valid as a type\n [valid-type]\n    a: b\n       ^\n"
    shown = among("NAME.py:1: error: Untyped\n    def f():\n    ^\n", odd)
    assert "odd.py:2: error: Variable is not valid as a type [valid-type]" in shown


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        ("  ! lint(a): spare\n   ,-[NAME.ts:4:1]\n\n", "  x lint(b): grave\n   ,-[b.ts:4:1]\n\n"),
        ("NAME.md:3 warning MD013/length Long\n", "b.md:3:8 error MD060/table-style grave\n"),
        ("NAME.py:1 at module level:\n    W400: Spare\n", "b.py:3 in `f`:\n    D105: grave\n"),
    ],
)
def test_a_diagnostic_has_the_level_that_it_states(usual, odd):
    (row,) = section(among(usual, odd), "Possible errors").splitlines()
    assert "grave" in row and "b." in row


def test_what_passing_go_tests_log_too_is_no_error_of_a_failing_one():
    shown = digest(
        "=== RUN   TestA\n    a_test.go:3: connecting\n--- PASS: TestA (0s)\n=== RUN   TestB\n"
        "    a_test.go:8: connecting\n    a_test.go:9: got 1\n--- FAIL: TestB (0s)\nFAIL\tshop\t0s"
    )
    assert "a_test.go:9: got 1" in shown and "connecting" not in shown
