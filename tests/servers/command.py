"""Starting the storysofar command in a process of its own: a new interpreter, or a quick fork.

A new interpreter takes seconds to import the package and load the encoder. A fork of a process that
has done both takes milliseconds, and still has its own signals, streams, folder and environment.
"""

import multiprocessing
import os
import runpy
import subprocess
import sys
from contextlib import suppress

# Only the test suite turns this on. The scripts and benchmarks start what a user would.
may_fork = False

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(["tests.servers.warm_up"])


def start(arguments, folder, variables, stdin, stdout, stderr):
    """The running command, with the methods of a `Popen`. The three streams are paths."""
    arguments, paths = list(map(str, arguments)), (stdin, stdout, stderr)
    changed = (name for name, value in variables.items() if os.environ.get(name) != value)
    if may_fork and all(map(_is_heeded_by_a_fork, changed)):
        return _Fork(arguments, folder, variables, paths)
    streams = _open(*paths)
    try:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "storysofar", *arguments],
            cwd=folder,
            env=variables,
            start_new_session=True,  # Ctrl-C is for us; we stop the children in order.
            **dict(zip(("stdin", "stdout", "stderr"), streams, strict=True)),
        )
    finally:
        for stream in streams:
            os.close(stream)


def _is_heeded_by_a_fork(variable):
    """Not so one that is read at start-up, such as the hash seed or where the encoder is."""
    read_later = "STORYSOFAR_", "XDG_", "PYTEST_"
    return variable.startswith(read_later) and variable != "STORYSOFAR_EMBEDDINGS"


def _open(stdin, stdout, stderr):
    appending = os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_NOCTTY
    outputs = (os.open(path, appending, 0o600) for path in (stdout, stderr))
    return os.open(stdin, os.O_RDONLY | os.O_NOCTTY), *outputs


class _Fork:
    def __init__(self, arguments, folder, variables, paths):
        for stream in _open(*paths):  # So that the output can be read at once.
            os.close(stream)
        self._process = _forks.Process(target=_run, args=(arguments, folder, variables, paths))
        self._process.start()
        self.pid, self.kill = self._process.pid, self._process.kill

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired("storysofar", timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)


def _run(arguments, folder, variables, paths):
    for number, stream in enumerate(_open(*paths)):
        os.dup2(stream, number)
        os.close(stream)
    sys.stdin = os.fdopen(0, encoding="utf-8", closefd=False)
    sys.stdout = os.fdopen(1, "w", encoding="utf-8", closefd=False)
    sys.stderr = os.fdopen(2, "w", 1, "utf-8", "backslashreplace", closefd=False)
    os.setsid()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    sys.argv = ["storysofar", *arguments]
    runpy.run_module("storysofar", run_name="__main__")
