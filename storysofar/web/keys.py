"""Telling who holds a token, a session's cookie or the sign-in link."""

import hmac
import secrets
import time
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from storysofar.consumers.tokens import key_of
from storysofar.engine.domain.errors import Unavailable
from storysofar.state.store import Store
from storysofar.state.tokens import Role, Session

SESSION_SECONDS = 30 * 24 * 60 * 60
# The link is printed, and so may be kept in a log. It must not go on opening the server.
LINK_SECONDS = 60 * 60
# A session that has ended must be over by every server's clock.
CLOCK_SKEW = 24 * 60 * 60


@dataclass(frozen=True, slots=True)
class Caller:
    role: Role
    name: str = ""  # of its token; the server's own has none

    def may(self, role: Role) -> bool:
        return self.role in (role, "admin")

    def signs(self, by: str) -> str:
        """The name for the log."""
        return self.name or by


class Keys:
    """Sessions are in the store, so that every server knows of a sign-in or a sign-out.

    Operators need their pages most when the store is down or emptied. So the sessions of the
    server's own token are remembered here too, and signing out leaves an expired record.
    """

    def __init__(self, store: Store, token: str, file: Path | None = None) -> None:
        """`file` is where the token is kept, if the server made it."""
        self._store, self._token, self.file = store, token, file
        self._own: dict[str, Session] = {}
        self.link_code, self._link_ends = secrets.token_hex(16), time.monotonic() + LINK_SECONDS

    def holder_of(self, token: str) -> Caller | None:
        return Caller("admin") if _same(token, self._token) else self._named(key_of(token))

    def token_for_link(self, code: str) -> str | None:
        is_good = _same(code, self.link_code) and time.monotonic() < self._link_ends
        return self._token if is_good else None

    def sign_in(self, token: str) -> str:
        """Start a session for a token that has a holder, and return its cookie."""
        cookie, now, sessions = secrets.token_hex(24), time.time(), self._store.sessions
        is_own = _same(token, self._token)
        session = Session(self._proof(cookie) if is_own else key_of(token), now + SESSION_SECONDS)
        if is_own:
            self._own[key_of(cookie)] = session
        with suppress(Unavailable) if is_own else nullcontext():
            sessions.change(key_of(cookie), lambda _: session)
            for key, old in sessions.all().items():
                if old.expires < now - SESSION_SECONDS:
                    sessions.change(key, lambda _: None)
        return cookie

    def signed_in(self, cookie: str) -> Caller | None:
        key = key_of(cookie)
        session = self._own.get(key)
        with suppress(Unavailable) if session else nullcontext():
            session = self._store.sessions.get(key) or session
        if not session or session.expires <= time.time():
            self._own.pop(key, None)
            return None
        if not _same(session.token, self._proof(cookie)):
            return self._named(session.token)
        self._own[key] = session
        return Caller("admin")

    def sign_out(self, cookie: str) -> None:
        ended = Session("", time.time() - CLOCK_SKEW)
        was_own = self._own.pop(key := key_of(cookie), None)
        self._store.sessions.change(key, lambda old: ended if old or was_own else None)

    def _named(self, key: str) -> Caller | None:
        token = self._store.tokens.get(key)
        return Caller(token.role, token.name) if token and not token.revoked else None

    def _proof(self, cookie: str) -> str:
        """It needs the cookie, so a chosen token cannot be guessed from what is stored."""
        return key_of(f"{cookie} {self._token}")


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())
