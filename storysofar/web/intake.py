"""The API for sending articles, and the receipt that says what became of them."""

import time
from http import HTTPStatus

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from storysofar import sample
from storysofar.api.checking import check_with
from storysofar.consumers.steps.ingest import ingest
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.consumers.stories.rejections import sent_by
from storysofar.consumers.stories.settings import check_name
from storysofar.engine.domain.errors import Conflict
from storysofar.formats import inputs
from storysofar.formats.display_text import abridged, printable
from storysofar.formats.limits import MAX_ARTICLES_BODY
from storysofar.web.access import ADMINS, SENDERS
from storysofar.web.bodies import receive_body
from storysofar.web.responses import private_json
from storysofar.web.site import Site, TheSite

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

router = APIRouter(tags=["Articles"])


@router.post("/stories/{story}/articles", dependencies=[SENDERS], openapi_extra=_BODY)
async def add_articles(story: str, request: Request, site: TheSite) -> Response:
    """Take articles in any input format, and answer with the counts once they are stored.

    Good records are kept, and the first bad ones listed under `rejections`; with none usable, 422.
    If an article is kept but cannot be quoted, `no_sentence` says why.
    """
    check_name(story)
    body = await receive_body(request, MAX_ARTICLES_BODY)
    return await run_in_threadpool(_ingest, site, story, body, _sender(request))


@router.post("/articles", dependencies=[SENDERS], openapi_extra=_BODY)
async def route_articles(request: Request, site: TheSite) -> Response:
    """Add each article to every story whose query it matches. The rest count as `unmatched`."""
    body = await receive_body(request, MAX_ARTICLES_BODY)
    return await run_in_threadpool(_route, site, body, _sender(request))


@router.post("/check", dependencies=[SENDERS], openapi_extra=_BODY)
async def check_articles(request: Request) -> Response:
    """Show how the body would be read, and what would be skipped. Nothing is stored."""
    [checked] = await run_in_threadpool(check_with, await receive_body(request, MAX_ARTICLES_BODY))
    return JSONResponse(checked.to_dict())


@router.post("/sample", dependencies=[ADMINS], status_code=HTTPStatus.CREATED)
def add_sample(site: TheSite) -> Response:
    """Add a fictional story to look at. If a story has its name, the answer is 409."""
    if site.store.head(sample.STORY).config:
        raise Conflict(f"there is a story named {sample.STORY!r} already")
    records = (
        each for file in (sample.ARTICLES, sample.FIRST_DAY) for each in inputs.read_file(file)
    )
    site.stories.ingest(sample.STORY, records, dates=sample.DATES, keywords=sample.KEYWORDS)
    return private_json(site.stories.configure(sample.STORY), HTTPStatus.CREATED)


def receipt_of(report: IngestReport, counts: dict[str, object]) -> dict[str, object]:
    listed = [
        {"origin": each.origin, "reason": each.reason}
        | ({"article_id": printable(each.article_id)} if each.article_id else {})
        for each in abridged(report.rejections)
    ]
    unlisted = report.rejected - len(listed)
    return counts | {"rejections": listed} | ({"unlisted": unlisted} if unlisted else {})


def _sender(request: Request) -> str:
    address = request.client.host if request.client else "nowhere"
    return f"{request.state.user.name or 'HTTP'} from {address}"


def _ingest(site: Site, story: str, body: bytes, sender: str) -> Response:
    started = time.monotonic()
    report = ingest(site.store, site.models, story, list(sent_by(sender, inputs.read_body(body))))
    site.monitor.ingested([report], time.monotonic() - started)
    return _answer(report, report.to_dict())


def _route(site: Site, body: bytes, sender: str) -> Response:
    started = time.monotonic()
    routed = site.stories.route(sent_by(sender, inputs.read_body(body)), archive=site.archive)
    site.monitor.metrics.unmatched.inc(routed.unmatched)
    site.monitor.ingested(routed.reports(), time.monotonic() - started)
    return _answer(routed.records, routed.to_dict())


def _answer(report: IngestReport, counts: dict[str, object]) -> Response:
    if sum(report.counts().values()) > report.rejected:
        return JSONResponse(receipt_of(report, counts))
    failure = {"detail": "no usable record in the body"}
    return JSONResponse(receipt_of(report, counts) | failure, HTTPStatus.UNPROCESSABLE_ENTITY)
