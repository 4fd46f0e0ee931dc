"""Answering an error with its cause: as a page for a browser, and as JSON for a program."""

import logging
from http import HTTPStatus
from urllib.parse import quote

from fastapi import Request, Response
from fastapi.exception_handlers import request_validation_exception_handler
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from storysofar.consumers.stories.story_management import NAME_RULE
from storysofar.engine.domain.errors import (
    Conflict,
    InvalidSetting,
    NotFound,
    StorysofarError,
    UnusableInput,
)
from storysofar.web.admin.sign_in import sign_in_form
from storysofar.web.reader.routes import story_page
from storysofar.web.shared.access_rules import COOKIE
from storysofar.web.shared.rendering import render, wants_page
from storysofar.web.shared.responses import CORS, FRAMABLE_PAGE, PRIVATE
from storysofar.web.shared.server_context import ServerContext

HANDLED_ERRORS = HTTPException, RequestValidationError, StorysofarError, ClientDisconnect


async def error_response(request: Request, error: Exception) -> Response:
    status, message, headers = _status_message_headers(request, error)
    if not wants_page(request):
        if isinstance(error, RequestValidationError):
            return await request_validation_exception_handler(request, error)
        is_public = request.method == "GET" and not hasattr(request.state, "user")
        cors = CORS if is_public else {}
        current = {"current": error.current} if isinstance(error, Conflict) else {}
        return JSONResponse({"detail": message} | current, status, PRIVATE | cors | headers)
    if status == HTTPStatus.UNAUTHORIZED or (
        status == HTTPStatus.FORBIDDEN and request.method == "GET"
    ):
        path = request.scope["raw_path"].decode("latin-1").removeprefix("/")
        target = f"{path}?{request.url.query}".removesuffix("?")
        cause = f"Sign in with another token: {message}." if status == HTTPStatus.FORBIDDEN else ""
        return sign_in_form(request, status, target, cause)
    is_story_page = request.scope.get("endpoint") is story_page
    story_may_appear = is_story_page and status == HTTPStatus.NOT_FOUND
    is_temporary = request.method == "GET" and status >= HTTPStatus.INTERNAL_SERVER_ERROR
    story = None if is_story_page else request.scope.get("path_params", {}).get("story")
    context: ServerContext = request.app.state.context
    is_staff = COOKIE in request.cookies or "authorization" in request.headers
    if status == HTTPStatus.NOT_FOUND and not is_staff:
        message = f"there is no {'story' if is_story_page else 'page'} at this address"
    html = render(
        request,
        "shared/templates/error.html",
        title=HTTPStatus(status).phrase,
        message=message,
        is_staff=is_staff,
        site=None if hasattr(request.state, "user") else context.public_cache.last_site,
        retries=story_may_appear or is_temporary,
        story_path=story and f"stories/{quote(story, safe='')}",
    )
    # It has only links, so any site may frame it, as an embed of a story does.
    return Response(html, status, FRAMABLE_PAGE | PRIVATE | headers, "text/html")


def _status_message_headers(request: Request, error: Exception) -> tuple[int, str, dict[str, str]]:
    if isinstance(error, HTTPException):
        headers = dict(error.headers or {})
        is_from_router = error.detail == HTTPStatus(error.status_code).phrase
        message = _no_route_message(request) if is_from_router else error.detail
        return error.status_code, message, headers
    if isinstance(error, RequestValidationError):
        causes = (f"{each['loc'][-1]!r} will not do. {each['msg']}" for each in error.errors())
        return HTTPStatus.UNPROCESSABLE_ENTITY, f"in the address, {next(causes)}", {}
    if isinstance(error, Conflict):
        return HTTPStatus.CONFLICT, str(error), {}
    if isinstance(error, NotFound):
        return HTTPStatus.NOT_FOUND, str(error), {}
    if isinstance(error, InvalidSetting | UnusableInput | ClientDisconnect):
        return HTTPStatus.BAD_REQUEST, str(error), {}
    logging.getLogger("storysofar").warning("request failed", extra={"error": str(error)})
    # A store's or an archive's own message names hosts and paths, which are not for the public.
    user = getattr(request.state, "user", None)
    cause = str(error) if user and user.may("edit") else "the store is out of reach; try again"
    return HTTPStatus.SERVICE_UNAVAILABLE, cause, {"Retry-After": "5"}


def _no_route_message(request: Request) -> str:
    """A story's name that is empty, a dot or has a slash makes the path match no route."""
    path: str = request.scope["path"]
    has_name = path.startswith("/stories/") or path in ("/articles", "/follow", "/feeds")
    advice = f"a story's name must be {NAME_RULE}" if has_name else "/docs lists the routes"
    return f"nothing answers {request.method} {path[:200]}; {advice}"
