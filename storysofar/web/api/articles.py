"""The API for sending articles. Each answer is a receipt that says what became of them."""

import time
from collections.abc import Iterable
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import JSONResponse

from storysofar.api.check_input import check_with
from storysofar.consumers.steps.ingest import ingest
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.consumers.stories.rejection_counting import sent_by
from storysofar.consumers.stories.story_management import check_name
from storysofar.engine.domain.incoming_records import IncomingRecord, Rejection
from storysofar.formats import input_reading
from storysofar.formats.display_text import abridged, printable
from storysofar.formats.input_limits import MAX_ARTICLES_BODY
from storysofar.web.shared.access_rules import SENDERS
from storysofar.web.shared.request_bodies import receive_body
from storysofar.web.shared.server_context import Context

_ARTICLE = {"$ref": "#/components/schemas/Article"}
_BODY: dict[str, object] = {
    "requestBody": {
        "description": "An article, a list of them, one on each line, or CSV, RSS or Atom.",
        "content": {
            "application/json": {
                "schema": {"oneOf": [_ARTICLE, {"type": "array", "items": _ARTICLE}]}
            },
            "application/jsonl": {},
        },
    }
}

router = APIRouter(tags=["Articles"], dependencies=[SENDERS])


async def _receive_articles(request: Request) -> bytes:
    return await receive_body(request, MAX_ARTICLES_BODY)


ArticlesBody = Annotated[bytes, Depends(_receive_articles)]


@router.post("/stories/{story}/articles", openapi_extra=_BODY)
def add_articles(story: str, body: ArticlesBody, request: Request, context: Context) -> Response:
    """Take articles in any input format, and answer with the counts once they are stored.

    Good records are kept, and the first bad ones listed under `rejections`; with none usable, 422.
    If an article is kept but cannot be quoted, `no_sentence` says why.
    """
    started = time.monotonic()
    report = ingest(context.store, context.models, check_name(story), list(_records(request, body)))
    context.monitor.ingested([report], time.monotonic() - started)
    return _answer(report, report.to_dict())


@router.post("/articles", openapi_extra=_BODY)
def route_articles(body: ArticlesBody, request: Request, context: Context) -> Response:
    """Add each article to the stories whose queries it matches, and look for new stories.

    Those that go to no story count as `unmatched`.
    """
    started = time.monotonic()
    routed = context.stories.route(_records(request, body), archive=context.archive)
    context.monitor.metrics.unmatched.inc(routed.unmatched)
    context.monitor.ingested(routed.reports(), time.monotonic() - started)
    return _answer(routed.records, routed.to_dict())


@router.post("/check", openapi_extra=_BODY)
def check_articles(body: ArticlesBody) -> Response:
    """Show how the body would be read, and what would be skipped. Nothing is stored."""
    [checked] = check_with(body)
    return JSONResponse(checked.to_dict())


def receipt(report: IngestReport, counts: dict[str, object]) -> dict[str, object]:
    """The counts, with the first rejections listed."""
    listed = [
        {"origin": each.origin, "reason": each.reason}
        | ({"article_id": printable(each.article_id)} if each.article_id else {})
        for each in abridged(report.rejections)
    ]
    unlisted = report.rejected - len(listed)
    return counts | {"rejections": listed} | ({"unlisted": unlisted} if unlisted else {})


def _records(request: Request, body: bytes) -> Iterable[IncomingRecord | Rejection]:
    """The body's records, each marked with who sent it."""
    address = request.client.host if request.client else "nowhere"
    return sent_by(
        f"{request.state.user.name or 'HTTP'} from {address}", input_reading.read_body(body)
    )


def _answer(report: IngestReport, counts: dict[str, object]) -> Response:
    if sum(report.counts().values()) > report.rejected:
        return JSONResponse(receipt(report, counts))
    failure = {"detail": "no usable record in the body"}
    return JSONResponse(receipt(report, counts) | failure, HTTPStatus.UNPROCESSABLE_ENTITY)
