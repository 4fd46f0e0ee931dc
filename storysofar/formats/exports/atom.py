"""An Atom feed (RFC 4287)."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from storysofar.engine.domain.timeline_types import Timeline
from storysofar.formats.display_text import safe_url
from storysofar.formats.exports import labels
from storysofar.formats.exports.blog_posts import NO_DATE, BlogPost, blog_posts, midnight, story_id


def write(timeline: Timeline) -> str:
    entries = blog_posts(timeline)
    updated = max((post.updated for post in entries), default=midnight(timeline.as_of or NO_DATE))
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    SubElement(feed, "id").text = story_id(timeline)
    SubElement(feed, "title").text = labels.title(timeline)
    points = labels.paragraphs(timeline.key_points, timeline.latest.date)
    SubElement(feed, "subtitle", type="html").text = labels.subtitle(timeline) + points
    SubElement(feed, "updated").text = updated.isoformat()
    SubElement(SubElement(feed, "author"), "name").text = "storysofar"
    feed.extend(map(_entry, entries))
    indent(feed)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(feed, encoding="unicode")}\n'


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
