import signal
import subprocess
import sys

from storysofar.consumers.process_pool import ProcessPool


def test_a_containers_quota_bounds_the_number_of_processes(monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 64)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: set(range(64)), raising=False)
    monkeypatch.setattr("loky.backend.context._cpu_count_cgroup", lambda _: 3)
    assert ProcessPool(None).processes == 3


KILLED_PARENT = """
import os, signal, time
from storysofar.consumers.process_pool import ProcessPool

pool = ProcessPool(2)
while len(set(pool.map(lambda _: time.sleep(0.01) or os.getpid(), range(50)))) < 2:
    pass
os.kill(os.getpid(), signal.SIGKILL)
"""


def test_workers_end_when_their_parent_is_killed():
    """They hold the parent's output open, so this returns only once they have ended."""
    parent = subprocess.run([sys.executable, "-c", KILLED_PARENT], capture_output=True, timeout=120)
    assert parent.returncode == -signal.SIGKILL
