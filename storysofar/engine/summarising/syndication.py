"""Finding copies among a day's or a month's own sentences, so that a wire report counts once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from storysofar.engine.domain.excerpt import Excerpt
from storysofar.engine.domain.timeline import Quote
from storysofar.engine.judging.copies import COPY_OVERLAP, is_copy
from storysofar.engine.summarising.lexicon import Bags, Lexicon
from storysofar.engine.summarising.period import Account, Statement, account_of, in_order
from storysofar.engine.summarising.suspects import Suspects
from storysofar.engine.text.words import distinct_terms

# Each term remembers only its latest few sentences, which keeps a flooded day linear.
REMEMBERED = 16
MAX_OUTLETS = 100


@dataclass(frozen=True, slots=True)
class Sifted:
    statements: list[Statement]  # the distinct ones, each from the earliest article that had it
    originals: list[Account]  # what is original in each article
    copies: dict[Statement, list[Statement]]  # in other articles, earliest first


def quoted(statement: Statement, copies: Sequence[Statement] = ()) -> Quote:
    excerpt = statement.excerpt
    quote = excerpt.quote(statement.sentence)
    outlets = dict.fromkeys(copy.excerpt.source for copy in copies)
    others = [outlet for outlet in outlets if outlet and outlet != excerpt.source]
    return replace(quote, also=tuple(others[:MAX_OUTLETS])) if others else quote


class Syndication:
    """Sifts one period again and again, and reads each sentence and each pair only once."""

    def __init__(self) -> None:
        self.lexicon = Lexicon[str](distinct_terms)
        self._suspects = Suspects()
        self._is_copy = cache(is_copy)
        self._only = cache(Account.only)

    @property
    def pairs(self) -> int:
        """How many it has compared, and remembers."""
        return self._is_copy.cache_info().currsize

    def sift(self, ordered: Sequence[Account]) -> Sifted:
        """From accounts, earliest first.

        One that is half copied is a copy whatever else was changed, and has nothing original.
        """
        texts = dict.fromkeys([s.sentence.text for each in ordered for s in each.statements])
        suspects = self._suspects.among(list(texts))
        keys = _keys(self.lexicon.bags(texts), list(texts), suspects) if suspects else {}
        by_key: dict[int, list[str]] = defaultdict(list)
        by_text: dict[str, Statement] = {}

        def copied(text: str) -> Statement | None:
            for key in keys[text] if text in suspects else ():
                for other in by_key[key][-REMEMBERED:]:
                    if other in suspects and self._is_copy(text, other):
                        return by_text.setdefault(text, by_text[other])
            for key in keys[text]:
                by_key[key].append(text)
            return None

        sifted = Sifted([], [], {})
        for account in ordered:
            own = []
            for statement in account.statements:
                text = statement.sentence.text
                if not (earlier := by_text.get(text) or (text in keys and copied(text))):
                    by_text[text] = statement
                    sifted.statements.append(statement)
                elif earlier.excerpt is not account.excerpt:
                    sifted.copies.setdefault(earlier, []).append(statement)
                    continue
                own.append(statement)
            if len(own) == len(account.statements):
                sifted.originals.append(account)
            elif 2 * len(own) > len(account.statements):
                sifted.originals.append(self._only(account, tuple(own)))
        return sifted


def sift(excerpts: Iterable[Excerpt]) -> Sifted:
    """Just once."""
    return Syndication().sift(in_order(map(account_of, excerpts)))


def _keys(bags: Bags, texts: list[str], suspects: set[str]) -> dict[str, list[int]]:
    """The terms under which each text is compared with others, if any, the commonest first.

    Prefix filtering: two sets that overlap this much share one of their few rarest terms.
    """
    row, column, cells = bags.row, bags.column, len(bags.column)
    holders = np.bincount(column)
    first_cell = np.full(len(holders), cells)
    np.minimum.at(first_cell, column, np.arange(cells))
    by_rank = np.argsort(first_cell - holders * cells)
    rank = np.empty_like(by_rank)
    rank[by_rank] = np.arange(len(rank))

    key = np.sort(row * len(rank) + rank[column]) - row * len(rank)
    place = np.arange(cells) - (bags.sizes.cumsum() - bags.sizes)[row]
    rare = place >= (np.ceil(COPY_OVERLAP * bags.sizes) - 1)[row]
    row, key = row[rare], key[rare]

    # Only two suspects can match. Other sentences can only make a term forget one.
    suspect = np.array([text in suspects for text in texts])[row]
    matters = (np.bincount(key, suspect) > 1)[key] & (
        suspect | (np.bincount(key) > REMEMBERED)[key]
    )
    keys = defaultdict(list)
    for number, each in zip(row[matters].tolist(), key[matters].tolist(), strict=True):
        keys[texts[number]].append(each)
    return keys
