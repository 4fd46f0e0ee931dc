"""The administrators' pages for a story's settings, the site's look and the tokens."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response

from storysofar.consumers.monitoring.ops_overview import failing_feeds
from storysofar.consumers.stories.site_settings import site_of
from storysofar.consumers.stories.story_management import existing, settings_of
from storysofar.engine.domain.settings import METHODS
from storysofar.formats.url_cleaning import feed_key, without_credentials
from storysofar.web.shared.access_rules import ADMINS
from storysofar.web.shared.rendering import private_page
from storysofar.web.shared.server_context import Context

router = APIRouter(dependencies=[ADMINS], include_in_schema=False)


@router.get("/stories/{story}/settings")
def story_settings(
    story: str, request: Request, context: Context, article: Annotated[str, Query()] = ""
) -> Response:
    head = existing(context.store, story)
    errors = {e.key: e.error for e in failing_feeds(context.store, context.monitor.heartbeat())}
    keys = ((feed, feed_key(story, feed.url)) for feed in head.feeds)
    return private_page(
        request,
        "admin/templates/story_settings.html",
        head=head,
        path=f"stories/{quote(story, safe='')}",
        settings=settings_of(head),
        feeds=[(without_credentials(e.url), key, e.paused, errors.get(key)) for e, key in keys],
        methods=METHODS,
        has_llm=bool(context.llm.llm_url),
        article=article,
    )


@router.get("/site/settings")
def site_settings(request: Request, context: Context) -> Response:
    own = context.store.site_files.get("stylesheet")
    css, look = own.content.decode() if own else "", site_of(context.store)
    return private_page(request, "admin/templates/site_settings.html", look=look, css=css)


@router.get("/access")
def tokens(request: Request, context: Context) -> Response:
    return private_page(
        request, "admin/templates/tokens.html", tokens=context.stories.list_tokens()
    )
