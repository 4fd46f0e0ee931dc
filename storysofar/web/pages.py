"""The pages for readers and editors."""

import threading
from http import HTTPStatus
from urllib.parse import parse_qs, quote

from cachetools import LRUCache
from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import RedirectResponse

from storysofar.consumers.steps.editing import EditHistory
from storysofar.consumers.steps.stories import existing, last_revision, settings_of
from storysofar.engine.domain.settings import MAX_SENTENCES, ViewOptions
from storysofar.formats.exports import EXPORTS
from storysofar.state.store import Head
from storysofar.web import access
from storysofar.web.bodies import MAX_FORM_BODY, receive_body
from storysofar.web.chart import chart
from storysofar.web.responses import PRIVATE, page, private_page, public_page, render, tagged
from storysofar.web.site import Site, TheSite
from storysofar.web.timelines import TheView

CACHED_PAGES = 200

router = APIRouter(tags=["Pages"], default_response_class=Response)
_INSIDERS = [Depends(access.insiders_only)]


class PageCache:
    """Every open page asks for each new revision at the same moment; it is rendered once."""

    def __init__(self) -> None:
        self._pages: LRUCache[str, tuple[int, str]] = LRUCache(CACHED_PAGES)
        self._lock = threading.Lock()

    def get(self, request: Request, site: Site, head: Head) -> str:
        with self._lock:
            ranked, html = self._pages.get(head.story, (-1, ""))
            if ranked != head.ranked:
                html = _story_page(request, site, head, {})
                self._pages[head.story] = head.ranked, html
            return html


@router.get("/", dependencies=_INSIDERS)
def index(request: Request, site: TheSite) -> Response:
    """The list of stories, the most recently ranked first."""
    heads = sorted((h for h in site.store.heads() if h.config), key=lambda h: -(h.ranked_at or 0))
    return page(
        request,
        "index.html",
        timelines=[last_revision(site.store, h) for h in heads],
        searchable=bool(site.archive),
    )


@router.get("/stories/{story}")
def story_page(
    story: str, request: Request, site: TheSite, insider: access.Insider, view: TheView
) -> Response:
    """The story's live page, which any site may embed. Other views of it need the token."""
    if view:
        access.demand(insider, site)
    head = existing(site.store, story)
    if view:
        return tagged(
            request, _story_page(request, site, head, view), "text/html", public_page() | PRIVATE
        )
    html = request.app.state.pages.get(request, site, head)
    return tagged(request, html, "text/html", public_page())


@router.get("/stories/{story}/edit", dependencies=_INSIDERS)
def edit_page(story: str, request: Request, site: TheSite, view: TheView) -> Response:
    """The same page, with an editor's tools."""
    html = _story_page(request, site, existing(site.store, story), view, site.stories.edits(story))
    return tagged(request, html, "text/html", private_page())


@router.post("/sign-in", include_in_schema=False)
async def sign_in(request: Request, site: TheSite) -> Response:
    access.refuse_other_sites(request)
    form = parse_qs((await receive_body(request, MAX_FORM_BODY)).decode("latin-1"))
    token, target = (form.get(name, [""])[0] for name in ("token", "target"))
    if not site.token or not access.matches(token, site.token):
        return page(request, "sign-in.html", HTTPStatus.UNAUTHORIZED, target=target, wrong=True)
    response = RedirectResponse(f"./{target}", HTTPStatus.SEE_OTHER)
    secure = request.headers.get("x-forwarded-proto", request.url.scheme) == "https"
    # With no path of its own, the cookie covers whatever prefix a proxy serves us under.
    response.set_cookie(
        access.COOKIE, access.session_for(site.token), path=None, secure=secure, httponly=True
    )
    return response


def _story_page(
    request: Request, site: Site, head: Head, view: ViewOptions, history: EditHistory | None = None
) -> str:
    story = head.story
    timeline, coverage = site.stories.show(story, **view), site.stories.coverage(story)
    return render(
        request,
        "story.html",
        timeline=timeline,
        path=f"stories/{quote(story, safe='')}",
        coverage={day.date: day for day in coverage},
        chart=chart(coverage, {entry.date for entry in timeline.entries}),
        settings=settings_of(head).with_options(**view),
        custom=bool(view),
        adjustable=bool(view or history or not site.token),
        max_sentences=MAX_SENTENCES,
        exports=EXPORTS,
        history=history,
    )
