"""Signing a browser in and out."""

from http import HTTPStatus
from urllib.parse import parse_qs

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse

from storysofar.web.shared import access_rules
from storysofar.web.shared.rendering import private_page
from storysofar.web.shared.request_bodies import MAX_FORM_BODY, receive_body
from storysofar.web.shared.responses import PRIVATE, private_json
from storysofar.web.shared.server_context import Context

router = APIRouter(include_in_schema=False)


@router.get("/sign-in")
def sign_in_page(request: Request, context: Context, target: str = "", code: str = "") -> Response:
    """With a `code`, this is the link that the server printed."""
    if token := context.auth.token_for_link(code):
        return _signed_in(request, context.auth.sign_in(token), target)
    if code:
        return sign_in_form(request, HTTPStatus.UNAUTHORIZED, target, "That link has expired.")
    return sign_in_form(request, HTTPStatus.OK, target)


@router.post("/sign-in")
async def sign_in(request: Request, context: Context) -> Response:
    access_rules.refuse_other_sites(request)
    form = parse_qs((await receive_body(request, MAX_FORM_BODY)).decode("latin-1"))
    token, target = (form.get(name, [""])[0].strip() for name in ("token", "target"))
    caller = await run_in_threadpool(context.auth.caller_with_token, token)
    if not caller:
        problem = "That token is not one of this server's, or was revoked."
        return sign_in_form(request, HTTPStatus.UNAUTHORIZED, target, problem)
    target = target if caller.may("edit") else "docs"  # That is all that a sender may read.
    return _signed_in(request, await run_in_threadpool(context.auth.sign_in, token), target)


@router.post("/sign-out")
def sign_out(request: Request, context: Context) -> Response:
    access_rules.refuse_other_sites(request)
    context.auth.sign_out(request.cookies.get(access_rules.COOKIE, ""))
    response = RedirectResponse("./sign-in", HTTPStatus.SEE_OTHER)
    response.set_cookie(access_rules.COOKIE, "", max_age=0, path=None, httponly=True)
    return response


def sign_in_form(request: Request, status: int, target: str, problem: str = "") -> Response:
    """`target` is the page to go to afterwards, relative to the site's root."""
    template = "admin/templates/sign_in.html"
    return private_page(request, template, status, target=target, problem=problem)


def _signed_in(request: Request, cookie: str, target: str) -> Response:
    response = RedirectResponse(f"./{target}", HTTPStatus.SEE_OTHER, PRIVATE)
    secure = request.headers.get("x-forwarded-proto", request.url.scheme) == "https"
    # With no path of its own, the cookie covers whatever prefix a proxy serves us under.
    response.set_cookie(access_rules.COOKIE, cookie, path=None, secure=secure, httponly=True)
    return response


@router.get("/session")
async def session(editor: access_rules.Editor) -> Response:
    """An open desk asks this, to learn that it has been signed out."""
    return private_json(editor)
