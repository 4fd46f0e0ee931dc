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
MAX_THREADS = 10_000
# A smaller change in the time of day is drift, and not worth moving the jobs for.
CLOCK_STEP_SECONDS = 0.5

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
        self._threads = ThreadPoolExecutor(MAX_THREADS)
        self._scheduler = _ClockSafeScheduler(executors={"default": self._threads}, timezone=UTC)

    def add(self, job: Job, after: float = 0) -> None:
        """Schedule the job's first round for `after` seconds from now."""
        due = datetime.now(UTC) + timedelta(seconds=after)
        # By default, APScheduler would drop a round that is a second late.
        self._scheduler.add_job(self._run_job, "date", [job], run_date=due, misfire_grace_time=None)

    def run(self, *jobs: Job, on_stop: Callable[[], object] = lambda: None) -> None:
        """Run these jobs, and any that are added, until `stop` is set; then raise any job's error.

        Rounds that are under way are waited for. `on_stop` is called first, and may cut them short.
        """
        for job in jobs:
            self.add(job)
        self._scheduler.start()
        self._stop.wait()
        self._scheduler.stop_scheduling()
        on_stop()
        self._threads.shutdown()
        if self._errors:
            raise self._errors[0]

    def _run_job(self, job: Job) -> None:
        try:
            with suppress(ShutdownRequested):
                if not self._stop.is_set() and (wait := job()) is not None:
                    self.add(job, wait)
        except BaseException as error:
            self._errors.append(error)
            self._stop.set()


class _ClockSafeScheduler(BackgroundScheduler):  # type: ignore[misc]
    """Moves its jobs when the system clock is put back, which would otherwise stall them."""

    _booted = float("-inf")  # the time of day at which the monotonic clock read zero

    def stop_scheduling(self) -> None:
        """Start no more jobs. A plain shutdown would fail if jobs were being started just then."""
        with self._jobstores_lock:
            self.pause()
        self.shutdown(wait=False)  # Waiting would hold the lock that a job needs to add another.

    def _process_jobs(self) -> float | None:
        before, self._booted = self._booted, time.time() - time.monotonic()
        with self._jobstores_lock:
            if (step := before - self._booted) > CLOCK_STEP_SECONDS:
                for job in self.get_jobs():
                    job.modify(next_run_time=job.next_run_time - timedelta(seconds=step))
            wait: float | None = super()._process_jobs()
        return wait
