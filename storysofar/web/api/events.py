"""The API for subscribing to a story's revisions."""

from functools import partial
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Header, HTTPException, Query, Response
from fastapi.concurrency import run_in_threadpool
from sse_starlette import EventSourceResponse, ServerSentEvent

from storysofar.consumers.stories.story_management import last_revision
from storysofar.state.store_protocol import StoryHead
from storysofar.web.shared.access_rules import IsEditor
from storysofar.web.shared.event_streams import BUFFERED_REVISIONS, revision_event, revision_in
from storysofar.web.shared.responses import CORS
from storysofar.web.shared.server_context import Context, ServerContext

# Idle streams get a comment this often, so that proxies keep them open.
PING_SECONDS = 15
# A subscriber that accepts nothing for this long is dropped.
SEND_SECONDS = 30
RECONNECT_MS = 1_000
# A page cannot see comments, so it asks for events, whose absence tells it of a frozen server.
BEAT_SECONDS = 3
_BEAT = ServerSentEvent("1", event="beat", sep="\n")

router = APIRouter(tags=["Timelines"])


@router.get("/stories/{story}/events")
async def get_events(
    story: str,
    context: Context,
    is_editor: IsEditor,
    last_event_id: Annotated[str, Header()] = "",
    brief: Annotated[bool, Query(description="Only say when to look again.")] = False,
    beat: Annotated[bool, Query(description="Send a `beat` event every few seconds.")] = False,
) -> Response:
    """Server-sent events: the id is the revision, and the data the whole timeline.

    `Last-Event-ID` resumes. A client too far behind, or without the token, gets the current one.
    With `brief`, the data is only a number, which changes whenever the story has been ranked.
    """
    if context.streams.subscribers >= context.streams.capacity:
        message = f"this server has its limit of {context.streams.capacity:,} subscribers"
        raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, message, {"Retry-After": "10"})
    head, retry = await context.public_cache.head(story), b"retry: %d\n\n" % RECONNECT_MS
    if brief:
        stream = context.streams.rankings(head, retry)
    else:
        sent, missed = await _missed_events(context, head, last_event_id, is_editor)
        stream = context.streams.revisions(head, retry + missed, sent)
    return EventSourceResponse(
        stream,
        headers=({} if is_editor else CORS) | {"Cache-Control": "no-store, no-transform"},
        ping=BEAT_SECONDS if beat else PING_SECONDS,
        ping_message_factory=(lambda: _BEAT) if beat else None,
        sep="\n",
        send_timeout=SEND_SECONDS,
    )


async def _missed_events(
    context: ServerContext, head: StoryHead, last_event_id: str, is_editor: bool
) -> tuple[int, bytes]:
    """The newest revision's number, and the events that bring the subscriber up to it."""
    if last_event_id == str(head.revision) or not head.revision:
        return head.revision, b""
    # Earlier revisions may hold retracted text, so the public resumes at the current one.
    recent = range(max(head.revision - BUFFERED_REVISIONS, 0), head.revision)
    if is_editor and last_event_id in map(str, recent):
        missed = partial(context.store.revisions, head.story, int(last_event_id) + 1, head.revision)
        return head.revision, b"".join(map(revision_event, await run_in_threadpool(missed)))

    def make(head: StoryHead) -> str:
        return revision_event(last_revision(context.store, head)).decode()

    newest = (await context.public_cache.get(head, "event", make, is_usual=True)).content
    return revision_in(newest), newest
