"""Who may do what. Anyone may read a story as it stands; everything else needs a role.

A caller has the role of the token that it presents, and the server's own token is an
administrator's. Until there is any token, whoever calls on loopback by a loopback name is an
administrator: a site that points its own name at 127.0.0.1 is not one.
"""

import hmac
import ipaddress
from dataclasses import dataclass
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request, Security
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPBearer

from storysofar.consumers.steps.tokens import hashed, session_for
from storysofar.state.tokens import Role
from storysofar.web.site import Site, TheSite

COOKIE = "storysofar"

_bearer = HTTPBearer(auto_error=False, description="A named token, or the server's own.")


@dataclass(frozen=True, slots=True)
class Caller:
    role: Role
    name: str = ""  # of its token; the server's own has none

    def may(self, role: Role) -> bool:
        return self.role in (role, "admin")

    def signs(self, by: str) -> str:
        """The name for the log."""
        return self.name or by


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def holder_of(site: Site, session: str) -> Caller | None:
    given = session.encode(errors="replace")
    if site.token and hmac.compare_digest(given, session_for(site.token).encode()):
        return Caller("admin")
    token = site.store.tokens.all().get(hashed(session))
    return Caller(token.role, token.name) if token and not token.revoked else None


async def _caller(request: Request, site: TheSite) -> Caller | None:
    if not (site.guarded or await run_in_threadpool(site.check_for_tokens)):
        local = is_loopback(request.url.hostname or "") and is_loopback(request.scope["server"][0])
        return Caller("admin") if local else None
    bearer = await _bearer(request)
    session = session_for(bearer.credentials.strip()) if bearer else request.cookies.get(COOKIE)
    return await run_in_threadpool(holder_of, site, session) if session else None


Anyone = Annotated[Caller | None, Depends(_caller)]


async def _is_insider(caller: Anyone) -> bool:
    return bool(caller and caller.may("edit"))


Insider = Annotated[bool, Depends(_is_insider)]


def demand(caller: Caller | None, role: Role, site: Site) -> Caller:
    if caller and caller.may(role):
        return caller
    if caller:
        message = f"this needs the role {role!r}, and the token {caller.name!r} has {caller.role!r}"
        raise HTTPException(HTTPStatus.FORBIDDEN, message)
    if site.guarded:
        message = "this needs a token; send it as 'Authorization: Bearer TOKEN'"
        raise HTTPException(HTTPStatus.UNAUTHORIZED, message, {"WWW-Authenticate": "Bearer"})
    message = "with no token set, this is served only at localhost; set STORYSOFAR_TOKEN"
    raise HTTPException(HTTPStatus.FORBIDDEN, message)


def _only(role: Role) -> Any:
    async def guard(
        request: Request, caller: Anyone, site: TheSite, _: Annotated[object, Depends(_bearer)]
    ) -> Caller:
        allowed = demand(caller, role, site)
        if request.method not in ("GET", "HEAD"):
            refuse_other_sites(request)
        request.state.user, request.state.signed_in = allowed, site.guarded
        return allowed

    return Security(guard, scopes=[role])


SENDERS, EDITORS, ADMINS = _only("send"), _only("edit"), _only("admin")
Editor = Annotated[Caller, EDITORS]


def refuse_other_sites(request: Request) -> None:
    """A browser sends its cookie, and reaches localhost, for any page that asks it to."""
    headers = request.headers
    if "sec-fetch-site" in headers:
        own = headers["sec-fetch-site"] in ("same-origin", "none")
    else:
        hosts = headers.get("host"), headers.get("x-forwarded-host")
        own = "origin" not in headers or headers["origin"].partition("://")[2] in hosts
    if not own:
        raise HTTPException(HTTPStatus.FORBIDDEN, "a page on another site may not write here")
