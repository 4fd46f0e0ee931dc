"""What every route is handed."""

import threading
from typing import Annotated

from anyio import CapacityLimiter
from fastapi import Depends, Request

from storysofar.api import Stories
from storysofar.consumers.monitoring.monitor import Monitor
from storysofar.consumers.steps.publish import Publisher
from storysofar.engine.domain.model_protocols import Models
from storysofar.state.store import Store
from storysofar.web.editions import Editions
from storysofar.web.hub import Hub
from storysofar.web.keys import Keys
from storysofar.web.public import PublicAnswers

# Anyone can have a token looked up, so that is kept out of the threads that take articles in.
KEY_THREADS = 4


class Site:
    def __init__(
        self,
        store: Store,
        models: Models,
        monitor: Monitor,
        stop: threading.Event,
        keys: Keys,
        every: float,
        max_subscribers: int,
        archive: str | None = None,
        private_networks: str = "",
    ) -> None:
        self.store, self.monitor, self.stop, self.keys = store, monitor, stop, keys
        self.models, self.archive, self.private_networks = models, archive, private_networks
        self.stories = Stories(store)
        self.editions = Editions(store, Publisher(store, models))
        self.public = PublicAnswers(store)
        self.hub = Hub(store, stop, every, max_subscribers)
        self.key_threads = CapacityLimiter(KEY_THREADS)


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]
