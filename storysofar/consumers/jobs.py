"""A process's periodic work, which APScheduler runs."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from storysofar.engine.domain.errors import ShutdownRequested

# Threads start only as they are needed, so no job waits for one that a slow job holds.
MOST_THREADS = 10_000
# A smaller change in the time of day is drift, and not worth moving the jobs for.
CLOCK_STEP = 0.5

# Does one round of work. It returns the seconds until its next round, or None if it has no more.
Job = Callable[[], float | None]


def every(seconds: float, work: Callable[[], object]) -> Job:
    """A job that starts `work` this often. A round that overruns is followed at once."""

    def job() -> float:
        due = time.monotonic() + seconds
        work()
        return due - time.monotonic()

    return job


class PeriodicJobs:
    """Runs jobs side by side. A job never overlaps itself, and one that fails stops them all."""

    def __init__(self, stop: threading.Event) -> None:
        self._stop, self._errors = stop, list[BaseException]()
        self._threads = ThreadPoolExecutor(MOST_THREADS)
        self._scheduler = _SteadyScheduler(executors={"default": self._threads}, timezone=UTC)

    def add(self, job: Job, after: float = 0) -> None:
        """Have its first round start `after` so many seconds."""
        due = datetime.now(UTC) + timedelta(seconds=after)
        # By default, APScheduler would drop a round that is a second late.
        self._scheduler.add_job(self._round, "date", [job], run_date=due, misfire_grace_time=None)

    def run(self, *jobs: Job, on_stop: Callable[[], object] = lambda: None) -> None:
        """Run these and any that are added until `stop`, let them finish, and raise any error.

        `on_stop` may cut short those that are under way.
        """
        for job in jobs:
            self.add(job)
        self._scheduler.start()
        self._stop.wait()
        self._scheduler.halt()
        on_stop()
        self._threads.shutdown()
        if self._errors:
            raise self._errors[0]

    def _round(self, job: Job) -> None:
        try:
            with suppress(ShutdownRequested):
                if not self._stop.is_set() and (wait := job()) is not None:
                    self.add(job, wait)
        except BaseException as error:
            self._errors.append(error)
            self._stop.set()


class _SteadyScheduler(BackgroundScheduler):  # type: ignore[misc]
    """APScheduler goes by the time of day, so a clock that is put back would stall every job."""

    _booted = float("-inf")  # the time of day at which the monotonic clock read zero

    def halt(self) -> None:
        """Start no more jobs. A plain shutdown fails a pass that is under way."""
        with self._jobstores_lock:
            self.pause()
        self.shutdown(wait=False)  # Waiting would hold the lock that a job needs to add another.

    def _process_jobs(self) -> float | None:
        before, self._booted = self._booted, time.time() - time.monotonic()
        with self._jobstores_lock:
            if (step := before - self._booted) > CLOCK_STEP:
                for job in self.get_jobs():
                    job.modify(next_run_time=job.next_run_time - timedelta(seconds=step))
            wait: float | None = super()._process_jobs()
        return wait
