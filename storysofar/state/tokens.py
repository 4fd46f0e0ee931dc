"""Named tokens and sessions as the stores keep them, which is never the secret itself."""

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

    token: str  # the key of a named token, or else proof of the server's own
    expires: float  # in epoch seconds
