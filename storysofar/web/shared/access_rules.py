"""Access rules. Anyone may read a story's current state; everything else needs a role.

A caller has the role of the token that it presents, or signed in with. The server's own token is an
administrator's.
"""

from http import HTTPStatus
from typing import Annotated, Any

from anyio import to_thread
from fastapi import Depends, HTTPException, Request, Security
from fastapi.security import HTTPBearer

from storysofar.state.token_types import Role
from storysofar.web.shared.authentication import Caller
from storysofar.web.shared.server_context import Context

COOKIE = "storysofar"

_bearer = HTTPBearer(auto_error=False, description="A named token, or the server's own.")


async def _caller(request: Request, context: Context) -> Caller | None:
    bearer = await _bearer(request)
    secret = bearer.credentials.strip() if bearer else request.cookies.get(COOKIE, "")
    if not secret:
        return None
    find = context.auth.caller_with_token if bearer else context.auth.caller_with_cookie
    return await to_thread.run_sync(find, secret, limiter=context.auth_threads)


OptionalCaller = Annotated[Caller | None, Depends(_caller)]


async def _is_editor(caller: OptionalCaller) -> bool:
    return bool(caller and caller.may("edit"))


IsEditor = Annotated[bool, Depends(_is_editor)]


def require_role(caller: Caller | None, role: Role) -> Caller:
    if caller and caller.may(role):
        return caller
    if caller:
        message = f"this needs the role {role!r}, and the token {caller.name!r} has {caller.role!r}"
        raise HTTPException(HTTPStatus.FORBIDDEN, message)
    message = "this needs a token; send it as 'Authorization: Bearer TOKEN'"
    raise HTTPException(HTTPStatus.UNAUTHORIZED, message, {"WWW-Authenticate": "Bearer"})


def _guard_for(role: Role) -> Any:
    async def guard(
        request: Request, caller: OptionalCaller, _: Annotated[object, Depends(_bearer)]
    ) -> Caller:
        allowed = require_role(caller, role)
        if request.method not in ("GET", "HEAD"):
            refuse_other_sites(request)
        request.state.user = allowed
        return allowed

    return Security(guard, scopes=[role])


SENDERS, EDITORS, ADMINS = _guard_for("send"), _guard_for("edit"), _guard_for("admin")
Editor = Annotated[Caller, EDITORS]
Admin = Annotated[Caller, ADMINS]


async def _any_token(request: Request, caller: OptionalCaller) -> None:
    request.state.user = require_role(caller, caller.role if caller else "send")


TOKEN_HOLDERS = Depends(_any_token)


def refuse_other_sites(request: Request) -> None:
    """Refuse a request made by another site's page, which the browser sends our cookie with."""
    headers = request.headers
    if "sec-fetch-site" in headers:
        own = headers["sec-fetch-site"] in ("same-origin", "none")
    else:
        hosts = headers.get("host"), headers.get("x-forwarded-host")
        own = "origin" not in headers or headers["origin"].partition("://")[2] in hosts
    if not own:
        raise HTTPException(HTTPStatus.FORBIDDEN, "a page on another site may not write here")
