import multiprocessing
import os
import signal
import subprocess
import sys
import time
from contextlib import closing

import pytest

import storysofar
from storysofar.consumers import process_pool
from storysofar.consumers.process_pool import ProcessPool
from tests.newsroom import content, story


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


def slowly(number):
    time.sleep(0.01)
    if number < 0:
        raise storysofar.StorysofarError("negative")
    return number, os.getpid()


@pytest.fixture
def at_once(monkeypatch):
    """Other processes start after the first few items, and this one waits for them to."""
    count = ProcessPool._count

    def start(self, _seconds, function):
        count(self, 2 * process_pool.WORTH_SECONDS, function)
        self._started.result()

    monkeypatch.setattr(ProcessPool, "_count", start)


def test_work_is_shared_and_comes_back_in_order_with_its_errors(at_once):
    two = ProcessPool(2)
    numbers, workers = zip(*two.map(slowly, range(200)), strict=True)
    assert (numbers, len(set(workers))) == (tuple(range(200)), 2)
    with pytest.raises(storysofar.StorysofarError, match="negative"):
        two.map(slowly, [*range(50), -1])
    two.close()


def dying(number):
    if number >= 100 and multiprocessing.parent_process():
        os.kill(os.getpid(), signal.SIGKILL)
    return slowly(number)[0]


def test_the_work_of_a_process_that_dies_is_done_here(at_once):
    with closing(ProcessPool(3)) as three:
        assert three.map(dying, range(152)) == list(range(152))
        assert {worker for _, worker in three.map(slowly, range(9))} == {os.getpid()}


def test_a_small_job_starts_no_process():
    assert {worker for _, worker in ProcessPool(2).map(slowly, range(3))} == {os.getpid()}


def test_other_cores_give_the_same_timelines(at_once, store_url, tmp_path):
    records = story(seed=3, size=130)
    expected = storysofar.build(records)
    assert storysofar.build(records, processes=2) == expected
    with storysofar.connect(store_url, processes=2) as stories:
        stories.ingest("bridge", records)
        assert content(stories.publish("bridge")) == content(expected)


def test_a_negative_number_of_processes_is_refused():
    with pytest.raises(storysofar.StorysofarError, match="processes must be 1 or more"):
        storysofar.build([], processes=-1)
