"""What a user may say about how input is to be read."""

import io
from dataclasses import dataclass

from storysofar.engine.domain.errors import InvalidSetting
from storysofar.formats.fields import table_for


@dataclass(frozen=True, slots=True)
class ReadOptions:
    map: tuple[str, ...] = ()  # such as "text=body.main"
    encoding: str | None = None  # None: UTF-8, or what a feed's XML declares
    day_first: bool | None = None  # None: the rest of the file must settle 03/04/2024
    keep_entities: bool = False  # so that offsets index plain text as it was given

    def __post_init__(self) -> None:
        table_for(self.map)
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise InvalidSetting(
                f"unknown encoding {self.encoding!r}; name one like cp1252 or utf-16"
            ) from None


DEFAULTS = ReadOptions()
