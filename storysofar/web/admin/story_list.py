"""The home page: the list of stories, and the ways to start one."""

import math
import shlex
from time import time
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from storysofar.consumers.monitoring.ops_overview import failing_feeds
from storysofar.consumers.stories.story_management import last_revision, settings_of
from storysofar.web.api.examples import TOKEN_VARIABLE, curl, first_article
from storysofar.web.reader.front_page import send_readers_to_front
from storysofar.web.shared.access_rules import EDITORS
from storysofar.web.shared.authentication import Authenticator, Caller
from storysofar.web.shared.rendering import private_page
from storysofar.web.shared.server_context import Context

STORIES_A_PAGE = 100

router = APIRouter(tags=["Pages"], default_response_class=Response)


@router.get("/", dependencies=[Depends(send_readers_to_front), EDITORS])
def index(
    request: Request,
    context: Context,
    name: Annotated[str, Query(description="Only stories with these words in their name.")] = "",
    page: Annotated[int, Query(description="Which page of the list.")] = 1,
) -> Response:
    """The list of stories, with the one that last had news first, and any suggestions."""
    heads = [head for head in context.store.heads() if head.is_listed]
    words = _searchable(name).split()
    names = ((head, _searchable(f"{head.story} {settings_of(head).title}")) for head in heads)
    found = [head for head, names_it in names if all(word in names_it for word in words)]
    found.sort(key=lambda head: -(head.news_at or 0))
    pages = max(math.ceil(len(found) / STORIES_A_PAGE), 1)
    page = min(max(page, 1), pages)
    shown = found[(page - 1) * STORIES_A_PAGE : page * STORIES_A_PAGE]
    return private_page(
        request,
        "admin/templates/story_list.html",
        rows=[(head, last_revision(context.store, head)) for head in shown],
        failing_feeds=failing_feeds(context.store, context.monitor.heartbeat()),
        now=time(),
        total=len(heads),
        found=len(found),
        name=name,
        page=page,
        pages=pages,
        suggested=context.stories.found.suggestions(),
        wire_feeds=len(context.stories.wire_feeds()),
        searchable=bool(context.archive),
        address=request.base_url,
        command=curl(
            first_article(),
            str(request.base_url),
            _token_expression(request.state.user, context.auth),
        ),
    )


def _token_expression(user: Caller, auth: Authenticator) -> str:
    """The token for the sample command. Whoever came by the printed link has the token's file."""
    if auth.token_file and not user.name:
        return f"$(cat {shlex.quote(str(auth.token_file))})"
    return TOKEN_VARIABLE


def _searchable(name: str) -> str:
    return name.replace("-", " ").replace("_", " ").casefold()
