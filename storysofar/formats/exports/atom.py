"""An Atom feed (RFC 4287)."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from storysofar.engine.domain.alert_types import Alert
from storysofar.engine.domain.timeline_types import Quote, Timeline
from storysofar.formats.display_text import safe_url
from storysofar.formats.exports import labels
from storysofar.formats.exports.alert_text import notice_of
from storysofar.formats.exports.blog_posts import (
    NO_DATE,
    BlogPost,
    blog_posts,
    line_post,
    midnight,
    story_id,
    urn,
)

MAX_MAJOR = 100


def write(timeline: Timeline) -> str:
    points = labels.paragraphs(timeline.key_points, timeline.latest.date)
    entries, subtitle = map(_entry, blog_posts(timeline)), labels.subtitle(timeline) + points
    return _feed(story_id(timeline), labels.title(timeline), subtitle, entries, timeline.as_of)


def write_major(timeline: Timeline, alerts: Sequence[Alert]) -> str:
    """A feed of the story's major developments. A withdrawn one's entry becomes the notice."""
    entries = (_major_entry(timeline, alert) for alert in alerts[:MAX_MAJOR])
    id, title = urn(timeline.story, "major"), labels.title(timeline)
    return _feed(id, title, "Major developments", entries, timeline.as_of)


def _feed(
    id: str, title: str, subtitle: str, entries: Iterable[Element], as_of: date | None
) -> str:
    entries = list(entries)
    times = (datetime.fromisoformat(each.findtext("updated", "")) for each in entries)
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    SubElement(feed, "id").text = id
    SubElement(feed, "title").text = title
    SubElement(feed, "subtitle", type="html").text = subtitle
    SubElement(feed, "updated").text = max(times, default=midnight(as_of or NO_DATE)).isoformat()
    SubElement(SubElement(feed, "author"), "name").text = "storysofar"
    feed.extend(entries)
    indent(feed)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(feed, encoding="unicode")}\n'


def _major_entry(timeline: Timeline, alert: Alert) -> Element:
    id = urn(timeline.story, "major", alert.id if alert.line else alert.about)
    if alert.line and alert.day:
        return _entry(line_post(id, "timeline", alert.line, alert.day))
    notice = Quote(notice_of(alert), "", None, None, "")
    times = alert.about_at or alert.at, alert.at
    return _entry(BlogPost(id, "timeline", "Correction", (notice,), *times, alert.day))


def _entry(post: BlogPost) -> Element:
    entry = Element("entry")
    SubElement(entry, "id").text = post.id
    SubElement(entry, "title").text = post.title
    SubElement(entry, "published").text = post.published.isoformat()
    SubElement(entry, "updated").text = post.updated.isoformat()
    SubElement(entry, "category", term=post.section)
    if url := safe_url(post.quotes[0].url):
        SubElement(entry, "link", href=url)
    content = labels.paragraphs(post.quotes, post.day, post.headline)
    SubElement(entry, "content", type="html").text = content
    return entry
