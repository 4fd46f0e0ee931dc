import logging
import re
import threading
from contextlib import ExitStack
from itertools import count

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from storysofar.consumers.feeds.stored_feed_watching import watch_stored_feeds
from storysofar.consumers.monitoring.heartbeat_writer import HeartbeatWriter
from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.consumers.scheduling.scheduler import Scheduler
from storysofar.consumers.steps.publish import StoryCache
from storysofar.models import shipped
from storysofar.web.server import listen, serve
from storysofar.web.shared.access_rules import COOKIE
from storysofar.web.shared.authentication import Authenticator
from storysofar.web.shared.server_context import ServerContext
from tests.servers.process import program

expect.set_options(timeout=30_000)


@pytest.fixture
def server_errors():
    """Raise, with its traceback, the first exception that made a server in this process say 500."""
    errors, log = [], logging.getLogger("uvicorn.error")

    def note(record):
        if record.exc_info:
            errors.append(record.exc_info[1])
        return True

    log.addFilter(note)
    yield
    log.removeFilter(note)
    if errors:
        raise errors[0]


@pytest.fixture
def server(store, request, server_errors):
    """Start the real server in this process, and return a client of it.

    Unless `anonymous`, the client and the test's page are signed in with its `token`.
    """
    with ExitStack() as running:

        def start(
            *,
            anonymous=False,
            token="secret",
            store=store,
            scheduling=False,
            subscribers=100,
            stuck_after=60,
            archive=None,
            reporting=False,
            networks="127.0.0.1",
        ):
            stop, monitor = threading.Event(), ProcessMonitor("serve", stuck_after)
            listener = running.enter_context(listen("127.0.0.1", 0))
            monitor.worker += f":{listener.getsockname()[1]}"  # Servers here share a process.
            auth, cache = Authenticator(store, token), StoryCache()
            context = ServerContext(
                store, shipped(), cache, monitor, stop, auth, 0.05, subscribers, archive, networks
            )
            loops = [lambda: serve(context, listener)]
            loops += [
                Scheduler(store, shipped(), monitor, 0.05, stop, cache=cache).run
            ] * scheduling
            if reporting:
                loops.append(lambda: HeartbeatWriter(lambda: store, monitor).run(stop))
                feeds = store, shipped(), lambda records: context.stories.route(records).records
                loops.append(
                    lambda: watch_stored_feeds(*feeds, monitor, 0.05, stop, count(), networks)
                )
            for loop in loops:
                (thread := threading.Thread(target=loop)).start()
                running.callback(thread.join)
            running.callback(stop.set)
            address = f"http://127.0.0.1:{listener.getsockname()[1]}"
            client = running.enter_context(httpx.Client(base_url=address, timeout=30))
            if not anonymous:
                client.headers["Authorization"] = f"Bearer {token}"
                if "page" in request.fixturenames:
                    cookie = {"name": COOKIE, "value": auth.sign_in(token), "url": address}
                    request.getfixturevalue("page").context.add_cookies([cookie])
            return client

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
