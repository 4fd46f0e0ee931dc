"""The rows of a pandas or Polars frame, as records. Neither library is imported for it."""

from collections.abc import Iterator
from typing import Any

from storysofar.engine.domain.errors import UnusableInput
from storysofar.formats.readers.csv_tables import has_needed_columns
from storysofar.formats.records.field_names import table_for

LISTED_COLUMNS = 12


def is_frame(value: object) -> bool:
    return any(hasattr(type(value), method) for method in ("itertuples", "collect_schema"))


def rows_of(frame: Any) -> Iterator[dict[Any, object]]:
    """Each row by its columns' names. Raises `UnusableInput` if those cannot make an article."""
    if hasattr(frame, "itertuples"):
        # A named index is a column. An unnamed one only numbers the rows, unless it holds times.
        is_timed = frame.index.dtype.kind == "M"
        index = [name or ("timestamp" if is_timed else None) for name in frame.index.names]
        kept = frame.reset_index(allow_duplicates=True)
        names, rows = [*index, *frame.columns], kept.itertuples(index=False, name=None)
    else:
        frame = frame.lazy().collect()
        names, rows = frame.columns, frame.iter_rows()
    if len(frame) and not has_needed_columns(list(map(str, names)), table_for(())):
        listed = ", ".join(repr(name) for name in list(frame.columns)[:LISTED_COLUMNS])
        raise UnusableInput(
            "the frame needs a column 'published' and a column 'text' or 'title', "
            f"but has {listed}; rename its columns"
        )
    return (dict(zip(names, row, strict=True)) for row in rows)
