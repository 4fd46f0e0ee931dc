"""Identifying a caller from a token, a session's cookie or the sign-in link."""

import hmac
import secrets
import time
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from storysofar.consumers.token_management import hash_secret
from storysofar.engine.domain.errors import Unavailable
from storysofar.state.store_protocol import Store
from storysofar.state.token_types import Role, Session

SESSION_SECONDS = 30 * 24 * 60 * 60
# The link is printed, and so may be kept in a log. So it must expire.
LINK_SECONDS = 60 * 60
# A signed-out session is dated this far back, so that it has expired by every server's clock.
CLOCK_SKEW = 24 * 60 * 60


@dataclass(frozen=True, slots=True)
class Caller:
    role: Role
    name: str = ""  # of its token; the server's own has none

    def may(self, role: Role) -> bool:
        return self.role in (role, "admin")

    def name_for_log(self, by: str) -> str:
        """The token's name if it has one, else the name that the caller gave."""
        return self.name or by


class Authenticator:
    """Sessions are in the store, so that every server knows of a sign-in or a sign-out.

    Operators need their pages most when the store is down or emptied. So the sessions of the
    server's own token are remembered here too, and signing out leaves an expired record.
    """

    def __init__(self, store: Store, token: str, token_file: Path | None = None) -> None:
        """`token_file` is where the token is kept, if the server made it."""
        self._store, self._token, self.token_file = store, token, token_file
        self._own_sessions: dict[str, Session] = {}
        self.link_code, self._link_ends = secrets.token_hex(16), time.monotonic() + LINK_SECONDS

    def caller_with_token(self, token: str) -> Caller | None:
        if _same(token, self._token):
            return Caller("admin")
        return self._named_caller(hash_secret(token))

    def token_for_link(self, code: str) -> str | None:
        is_good = _same(code, self.link_code) and time.monotonic() < self._link_ends
        return self._token if is_good else None

    def sign_in(self, token: str) -> str:
        """Start a session for a token that has been checked, and return its cookie."""
        cookie, now, sessions = secrets.token_hex(24), time.time(), self._store.sessions
        is_own = _same(token, self._token)
        session = Session(
            self._proof(cookie) if is_own else hash_secret(token), now + SESSION_SECONDS
        )
        if is_own:
            self._own_sessions[hash_secret(cookie)] = session
        with suppress(Unavailable) if is_own else nullcontext():
            sessions.change(hash_secret(cookie), lambda _: session)
            for key, old in sessions.all().items():
                if old.expires < now - SESSION_SECONDS:
                    sessions.change(key, lambda _: None)
        return cookie

    def caller_with_cookie(self, cookie: str) -> Caller | None:
        key = hash_secret(cookie)
        session = self._own_sessions.get(key)
        with suppress(Unavailable) if session else nullcontext():
            session = self._store.sessions.get(key) or session
        if not session or session.expires <= time.time():
            self._own_sessions.pop(key, None)
            return None
        if not _same(session.token, self._proof(cookie)):
            return self._named_caller(session.token)
        self._own_sessions[key] = session
        return Caller("admin")

    def sign_out(self, cookie: str) -> None:
        ended = Session("", time.time() - CLOCK_SKEW)
        was_own = self._own_sessions.pop(key := hash_secret(cookie), None)
        self._store.sessions.change(key, lambda old: ended if old or was_own else None)

    def _named_caller(self, key: str) -> Caller | None:
        token = self._store.tokens.get(key)
        return Caller(token.role, token.name) if token and not token.revoked else None

    def _proof(self, cookie: str) -> str:
        """A hash of the server's token, salted with the cookie so that it cannot be cracked."""
        return hash_secret(f"{cookie} {self._token}")


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())
