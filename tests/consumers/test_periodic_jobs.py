import threading
import time
from itertools import count

import pytest
from apscheduler.schedulers.base import BaseScheduler

from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.consumers.periodic_jobs import PeriodicJobs, every
from storysofar.consumers.scheduling.scheduler import Scheduler
from storysofar.models import shipped


def test_apscheduler_runs_the_ranking(store, monkeypatch):
    stop, start, started = threading.Event(), BaseScheduler.start, []
    monkeypatch.setattr(BaseScheduler, "start", lambda self: started.append(self) or start(self))
    Scheduler(store, shipped(), ProcessMonitor("schedule", 60), 0.01, stop).run(also=[stop.set])
    assert len(started) == 1


def test_a_job_that_hangs_holds_up_no_other_and_never_overlaps_itself():
    stop, hangs, rounds = threading.Event(), count(), count()
    PeriodicJobs(stop).run(
        every(0.001, lambda: (next(hangs), stop.wait())),
        every(0.001, lambda: next(rounds) == 20 and stop.set()),
    )
    assert next(hangs) == 1


def test_a_job_that_fails_stops_the_rest_and_its_error_is_raised():
    with pytest.raises(ZeroDivisionError):
        PeriodicJobs(threading.Event()).run(every(0.01, lambda: None), lambda: 1 / 0)


def test_jobs_go_on_when_the_clock_is_put_back():
    """The scheduler is made to believe that the time of day was an hour later a moment ago."""
    stop = threading.Event()
    jobs = PeriodicJobs(stop)
    jobs._scheduler._booted = time.time() - time.monotonic() + 3_600
    jobs.add(stop.set, after=3_600)
    (giving_up := threading.Timer(60, stop.set)).start()
    jobs.run()
    assert giving_up.is_alive()
    giving_up.cancel()
