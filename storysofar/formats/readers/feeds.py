"""The items of RSS, Atom and JSON Feed, as records."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from storysofar.engine.domain.article import Rejection
from storysofar.engine.domain.errors import UnusableInput
from storysofar.formats.limits import MAX_FEED_ITEMS, MAX_LABEL
from storysofar.formats.links import counts_clicks, resolved, without_tracking
from storysofar.formats.read_options import ReadOptions
from storysofar.formats.readers.feed_ids import FeedItem, with_ids
from storysofar.formats.readers.feed_xml import parse_feed
from storysofar.formats.records.field_names import Record
from storysofar.formats.records.markup import plain_text
from storysofar.formats.records.validation import RawRecord

_NO_POST = re.compile(r"attachment|page|revision|nav_menu_item|custom_css|feedback|wp_.*|acf-.*")


def read_feed(
    name: str, data: bytes, options: ReadOptions, encoding: str | None = None
) -> tuple[str, Iterator[RawRecord | Rejection]]:
    """The feed's format and its records. With no `encoding`, its XML must say."""
    feed, whole = parse_feed(data, options, encoding)
    format = "Atom" if feed.version.startswith("atom") else "RSS"
    return format, _records(name, feed, options.address, whole=whole)


def _records(name: str, feed: Any, address: str, *, whole: bool) -> Iterator[RawRecord | Rejection]:
    is_atom, own = feed.version.startswith("atom"), feed.feed
    selves = (link.get("href") for link in own.get("links", ()) if link.get("rel") == "self")
    bases = (address, *selves, own.get("link"))
    base = next((each for each in bases if "://" in (each or "")), "")
    outlet = _label(_text(own.get("title_detail"), is_atom))

    entries = list(map(dict, feed.entries))
    items = with_ids([_item(e, outlet, base, is_atom) for e in entries if "deleted" not in e])
    for number, entry in enumerate(entries, start=1):
        record = _retraction(entry, base) if "deleted" in entry else next(items)
        origin, reason = f"{name}, item {number}", _why_no_post(entry)
        yield Rejection(origin, reason) if reason else RawRecord(origin, record)
    if not whole:
        yield Rejection(name, "cannot be read to the end: the feed is cut short")


def is_json_feed(record: Record) -> bool:
    return isinstance(version := record.get("version"), str) and "//jsonfeed.org/" in version


def json_feed_items(feed: Record, items: list[object]) -> list[object]:
    if len(items) > MAX_FEED_ITEMS:
        raise UnusableInput(f"the feed is over the limit of {MAX_FEED_ITEMS:,} items")
    base = str(feed.get("feed_url") or feed.get("home_page_url") or "")
    records = [{"source": feed.get("title"), **item} for item in items if isinstance(item, dict)]
    for record in records:
        record.setdefault("date_published", record.get("date_modified"))
    found = with_ids([FeedItem(record, base) for record in records])
    return [*found, *(item for item in items if not isinstance(item, dict))]


def _item(entry: dict[str, Any], outlet: str, base: str, is_atom: bool) -> FeedItem:
    contents = entry.get("content", ())
    bodies = [_text(each, is_atom) for each in contents if "text" in each.type or "ml" in each.type]
    # `dc:date` arrives as `updated`, which is also the only date that Atom requires.
    published = entry.get("published") or entry.get("updated")
    # An aggregator names each item's own outlet, and may put that after the headline too.
    credited = _label(entry.get("source", {}).get("title") or entry.get("news_source"))
    title = _text(entry.get("title_detail"), is_atom)
    if not credited and counts_clicks(_link(entry)):  # The feed's title is then the search's.
        _, dash, last = entry.get("title", "").rpartition(" - ")
        outlet, credited = "", _label(last) if dash else ""
    # YouTube's videos have no text but that which is elsewhere a picture's caption.
    caption = entry.get("picture_description") if "yt_videoid" in entry else None
    record = {
        "id": entry.get("id"),
        "url": _link(entry),
        "title": _without_outlet(title, credited),
        "text": max(bodies, key=len, default=None),
        "summary": _text(entry.get("summary_detail"), is_atom) or entry.get("summary") or caption,
        "published": published,
        # With no later time to go by, an item that is changed in place wins by arriving later.
        "updated": entry.get("updated") if entry.get("updated") != published else None,
        "source": credited or outlet,
    }
    if status := entry.get("wp_status") or ("draft" if entry.get("app_draft") == "yes" else ""):
        record["status"] = status
        if (modified := entry.get("wp_post_modified_gmt", "0")).strip("0-: "):
            record["updated"] = f"{modified}Z"
    longest = max((each["value"] for each in contents), key=len, default=None)
    written = {"title": entry.get("title"), "text": longest, "summary": entry.get("summary")}
    return FeedItem(record, base, written, str(entry.get("feedburner_origlink", "")))


def _why_no_post(entry: dict[str, Any]) -> str:
    """A WordPress export is a feed of everything in the site."""
    if _NO_POST.fullmatch(kind := entry.get("wp_post_type", "")):
        return f"not a post: its type is {kind[:40]}"
    return "not published: it has a password" if entry.get("wp_post_password") else ""


def _without_outlet(title: str, outlet: str) -> str:
    headline, found, rest = title.rpartition(f" - {outlet}")
    return headline + rest if outlet and found and rest in ("", "</span>") else title


def _retraction(entry: dict[str, Any], base: str) -> Record:
    links = (_link(entry), resolved(_link(entry), base))
    return {
        "id": entry.get("id"),
        "status": "retracted",
        "updated": entry["deleted"],
        "until_republished": True,
        "former_ids": [without_tracking(link) for link in dict.fromkeys(links) if link],
    }


def _link(entry: dict[str, Any]) -> str:
    """feedparser offers a guid as the link of an item that has none, even if it is no address."""
    link: str = entry.get("link", "")
    return link if link != entry.get("id") or "://" in link else ""


def _text(detail: dict[str, str] | None, is_atom: bool) -> str:
    """Atom says which values are HTML, so there a tag that we would not take for one is one too."""
    value = detail["value"] if detail else ""
    is_markup = is_atom and detail and "html" in detail["type"] and "</" in value
    return f"<span>{value}</span>" if is_markup else value


def _label(value: object) -> str:
    text = value if isinstance(value, str) else ""
    with suppress(UnusableInput):
        return plain_text(text) if len(text) <= MAX_LABEL else text
    return text
