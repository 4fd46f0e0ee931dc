from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Event

import httpx
import pytest

from storysofar.processes import worker_process
from storysofar.processes.deployment_settings import DeploymentSettings
from storysofar.web.server import address_of, listen
from storysofar.web.shared.authentication import Authenticator
from tests.newsroom import article
from tests.servers import wait_for


@pytest.mark.parametrize(("cache_mb", "loads_again"), [(50, False), (0.001, True)])
@pytest.mark.usefixtures("encodings_spared")
def test_a_servers_scheduler_pages_and_api_share_cache_mb(
    store_url, stories, monkeypatch, cache_mb, loads_again
):
    """Even the smallest cache has room for two stories, so this reads three."""
    for name in ("ferry", "fire", "flood"):
        stories.ingest(name, [article("a", "2024-03-26", "A ferry sank off Port Ellery.")])
    monkeypatch.setattr(worker_process, "stop_on_signal", Event)
    monkeypatch.setattr(worker_process, "start_logging", lambda *_: None)
    deployment = DeploymentSettings(store=store_url, every=3_600, cache_mb=cache_mb)
    with (
        worker_process.start_worker("serve", deployment) as worker,
        listen("127.0.0.1", 0) as listener,
        httpx.Client(base_url=address_of(listener), timeout=60) as client,
        ThreadPoolExecutor(1) as thread,
    ):
        serve = partial(worker.serve, listener, Authenticator(worker.store, "secret"))
        running = thread.submit(worker.run, serve, worker.schedule)
        try:
            wait_for(lambda: all(head.revision for head in worker.store.heads()))
            loaded, snapshot = [], worker.store.snapshot

            def listing(head):
                if not head.counter:
                    loaded.append(head.story)
                return snapshot(head)

            monkeypatch.setattr(worker.store, "snapshot", listing)
            client.headers["Authorization"] = "Bearer secret"
            client.get("/stories/ferry").raise_for_status()
            client.get("/stories/fire/pending").raise_for_status()
            client.get("/stories/flood/pending").raise_for_status()
        finally:
            worker.stop.set()
        running.result()
    assert bool(loaded) == loads_again
