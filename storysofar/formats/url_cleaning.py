"""URLs: resolving an article's link, and keeping a feed's secrets out of what is shown."""

import hashlib
import re
from urllib.parse import (
    parse_qs,
    parse_qsl,
    quote,
    unquote,
    unquote_plus,
    urlencode,
    urljoin,
    urlsplit,
)

_TRACKING = ("utm_", "fbclid", "gclid", "mc_cid", "mc_eid", "ocid", "cmpid", "at_medium")
# Google Alerts and Bing News link to a click-counting redirect, which differs at each poll.
_REDIRECT = re.compile(r"https?://(?:www\.)?(?:google|bing)\.[\w.]+/(?:url|news/apiclick\.aspx)\?")

# What stands in an address in place of a key.
HIDDEN = "…"
# A shorter value in a query is a page number or a language.
SHORTEST_KEY = 6
_KEY_NAME = re.compile(r"key(?!word)|token|secret|passw|^(?:auth|pass|pwd|sig)$|signature", re.I)
# What looks like a key: a UUID, a long number, or a long jumble of letters and digits.
_RANDOM = re.compile(
    r"""[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12} | \d{16,}
    | (?=[\w-]*?[A-Za-z0-9]{12})(?=[\w-]*\d[A-Za-z])[\w-]{12,}
    | (?=(?:[\w-]*?(?:[a-z][A-Z]|\d[A-Za-z])){3})[\w-]{16,}""",
    re.VERBOSE,
)
_PATH_KEY = re.compile(rf"(?<=;)[^/]+ | (?<=/)(?:{_RANDOM.pattern})", re.VERBOSE)
# A value that is a plain word is no key, as in `sort_key=published`.
_WORD = re.compile(r"[A-Za-z][a-z_]{0,14}")


def without_tracking(url: str) -> str:
    try:
        parts = urlsplit(url)
        query = parse_qsl(parts.query, keep_blank_values=True)
        kept = [(name, value) for name, value in query if not name.lower().startswith(_TRACKING)]
        return parts._replace(query=urlencode(kept)).geturl()
    except ValueError:
        return url


def is_click_redirect(link: str) -> bool:
    return bool(_REDIRECT.match(link))


def resolve_link(link: str, base: str) -> str:
    """The article's own URL: a redirect's target, or a relative link joined to `base`."""
    if redirect := _REDIRECT.match(link):
        return parse_qs(link[redirect.end() :]).get("url", [link])[0]
    try:
        if not link or urlsplit(link).scheme or "://" not in base:
            return link
        # A feed's own address may hold its key, which must not pass to a link that readers get.
        joined = urljoin(without_credentials(base), link)
    except ValueError:
        return link
    return link if HIDDEN in joined and HIDDEN not in link else joined


def without_credentials(url: str) -> str:
    """The address without the parts that may hold a password or a key."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{_PATH_KEY.sub(HIDDEN, parts.path)}"


def as_exported(url: str) -> str:
    """The URL without credentials, ending in `?…` if it had any, so an import can tell."""
    return url if (shown := without_credentials(url)) == url else f"{shown}?{HIDDEN}"


def keys_in(url: str) -> set[str]:
    """The URL's password and the parts that look like keys, in each encoding."""
    parts = urlsplit(url)
    named = (value for value in _named_keys(url) if not _WORD.fullmatch(value))
    random = filter(_RANDOM.fullmatch, re.split(r"[/&;=]", f"{parts.path}&{parts.query}"))
    return _with_encodings({*named, *random, parts.password or parts.username or ""})


def secrets_in(url: str) -> set[str]:
    """`keys_in`, plus every other undisplayed part of the URL that is long enough to be a key."""
    parts = urlsplit(url)
    values = {pair.partition("=")[2] or pair for pair in parts.query.split("&")}
    values |= {*_PATH_KEY.findall(parts.path), parts.username or ""}
    long = {each for each in _with_encodings(values) if len(each) >= SHORTEST_KEY}
    return keys_in(url) | _with_encodings(_named_keys(url)) | long


def _named_keys(url: str) -> set[str]:
    parts = urlsplit(url)
    pairs = (pair.partition("=") for pair in re.split("[&;]", f"{parts.path}&{parts.query}")[1:])
    return {value for name, _, value in pairs if _KEY_NAME.search(name)}


def _with_encodings(values: set[str]) -> set[str]:
    decoded = {decode(value) for value in values for decode in (unquote, unquote_plus)}
    return {*values, *decoded, *(quote(value, safe="") for value in decoded)} - {""}


def feed_key(story: str, url: str) -> str:
    """A hash that tells apart feeds whose URLs are displayed alike, too short to leak a secret."""
    return hashlib.blake2b(f"{story}\n{url}".encode(), digest_size=4).hexdigest()


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        reachable = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return reachable and parts.scheme in ("http", "https") and url.isprintable()
