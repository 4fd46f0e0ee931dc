"""Assembling the application from its routes, static files and error handlers."""

from http import HTTPStatus
from importlib.metadata import version
from typing import cast

from fastapi import FastAPI, Request
from fastapi.routing import APIRoute
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from storysofar.consumers.stories.story_management import NAME_RULE
from storysofar.web.admin import alerts as alert_pages
from storysofar.web.admin import archive_search, settings_pages, sign_in, story_list
from storysofar.web.admin import found_stories as found_pages
from storysofar.web.api import (
    alerts,
    articles,
    edits,
    events,
    feeds,
    found_stories,
    lifecycle,
    reference,
    site,
    stories,
    timelines,
    tokens,
)
from storysofar.web.desk import routes as desk
from storysofar.web.error_responses import HANDLED_ERRORS, error_response
from storysofar.web.ops import routes as ops
from storysofar.web.reader import embedding, front_page, site_style
from storysofar.web.reader import routes as reader
from storysofar.web.shared.rendering import WEB_FOLDER
from storysofar.web.shared.request_bodies import describe_json_body
from storysofar.web.shared.server_context import ServerContext


def create_app(context: ServerContext) -> FastAPI:
    app = FastAPI(
        title="storysofar",
        version=version("storysofar"),
        servers=[{"url": "."}],
        openapi_url=None,
        redirect_slashes=False,  # A redirect would drop a proxy's prefix.
    )
    app.state.context = context
    for routes in (
        *(articles, timelines, events, edits, stories, feeds, lifecycle, tokens, reference),
        *(found_stories, found_pages, alerts, alert_pages, site, settings_pages),
        *(front_page, embedding, site_style),
        *(reader, desk, story_list, archive_search, sign_in, ops),
    ):
        for route in cast(list[APIRoute], routes.router.routes):
            describe_json_body(route)
        app.include_router(routes.router)
    for folder in WEB_FOLDER.glob("*/static"):
        app.mount(f"/static/{folder.parent.name}", StaticFiles(directory=folder))
    # Other sites' pages load `/static/embed.js`, so that address must never change.
    app.mount("/static", StaticFiles(directory=WEB_FOLDER / "reader" / "static"))
    for kind in HANDLED_ERRORS:
        app.add_exception_handler(kind, error_response)
    app.add_middleware(_before_routing)
    return app


def _before_routing(app: ASGIApp) -> ASGIApp:
    async def handle(scope: Scope, receive: Receive, send: Send) -> None:
        # The router reads `%2F` as a slash and a browser does not, which breaks relative links.
        if scope["type"] == "http" and b"%2f" in scope["raw_path"].lower():
            refusal = HTTPException(HTTPStatus.NOT_FOUND, f"a story's name must be {NAME_RULE}")
            await (await error_response(Request(scope), refusal))(scope, receive, send)
        # Uptime monitors use HEAD. It is answered as GET with no body, except for a stream.
        elif scope.get("method") == "HEAD" and not scope["path"].endswith("/events"):
            await app({**scope, "method": "GET"}, receive, send)
        else:
            await app(scope, receive, send)

    return handle
