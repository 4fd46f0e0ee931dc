"""The demo: serve the sample story's page, feed it an article at a time, and find two more."""

import sys
import tempfile
import time
import webbrowser
from bisect import bisect
from collections.abc import Iterator
from datetime import date, datetime
from functools import partial
from itertools import takewhile
from pathlib import Path
from threading import Thread
from urllib.parse import quote

from storysofar import sample
from storysofar.api import Stories
from storysofar.consumers.token_management import new_secret
from storysofar.engine.domain.errors import ShutdownRequested
from storysofar.engine.domain.incoming_records import Article, IncomingRecord, Rejection
from storysofar.formats.input_reading import read_file
from storysofar.processes.deployment_settings import DeploymentSettings
from storysofar.processes.server import sign_in_link
from storysofar.processes.worker_process import WorkerProcess, start_worker
from storysofar.web.server import address_of, listen
from storysofar.web.shared.authentication import Authenticator

# Time for the browser to open on an empty page, in pauses.
HEAD_START = 3
# The breaking day has more to read, so each of its reports is given this many pauses.
BREAKING_PACE = 2


def run_demo(port: int, pause: float) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        listen("127.0.0.1", port) as listener,
    ):
        deployment = DeploymentSettings(
            store=str(Path(folder, "demo.db")), every=0.2, log_level="warning"
        )
        with start_worker("demo", deployment) as worker:
            stories = worker.stories
            # Naming the method has its encoder fetched now, before the page opens.
            stories.ingest(
                sample.STORY, [], dates=sample.DATES, keywords=sample.KEYWORDS, method="default"
            )
            stories.configure(sample.STORY, standfirst=sample.STANDFIRST, featured=True)
            stories.configure_site(name="The Sample Times")
            site, path = address_of(listener), f"stories/{quote(sample.STORY)}"
            page, auth = f"{site}/{path}", Authenticator(worker.store, new_secret())
            link = sign_in_link(listener, auth, path)
            print("A fictional story: every person, place and outlet is invented.")
            print(f"Watch it grow at {link}\n", flush=True)
            if sys.stdout.isatty():
                Thread(target=webbrowser.open, args=(link,), daemon=True).start()

            def replay() -> None:
                _replay(worker, site, pause)
                print(f"\nThat is all. The first day is at {page}?day={sample.BROKE_ON}")
                print(f"Try {page}/edit and {site}/ops too. Ctrl-C stops.", flush=True)
                worker.stop.wait()

            serving = partial(worker.serve, listener, auth)
            worker.run(serving, worker.schedule, worker.watch_stored_feeds, replay)


def _replay(worker: WorkerProcess, site: str, pause: float) -> None:
    stories, days = worker.stories, set[date]()
    wire = _route_wire(stories, site)
    worker.stop.wait(HEAD_START * pause)
    post_at = datetime.fromisoformat(sample.POST_AT)
    breaking, rest = _records()
    post_before = bisect(breaking, post_at, key=_published) + 1
    for number, record in enumerate(breaking + rest, start=1):
        if worker.stop.wait(pause * (BREAKING_PACE if number <= len(breaking) else 1)):
            raise ShutdownRequested
        if number == post_before:
            stories.edit(sample.STORY, "post", text=sample.POST, at=post_at, pin=True, by="demo")
        started = time.monotonic()
        report = stories.ingest(sample.STORY, [record])
        worker.monitor.ingested([report], time.monotonic() - started)
        days.update(report.days_recomputed)
        kind = "retraction" if report.retracted else "correction" if report.updated else "article"
        touched = len(report.days_recomputed)
        print(f"#{number:<2} {kind:>10}: recomputed {touched} of {len(days)} days", flush=True)
        next(wire, None)


def _route_wire(stories: Stories, site: str) -> Iterator[None]:
    """Route one article of a mixed wire at each step, and say when a story is found in it."""
    known = set[str]()
    for record in read_file(sample.WIRE):
        stories.route([record])
        for found in (each for each in stories.found.suggestions() if each.story not in known):
            known.add(found.story)
            print(f"\nFound a story in a mixed wire: {found.title}")
            print(f"Preview and follow it at {site}/found/{quote(found.story)}\n", flush=True)
        yield


def _records() -> tuple[list[IncomingRecord | Rejection], list[IncomingRecord | Rejection]]:
    """The sample's records: those of the first day and night in order of time, and the rest."""
    story, flashes = list(read_file(sample.ARTICLES)), list(read_file(sample.FIRST_DAY))
    early = list(takewhile(lambda record: _published(record) < _published(flashes[-1]), story))
    return sorted(early + flashes, key=_published), story[len(early) :]


def _published(record: IncomingRecord | Rejection) -> datetime:
    assert isinstance(record, IncomingRecord) and isinstance(record.item, Article)
    return record.item.published
