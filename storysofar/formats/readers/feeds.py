"""The items of RSS, Atom and JSON Feed, as records."""

import re
from contextlib import suppress
from typing import Any

from storysofar.engine.domain.errors import UnusableInput
from storysofar.engine.domain.incoming_records import Rejection
from storysofar.formats.input_limits import MAX_FEED_ITEMS, MAX_LABEL
from storysofar.formats.read_options import ReadOptions
from storysofar.formats.readers.feed_ids import FeedItem, feed_item, with_ids
from storysofar.formats.readers.feed_xml import parse_feed
from storysofar.formats.records.field_names import RecordDict
from storysofar.formats.records.markup_stripping import plain_text
from storysofar.formats.records.validation import RawRecord, RawRecords
from storysofar.formats.url_cleaning import is_click_redirect, resolve_link, without_tracking

_WORDPRESS_NON_POST = re.compile(
    r"attachment|page|revision|nav_menu_item|custom_css|feedback|wp_.*|acf-.*"
)


def read_feed(
    name: str, data: bytes, options: ReadOptions, encoding: str | None = None
) -> tuple[str, RawRecords]:
    """The feed's format and its records. With no `encoding`, the XML's own is used."""
    feed, whole = parse_feed(data, options, encoding)
    format = "Atom" if feed.version.startswith("atom") else "RSS"
    return format, _records(name, feed, options.address, whole=whole)


def _records(name: str, feed: Any, address: str, *, whole: bool) -> RawRecords:
    is_atom, channel = feed.version.startswith("atom"), feed.feed
    self_links = (e.get("href") for e in channel.get("links", ()) if e.get("rel") == "self")
    bases = (address, *self_links, channel.get("link"))
    base = next((each for each in bases if "://" in (each or "")), "")
    outlet = _outlet_name(_text(channel.get("title_detail"), is_atom))

    entries = list(map(dict, feed.entries))
    items = with_ids([_item(e, outlet, base, is_atom) for e in entries if "deleted" not in e])
    for number, entry in enumerate(entries, start=1):
        record = _retraction(entry, base) if "deleted" in entry else next(items)
        origin, reason = f"{name}, item {number}", _why_not_a_post(entry)
        yield Rejection(origin, reason) if reason else RawRecord(origin, record)
    if not whole:
        yield Rejection(name, "cannot be read to the end: the feed is cut short")


def is_json_feed(record: RecordDict) -> bool:
    return isinstance(version := record.get("version"), str) and "//jsonfeed.org/" in version


def json_feed_items(feed: RecordDict, items: list[object]) -> list[object]:
    if len(items) > MAX_FEED_ITEMS:
        raise UnusableInput(f"the feed is over the limit of {MAX_FEED_ITEMS:,} items")
    base = str(feed.get("feed_url") or feed.get("home_page_url") or "")
    records = [{"source": feed.get("title"), **item} for item in items if isinstance(item, dict)]
    for record in records:
        record.setdefault("date_published", record.get("date_modified"))
    found = with_ids([feed_item(record, base) for record in records])
    return [*found, *(item for item in items if not isinstance(item, dict))]


def _item(entry: dict[str, Any], outlet: str, base: str, is_atom: bool) -> FeedItem:
    contents = entry.get("content", ())
    bodies = [_text(each, is_atom) for each in contents if "text" in each.type or "ml" in each.type]
    # `dc:date` arrives as `updated`, which is also the only date that Atom requires.
    published = entry.get("published") or entry.get("updated")
    # An aggregator names each item's own outlet, and may put that after the headline too.
    credited = _outlet_name(entry.get("source", {}).get("title") or entry.get("news_source"))
    title = _text(entry.get("title_detail"), is_atom)
    if not credited and is_click_redirect(_link(entry)):  # The feed's title names no outlet.
        _, dash, last = entry.get("title", "").rpartition(" - ")
        outlet, credited = "", _outlet_name(last) if dash else ""
    # A YouTube video's only text is in the element that other feeds use for a picture's caption.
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
    raw_texts = {"title": entry.get("title"), "text": longest, "summary": entry.get("summary")}
    return feed_item(record, base, raw_texts, str(entry.get("feedburner_origlink", "")))


def _why_not_a_post(entry: dict[str, Any]) -> str:
    """Why to reject an item, or "". A WordPress export also lists pages, pictures and the like."""
    if _WORDPRESS_NON_POST.fullmatch(kind := entry.get("wp_post_type", "")):
        return f"not a post: its type is {kind[:40]}"
    return "not published: it has a password" if entry.get("wp_post_password") else ""


def _without_outlet(title: str, outlet: str) -> str:
    headline, found, rest = title.rpartition(f" - {outlet}")
    return headline + rest if outlet and found and rest in ("", "</span>") else title


def _retraction(entry: dict[str, Any], base: str) -> RecordDict:
    links = (_link(entry), resolve_link(_link(entry), base))
    return {
        "id": entry.get("id"),
        "status": "retracted",
        "updated": entry["deleted"],
        "until_republished": True,
        "former_ids": [without_tracking(link) for link in dict.fromkeys(links) if link],
    }


def _link(entry: dict[str, Any]) -> str:
    """The entry's link. feedparser puts the guid there if it has none, even one that is no URL."""
    link: str = entry.get("link", "")
    return link if link != entry.get("id") or "://" in link else ""


def _text(detail: dict[str, str] | None, is_atom: bool) -> str:
    """An element's value. What Atom declares as HTML is wrapped in a tag, to be read as HTML."""
    value = detail["value"] if detail else ""
    is_markup = is_atom and detail and "html" in detail["type"] and "</" in value
    return f"<span>{value}</span>" if is_markup else value


def _outlet_name(value: object) -> str:
    text = value if isinstance(value, str) else ""
    with suppress(UnusableInput):
        return plain_text(text) if len(text) <= MAX_LABEL else text
    return text
