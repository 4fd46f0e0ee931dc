"""A timeline as a flat list of posts, for Atom and JSON-LD, which have no sections."""

import datetime as dt
import json
import textwrap
import uuid
from dataclasses import dataclass
from typing import Literal

from storysofar.engine.domain.timeline_types import Entry, Quote, Timeline
from storysofar.formats.display_text import day_name, day_of, words_of

# Stands in where a format demands a date and a story with no articles has none.
NO_DATE = dt.date(1970, 1, 1)
# Short enough for a feed reader's list or a slide's marker.
HEADLINE_LENGTH = 80
# Feed readers know a post by its id, so this must never change.
_ID_NAMESPACE = uuid.UUID("7d1c6a0e-52b4-4f0b-9c53-3e8f1a6b2d47")

Section = Literal["latest", "timeline", "upcoming"]


@dataclass(frozen=True, slots=True)
class BlogPost:
    id: str
    section: Section
    title: str
    quotes: tuple[Quote, ...]
    published: dt.datetime
    updated: dt.datetime
    day: dt.date | None
    headline: Quote | None = None


def blog_posts(timeline: Timeline) -> list[BlogPost]:
    """Each latest development, then each day from the newest back, then each upcoming day."""
    latest = (_latest_post(timeline, quote) for quote in timeline.latest.sentences)
    days = (_entry_post(timeline, "timeline", entry) for entry in reversed(timeline.entries))
    upcoming = (_entry_post(timeline, "upcoming", entry) for entry in timeline.upcoming)
    return [*latest, *days, *upcoming]


def story_id(timeline: Timeline) -> str:
    return urn(timeline.story)


def entry_title(entry: Entry) -> str:
    return words_of(entry.headline) if entry.headline else _shortened(entry.sentences[0])


def _shortened(quote: Quote) -> str:
    return textwrap.shorten(words_of(quote), HEADLINE_LENGTH, placeholder="…")


def midnight(day: dt.date) -> dt.datetime:
    return dt.datetime.combine(day, dt.time.min, dt.UTC)


def line_post(id: str, section: Section, quote: Quote, day: dt.date) -> BlogPost:
    times = _times((quote,), day)
    return BlogPost(id, section, _shortened(quote), (quote,), min(times), max(times), day)


def _latest_post(timeline: Timeline, quote: Quote) -> BlogPost:
    id = urn(timeline.story, "latest", quote.article_id, quote.text)
    return line_post(id, "latest", quote, day_of(quote))


def _entry_post(
    timeline: Timeline, section: Literal["timeline", "upcoming"], entry: Entry
) -> BlogPost:
    # Readers hide a post that is dated in the future.
    times = _times(entry.sentences, min(entry.date, timeline.as_of or entry.date))
    label = f"Upcoming, {day_name(entry.date)}" if section == "upcoming" else day_name(entry.date)
    id = urn(timeline.story, section, entry.date.isoformat())
    title = f"{label}: {entry_title(entry)}"
    return BlogPost(
        id, section, title, entry.sentences, min(times), max(times), entry.date, entry.headline
    )


def _times(quotes: tuple[Quote, ...], otherwise: dt.date) -> list[dt.datetime]:
    """When the quotes' articles were published and updated. An editor's own words have no time."""
    stamps = (stamp for quote in quotes for stamp in (quote.published, quote.updated) if stamp)
    moments = map(dt.datetime.fromisoformat, stamps)
    times = [moment.replace(tzinfo=moment.tzinfo or dt.UTC) for moment in moments]
    return times or [midnight(otherwise)]


def urn(*names: str | None) -> str:
    return uuid.uuid5(_ID_NAMESPACE, json.dumps(names)).urn
