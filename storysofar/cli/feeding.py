"""Feeding a command's inputs to a store, where operators can see what was skipped."""

import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain

from storysofar.api import Stories
from storysofar.cli.console import Reading
from storysofar.consumers.steps.rejections import NO_STORY, note_rejections, sent_by
from storysofar.engine.domain.article import Arrival
from storysofar.engine.domain.errors import StorysofarError, UnusableInput
from storysofar.state import open_store


@contextmanager
def feeding(
    url: str, reading: Reading, command: str, story: str = NO_STORY
) -> Iterator[tuple[Stories, Iterator[Arrival]]]:
    """Input with nothing usable makes no store and changes no story."""
    sender = f"{command} on {socket.gethostname()}"
    records = sent_by(sender, reading)
    try:
        first = next(records)
    except UnusableInput:
        with suppress(StorysofarError), closing(open_store(url, create=False)) as store:
            note_rejections(store, sent_by(sender, reading.rejections), story)
        raise
    with closing(open_store(url)) as store:
        yield Stories(store), chain([first], records)
        note_rejections(store, sent_by(sender, reading.rejections), story)
