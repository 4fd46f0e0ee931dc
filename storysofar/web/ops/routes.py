"""The routes for whoever is on call: `/ops`, `/metrics` and `/healthz`."""

from http import HTTPStatus
from typing import Annotated, Literal

import msgspec
from fastapi import APIRouter, Query, Request, Response

from storysofar.consumers.monitoring import ops_overview
from storysofar.consumers.monitoring.health_endpoints import (
    PlainResponse,
    health_response,
    metrics_response,
)
from storysofar.engine.domain.errors import StorysofarError
from storysofar.web.shared.access_rules import EDITORS
from storysofar.web.shared.rendering import private_page
from storysofar.web.shared.request_bodies import json_field
from storysofar.web.shared.responses import PRIVATE, private_json
from storysofar.web.shared.server_context import Context

MAX_ROWS = 50

router = APIRouter(tags=["Operations"], default_response_class=Response)


@router.get("/ops", dependencies=[EDITORS])
def ops(
    request: Request,
    context: Context,
    format: Annotated[Literal["html", "json"], Query(description="`html` or `json`.")] = "html",
    story: Annotated[str | None, Query(description="On the page, list its rejections.")] = None,
) -> Response:
    """Whether readers are getting current timelines, what is wrong, and the figures behind that.

    It covers every process that shares the store. The status is 200 unless the store is down.
    """
    own, status = context.monitor.heartbeat(), HTTPStatus.OK
    try:
        seen = ops_overview.read_overview(context.store, own)
    except StorysofarError as error:
        seen = ops_overview.overview_without_store(own, error)
        status = HTTPStatus.SERVICE_UNAVAILABLE
    if format == "html":
        return private_page(
            request,
            "ops/templates/ops.html",
            status,
            ops=seen,
            shown=MAX_ROWS,
            story=story,
            has_figures=status == HTTPStatus.OK,
        )
    failure = {} if status == HTTPStatus.OK else {"detail": seen.troubles[0].message}
    return private_json(msgspec.to_builtins(seen) | failure, status)


@router.post("/ops/dismiss", dependencies=[EDITORS], status_code=HTTPStatus.NO_CONTENT)
def dismiss(name: Annotated[str, json_field("name")], context: Context) -> None:
    """Stop counting a retired worker, or a loss that has been made good, as trouble.

    The `name` is what `/ops` gives as that trouble's `dismiss`.
    """
    ops_overview.dismiss(context.store, name, context.monitor.heartbeat())
    context.monitor.heartbeat_due.set()


@router.get("/metrics", dependencies=[EDITORS])
def metrics(context: Context) -> Response:
    """This process's Prometheus metrics."""
    return _respond(metrics_response(context.monitor))


@router.get("/healthz")
async def healthz(context: Context) -> Response:
    """200 while this process's work is getting on; 503, with the reason, when it is stuck."""
    return _respond(health_response(context.monitor))


def _respond(response: PlainResponse) -> Response:
    status, content_type, body = response
    return Response(body, status, PRIVATE | {"Content-Type": content_type})
