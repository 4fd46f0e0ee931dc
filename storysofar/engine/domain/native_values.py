"""Python's own values for those of numpy and pandas, neither of which is imported for it."""

from typing import Any

_LIBRARIES = frozenset(("numpy", "pandas", "polars"))
_MISSING = frozenset(("NaT", "nan", "<NA>"))


def native(value: Any) -> Any:
    """The value as None, a number, text, a datetime or a list. Any other is returned as it is."""
    if type(value).__module__.partition(".")[0] in _LIBRARIES:
        if getattr(value, "shape", ()):
            return list(map(native, value))
        if not isinstance(value, str) and str(value) in _MISSING:
            return None
        if hasattr(value, "to_pydatetime"):
            return value.to_pydatetime(warn=False)
        if type(value).__name__ == "datetime64":  # At any finer unit, `item` gives a number.
            value = value.astype("datetime64[us]")
        value = value.item() if hasattr(value, "item") else value
    if isinstance(value, float):  # A column of whole numbers turns to floats if one is missing.
        is_exact = value.is_integer() and abs(value) < 2**53
        return None if value != value else int(value) if is_exact else value
    return value
