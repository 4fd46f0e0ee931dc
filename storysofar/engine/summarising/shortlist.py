"""A day's best sentences and titles, by the method's summariser."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from storysofar.engine.domain.day_digest import CandidateLine, Corroboration
from storysofar.engine.domain.model_protocols import Models
from storysofar.engine.domain.settings import MAX_SENTENCES, Settings
from storysofar.engine.feature_scoring import PLACES, best_first, weighted_sum
from storysofar.engine.language import has_keyword
from storysofar.engine.summarising.baselines import SUMMARISERS
from storysofar.engine.summarising.copy_deduplication import Originality, quoted
from storysofar.engine.summarising.corroboration import corroborations
from storysofar.engine.summarising.period_excerpts import SourcedSentence
from storysofar.engine.summarising.sentence_features import Candidates

# The longest entry, and some to spare for those that another day has already said.
SHORTLIST = MAX_SENTENCES + 5
HEADLINES = 5
# Added by judgement to the weight of a lead with a death toll. The weights are fitted on long
# stories, where many reports echo a day's main news; in its first hours, none does yet.
DEATH_TOLL_BONUS = 0.03
# The papers' summarisers get no more sentences than this, since most of them are quadratic.
MAX_BASELINE_CANDIDATES = 2_000

Copies = Mapping[SourcedSentence, Sequence[SourcedSentence]]


@dataclass(frozen=True, slots=True)
class Shortlist:
    sentences: tuple[CandidateLine, ...] = ()
    headlines: tuple[CandidateLine, ...] = ()
    agreement: float = 0.0  # how far the day's reports agree on their wording


def baseline_shortlist(
    pool: Sequence[SourcedSentence], copies: Copies, settings: Settings, models: Models
) -> Shortlist:
    texts = [sourced.sentence.text for sourced in pool]
    summariser = SUMMARISERS[settings.parsed_method.summariser]
    best = [pool[index] for index in summariser(texts, SHORTLIST, models.embed)[:SHORTLIST]]
    best.sort(key=lambda sourced: not has_keyword(sourced.sentence.text, settings.keywords))
    lines = (CandidateLine(quoted(s, copies.get(s, ())), s.excerpt.version) for s in best)
    return Shortlist(tuple(lines))


def baseline_candidates(day: date, articles: Iterable[Originality]) -> list[SourcedSentence]:
    """As the papers date a sentence: by any day that it names, or else by its publication."""
    about = [s for e in articles for s in e.new if day in (s.sentence.days or [s.excerpt.day])]
    pool = [each for each in about if each.analysis.stands_alone] or about
    if len(pool) > MAX_BASELINE_CANDIDATES:
        pool.sort(key=lambda sourced: (sourced.sentence.position, sourced.sentence.text))
    return pool[:MAX_BASELINE_CANDIDATES]


def fitted_shortlist(pool: Candidates, copies: Copies, models: Models) -> Shortlist:
    """The default summariser."""
    if not pool.sentences:
        return Shortlist()
    features, facts = pool.features(), pool.facts
    weights = weighted_sum(features, models.sentence_weights).round(PLACES)
    weights += DEATH_TOLL_BONUS * facts["leads_with_deaths"]
    order = np.array(best_first(weights))
    is_headline = facts["headline"][order] > 0
    sentences = order[~is_headline][:SHORTLIST].tolist()
    places = sentences + order[is_headline][:HEADLINES].tolist()

    def line(place: int, echo: Corroboration) -> CandidateLine:
        excerpt = (sourced := pool.sentences[place]).excerpt
        quote, foreseen = quoted(sourced, copies.get(sourced, ())), facts["names_the_day"][place]
        weight = weights.item(place)
        return CandidateLine(quote, excerpt.version, weight, bool(foreseen), excerpt.gist, echo)

    echoes = corroborations(places, pool.words, facts["article"], facts["lag"])
    lines, agreement = tuple(map(line, places, echoes)), float(features["shared_phrases"].max())
    return Shortlist(lines[: len(sentences)], lines[len(sentences) :], agreement)
