"""A day's best sentences and titles, by the method's summariser."""

from dataclasses import dataclass
from datetime import date

from storysofar.engine.domain.day_digest import CandidateLine
from storysofar.engine.domain.model_protocols import Models
from storysofar.engine.domain.settings import MAX_SENTENCES, Settings
from storysofar.engine.feature_scoring import PLACES, best_first, weighted_sum
from storysofar.engine.language import has_deaths, has_keyword, stands_alone
from storysofar.engine.summarising.baselines import SUMMARISERS
from storysofar.engine.summarising.copy_deduplication import DeduplicatedSentences, quoted
from storysofar.engine.summarising.corroboration import corroboration_of
from storysofar.engine.summarising.period_excerpts import SourcedSentence
from storysofar.engine.summarising.sentence_features import SentenceFeatures

# The longest entry, and some to spare for those that another day has already said.
SHORTLIST = MAX_SENTENCES + 5
HEADLINES = 5
# Added by judgement to the weight of a lead with a death toll. The weights are fitted on long
# stories, where many reports echo a day's main news; in its first hours, none does yet.
DEATH_TOLL_BONUS = 0.03
# More sentences than this tell a summariser nothing new.
MAX_CANDIDATES = 2_000


@dataclass(frozen=True, slots=True)
class Shortlist:
    sentences: tuple[CandidateLine, ...] = ()
    headlines: tuple[CandidateLine, ...] = ()
    agreement: float = 0.0  # how far the day's reports agree on their wording


def baseline_shortlist(
    day: date, deduplicated: DeduplicatedSentences, settings: Settings, models: Models
) -> Shortlist:
    pool, copies = baseline_candidates(day, deduplicated), deduplicated.copies
    texts = [sourced.sentence.text for sourced in pool]
    summariser = SUMMARISERS[settings.parsed_method.summariser]
    best = [pool[index] for index in summariser(texts, SHORTLIST, models.embed)[:SHORTLIST]]
    best.sort(key=lambda sourced: not has_keyword(sourced.sentence.text, settings.keywords))
    lines = (CandidateLine(quoted(s, copies.get(s, ())), s.excerpt.version) for s in best)
    return Shortlist(tuple(lines))


def baseline_candidates(day: date, deduplicated: DeduplicatedSentences) -> list[SourcedSentence]:
    """As the papers date a sentence: by any day that it names, or else by its publication."""
    about = [s for s in deduplicated.sentences if day in (s.sentence.days or [s.excerpt.day])]
    return _capped([s for s in about if stands_alone(s.sentence.text)] or about)


def candidates(day: date, deduplicated: DeduplicatedSentences) -> list[SourcedSentence]:
    """The titles, and the sentences that report no other day's event.

    Flawed sentences are left out where there are enough clean ones.
    """
    about = [each for each in deduplicated.sentences if not _reports_another_day(day, each)]
    clean = [each for each in about if stands_alone(each.sentence.text)]
    titles = {a.title.sentence.text: a.title for a in reversed(deduplicated.originals) if a.title}
    return _capped([*(clean if len(clean) >= SHORTLIST else about), *titles.values()])


def _reports_another_day(day: date, sourced: SourcedSentence) -> bool:
    sentence = sourced.sentence
    return bool(sentence.days and day not in sentence.days and sentence.event_day)


def _capped(pool: list[SourcedSentence]) -> list[SourcedSentence]:
    """At most `MAX_CANDIDATES`, preferring those that come earliest in their articles."""
    if len(pool) > MAX_CANDIDATES:
        pool.sort(key=lambda sourced: sourced.sentence.text)
        pool.sort(key=lambda sourced: sourced.sentence.position)
    return pool[:MAX_CANDIDATES]


def fitted_shortlist(
    day: date, deduplicated: DeduplicatedSentences, measure: SentenceFeatures, models: Models
) -> Shortlist:
    """The default summariser."""
    if not (pool := candidates(day, deduplicated)):
        return Shortlist()
    features, words = measure.of(pool), measure.words(pool)
    weights = weighted_sum(features, models.sentence_weights).round(PLACES)
    weights[[_leads_with_deaths(day, sourced) for sourced in pool]] += DEATH_TOLL_BONUS

    def line(index: int) -> CandidateLine:
        sourced = pool[index]
        return CandidateLine(
            quoted(sourced, deduplicated.copies.get(sourced, ())),
            sourced.excerpt.version,
            weight=float(weights[index]),
            foreseen=sourced.sentence.tells_of(day),
            gist=sourced.excerpt.gist,
            echo=corroboration_of(index, pool, words, day),
        )

    order = best_first(weights)
    sentences = [n for n in order if pool[n].sentence is not pool[n].excerpt.title]
    titles = [n for n in order if pool[n].sentence is pool[n].excerpt.title]
    return Shortlist(
        tuple(map(line, sentences[:SHORTLIST])),
        tuple(map(line, titles[:HEADLINES])),
        agreement=float(features["shared_phrases"].max()),
    )


def _leads_with_deaths(day: date, sourced: SourcedSentence) -> bool:
    sentence = sourced.sentence
    leads = sentence.position == 0 and sourced.excerpt.day == day
    return leads and has_deaths(sentence.text)
