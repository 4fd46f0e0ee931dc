"""The routes of the site's logo and stylesheet, and the CSS that its colours make."""

import colorsys
from http import HTTPStatus

from fastapi import APIRouter, HTTPException, Request, Response

from storysofar.state.site_types import SiteFile, SiteFileName
from storysofar.state.store_protocol import Store
from storysofar.web.shared.responses import BodyWithEtag, digest, etag_response
from storysofar.web.shared.server_context import Context

# The least contrast that small text may have (WCAG 2, level AA), and a little to spare.
CONTRAST = 4.6
# The backgrounds in site.css that an accent stands out from least, in its two themes.
LIGHT_PANEL, DARK_PANEL = "#f6f2ea", "#22201e"

# An SVG that is opened on its own must run no script as this site.
_HEADERS = {
    "Cache-Control": "public, max-age=300",
    "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'",
}

router = APIRouter(include_in_schema=False)


@router.get("/site/logo")
async def logo(request: Request, context: Context) -> Response:
    if not (file := await context.public_cache.look_up(_file, "logo")):
        raise HTTPException(HTTPStatus.NOT_FOUND, "this site has no logo")
    body = BodyWithEtag(file.content, f'"{digest(file.content)}"')
    return etag_response(request, body, file.media_type, _HEADERS)


@router.get("/site/style.css")
async def stylesheet(request: Request, context: Context) -> Response:
    site = await context.public_cache.site()
    own = await context.public_cache.look_up(_file, "stylesheet")
    rules = []
    if site.accent:
        light, dark = (readable_on(each, site.accent) for each in (LIGHT_PANEL, DARK_PANEL))
        rules.append(f":root {{ --accent: light-dark({light}, {dark}); }}")
    if colour := site.masthead:
        ink = max("#000000", "#ffffff", key=lambda each: contrast(each, colour))
        rules.append(f":root {{ --masthead: {colour}; --masthead-ink: {ink}; }}")
    css = "\n".join([*rules, own.content.decode() if own else ""])
    return etag_response(request, BodyWithEtag.of(css), "text/css", _HEADERS)


def readable_on(background: str, colour: str) -> str:
    """The colour, made just light or dark enough to be read on the background."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*_channels(colour))
    step = 0.01 if _luminance(background) < 0.5 else -0.01
    while contrast(colour, background) < CONTRAST:
        lightness = min(max(lightness + step, 0), 1)
        channels = colorsys.hls_to_rgb(hue, lightness, saturation)
        colour = "#" + bytes(round(255 * each) for each in channels).hex()
    return colour


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    linear = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in _channels(colour)
    )
    return float(sum(w * c for w, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True)))


def _channels(colour: str) -> list[float]:
    return [each / 255 for each in bytes.fromhex(colour[1:])]


def _file(store: Store, name: SiteFileName) -> SiteFile | None:
    return store.site_files.get(name)
