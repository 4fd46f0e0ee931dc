"""The sample's mixed wire: a strike, a theft and some stray reports."""

import json

from storysofar import sample
from tests.newsroom import article
from tests.servers.feeds import answer

WIRE = [json.loads(line) for line in sample.WIRE.read_bytes().splitlines()]
STRIKE, THEFT = ([e["id"] for e in WIRE if e["id"].startswith(n)] for n in ("strike", "theft"))


def strike_report(id, published="2024-03-17T09:00Z", **fields):
    text = (
        "Dornrail said on Sunday that the train drivers' strike had cost it 40 million crowns. "
        "The Footplate union said that rail services across Dornmark were back to normal."
    )
    return article(id, published, text, title="Dornmark rail strike cost 40 million") | fields


def groups(stories):
    """The ids in each suggestion."""
    return sorted(ids_in(stories, each.story) for each in stories.found.suggestions())


def ids_in(stories, name):
    return sorted(each.headline.article_id for each in stories.found.articles(name))


def name_of(stories, article_id):
    found = (each.story for each in stories.found.suggestions())
    return next(name for name in found if article_id in ids_in(stories, name))


def opml(*urls):
    outlines = "".join(f'<outline type="rss" text="A & B" xmlUrl="{url}"/>' for url in urls)
    return (
        f'<?xml version="1.0"?><opml><body><outline text="News">{outlines}</outline></body></opml>'
    )


def offer_feeds(publisher):
    """Serve each outlet's part of the wire as a feed, and return their addresses."""
    outlets = sorted({each["source"] for each in WIRE})
    feeds = ([each for each in WIRE[::-1] if each["source"] == name] for name in outlets)
    return [publisher.offer(f"/{n}.json", answer(feed)) for n, feed in enumerate(feeds)]
