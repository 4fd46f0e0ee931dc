import re
import threading
from contextlib import ExitStack
from itertools import count

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from storysofar.consumers.feeds.stored import watch_stored_feeds
from storysofar.consumers.monitoring.monitor import Monitor
from storysofar.consumers.monitoring.pulse import Pulse
from storysofar.consumers.running.scheduler import Scheduler
from storysofar.models import shipped
from storysofar.web.server import listen, serve
from storysofar.web.site import Site
from tests.servers.process import program

expect.set_options(timeout=30_000)


@pytest.fixture
def server(store):
    """Start the real server in this process, and return a client of it."""
    with ExitStack() as running:

        def start(
            token=None,
            *,
            store=store,
            scheduling=False,
            subscribers=100,
            stuck_after=60,
            archive=None,
            reporting=False,
        ):
            stop, monitor = threading.Event(), Monitor("serve", stuck_after)
            listener = running.enter_context(listen("127.0.0.1", 0, bool(token)))
            monitor.worker += f":{listener.getsockname()[1]}"  # Servers here share a process.
            site = Site(store, shipped(), monitor, stop, token, 0.05, subscribers, archive)
            loops = [lambda: serve(site, listener)]
            loops += [Scheduler(store, shipped(), monitor, 0.05, stop).run] * scheduling
            if reporting:
                loops.append(lambda: Pulse(lambda: store, monitor).run(stop))
                loops.append(
                    lambda: watch_stored_feeds(store, shipped(), monitor, 0.05, stop, count())
                )
            for loop in loops:
                (thread := threading.Thread(target=loop)).start()
                running.callback(thread.join)
            running.callback(stop.set)
            address = f"http://127.0.0.1:{listener.getsockname()[1]}"
            return running.enter_context(httpx.Client(base_url=address, timeout=30))

        yield start


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium", "try `apt install chromium`")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        errors, page = [], context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on(
            "request", lambda r: re.match(r"http://(127|localhost)", r.url) or errors.append(r.url)
        )
        yield page
        assert errors == []
