"""A schema.org LiveBlogPosting, to go inside a page's `<script type="application/ld+json">`."""

import json
from collections.abc import Iterable, Mapping
from datetime import date

from storysofar.engine.domain.timeline_types import Quote, Timeline
from storysofar.formats.display_text import days_meant, safe_url, words_of
from storysofar.formats.exports import labels
from storysofar.formats.exports.blog_posts import BlogPost, blog_posts, story_id

# A browser ends a script at "</script>" even inside a JSON string.
_SCRIPT_SAFE = str.maketrans({"<": r"\u003c", ">": r"\u003e", "&": r"\u0026"})


def write(timeline: Timeline, page: Mapping[str, object] | None = None) -> str:
    """`page` has any properties that come from where it is published, such as its `url`."""
    blog: dict[str, object] = {
        "@context": "https://schema.org",
        "@type": "LiveBlogPosting",
        "@id": story_id(timeline),
        "headline": labels.title(timeline),
        "description": timeline.standfirst or labels.subtitle(timeline),
        **(page or {}),
    }
    if timeline.key_points:
        blog["abstract"] = _text(timeline.key_points, timeline.latest.date)
    if updates := blog_posts(timeline):
        blog["coverageStartTime"] = min(post.published for post in updates).isoformat()
        blog["dateModified"] = max(post.updated for post in updates).isoformat()
    blog["liveBlogUpdate"] = [_update(post) for post in updates]
    return json.dumps(blog).translate(_SCRIPT_SAFE) + "\n"


def _update(post: BlogPost) -> dict[str, object]:
    urls = filter(None, (safe_url(quote.url) for quote in (*post.quotes, post.headline) if quote))
    return {
        "@type": "BlogPosting",
        "@id": post.id,
        "headline": post.title,
        "articleSection": post.section,
        "articleBody": _text(post.quotes, post.day),
        "datePublished": post.published.isoformat(),
        "dateModified": post.updated.isoformat(),
        "isBasedOn": list(dict.fromkeys(urls)),
    }


def _text(quotes: Iterable[Quote], day: date | None) -> str:
    lines = ((words_of(q), days_meant(q, day), labels.notice(q)) for q in quotes)
    return "\n".join(" ".join(filter(None, parts)) for parts in lines)
