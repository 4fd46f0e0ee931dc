"""Reading and changing the site's name, address, colours, logo and stylesheet."""

import hashlib
import re
from dataclasses import replace
from typing import TypedDict, Unpack
from urllib.parse import urlsplit

from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.domain.settings import plain_line
from storysofar.formats.url_cleaning import is_web_address
from storysofar.state.site_types import THE_SITE, Site, SiteFile, SiteFileName
from storysofar.state.store_protocol import Store

MAX_NAME, MAX_URL = 80, 500
MAX_FILE = 512 * 2**10

_IMAGES = {
    "image/png": rb"\x89PNG",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8",
    "image/webp": rb"RIFF....WEBP",
    "image/svg+xml": rb"(?:\xef\xbb\xbf)?\s*(?:<[?!].{0,2000}?)?<svg[\s>]",
}


class SiteOptions(TypedDict, total=False):
    """An empty value removes what was set."""

    name: str
    url: str
    accent: str
    masthead: str
    logo: bytes
    stylesheet: str


def site_of(store: Store) -> Site:
    return store.site.get(THE_SITE) or Site()


def configure_site(store: Store, **options: Unpack[SiteOptions]) -> Site:
    """Check every option, and then save them. A file goes first, so that none is ever missing."""
    if unknown := sorted(options.keys() - SiteOptions.__annotations__.keys()):
        raise InvalidSetting(f"the site has no setting {unknown[0]!r}")
    parsers = {"name": _name, "url": _url, "accent": _colour, "masthead": _colour}
    changes = {name: parsers[name](str(v or "")) for name, v in options.items() if name in parsers}
    files: dict[SiteFileName, SiteFile | None] = {}
    if "logo" in options:
        files["logo"] = _logo(options["logo"])
    if "stylesheet" in options:
        files["stylesheet"] = _file(
            "text/css", options["stylesheet"].strip().encode(errors="replace")
        )
    for name, file in files.items():
        _put(store, name, file)
        changes[name] = hashlib.blake2b(file.content, digest_size=6).hexdigest() if file else ""
    if changes:
        store.site.change(THE_SITE, lambda old: replace(old or Site(), **changes))
    return site_of(store)


def _put(store: Store, name: SiteFileName, file: SiteFile | None) -> None:
    store.site_files.change(name, lambda _: file)


def _name(name: str) -> str:
    return plain_line("site's name", MAX_NAME, name)


def _url(url: str) -> str:
    url = url.strip().rstrip("/")
    if url and (not is_web_address(url) or len(url) > MAX_URL or re.search(r"[\s?#\"<>]", url)):
        raise InvalidSetting("the site's address must be like https://news.example/live")
    if "@" in urlsplit(url).netloc:
        raise InvalidSetting("the site's address is public, so it may hold no password")
    return url


def _colour(colour: str) -> str:
    digits = colour.strip().removeprefix("#").lower()
    if not re.fullmatch(r"(?:[0-9a-f]{3}){0,2}", digits):
        raise InvalidSetting(f"{colour[:20]!r} is not a colour; write one like #005689")
    return digits and "#" + "".join(digit * (6 // len(digits)) for digit in digits)


def _logo(content: bytes) -> SiteFile | None:
    kinds = (kind for kind, start in _IMAGES.items() if re.match(start, content, re.DOTALL))
    if not (kind := next(kinds, "")) and content:
        raise InvalidSetting("a logo must be a PNG, JPEG, GIF, WebP or SVG image")
    return _file(kind, content)


def _file(media_type: str, content: bytes) -> SiteFile | None:
    if len(content) > MAX_FILE:
        raise InvalidSetting(f"a logo or a stylesheet may have up to {MAX_FILE // 2**10} KiB")
    return SiteFile(media_type, content) if content else None
