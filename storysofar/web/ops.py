"""For whoever is on call: every worker on one page, metrics and health."""

from http import HTTPStatus
from typing import Annotated, Literal

import msgspec
from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from storysofar.consumers.monitoring import overview
from storysofar.consumers.monitoring.health_endpoints import Answer, health_answer, metrics_answer
from storysofar.engine.domain.errors import StorysofarError
from storysofar.web.access import EDITORS
from storysofar.web.bodies import documented, read_json
from storysofar.web.responses import PRIVATE, page, private_json
from storysofar.web.site import TheSite

SHOWN = 50

router = APIRouter(tags=["Operations"], default_response_class=Response)


class Dismissal(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str


@router.get("/ops", dependencies=[EDITORS])
def ops(
    request: Request,
    site: TheSite,
    format: Annotated[Literal["html", "json"], Query(description="`html` or `json`.")] = "html",
    story: Annotated[str | None, Query(description="On the page, list its rejections.")] = None,
) -> Response:
    """Whether readers are getting current timelines, what is wrong, and the figures behind that.

    It covers every process that shares the store. The status is 200 unless the store is down.
    """
    own, status = site.monitor.heartbeat(), HTTPStatus.OK
    try:
        seen = overview.survey(site.store, own)
    except StorysofarError as error:
        seen, status = overview.survey_without_store(own, error), HTTPStatus.SERVICE_UNAVAILABLE
    if format == "html":
        return page(
            request,
            "ops.html",
            status,
            ops=seen,
            shown=SHOWN,
            story=story,
            has_figures=status == HTTPStatus.OK,
        )
    failure = {} if status == HTTPStatus.OK else {"detail": seen.troubles[0].message}
    return private_json(msgspec.to_builtins(seen) | failure, status)


@router.post(
    "/ops/dismiss",
    dependencies=[EDITORS],
    status_code=HTTPStatus.NO_CONTENT,
    openapi_extra=documented(Dismissal),
)
async def dismiss(request: Request, site: TheSite) -> None:
    """Stop counting a retired worker, or a loss that has been made good, as trouble.

    The `name` is what `/ops` gives as that trouble's `dismiss`.
    """
    name = (await read_json(request, Dismissal)).name
    await run_in_threadpool(overview.dismiss, site.store, name, site.monitor.heartbeat())
    site.monitor.changed.set()


@router.get("/metrics", dependencies=[EDITORS])
def metrics(site: TheSite) -> Response:
    """This process's Prometheus metrics."""
    return _respond(metrics_answer(site.monitor))


@router.get("/healthz")
async def healthz(site: TheSite) -> Response:
    """200 while this process's work is getting on; 503, with the reason, when it is stuck."""
    return _respond(health_answer(site.monitor))


def _respond(answer: Answer) -> Response:
    status, content_type, body = answer
    return Response(body, status, PRIVATE | {"Content-Type": content_type})
