"""The JSON that Knight Lab's TimelineJS loads. It treats every headline and text as HTML."""

import datetime as dt
import json
from html import escape

from storysofar.engine.domain.timeline_types import Entry, Timeline
from storysofar.formats.exports import labels
from storysofar.formats.exports.blog_posts import NO_DATE, entry_title

Slide = dict[str, object]


def write(timeline: Timeline) -> str:
    events = [_event("day", entry) for entry in timeline.entries]
    events += [_event("upcoming", entry) | {"group": "Upcoming"} for entry in timeline.upcoming]
    events = events or [_placeholder_event(timeline)]
    return json.dumps({"title": _title(timeline), "events": events}) + "\n"


def _title(timeline: Timeline) -> Slide:
    text = f"<p>{labels.subtitle(timeline)}</p>"
    for heading, rows in labels.top_sections(timeline).items():
        text += f"<p><strong>{heading}</strong></p>"
        text += labels.paragraphs((quote for _, quote in rows), timeline.latest.date)
    return _slide("title", labels.title(timeline), text)


def _event(kind: str, entry: Entry) -> Slide:
    text = labels.paragraphs(entry.sentences, entry.date)
    if entry.headline and (source := labels.credit(entry.headline)):
        text += f"<p><small>Headline: {escape(source)}</small></p>"
    slide = _slide(f"{kind}-{entry.date}", entry_title(entry), text)
    return slide | {"start_date": _date(entry.date)}


def _placeholder_event(timeline: Timeline) -> Slide:
    """TimelineJS shows an error in place of a timeline with no events."""
    dates = {"start_date": _date(timeline.as_of or NO_DATE), "display_date": "So far"}
    return _slide("no-entries", labels.NO_ENTRIES, "") | dates


def _slide(unique_id: str, heading: str, html: str) -> Slide:
    # Left on, autolink would make a link of any address in an article's text.
    text = {"headline": escape(heading), "text": html}
    return {"unique_id": unique_id, "text": text, "autolink": False}


def _date(day: dt.date) -> dict[str, int]:
    return {"year": day.year, "month": day.month, "day": day.day}
