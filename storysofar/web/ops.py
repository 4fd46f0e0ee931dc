"""For whoever is on call: every worker on one page, metrics and health."""

import statistics
import time
from dataclasses import dataclass
from typing import Literal

from fastapi import APIRouter, Request, Response

from storysofar.consumers.monitoring.monitor import HEARTBEAT_SECONDS
from storysofar.consumers.monitoring.probe import Answer, health_answer, metrics_answer
from storysofar.state.heartbeat import Heartbeat, SetAside
from storysofar.state.store import Head
from storysofar.web.access import EDITORS
from storysofar.web.responses import PRIVATE, page, private_json
from storysofar.web.site import TheSite

# A worker that has missed this many seconds of heartbeats is taken for dead.
SILENT_SECONDS = 4 * HEARTBEAT_SECONDS
# A worker that died this long ago has been replaced or forgotten, and is no longer news.
FORGOTTEN_SECONDS = 15 * 60
LOSS_SHOWN_SECONDS = 60 * 60
SHOWN = 50

router = APIRouter(tags=["Operations"], default_response_class=Response)


@dataclass(frozen=True, slots=True)
class WorkerRow:
    worker: str
    role: str
    state: Literal["working", "stuck", "silent", "stopped"]
    problems: tuple[str, ...]
    heard_ago: float
    articles_per_second: float
    lag: int | None


@dataclass(frozen=True, slots=True)
class StoryRow:
    story: str
    revision: int
    dirty_days: int
    undelivered: int | None
    ranked_ago: float | None
    waiting: float | None


@dataclass(frozen=True, slots=True)
class Overview:
    at: float
    articles_per_second: float
    days_per_article: float | None
    consumer_lag: int | None
    dirty_days: int
    delay_median: float | None
    delay_worst: float | None
    workers: list[WorkerRow]
    stories: list[StoryRow]  # the longest waiting first
    rejections: list[SetAside]
    store_lost_ago: float | None  # if a worker has found it emptied or gone back in the last hour


def overview(heartbeats: list[Heartbeat], heads: list[Head], now: float) -> Overview:
    live = [beat for beat in heartbeats if _state(beat, now) in ("working", "stuck")]
    articles = sum(beat.articles_per_second for beat in live)
    lags = [beat.lag for beat in live if beat.lag is not None]
    delays = [delay for beat in live for delay in beat.delays]
    rejections = [rejection for beat in heartbeats for rejection in beat.rejections]
    workers = [_worker(beat, now) for beat in heartbeats if now - beat.at < FORGOTTEN_SECONDS]
    losses = [now - beat.store_lost_at for beat in heartbeats if beat.store_lost_at]
    stories = [_story(head, now) for head in heads if head.is_listed]
    return Overview(
        at=now,
        articles_per_second=articles,
        days_per_article=sum(b.days_per_second for b in live) / articles if articles else None,
        consumer_lag=sum(lags) if lags else None,
        dirty_days=sum(head.dirty for head in heads),
        delay_median=statistics.median(delays) if delays else None,
        delay_worst=max(delays, default=None),
        workers=sorted(workers, key=lambda row: (row.state == "stopped", row.role, row.worker)),
        stories=sorted(stories, key=lambda row: (-(row.waiting or 0), row.ranked_ago or 0)),
        rejections=sorted(rejections, key=lambda rejection: -rejection.at)[:SHOWN],
        store_lost_ago=min((ago for ago in losses if ago < LOSS_SHOWN_SECONDS), default=None),
    )


def _state(beat: Heartbeat, now: float) -> Literal["working", "stuck", "silent", "stopped"]:
    if beat.stopped:
        return "stopped"
    return "silent" if now - beat.at > SILENT_SECONDS else "stuck" if beat.problems else "working"


def _worker(beat: Heartbeat, now: float) -> WorkerRow:
    state, ago = _state(beat, now), max(now - beat.at, 0)
    return WorkerRow(
        beat.worker, beat.role, state, beat.problems, ago, beat.articles_per_second, beat.lag
    )


def _story(head: Head, now: float) -> StoryRow:
    return StoryRow(
        story=head.story,
        revision=head.revision,
        dirty_days=head.dirty,
        undelivered=None if head.delivered is None else head.revision - head.delivered,
        ranked_ago=head.ranked_at and now - head.ranked_at,
        waiting=head.waiting_since and now - head.waiting_since,
    )


@router.get("/ops", dependencies=[EDITORS])
def ops(request: Request, site: TheSite, format: Literal["html", "json"] = "html") -> Response:
    """Throughput, lag, delays, workers, stories and rejections, across all processes."""
    others = [beat for beat in site.store.heartbeats() if beat.worker != site.monitor.worker]
    seen = overview([site.monitor.heartbeat(), *others], site.store.heads(), time.time())
    if format == "json":
        return private_json(seen)
    return page(request, "ops.html", ops=seen, shown=SHOWN)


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
