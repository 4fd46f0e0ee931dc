"""The options for reading input, and the advice about them that error messages end with."""

import io
from dataclasses import dataclass
from typing import Literal

from storysofar.engine.domain.errors import InvalidSetting
from storysofar.formats.records.field_names import table_for


@dataclass(frozen=True, slots=True)
class ReadOptions:
    map: tuple[str, ...] = ()  # such as "text=body.main"
    encoding: str | None = None  # None: UTF-8, or what a feed's XML declares
    day_first: bool | None = None  # None: the rest of the file must settle 03/04/2024
    keep_entities: bool = False  # so that offsets index plain text as it was given
    address: str = ""  # where the input was fetched from, for its relative links
    given_as: Literal["flags", "settings"] | None = "flags"  # None: options cannot be given

    def __post_init__(self) -> None:
        table_for(self.map)
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise InvalidSetting(
                f"unknown encoding {self.encoding!r}; name one like cp1252 or utf-16"
            ) from None

    def map_advice(self, mapping: str) -> str:
        return self._advice(f"--map {mapping}", f'map = ["{mapping}"]')

    def order_advice(self) -> str:
        return self._advice("--day-first or --month-first", "day_first to true or false")

    def wrong_encoding_message(self) -> str:
        advice = self._advice("--encoding, such as cp1252 or utf-16", 'encoding = "cp1252"')
        return f"not in the expected encoding; save it as UTF-8{advice}"

    def _advice(self, flag: str, setting: str) -> str:
        """The end of a message, which offers an option only where one can be given."""
        return {"flags": f", or pass {flag}", "settings": f", or set {setting}", None: ""}[
            self.given_as
        ]


DEFAULTS = ReadOptions(given_as=None)
