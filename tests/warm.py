"""Running cm in a fork of this process, which spares the long runs starting Python each time.

Everything else is as in a shell: the command line, the environment, git, and git's hooks.
"""

import functools
import gc
import os
import pkgutil
import re
import sys
import tempfile
from importlib import import_module

import cm_guard
from cm_guard import cli, hook, secrets

# The long runs mostly wait for `fsync`, and neither a kill nor the model can tell it from a disk.
IN_MEMORY = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None


@functools.cache
def _warm_up():
    for module in pkgutil.walk_packages(cm_guard.__path__, "cm_guard."):
        if not re.search("__main__|mcp_server|recall", module.name):
            import_module(module.name)
    secrets.redact("# Goal\nname: main\n- <line 1>\n")
    for library in ("ctypes", "psutil", "subprocess", "yaml"):
        import_module(library)
    gc.freeze()  # A collection in the fork would copy every page.


def start(project, *args, output=None):
    """Start `cm ARGS`, or with `hook` first one of its hook jobs. Return the process's id."""
    _warm_up()
    if child := os.fork():
        return child
    try:
        os.setsid()
        os.chdir(project.root)
        os.environ.clear()
        os.environ.update(project.machine.env)
        nothing = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):
            os.dup2(output.fileno() if output and stream else nothing, stream)
        sys.stdin, sys.stdout, sys.stderr = map(os.fdopen, range(3), "rww")
        words = list(map(str, args))
        sys.argv = words if words[0] == "hook" else ["cm", *words]
        (hook.main if words[0] == "hook" else cli.main)()
    except SystemExit as end:
        sys.stderr.flush()
        os._exit(end.code)
    finally:
        os._exit(70)


def cm(project, *args):
    """Run a command that must succeed, and return what it printed."""
    if sys.platform != "linux":  # Only there is a fork of a process with threads known to work.
        done = project.cm(*args)
        return done.stdout + done.stderr
    with tempfile.TemporaryFile() as output:
        _, status = os.waitpid(start(project, *args, output=output), 0)
        output.seek(0)
        said = output.read().decode()
    assert status == 0, (args, os.waitstatus_to_exitcode(status), said)
    return said
