"""The API for editors: edits and approvals."""

from http import HTTPStatus
from typing import Annotated

import msgspec
from fastapi import APIRouter, Query, Response

from storysofar.engine.domain.edit_types import Edit, EditHistory, Kind
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.domain.proposal_types import Proposal, QueuePart, in_part
from storysofar.engine.domain.settings import required_day
from storysofar.engine.domain.timeline_types import Entry
from storysofar.formats.display_text import days_meant
from storysofar.web.shared.access_rules import EDITORS, Editor
from storysofar.web.shared.request_bodies import (
    MAX_PROPOSALS_BODY,
    RequestBody,
    json_body,
    json_field,
)
from storysofar.web.shared.responses import private_json
from storysofar.web.shared.server_context import Context, ServerContext

router = APIRouter(tags=["Edits"], dependencies=[EDITORS])


class NewEdit(RequestBody, frozen=True):
    kind: Kind
    day: str | None = None
    text: str = ""
    article_id: str | None = None
    at: str | None = None
    pin: bool = False
    replaces: str = ""
    seen: Entry | None = None
    force: bool = False
    by: str = ""
    words: str = ""


class SourceRequest(RequestBody, frozen=True):
    article_id: str
    text: str = ""


class RejectRequest(RequestBody, frozen=True):
    proposals: list[Proposal] | None = None
    day: str | None = None
    all: bool = False
    only: QueuePart | None = None
    by: str = ""


class ApproveRequest(RejectRequest, frozen=True):
    reword: dict[str, str] | None = None
    force: bool = False


@router.get("/stories/{story}/edits")
def list_edits(story: str, context: Context) -> EditHistory:
    """The edits in force, the ids of those that need attention, and the log."""
    return context.stories.edits(story)


@router.post("/stories/{story}/edits", status_code=HTTPStatus.CREATED)
def make_edit(
    story: str, new: Annotated[NewEdit, json_body(NewEdit)], context: Context, editor: Editor
) -> Edit:
    """Make an edit and publish: `{"kind", "day", "text", "article_id", "by"}`.

    `pin` and `hide` take a day; `write`, `reword` and `pick`, a day and a text; `ban-sentence`,
    `ban-source` and `key-point`, a text; `reword-line`, a text and the line that it `replaces`.
    `post` takes a text, and may have `at` and `pin`. `note` takes a line's text, and may have its
    `words` for a day and the day that they mean. Send the entry that the editor worked from as
    `seen`: if it has changed, the answer is 409 unless `force` is true.
    """
    fields = msgspec.structs.asdict(msgspec.structs.replace(new, by=editor.name_for_log(new.by)))
    return context.stories.edit(story, **fields)


@router.delete("/stories/{story}/edits/{edit_id}")
def undo_edit(story: str, edit_id: int, context: Context, editor: Editor, by: str = "") -> Edit:
    """Take back an edit, a verdict or an undo, and publish."""
    return context.stories.undo(story, edit_id, by=editor.name_for_log(by))


@router.get("/stories/{story}/days/{day}/choices")
def list_choices(story: str, day: str, context: Context) -> Response:
    """The sentences that may be picked for the day's entry, best first, each with its `note`."""
    quotes, heading = context.stories.choices(story, day), required_day(day)
    return private_json([msgspec.to_builtins(q) | {"note": days_meant(q, heading)} for q in quotes])


@router.post("/stories/{story}/source")
def read_source(
    story: str, line: Annotated[SourceRequest, json_body(SourceRequest)], context: Context
) -> Response:
    """The stored article `{"article_id"}`. Given a line's `text`, its `sentence` and `thread` too.

    It changes nothing.
    """
    return private_json(context.stories.source(story, line.article_id, line.text))


@router.post("/stories/{story}/thread")
def list_thread(story: str, text: Annotated[str, json_field("text")], context: Context) -> Response:
    """The other reports on the same question as the line `{"text"}`, which its ban would spare.

    It changes nothing. The line goes in the body, to keep it out of a proxy's log.
    """
    return private_json(context.stories.thread(story, text))


@router.get("/stories/{story}/pending")
def list_pending(
    story: str,
    context: Context,
    day: Annotated[str, Query(description="Only this day's.")] = "",
    rejected: Annotated[bool, Query(description="List the rejected instead.")] = False,
) -> Response:
    """The proposals that wait for approval, each beside what is live."""
    return private_json(context.stories.pending(story, day, rejected=rejected))


@router.post("/stories/{story}/approve")
def approve(
    story: str,
    body: Annotated[ApproveRequest, json_body(ApproveRequest, MAX_PROPOSALS_BODY)],
    context: Context,
    editor: Editor,
) -> Response:
    """Publish `{"proposals": […]}` as they were listed, or what waits on a `day`, or `all`.

    `only` may be `main`, for entries and key points, or `log`, for the other lines. `reword` maps a
    line's text to your words. The answer lists those `done` and those `skipped`.
    """
    chosen, by = _chosen_proposals(context, story, body), editor.name_for_log(body.by)
    result = context.stories.approve(story, chosen, reword=body.reword, force=body.force, by=by)
    return private_json(result)


@router.post("/stories/{story}/reject")
def reject(
    story: str,
    body: Annotated[RejectRequest, json_body(RejectRequest, MAX_PROPOSALS_BODY)],
    context: Context,
    editor: Editor,
) -> Response:
    """Turn down `{"proposals": […]}`, or what waits on a `day`, or `all`."""
    chosen = _chosen_proposals(context, story, body)
    return private_json(context.stories.reject(story, chosen, by=editor.name_for_log(body.by)))


def _chosen_proposals(context: ServerContext, story: str, body: RejectRequest) -> list[Proposal]:
    if sum((body.proposals is not None, bool(body.day), body.all)) != 1:
        raise InvalidSetting("say which: give one of 'proposals', 'day' and 'all'")
    found = context.stories.pending(story, body.day) if body.proposals is None else body.proposals
    return in_part(found, body.only)
