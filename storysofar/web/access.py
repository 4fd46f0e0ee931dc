"""Who may do what. Anyone may read a story as it stands; everything else needs a role.

A caller has the role of the token that it presents, or signed in with. The server's own token is an
administrator's.
"""

from collections.abc import Callable
from http import HTTPStatus
from typing import Annotated, Any

from anyio import to_thread
from fastapi import Depends, HTTPException, Request, Security
from fastapi.security import HTTPBearer

from storysofar.state.tokens import Role
from storysofar.web.keys import Caller
from storysofar.web.site import TheSite

COOKIE = "storysofar"

_bearer = HTTPBearer(auto_error=False, description="A named token, or the server's own.")


async def _caller(request: Request, site: TheSite) -> Caller | None:
    bearer = await _bearer(request)
    secret = bearer.credentials.strip() if bearer else request.cookies.get(COOKIE, "")
    find: Callable[[str], Caller | None] = site.keys.holder_of if bearer else site.keys.signed_in
    return await to_thread.run_sync(find, secret, limiter=site.key_threads) if secret else None


Anyone = Annotated[Caller | None, Depends(_caller)]


async def _is_insider(caller: Anyone) -> bool:
    return bool(caller and caller.may("edit"))


Insider = Annotated[bool, Depends(_is_insider)]


def demand(caller: Caller | None, role: Role) -> Caller:
    if caller and caller.may(role):
        return caller
    if caller:
        message = f"this needs the role {role!r}, and the token {caller.name!r} has {caller.role!r}"
        raise HTTPException(HTTPStatus.FORBIDDEN, message)
    message = "this needs a token; send it as 'Authorization: Bearer TOKEN'"
    raise HTTPException(HTTPStatus.UNAUTHORIZED, message, {"WWW-Authenticate": "Bearer"})


def _only(role: Role) -> Any:
    async def guard(
        request: Request, caller: Anyone, _: Annotated[object, Depends(_bearer)]
    ) -> Caller:
        allowed = demand(caller, role)
        if request.method not in ("GET", "HEAD"):
            refuse_other_sites(request)
        request.state.user = allowed
        return allowed

    return Security(guard, scopes=[role])


SENDERS, EDITORS, ADMINS = _only("send"), _only("edit"), _only("admin")
Editor = Annotated[Caller, EDITORS]


def refuse_other_sites(request: Request) -> None:
    """A browser may send its cookie for any page that asks it to."""
    headers = request.headers
    if "sec-fetch-site" in headers:
        own = headers["sec-fetch-site"] in ("same-origin", "none")
    else:
        hosts = headers.get("host"), headers.get("x-forwarded-host")
        own = "origin" not in headers or headers["origin"].partition("://")[2] in hosts
    if not own:
        raise HTTPException(HTTPStatus.FORBIDDEN, "a page on another site may not write here")
