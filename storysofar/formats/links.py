"""From a link as a source writes it to the article's own address."""

import hashlib
import re
from urllib.parse import parse_qs, parse_qsl, urlencode, urljoin, urlsplit

_TRACKING = ("utm_", "fbclid", "gclid", "mc_cid", "mc_eid", "ocid", "cmpid", "at_medium")
# Google Alerts and Bing News link to a counter of clicks, whose address differs at each poll.
_COUNTER = re.compile(r"https?://(?:www\.)?(?:google|bing)\.[\w.]+/(?:url|news/apiclick\.aspx)\?")


def without_tracking(url: str) -> str:
    try:
        parts = urlsplit(url)
        query = parse_qsl(parts.query, keep_blank_values=True)
        kept = [(name, value) for name, value in query if not name.lower().startswith(_TRACKING)]
        return parts._replace(query=urlencode(kept)).geturl()
    except ValueError:
        return url


def counts_clicks(link: str) -> bool:
    return bool(_COUNTER.match(link))


def resolved(link: str, base: str) -> str:
    if counter := _COUNTER.match(link):
        return parse_qs(link[counter.end() :]).get("url", [link])[0]
    try:
        return urljoin(base, link) if link and not urlsplit(link).scheme else link
    except ValueError:
        return link


def without_credentials(url: str) -> str:
    """The address without the parts that may hold a password or a key."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def feed_key(story: str, url: str) -> str:
    """Tells apart feeds whose addresses are shown alike. It is too short to give away a secret."""
    return hashlib.blake2b(f"{story}\n{url}".encode(), digest_size=4).hexdigest()
