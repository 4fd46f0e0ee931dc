"""The stored types for named tokens and browser sessions. Neither holds the secret itself."""

from dataclasses import dataclass
from typing import Literal

Role = Literal["send", "edit", "admin"]


@dataclass(frozen=True, slots=True)
class Token:
    name: str
    role: Role
    created: str
    revoked: bool = False


@dataclass(frozen=True, slots=True)
class Session:
    """A browser that has signed in."""

    token: str  # a named token's key, or a salted hash of the server's own token
    expires: float  # in epoch seconds
