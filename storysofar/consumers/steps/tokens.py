"""Making, finding and revoking named tokens."""

import hashlib
import hmac
import secrets
from dataclasses import replace
from datetime import UTC, datetime
from typing import get_args

from storysofar.consumers.steps.typed import MAX_EDITOR
from storysofar.engine.domain.errors import InvalidSetting, NotFound
from storysofar.state.store import Store
from storysofar.state.tokens import Role, Token


def session_for(secret: str) -> str:
    """What a signed-in browser holds, so that it never stores the secret itself."""
    return hmac.new(secret.encode(errors="replace"), b"session", "sha256").hexdigest()


def hashed(session: str) -> str:
    """What the store holds, from which neither can be had. Secrets are random, so no salt."""
    return hashlib.sha256(session.encode(errors="replace")).hexdigest()


def add_token(store: Store, name: str, role: Role) -> str:
    if role not in get_args(Role):
        raise InvalidSetting(f"unknown role {role!r}; choose from {', '.join(get_args(Role))}")
    if not 0 < len(name) <= MAX_EDITOR or not name.isprintable() or name != name.strip():
        raise InvalidSetting(
            f"a token's name is 1 to {MAX_EDITOR} printable characters, with no space at either end"
        )
    if _named(store, name):
        raise InvalidSetting(f"there is a token named {name!r}; revoke it, or choose another name")
    secret, now = f"ssf_{secrets.token_hex(24)}", datetime.now(UTC).isoformat(timespec="seconds")
    store.tokens.change(hashed(session_for(secret)), lambda _: Token(name, role, now))
    return secret


def revoke_token(store: Store, name: str) -> Token:
    """It stays on record, so that revoking the last token does not open the server to all."""
    if not (found := _named(store, name)):
        raise NotFound(f"there is no token named {name!r} to revoke")
    for key in found:
        store.tokens.change(key, lambda token: token and replace(token, revoked=True))
    return replace(found[key], revoked=True)


def _named(store: Store, name: str) -> dict[str, Token]:
    return {k: t for k, t in store.tokens.all().items() if t.name == name and not t.revoked}
