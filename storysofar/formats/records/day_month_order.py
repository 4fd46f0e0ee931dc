"""Checking a document's records together, so that its 26/03/2024 can settle its 03/04/2024."""

import pickle
from collections.abc import Iterable, Iterator
from dataclasses import replace
from tempfile import SpooledTemporaryFile

from storysofar.engine.domain.incoming_records import IncomingRecord, Rejection
from storysofar.formats.read_options import ReadOptions
from storysofar.formats.records.field_names import FieldCandidates
from storysofar.formats.records.validation import RawRecord, check_fields, map_fields
from storysofar.formats.timestamp_parsing import possible_orders

# Records that wait for the end of their document move to a temporary file past this size.
MAX_BYTES_IN_MEMORY = 16 * 2**20

_Mapped = tuple[str, FieldCandidates] | IncomingRecord | Rejection


def validate_records(
    records: Iterable[RawRecord | IncomingRecord | Rejection], options: ReadOptions
) -> Iterator[IncomingRecord | Rejection]:
    """Turn each raw record into a valid record or a rejection, in order.

    From the first ambiguous date on, records wait for the end: only then is it known whether every
    other date agrees on an order. They all wait, because versions count in order of arrival.
    """
    proven_orders: set[bool] = set()
    held = 0
    with SpooledTemporaryFile(MAX_BYTES_IN_MEMORY) as waiting:
        for mapped in _mapped(records, options):
            orders = _date_orders(mapped) if options.day_first is None else []
            proven_orders.update(*(each for each in orders if len(each) == 1))
            if held or {True, False} in orders:
                pickle.dump(mapped, waiting)
                held += 1
            else:
                yield _checked(mapped, options)

        if held and len(proven_orders) == 1:
            options = replace(options, day_first=proven_orders.pop())
        waiting.seek(0)
        for _ in range(held):
            yield _checked(pickle.load(waiting), options)


def _mapped(
    records: Iterable[RawRecord | IncomingRecord | Rejection], options: ReadOptions
) -> Iterator[_Mapped]:
    for record in records:
        yield from map_fields(record, options) if isinstance(record, RawRecord) else [record]


def _date_orders(mapped: _Mapped) -> list[set[bool]]:
    """The `possible_orders` of each of the record's dates."""
    if not isinstance(mapped, tuple):
        return []
    dated = ("published", "updated", "embargoed")
    firsts = (next(iter(mapped[1][field].values())) for field in dated if mapped[1][field])
    return list(map(possible_orders, firsts))


def _checked(mapped: _Mapped, options: ReadOptions) -> IncomingRecord | Rejection:
    return check_fields(*mapped, options) if isinstance(mapped, tuple) else mapped
