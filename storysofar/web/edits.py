"""The API for editors: edits and approvals."""

from functools import partial
from http import HTTPStatus
from typing import Annotated

import msgspec
from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from storysofar.engine.domain.approvals import Proposal
from storysofar.engine.domain.edits import Edit, EditHistory, Kind
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.domain.timeline import Entry
from storysofar.web.access import EDITORS, Editor
from storysofar.web.bodies import MAX_PROPOSALS_BODY, documented, read_json
from storysofar.web.responses import private_json
from storysofar.web.site import Site, TheSite

router = APIRouter(tags=["Edits"], dependencies=[EDITORS])


class NewEdit(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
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


class Line(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    text: str


class Rejecting(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    proposals: list[Proposal] | None = None
    day: str | None = None
    all: bool = False
    by: str = ""


class Approving(Rejecting, frozen=True):
    reword: dict[str, str] | None = None
    force: bool = False


@router.get("/stories/{story}/edits")
def list_edits(story: str, site: TheSite) -> EditHistory:
    """The edits in force, the ids of those that need attention, and the log."""
    return site.stories.edits(story)


@router.post(
    "/stories/{story}/edits", status_code=HTTPStatus.CREATED, openapi_extra=documented(NewEdit)
)
async def make_edit(story: str, request: Request, site: TheSite, editor: Editor) -> Edit:
    """Make an edit and publish: `{"kind", "day", "text", "article_id", "by"}`.

    `pin` and `hide` take a day; `write`, `reword` and `pick`, a day and a text; `ban-sentence`,
    `ban-source` and `key-point`, a text; `reword-line`, a text and the line that it `replaces`.
    `post` takes a text, and may have `at` and `pin`. Send the entry that the editor worked from as
    `seen`: if it has changed, the answer is 409 unless `force` is true.
    """
    new = await read_json(request, NewEdit)
    fields = msgspec.structs.asdict(msgspec.structs.replace(new, by=editor.signs(new.by)))
    return await run_in_threadpool(site.stories.edit, story, **fields)


@router.delete("/stories/{story}/edits/{edit_id}")
def undo_edit(story: str, edit_id: int, site: TheSite, editor: Editor, by: str = "") -> Edit:
    """Take back an edit, and publish."""
    return site.stories.undo(story, edit_id, by=editor.signs(by))


@router.get("/stories/{story}/days/{day}/choices")
def list_choices(story: str, day: str, site: TheSite) -> Response:
    """The sentences that may be picked for the day's entry, best first."""
    return private_json(site.stories.choices(story, day))


@router.post("/stories/{story}/thread", openapi_extra=documented(Line))
async def list_thread(story: str, request: Request, site: TheSite) -> Response:
    """The other reports on the same question as the line `{"text"}`, which its ban would spare.

    It changes nothing. The line goes in the body, to keep it out of a proxy's log.
    """
    line = await read_json(request, Line)
    return private_json(await run_in_threadpool(site.stories.thread, story, line.text))


@router.get("/stories/{story}/pending")
def list_pending(
    story: str,
    site: TheSite,
    day: Annotated[str, Query(description="Only this day's.")] = "",
    rejected: Annotated[bool, Query(description="List the rejected instead.")] = False,
) -> Response:
    """The proposals that wait for approval, each beside what is live."""
    return private_json(site.stories.pending(story, day, rejected=rejected))


@router.post("/stories/{story}/approve", openapi_extra=documented(Approving))
async def approve(story: str, request: Request, site: TheSite, editor: Editor) -> Response:
    """Publish `{"proposals": […]}` as they were listed, or what waits on a `day`, or `all`.

    `reword` maps a line's text to your words. The answer lists those `done` and those `skipped`.
    """
    asked = await read_json(request, Approving, MAX_PROPOSALS_BODY)
    chosen, by = await run_in_threadpool(_chosen, site, story, asked), editor.signs(asked.by)
    approving = partial(site.stories.approve, reword=asked.reword, force=asked.force, by=by)
    return private_json(await run_in_threadpool(approving, story, chosen))


@router.post("/stories/{story}/reject", openapi_extra=documented(Rejecting))
async def reject(story: str, request: Request, site: TheSite, editor: Editor) -> Response:
    """Turn down `{"proposals": […]}`, or what waits on a `day`, or `all`."""
    asked = await read_json(request, Rejecting, MAX_PROPOSALS_BODY)
    chosen, by = await run_in_threadpool(_chosen, site, story, asked), editor.signs(asked.by)
    return private_json(await run_in_threadpool(site.stories.reject, story, chosen, by=by))


def _chosen(site: Site, story: str, asked: Rejecting) -> list[Proposal]:
    if sum((asked.proposals is not None, bool(asked.day), asked.all)) != 1:
        raise InvalidSetting("say which: give one of 'proposals', 'day' and 'all'")
    return site.stories.pending(story, asked.day) if asked.proposals is None else asked.proposals
