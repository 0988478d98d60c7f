"""`cm run`: what it prints, what it keeps, and how the command ends."""

import base64
import os
import random
import signal
import subprocess
import sys
import time

import psutil
import pytest

from cm_guard.recall.capture import process
from cm_guard.recall.capture.clip import Clip
from tests.conftest import needs
from tests.world import fake_token


def python(code):
    return "--", sys.executable, "-c", code


def on_disk(machine):
    return b"".join(file.read_bytes() for file in machine.store.rglob("*") if file.is_file())


def kept(project, done, *options):
    return project.cm("recall", "--raw", done.stdout.partition(":")[0], *options).stdout


def has_ended(pid):
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_short_output_passes_through_with_the_exit_code(project):
    script = "cat; printf 'no newline'; echo 出错 >&2; exit 3"
    done = project.cm("run", "sh", "-c", script, stdin="in\n", code=3)
    assert (done.stdout, done.stderr) == ("in\nno newline", "出错\n")
    assert "(exit 3)\n  出错\n" in project.cm("recall", "出错").stdout


def test_long_output_becomes_a_digest_with_a_handle(project):
    code = "for n in range(5000): print('step', n)\nraise SystemExit('disk is on fire')"
    done = project.cm("run", *python(code), code=1)
    assert "FAILED, exit 1" in done.stdout and "disk is on fire" in done.stdout
    assert len(done.stdout) < 1000
    assert kept(project, done, "--lines", "11:12") == "step 10\nstep 11\n"


def test_a_pipe_claims_no_exit_code(project):
    project.write({".cm/config.yml": "capture_threshold: 10\n"})
    done = project.cm("run", "-", stdin="ERROR no route\n" * 50)
    assert "exit code unknown" in done.stdout and "×50 ERROR no route" in done.stdout


@pytest.mark.parametrize(
    ("command", "code", "words"),
    [
        (["no-such-program"], 127, "was not found"),
        (["./README.md"], 126, "can't be run"),
        (["sh", "-c", "kill -9 $$"], 137, "signal 9"),
    ],
)
def test_it_exits_as_a_shell_would(project, command, code, words):
    assert words in project.cm("run", "--", *command, code=code).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_the_environment_reaches_the_command_unchanged(project):
    given = project.machine.env.items()
    project.machine.env = {name: v for name, v in given if not name.startswith(("LC_", "LANG"))}
    listing = "sh", "-c", "env | cut -d= -f1 | sort"
    assert project.cm("run", *listing).stdout == project.run(*listing).stdout


def test_no_secret_reaches_the_screen_or_the_disk(project):
    plain, coloured, allowed, given, halved = (fake_token(seed) for seed in range(5))
    project.write(
        {
            "leaky.sh": f"echo {plain}; printf '{coloured[:9]}\\033[1G\\033[31m{coloured[9:]}\\n'\n"
            f"echo '{allowed} # pragma: allowlist secret'\n"
            f"printf {halved[:20]}; echo between >&2; sleep 0.05; echo {halved[20:]}; seq $2"
        }
    )
    shown = [project.cm("run", "sh", "leaky.sh", given, lines).stdout for lines in ("1", "9000")]
    assert shown[0].count("[REDACTED]") == 4 and "pragma: allowlist secret" in shown[0]
    everything = "".join(shown) + project.cm("recall", "leaky").stdout
    everything += on_disk(project.machine).decode("latin-1")
    for token in (plain, coloured, allowed, given, halved):
        assert token[-16:].lower() not in everything.lower()


