"""What every route is handed."""

import threading
from contextlib import suppress
from typing import Annotated

from fastapi import Depends, Request

from storysofar.api import Stories
from storysofar.consumers.monitoring.monitor import Monitor
from storysofar.consumers.steps.publish import Publisher
from storysofar.engine.domain.errors import StorysofarError
from storysofar.engine.domain.models import Models
from storysofar.state.store import Store
from storysofar.web.editions import Editions
from storysofar.web.hub import Hub


class Site:
    def __init__(
        self,
        store: Store,
        models: Models,
        monitor: Monitor,
        stop: threading.Event,
        token: str | None,
        every: float,
        max_subscribers: int,
        archive: str | None = None,
    ) -> None:
        self.store, self.monitor, self.stop, self.token = store, monitor, stop, token
        self.models, self.archive = models, archive
        self.stories = Stories(store)
        self.editions = Editions(store, Publisher(store, models))
        self.hub = Hub(store, stop, every, max_subscribers)
        # Once there has been a token, one is needed, even if the store then loses them.
        self.guarded = bool(token)
        self.check_for_tokens()

    def check_for_tokens(self) -> bool:
        with suppress(StorysofarError):  # Operators need their pages most in an outage.
            self.guarded = self.guarded or bool(self.store.tokens.all())
        return self.guarded


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]
