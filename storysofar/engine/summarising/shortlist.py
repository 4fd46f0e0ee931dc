"""A day's best sentences, by the method's summariser."""

from collections.abc import Iterable
from datetime import date

from storysofar.engine.cleaning.alone import stands_alone
from storysofar.engine.domain.digest import Candidate
from storysofar.engine.domain.models import Models
from storysofar.engine.domain.settings import MAX_SENTENCES, Settings
from storysofar.engine.scoring import best_first, weighted_sum
from storysofar.engine.summarising.baselines import SUMMARISERS
from storysofar.engine.summarising.sentence_features import sentence_features
from storysofar.engine.summarising.syndication import Statement
from storysofar.engine.text.facts import resembles
from storysofar.engine.text.words import has_keyword

# The longest entry, and some to spare for those that another day has already said.
SHORTLIST = MAX_SENTENCES + 5
# More sentences than this tell a summariser nothing new.
MAX_CANDIDATES = 2_000


def candidates(day: date, statements: Iterable[Statement]) -> list[Statement]:
    """The statements about the day that make sense alone; of too many, the most prominent."""
    about = [s for s in statements if not s.sentence.days or day in s.sentence.days]
    pool = [statement for statement in about if stands_alone(statement.sentence.text)] or about
    if len(pool) > MAX_CANDIDATES:
        pool.sort(key=lambda statement: (statement.sentence.position, statement.sentence.text))
    return pool[:MAX_CANDIDATES]


def shortlist(
    day: date, pool: list[Statement], settings: Settings, models: Models
) -> tuple[tuple[Candidate, ...], float]:
    """The best sentences, and how far the day's reports agree on their wording."""
    if not pool:
        return (), 0.0
    texts = [statement.sentence.text for statement in pool]
    if (summariser := settings.parsed_method.summariser) == "fitted":
        features = sentence_features(day, pool, settings.keywords)
        order = _varied(texts, best_first(weighted_sum(features, models.sentence_weights)))
        agreement = float(features["shared_phrases"].max())
    else:
        order, agreement = SUMMARISERS[summariser](texts, SHORTLIST, models.embed)[:SHORTLIST], 0.0
        order.sort(key=lambda index: not has_keyword(texts[index], settings.keywords))
    return tuple(Candidate(pool[i].quote(), pool[i].excerpt.version) for i in order), agreement


def _varied(texts: list[str], order: list[int]) -> list[int]:
    kept: list[int] = []
    for index in order:
        if not any(resembles(texts[index], texts[other]) for other in kept):
            kept.append(index)
            if len(kept) == SHORTLIST:
                break
    return kept
