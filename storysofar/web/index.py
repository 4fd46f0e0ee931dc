"""The index: the list of stories, and the ways to start one."""

import shlex
from dataclasses import dataclass
from datetime import date
from functools import partial
from time import time
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from storysofar.consumers.stories.settings import StoryListing, last_revision, listed
from storysofar.state.store import Store, StoryHead
from storysofar.web.access import EDITORS
from storysofar.web.examples import TOKEN_VARIABLE, curl, first_article
from storysofar.web.keys import Caller, Keys
from storysofar.web.responses import page as html_page
from storysofar.web.site import TheSite

STORIES_A_PAGE = 100

router = APIRouter(tags=["Pages"], default_response_class=Response)


@dataclass(frozen=True, slots=True)
class Row:
    story: StoryListing
    lead: str
    as_of: date | None
    news_ago: float | None
    cut_short: bool


@router.get("/", dependencies=[EDITORS])
def index(
    request: Request,
    site: TheSite,
    name: Annotated[str, Query(description="Only stories with these words in their name.")] = "",
    page: Annotated[int, Query(description="Which page of the list.")] = 1,
) -> Response:
    """The list of stories, with the one that last had news first."""
    heads, words, now = [h for h in site.store.heads() if h.is_listed], _plain(name).split(), time()
    found = [head for head in heads if all(word in _plain(head.story) for word in words)]
    found.sort(key=lambda head: -(head.news_at or 0))
    pages = max(-(-len(found) // STORIES_A_PAGE), 1)
    page = min(max(page, 1), pages)
    rows = []
    for head in found[(page - 1) * STORIES_A_PAGE : page * STORIES_A_PAGE]:
        lead, as_of = site.editions.leads.get(head, "lead", partial(_lead, site.store, head))
        story = listed(head)
        cut_short = bool(story.filling and story.filling.is_cut_short(now))
        rows.append(Row(story, lead, as_of, head.news_at and now - head.news_at, cut_short))
    return html_page(
        request,
        "index.html",
        rows=rows,
        total=len(heads),
        found=len(found),
        name=name,
        page=page,
        pages=pages,
        searchable=bool(site.archive),
        address=request.base_url,
        command=curl(
            first_article(), str(request.base_url), _token_for(request.state.user, site.keys)
        ),
    )


def _token_for(user: Caller, keys: Keys) -> str:
    """Whoever came by the printed link has the token's file, so the command needs no setting up."""
    if keys.file and not user.name:
        return f"$(cat {shlex.quote(str(keys.file))})"
    return TOKEN_VARIABLE


def _lead(store: Store, head: StoryHead) -> tuple[str, date | None]:
    timeline = last_revision(store, head)
    quotes = timeline.key_points or timeline.latest.sentences
    return quotes[0].text if quotes else "", timeline.as_of


def _plain(name: str) -> str:
    return name.replace("-", " ").replace("_", " ").casefold()
