"""Making, finding and revoking named tokens."""

import hashlib
import hmac
import secrets
from dataclasses import replace
from datetime import UTC, datetime
from typing import get_args

from storysofar.consumers.editorial.edit_requests import MAX_EDITOR
from storysofar.engine.domain.errors import InvalidSetting, NotFound
from storysofar.state.store_protocol import Store
from storysofar.state.token_types import Role, Token


def hash_secret(secret: str) -> str:
    """The hash that is stored in place of a secret. Secrets are random, so it needs no salt."""
    signed = hmac.new(secret.encode(errors="replace"), b"session", "sha256").hexdigest()
    return hashlib.sha256(signed.encode()).hexdigest()


def new_secret() -> str:
    return f"ssf_{secrets.token_hex(24)}"


def add_token(store: Store, name: str, role: Role) -> str:
    if role not in get_args(Role):
        raise InvalidSetting(f"unknown role {role!r}; choose from {', '.join(get_args(Role))}")
    if not 0 < len(name) <= MAX_EDITOR or not name.isprintable() or name != name.strip():
        raise InvalidSetting(
            f"a token's name is 1 to {MAX_EDITOR} printable characters, with no space at either end"
        )
    if _active_tokens_named(store, name):
        raise InvalidSetting(f"there is a token named {name!r}; revoke it, or choose another name")
    secret, now = new_secret(), datetime.now(UTC).isoformat(timespec="seconds")
    store.tokens.change(hash_secret(secret), lambda _: Token(name, role, now))
    return secret


def revoke_token(store: Store, name: str) -> Token:
    """Mark the token as revoked. It stays listed, to show who had a token and when."""
    if not (found := _active_tokens_named(store, name)):
        raise NotFound(f"there is no token named {name!r} to revoke")
    for key in found:
        store.tokens.change(key, lambda token: token and replace(token, revoked=True))
    return replace(found[key], revoked=True)


def _active_tokens_named(store: Store, name: str) -> dict[str, Token]:
    return {k: t for k, t in store.tokens.all().items() if t.name == name and not t.revoked}
