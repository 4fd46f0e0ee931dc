"""What a newsroom has put its name to: how the public pages look, and where they are."""

from dataclasses import dataclass
from typing import Literal

# The name of the one record in its table.
THE_SITE = ""

SiteFileName = Literal["logo", "stylesheet"]


@dataclass(frozen=True, slots=True)
class Site:
    name: str = ""
    url: str = ""  # where readers reach the server, with no slash at its end
    accent: str = ""  # colours, as #rrggbb
    masthead: str = ""
    # A hash of each file that it has, which changes its address when it changes.
    logo: str = ""
    stylesheet: str = ""


@dataclass(frozen=True, slots=True)
class SiteFile:
    media_type: str
    content: bytes
