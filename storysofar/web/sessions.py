"""Signing a browser in and out, and the named tokens that it does so with."""

from http import HTTPStatus
from urllib.parse import parse_qs

import msgspec
from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse, RedirectResponse

from storysofar.state.tokens import Role
from storysofar.web import access
from storysofar.web.bodies import MAX_FORM_BODY, documented, read_json, receive_body
from storysofar.web.responses import PRIVATE, page, private_json
from storysofar.web.site import TheSite

router = APIRouter(tags=["Tokens"])


class NewToken(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    role: Role


@router.get("/sign-in", include_in_schema=False)
def sign_in_page(request: Request, site: TheSite, target: str = "", code: str = "") -> Response:
    """With a `code`, this is the link that the server printed."""
    if token := site.keys.token_for_link(code):
        return _signed_in(request, site.keys.sign_in(token), target)
    return _form(request, target, "That link has expired." * bool(code))


@router.post("/sign-in", include_in_schema=False)
async def sign_in(request: Request, site: TheSite) -> Response:
    access.refuse_other_sites(request)
    form = parse_qs((await receive_body(request, MAX_FORM_BODY)).decode("latin-1"))
    token, target = (form.get(name, [""])[0].strip() for name in ("token", "target"))
    caller = await run_in_threadpool(site.keys.holder_of, token)
    if not caller or not caller.may("edit"):
        problem = "only sends articles" if caller else "is not one of this server's, or was revoked"
        return _form(request, target, f"That token {problem}.")
    return _signed_in(request, await run_in_threadpool(site.keys.sign_in, token), target)


@router.post("/sign-out", include_in_schema=False)
def sign_out(request: Request, site: TheSite) -> Response:
    access.refuse_other_sites(request)
    site.keys.sign_out(request.cookies.get(access.COOKIE, ""))
    response = RedirectResponse("./sign-in", HTTPStatus.SEE_OTHER)
    response.set_cookie(access.COOKIE, "", max_age=0, path=None, httponly=True)
    return response


def _form(request: Request, target: str, problem: str) -> Response:
    status = HTTPStatus.UNAUTHORIZED if problem else HTTPStatus.OK
    return page(request, "sign-in.html", status, target=target, problem=problem)


def _signed_in(request: Request, cookie: str, target: str) -> Response:
    response = RedirectResponse(f"./{target}", HTTPStatus.SEE_OTHER, PRIVATE)
    secure = request.headers.get("x-forwarded-proto", request.url.scheme) == "https"
    # With no path of its own, the cookie covers whatever prefix a proxy serves us under.
    response.set_cookie(access.COOKIE, cookie, path=None, secure=secure, httponly=True)
    return response


@router.get("/session", include_in_schema=False)
async def session(editor: access.Editor) -> Response:
    """An open desk asks this, to learn that it has been signed out."""
    return private_json(editor)


@router.get("/tokens", dependencies=[access.ADMINS])
def list_tokens(site: TheSite) -> Response:
    """The named tokens, without their secrets."""
    return private_json(site.stories.list_tokens())


@router.post(
    "/tokens",
    dependencies=[access.ADMINS],
    status_code=HTTPStatus.CREATED,
    openapi_extra=documented(NewToken),
)
async def add_token(request: Request, site: TheSite) -> Response:
    """Make a token from `{"name", "role"}`. Only this answer holds its secret, as `token`."""
    new = await read_json(request, NewToken)
    secret = await run_in_threadpool(site.stories.add_token, new.name, new.role)
    made = {"name": new.name, "role": new.role, "token": secret}
    return JSONResponse(made, HTTPStatus.CREATED, PRIVATE)


@router.delete("/tokens/{name:path}", dependencies=[access.ADMINS])
def revoke_token(name: str, site: TheSite) -> Response:
    """Refuse the token from now on."""
    return private_json(site.stories.revoke_token(name))
