"""The objects that a server's routes share."""

import threading
from typing import Annotated

from anyio import CapacityLimiter
from fastapi import Depends, Request

from storysofar.api import Stories
from storysofar.consumers.llm.settings import LlmSettings
from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.consumers.steps.publish import Publisher, StoryCache
from storysofar.engine.domain.model_protocols import Models
from storysofar.state.store_protocol import Store
from storysofar.web.shared.authentication import Authenticator
from storysofar.web.shared.event_streams import EventStreams
from storysofar.web.shared.public_cache import PublicResponseCache
from storysofar.web.shared.published_story_cache import PublishedStoryCache

# Anyone can have a token looked up, so lookups get threads of their own and cannot starve ingest.
AUTH_THREADS = 4


class ServerContext:
    def __init__(
        self,
        store: Store,
        models: Models,
        cache: StoryCache,
        monitor: ProcessMonitor,
        stop: threading.Event,
        auth: Authenticator,
        every: float,
        max_subscribers: int,
        archive: str | None = None,
        private_networks: str = "",
        llm: LlmSettings | None = None,
        stories: Stories | None = None,
    ) -> None:
        self.llm = llm or LlmSettings()
        self.store, self.monitor, self.stop, self.auth = store, monitor, stop, auth
        self.models, self.archive, self.private_networks = models, archive, private_networks
        self.stories = stories or Stories(store, cache=cache)
        self.publisher = Publisher(store, models, cache=cache)
        self.published = PublishedStoryCache(store, self.publisher)
        self.public_cache = PublicResponseCache(store)
        self.streams = EventStreams(store, stop, every, max_subscribers)
        self.auth_threads = CapacityLimiter(AUTH_THREADS)


async def _context(request: Request) -> ServerContext:
    context: ServerContext = request.app.state.context
    return context


Context = Annotated[ServerContext, Depends(_context)]
