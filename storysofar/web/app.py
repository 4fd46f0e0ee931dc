"""Assembling the routes, and answering errors as a page or as JSON."""

import logging
from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from storysofar.engine.domain.errors import (
    Conflict,
    InvalidSetting,
    NotFound,
    StorysofarError,
    UnusableInput,
)
from storysofar.web import (
    edits,
    keeping,
    newswire,
    ops,
    pages,
    reference,
    sessions,
    stories,
    timelines,
)
from storysofar.web.responses import CORS, PRIVATE, page, public_page, render
from storysofar.web.site import Site


def create_app(site: Site) -> FastAPI:
    app = FastAPI(
        title="storysofar",
        version=version("storysofar"),
        servers=[{"url": "."}],
        openapi_url=None,
        redirect_slashes=False,  # A redirect would drop a proxy's prefix.
    )
    app.state.site = site
    for routes in (timelines, edits, stories, keeping, newswire, pages, ops, sessions, reference):
        app.include_router(routes.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (HTTPException, StorysofarError, ClientDisconnect):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(_HeadAsGet)
    app.add_middleware(_NoEscapedSlash)
    return app


class _HeadAsGet:
    """Uptime monitors ask with HEAD, and the server drops the body. Not for endless streams."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") == "HEAD" and not scope["path"].endswith("/events"):
            scope = {**scope, "method": "GET"}
        await self._app(scope, receive, send)


class _NoEscapedSlash:
    """No name has a slash. The router would take `%2F` for one, and a browser would not."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and b"%2f" in scope["raw_path"].lower():
            refusal = HTTPException(HTTPStatus.NOT_FOUND, "no name here has a '/' in it")
            await (await _explain(Request(scope), refusal))(scope, receive, send)
        else:
            await self._app(scope, receive, send)


async def _explain(request: Request, error: Exception) -> Response:
    status, message, headers = _translate(error)
    if "text/html" not in request.headers.get("accept", ""):
        readable = CORS if request.method == "GET" else {}
        current = {"current": error.current} if isinstance(error, Conflict) else {}
        return JSONResponse({"detail": message} | current, status, PRIVATE | readable | headers)
    if status == HTTPStatus.UNAUTHORIZED:
        path = request.scope["raw_path"].decode("latin-1").removeprefix("/")
        target = f"{path}?{request.url.query}".removesuffix("?")
        return page(request, "sign-in.html", status, target=target, problem="")
    # It has nothing to click, so any site may frame it, as an embed of a story does.
    passing = status == HTTPStatus.NOT_FOUND or status >= HTTPStatus.INTERNAL_SERVER_ERROR
    retries = passing and request.scope.get("endpoint") is pages.story_page
    title = HTTPStatus(status).phrase
    html = render(request, "error.html", title=title, message=message, retries=retries)
    return Response(html, status, public_page() | PRIVATE | headers, "text/html")


def _translate(error: Exception) -> tuple[int, str, dict[str, str]]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail, dict(error.headers or {})
    if isinstance(error, Conflict):
        return HTTPStatus.CONFLICT, str(error), {}
    if isinstance(error, NotFound):
        return HTTPStatus.NOT_FOUND, str(error), {}
    if isinstance(error, InvalidSetting | UnusableInput | ClientDisconnect):
        return HTTPStatus.BAD_REQUEST, str(error), {}
    # A store's own message names hosts and paths, which are not for the public.
    logging.getLogger("storysofar").warning("request failed", extra={"error": str(error)})
    return (
        HTTPStatus.SERVICE_UNAVAILABLE,
        "the store is out of reach; try again",
        {"Retry-After": "5"},
    )
