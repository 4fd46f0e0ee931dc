"""A child process that can be started, killed and started again."""

import json
import os
import random
import shutil
import signal
import socket
import subprocess
import time
from contextlib import suppress

from tests.servers import command as storysofar_command

_given_out = set()


class Missing(Exception):
    """A program is not installed. The message says how to get it."""


def program(name, advice):
    if not (path := shutil.which(name)):
        raise Missing(f"{name} is not installed; {advice}")
    return path


def free_port():
    """Below the range that outgoing connections use, so that it is still free after a restart.

    The port 10,000 higher is never given out, since a Redis cluster node takes it for its bus.
    """
    while True:
        port = random.SystemRandom().randrange(10_000, 20_000)
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            if port not in _given_out:
                _given_out.add(port)
                return port


def wait_for(condition, seconds=90, what=None):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what or condition} after {seconds} s")
        time.sleep(0.05)
    return result


def certificate(folder):
    """A self-signed certificate for 127.0.0.1, and its key."""
    cert, key = folder / "cert.pem", folder / "key.pem"
    command = [program("openssl", "install it"), "req", "-x509", "-newkey", "rsa:2048", "-nodes"]
    names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(
        [*command, *names, "-out", cert, "-keyout", key], check=True, capture_output=True
    )
    return cert, key


class Process:
    def __init__(self, command, log, *, port=None, variables=None):
        self.command, self.log, self.port = list(map(str, command)), log, port
        self.variables = os.environ | (variables or {})
        self.child = None

    def start(self):
        self.child = self._spawn()
        if self.port:
            try:
                wait_for(self._listening, what=self.command[0])
            except BaseException:
                self.kill()
                raise

    def kill(self):
        self.child.kill()
        self.child.wait()

    def stop(self):
        self.child.send_signal(signal.SIGTERM)
        return self.child.wait(60)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def _spawn(self):
        with self.log.open("ab") as output:
            return subprocess.Popen(
                self.command,
                cwd=self.log.parent,
                env=self.variables,
                stdout=output,
                stderr=output,
                start_new_session=True,  # Ctrl-C is for us; we stop the children in order.
            )

    def _listening(self):
        if self.child.poll() is not None:
            raise RuntimeError(f"{self.command[0]} exited:\n{self.log.read_text()[-3000:]}")
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Worker(Process):
    """A long-running storysofar command."""

    def __init__(self, arguments, log, **options):
        super().__init__(["storysofar", *arguments], log, **options)

    def _spawn(self):
        streams = os.devnull, self.log, self.log
        return storysofar_command.start(self.command[1:], self.log.parent, self.variables, *streams)

    def lines(self):
        """Its whole lines of output so far, each of which must be JSON."""
        return [json.loads(line) for line in self.log.read_text().split("\n")[:-1]]

    def has_started(self):
        """Whether the latest child is past its imports, and so would handle a signal."""
        return any(each["worker"].endswith(f":{self.child.pid}") for each in self.events("started"))

    def events(self, name):
        return [line for line in self.lines() if line.get("event") == name]
