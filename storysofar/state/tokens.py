"""Named tokens as the stores keep them, which is never the secret itself."""

from dataclasses import dataclass
from typing import Literal

Role = Literal["send", "edit", "admin"]


@dataclass(frozen=True, slots=True)
class Token:
    name: str
    role: Role
    created: str
    revoked: bool = False
