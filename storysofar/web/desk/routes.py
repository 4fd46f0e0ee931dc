"""The route of the editors' desk. Its buttons call the routes in `api/edits.py`."""

from collections.abc import Callable
from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from storysofar.consumers.editorial.approving import proposals
from storysofar.consumers.editorial.make_edit import edit_history
from storysofar.consumers.stories.story_management import existing, settings_of
from storysofar.engine.domain.timeline_types import Quote
from storysofar.web.desk.edit_wording import describe
from storysofar.web.desk.queue import queue_of
from storysofar.web.reader.story_page import (
    DayParameter,
    PageParameter,
    page_values,
    parse_page_request,
)
from storysofar.web.shared.access_rules import EDITORS
from storysofar.web.shared.rendering import render
from storysofar.web.shared.responses import PRIVATE_PAGE, BodyWithEtag, etag_response
from storysofar.web.shared.server_context import Context, ServerContext
from storysofar.web.shared.view_parameters import View

# Each list shows this many at first, and this many more each time that an editor asks.
LISTED = 100

router = APIRouter(tags=["Pages"], default_response_class=Response)


@router.get("/stories/{story}/edit", dependencies=[EDITORS])
def edit_page(
    story: str,
    request: Request,
    context: Context,
    view: View,
    day: DayParameter = "",
    page: PageParameter = "",
    shown: Annotated[int, Query(ge=1, description="How many each list shows.")] = LISTED,
) -> Response:
    """The same page, with an editor's tools."""
    head = existing(context.store, story)
    requested = parse_page_request(view, day, page, settings_of(head))
    where = context.store, context.publisher, story
    html = render(
        request,
        "desk/templates/desk.html",
        editing=True,
        waiting=queue_of(proposals(*where)),
        is_editor=True,
        step=LISTED,
        describe=describe,
        rejected=proposals(*where, rejected=True),
        history=edit_history(*where, last=shown),
        shown=shown,
        was_found=context.stories.found.is_following(story),
        llm_model=context.llm.llm_model,
        graded_by=_reader_names(context, story),
        **page_values(context.published, head, requested, for_desk=True),
    )
    return etag_response(request, BodyWithEtag.of(html), "text/html", PRIVATE_PAGE)


def _reader_names(context: ServerContext, story: str) -> Callable[[Quote, date], str] | None:
    """A function that says which reader graded a line, or None if there is only one reader."""
    with context.publisher.edited(story) as (_, edited):
        sheet, settings = edited.draft.grader.sheet, edited.settings
    if not (sheet or (context.llm.llm_url and settings.uses_llm)):
        return None

    def graded_by(quote: Quote, day: date) -> str:
        if answer := sheet and sheet.about(day, quote):
            return f"Graded {answer.grade} of 3 by {answer.by.model}"
        return "Graded by the built-in reader"

    return graded_by
