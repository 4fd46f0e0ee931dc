"""The demo: serve the sample story's page, and feed it one article at a time."""

import sys
import tempfile
import time
import webbrowser
from datetime import date
from pathlib import Path
from threading import Thread
from urllib.parse import quote

from storysofar import sample
from storysofar.api import Stories
from storysofar.consumers.running.backoff import Stopped
from storysofar.formats.inputs import read_file
from storysofar.processes.deployment import Deployment
from storysofar.processes.process import Process, process
from storysofar.web.server import listen

# Time for the browser to open on an empty page, in pauses.
HEAD_START = 3


def run_demo(port: int, pause: float) -> None:
    with tempfile.TemporaryDirectory() as folder, listen("127.0.0.1", port, None) as listener:
        deployment = Deployment(store=str(Path(folder, "demo.db")), every=0.2, log_level="warning")
        with process("demo", deployment) as worker:
            stories = Stories(worker.store)
            stories.ingest(sample.STORY, [], dates=sample.DATES, keywords=sample.KEYWORDS)
            site = f"http://127.0.0.1:{listener.getsockname()[1]}"
            page = f"{site}/stories/{quote(sample.STORY)}"
            print("A fictional story: every person, place and outlet is invented.")
            print(f"Watch it grow at {page}\n", flush=True)
            if sys.stdout.isatty():
                Thread(target=webbrowser.open, args=(page,), daemon=True).start()

            def replay() -> None:
                _replay(worker, stories, pause)
                print(f"\nThat is all. Try {page}/edit and {site}/ops. Ctrl-C stops.", flush=True)
                worker.stop.wait()

            worker.run(lambda: worker.serve(listener), worker.schedule, replay)


def _replay(worker: Process, stories: Stories, pause: float) -> None:
    days: set[date] = set()
    worker.stop.wait(HEAD_START * pause)
    for number, record in enumerate(read_file(sample.ARTICLES), start=1):
        if worker.stop.wait(pause):
            raise Stopped
        started = time.monotonic()
        report = stories.ingest(sample.STORY, [record])
        worker.monitor.ingested([report], time.monotonic() - started)
        days.update(report.days_recomputed)
        kind = "retraction" if report.retracted else "correction" if report.updated else "article"
        touched = len(report.days_recomputed)
        print(f"#{number:<2} {kind:>10}: recomputed {touched} of {len(days)} days", flush=True)
