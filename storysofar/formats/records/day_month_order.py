"""Checking a document's records together, so that its 26/03/2024 can settle its 03/04/2024."""

import pickle
from collections.abc import Iterable, Iterator
from dataclasses import replace
from tempfile import SpooledTemporaryFile

from storysofar.engine.domain.article import IncomingRecord, Rejection
from storysofar.formats.read_options import ReadOptions
from storysofar.formats.records.field_names import Fields
from storysofar.formats.records.validation import RawRecord, check_fields, map_fields
from storysofar.formats.timestamps import possible_orders

# Records that wait for the end of their document move to a temporary file past this size.
HELD_BYTES = 16 * 2**20

_Mapped = tuple[str, Fields] | IncomingRecord | Rejection


def check_all(
    records: Iterable[RawRecord | IncomingRecord | Rejection], options: ReadOptions
) -> Iterator[IncomingRecord | Rejection]:
    """Each record checked, in order.

    From the first ambiguous date on, records wait for the end: only then is it known whether
    every other date agrees on an order. They all wait, because versions count in order of arrival.
    """
    shown: set[bool] = set()
    held = 0
    with SpooledTemporaryFile(HELD_BYTES) as waiting:
        for record in records:
            mapped = _mapped(record, options)
            orders = _orders(mapped) if options.day_first is None else []
            shown.update(*(each for each in orders if len(each) == 1))
            if held or {True, False} in orders:
                pickle.dump(mapped, waiting)
                held += 1
            else:
                yield _checked(mapped, options)

        if held and len(shown) == 1:
            options = replace(options, day_first=shown.pop())
        waiting.seek(0)
        for _ in range(held):
            yield _checked(pickle.load(waiting), options)


def _mapped(record: RawRecord | IncomingRecord | Rejection, options: ReadOptions) -> _Mapped:
    if not isinstance(record, RawRecord):
        return record
    fields = map_fields(record, options)
    return fields if isinstance(fields, Rejection) else (record.origin, fields)


def _orders(mapped: _Mapped) -> list[set[bool]]:
    if not isinstance(mapped, tuple):
        return []
    dated = ("published", "updated", "embargoed")
    firsts = (next(iter(mapped[1][field].values())) for field in dated if mapped[1][field])
    return list(map(possible_orders, firsts))


def _checked(mapped: _Mapped, options: ReadOptions) -> IncomingRecord | Rejection:
    return check_fields(*mapped, options) if isinstance(mapped, tuple) else mapped
