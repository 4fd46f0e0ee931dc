"""Assembling the routes."""

from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from storysofar.consumers.stories.settings import NAME_RULE
from storysofar.web import (
    edits,
    feeds,
    index,
    intake,
    keeping,
    newswire,
    ops,
    pages,
    reference,
    sessions,
    stories,
    timelines,
)
from storysofar.web.errors import EXPLAINED, explain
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
    for routes in (
        *(intake, timelines, edits, stories, feeds, keeping, newswire),
        *(index, pages, ops, sessions, reference),
    ):
        app.include_router(routes.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in EXPLAINED:
        app.add_exception_handler(kind, explain)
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
            refusal = HTTPException(HTTPStatus.NOT_FOUND, f"a story's name must be {NAME_RULE}")
            await (await explain(Request(scope), refusal))(scope, receive, send)
        else:
            await self._app(scope, receive, send)
