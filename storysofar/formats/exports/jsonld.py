"""A schema.org LiveBlogPosting, to go inside a page's `<script type="application/ld+json">`."""

import json

from storysofar.engine.domain.timeline import Quote, Timeline
from storysofar.formats.exports import captions
from storysofar.formats.exports.posts import Post, posts, story_id
from storysofar.formats.wording import days_meant, printable, safe_url

# A browser ends a script at "</script>" even inside a JSON string.
_SCRIPT_SAFE = str.maketrans({"<": r"\u003c", ">": r"\u003e", "&": r"\u0026"})


def write(timeline: Timeline) -> str:
    blog: dict[str, object] = {
        "@context": "https://schema.org",
        "@type": "LiveBlogPosting",
        "@id": story_id(timeline),
        "headline": captions.title(timeline),
        "description": captions.subtitle(timeline),
    }
    if updates := posts(timeline):
        blog["coverageStartTime"] = min(post.published for post in updates).isoformat()
        blog["dateModified"] = max(post.updated for post in updates).isoformat()
    blog["liveBlogUpdate"] = [_update(post) for post in updates]
    return json.dumps(blog).translate(_SCRIPT_SAFE) + "\n"


def _update(post: Post) -> dict[str, object]:
    urls = filter(None, (safe_url(quote.url) for quote in (*post.quotes, post.headline) if quote))
    return {
        "@type": "BlogPosting",
        "@id": post.id,
        "headline": post.title,
        "articleSection": post.section,
        "articleBody": "\n".join(_sentence(quote, post) for quote in post.quotes),
        "datePublished": post.published.isoformat(),
        "dateModified": post.updated.isoformat(),
        "isBasedOn": list(dict.fromkeys(urls)),
    }


def _sentence(quote: Quote, post: Post) -> str:
    parts = printable(quote.text), days_meant(quote, post.day), captions.notice(quote)
    return " ".join(filter(None, parts))
