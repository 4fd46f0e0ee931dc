"""Whether a line or an article comes from an outlet, as a user names it."""

import re
from collections.abc import Iterable

from storysofar.engine.domain.article_comparison import site_of
from storysofar.engine.domain.timeline_types import Quote

_WORD = re.compile(r"[^\W_]+")


def is_from(names: Iterable[str], source: str | None, url: str | None) -> bool:
    """Whether the words of any name stand together in the outlet's name, or in its site's."""
    return any(
        _spaced(name) in _spaced(each) for name in names for each in (source or "", site_of(url))
    )


def was_carried_by(names: Iterable[str], quote: Quote) -> bool:
    return is_from(names, quote.source, quote.url) or any(
        is_from(names, each, None) for each in quote.also
    )


def _spaced(name: str) -> str:
    return f" {' '.join(_WORD.findall(name.casefold()))} "
