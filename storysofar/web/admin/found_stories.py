"""The stories that are found in the wire, as pages or for a program."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from storysofar.consumers.stories.story_management import settings_of
from storysofar.web.shared.access_rules import EDITORS
from storysofar.web.shared.rendering import private_page, wants_page
from storysofar.web.shared.responses import private_json
from storysofar.web.shared.server_context import Context

ARTICLES_A_PAGE = 200

router = APIRouter(prefix="/found", tags=["Newswire"], dependencies=[EDITORS])


@router.get("")
def suggestions(
    request: Request,
    context: Context,
    dismissed: Annotated[bool, Query(description="List those that were dismissed.")] = False,
) -> Response:
    """The stories that are suggested, with the rising ones first. For a browser, a page."""
    found = context.stories.found.suggestions(dismissed=dismissed)
    if not wants_page(request):
        return private_json(found)
    return private_page(
        request, "admin/templates/suggestions.html", found=found, dismissed=dismissed
    )


@router.get("/{story}")
def found_story(
    story: str,
    request: Request,
    context: Context,
    page: Annotated[int, Query(ge=1, description="For a browser, which page of articles.")] = 1,
) -> Response:
    """A story that was found, and its `articles`, each with the reason why it is there."""
    found = context.stories.found
    summary, articles = found.get(story), found.articles(story)
    if not wants_page(request):
        return private_json({"found": summary, "articles": articles})
    heads = (h for h in context.store.heads() if h.is_listed and not h.is_closed)
    others = {each.story: f"suggested: {each.title}" for each in found.suggestions()}
    others |= {head.story: "public" for head in heads if not settings_of(head).query}
    others.pop(summary.story, None)
    return private_page(
        request,
        "admin/templates/found_story.html",
        story=summary,
        articles=articles[(page - 1) * ARTICLES_A_PAGE : page * ARTICLES_A_PAGE],
        page=page,
        has_more=len(articles) > page * ARTICLES_A_PAGE,
        preview=None if summary.state == "followed" else found.preview(story),
        others=sorted(others.items()),
    )