@pytest.mark.parametrize("filler", [30_000, 400_000])
def test_a_key_at_the_cut_stays_secret(filler):
    body = base64.encodebytes(random.Random(1).randbytes(1700)).decode()
    body = f"{body[:650]}+FATAL+{body[657:]}"
    key = f"-----BEGIN PRIVATE KEY-----\n{body}-----END PRIVATE KEY-----\n"
    # The key slides across where the text is cut, and across where the reading is.
    for edge in (10_000, 10_000 + 2**16):
        for shift in range(0, 2400, 150):
            outer = "x\n" * ((edge - shift) // 2)
            clip = Clip(20_000)
            data = (outer + key + "y\n" * filler + key + outer).encode()
            for at in range(0, len(data), 1000):
                clip.add(data[at : at + 1000])
            text, lost = clip.text(20_000)
            assert lost and len(text) <= 20_000
            assert not any(line[:12] in text for line in body.split())


def test_output_over_the_cap_keeps_head_and_tail(project):
    project.write({".cm/config.yml": "capture_mb: 1\n"})
    done = project.cm("run", "sh", "-c", "seq 600000; echo last words >&2")
    text = kept(project, done)
    assert text.startswith("1\n2\n") and text.endswith("600000\nlast words\n")
    assert 900_000 < len(text) <= 10**6 and text.count("bytes were cut here") == 1
    assert "may hold errors" in done.stdout


@pytest.mark.parametrize("lines", [90_000, 900_000])
def test_errors_in_the_cut_are_kept_redacted(project, lines):
    token, password = fake_token(), "x7Kq" + "9vLm2Rt"
    project.write({".cm/config.yml": "capture_mb: 1\n"})
    script = (
        f"echo password={password}; seq {lines}; yes ERROR busy | head -9000;"
        f"printf '\\033[31mFATAL\\033[0m {token} and {password} were refused\\n'; seq {lines}"
    )
    project.write({"noisy.sh": script})
    done = project.cm("run", "sh", "noisy.sh")
    assert "FATAL [REDACTED] and [REDACTED] were refused" in done.stdout
    assert "ERROR busy" in done.stdout
    stored = on_disk(project.machine).decode("latin-1")
    assert token not in stored and password not in stored


def test_gits_history_reports_no_errors(project):
    project.write({".cm/config.yml": "capture_threshold: 5\n"})
    project.commit({}, "fatal: fix the panic")
    for command in (["git", "log", "--oneline"], ["sh", "-c", "git --no-pager log --oneline"]):
        assert "errors" not in project.cm("run", *command).stdout


def test_binary_output_is_named(project):
    done = project.cm("run", *python("import os; os.write(1, os.urandom(9000))"))
    assert done.stdout == "[cm: 9,000 bytes of binary output, not kept]\n"


def test_a_timeout_ends_children_and_orphans(project):
    script = "(sleep 60 & echo $!); sleep 60 & echo $!; wait"
    done = project.cm("run", "--timeout", "0.5", "sh", "-c", script, code=124)
    assert "timed out" in done.stderr
    assert [has_ended(pid) for pid in done.stdout.split()] == [True, True]


def test_stopping_cm_stops_the_command_and_keeps_its_output(project):
    command = ["cm", "run", "sh", "-c", "sleep 60 & echo $!; touch started; wait"]
    options = {"cwd": project.root, "env": project.machine.env, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **options) as running:
        while not (project.root / "started").exists():
            time.sleep(0.02)
        time.sleep(0.1)
        running.send_signal(signal.SIGTERM)
        assert has_ended(running.stdout.read())
    assert running.returncode == 143


def test_a_server_left_in_the_background_is_not_waited_for(project):
    done = project.cm("run", "sh", "-c", "sleep 60 & echo $!")
    os.kill(int(done.stdout), signal.SIGKILL)
    assert "left a process running" in done.stderr


def test_what_is_left_in_the_background_can_go_on_printing(project):
    timeout = needs("timeout")
    wait = "until [ -e {} ]; do sleep 0.05; done"
    later = f"({wait.format('go')}; seq 100000 && seq 100000 >&2; echo $? >a; mv a alive) &"
    project.cm("run", "sh", "-c", later)
    project.run(timeout, "20", "sh", "-c", f"touch go; {wait.format('alive')}")
    assert project.read("alive") == "0\n"


def test_a_store_that_cannot_be_written_loses_neither_output_nor_code(project):
    project.machine.store.write_text("in the way")
    done = project.cm("run", "sh", "-c", "echo result; exit 4", code=4)
    assert done.stdout == "result\n" and "was not kept" in done.stderr


def test_captures_are_private_untracked_and_expire(guarded):
    other = guarded.machine.project("other")
    guarded.cm("save", "--goal", "Ship")
    for project in (guarded, other):
        project.cm("run", "printf", "%s%s", "peri", "shable")
        assert "perishable" in project.cm("recall", "perishable").stdout
    top = guarded.machine.store / "db"
    for path in (top, *(top / "recall").rglob("*")):
        assert path.stat().st_mode & 0o077 == 0, path
    assert guarded.git("-C", top.parent, "status", "--porcelain").stdout == ""

    def age(days):
        for path in (*top.rglob("*.out"), top / "recall/swept"):
            os.utime(path, (time.time() - days * 86400,) * 2)

    age(6.9)
    assert "perishable" in guarded.cm("recall", "perishable").stdout
    age(7.1)
    assert guarded.cm("recall", "perishable").stdout == ""
    assert b"perish" not in on_disk(guarded.machine)


def test_text_in_another_encoding_keeps_its_places(project):
    code = "import os; os.write(1, '错误：找不到文件 配置 a.c:3\\n'.encode('gbk') * 3)"
    assert project.cm("run", *python(code)).stdout.count("a.c:3\n") == 3


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "gbk"])
def test_what_windows_programs_print_is_read_and_redacted(monkeypatch, encoding):
    monkeypatch.setattr("locale.getencoding", lambda: "gbk")
    kept = Clip(10**6)
    kept.add(f"Error 上传失败 {fake_token()}\r\n".encode(encoding))
    kept.add(f"后来 {fake_token(1)}\n".encode())
    assert kept.text(10**6) == ("Error 上传失败 [REDACTED]\r\n后来 [REDACTED]\n", 0)


def test_an_unended_stream_does_not_shift_the_others_line_numbers(project):
    project.write({".cm/config.yml": "capture_mb: 1\n"})
    script = "seq 300000; printf end; echo 'error: one' >&2"
    done = project.cm("run", "sh", "-c", script)
    number = done.stdout.partition(" error: one")[0].rpartition("L")[2]
    assert kept(project, done, "--lines", number) == "error: one\n"


def test_a_lone_http_500_is_saved_from_the_cut():
    clip, usual = Clip(10**4), b'"GET /a HTTP/1.1" 200 17\n' * 4000
    for block in (usual, usual, b'"GET /a HTTP/1.1" 500 17\n', usual, usual):
        clip.add(block)
    assert '" 500 17' in clip.text(10**4)[0]


def test_a_slow_reader_still_gets_the_last_line():
    taken = []

    def take(_, data):
        time.sleep(0 if taken else 2.2)
        taken.append(data)

    script = ["sh", "-c", "echo first; sleep 0.1; echo last"]
    assert process.run(script, take, timeout=None, stdin=None, folder=None) == (0, "")
    assert b"".join(taken) == b"first\nlast\n"


@pytest.mark.parametrize(
    "command", [("run", "--", "echo", "hi"), ("recall", "hi"), ("brief", "--task", "refund")]
)
def test_a_sparse_checkout_keeps_captures_as_long_as_the_settings_say(guarded, command):
    guarded.commit({".cm/config.yml": "capture_days: 90\n", "src/a.py": "def refund(): ...\n"})
    guarded.cm("run", "--", "echo", "hi")
    (days,) = guarded.machine.home.rglob("days")
    guarded.git("sparse-checkout", "set", "src")
    guarded.cm(*command)
    assert days.read_text() == "90"
