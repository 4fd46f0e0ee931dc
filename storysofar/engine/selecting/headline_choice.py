"""Choosing the title to print above an entry."""

from collections.abc import Iterable

from storysofar.engine.domain.model_protocols import PairModel
from storysofar.engine.domain.timeline_types import Quote
from storysofar.engine.language import figures, is_negated
from storysofar.engine.similarity.thread_grouping import LIKELY, SURE


def matching_titles(titles: Iterable[Quote], first: Quote, pairs: PairModel) -> Iterable[Quote]:
    """The titles that report the same news as an entry's `first` line, its own article's first.

    There are none if that line is itself one of the titles.
    """

    def matches(title: Quote) -> bool:
        relation = pairs.relation(title.text, first.text)
        if title.article_id != first.article_id:
            return relation.related - relation.conflicts >= SURE
        # An own title can disagree only by a figure or a denial that is out of date.
        may_be_stale = bool(figures(title.text) - figures(first.text))
        may_be_stale |= is_negated(title.text) != is_negated(first.text)
        return relation.related - relation.conflicts * may_be_stale >= LIKELY

    own_first = sorted(titles, key=lambda title: title.article_id != first.article_id)
    return () if first in own_first else filter(matches, own_first)
