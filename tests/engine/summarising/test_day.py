"""What is kept between summaries changes their cost, and never their result."""

import math
import random
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import date
from itertools import chain

import pytest

from storysofar.engine.batch import file_all
from storysofar.engine.domain.settings import Settings
from storysofar.engine.judging.copies import COPY_OVERLAP, is_copy
from storysofar.engine.summarising import developments, shortlist, summary, suspects, syndication
from storysofar.engine.summarising.summary import Day, summarise
from storysofar.engine.text.words import distinct_terms
from storysofar.models import shipped
from tests.newsroom import arrivals, article

DAY = date(2024, 3, 26)
WORDS = """harbour ferry crew tug pilot cargo storm quay divers wreck survivors lifeboat engine
    radar captain inquiry owner insurer beacon channel""".split()  # noqa: SIM905
VERBS = ["searched", "reached", "left", "damaged"]


def excerpts(rng, count):
    """From so few words that many are copies, near copies and retellings."""

    def sentence():
        if rng.random() < 0.2:
            return f"At least {rng.randint(2, 30)} people died when the {rng.choice(WORDS)} sank."
        first, *rest = rng.sample(WORDS[: rng.choice([9, 20])], rng.randint(6, 8))
        when = rng.choice(["", "", " on Tuesday"])
        return f"The {first} {rng.choice(VERBS)} the {' and the '.join(rest)}{when}."

    wire = [sentence() for _ in range(20)]
    records = [
        article(
            f"a{number}",
            f"2024-03-{rng.choice([26, 26, 26, 27])}T{rng.randrange(24):02}:00:00Z",
            "\n\n".join(rng.choice([sentence(), sentence(), rng.choice(wire)]) for _ in range(4)),
            title=rng.choice(["", sentence()[4:-1].capitalize()]),
            source=rng.choice(["Coast Wire", "The Skerry Post", "Radio Ellery"]),
        )
        for number in range(count)
    ]
    return file_all(arrivals(records))[DAY.isoformat()]


@pytest.fixture(params=["as shipped", "flooded"])
def limits(request, monkeypatch):
    if request.param == "flooded":
        for module in (summary, shortlist):
            monkeypatch.setattr(module, "MAX_CANDIDATES", 40)
        for name, value in {"CLOSELY_READ": 5, "MAX_DEVELOPMENTS": 12, "NEWEST": 6}.items():
            monkeypatch.setattr(developments, name, value)
        monkeypatch.setattr(suspects, "COMMON", 12)
        monkeypatch.setattr(syndication, "REMEMBERED", 2)


@pytest.mark.parametrize("seed", range(3))
def test_a_kept_day_equals_a_new_one_through_arrivals_corrections_and_retractions(seed, limits):
    rng, settings = random.Random(seed), Settings().with_options(keywords="ferry")
    supply, held, kept = excerpts(rng, 70), {}, Day(DAY, settings, shipped())
    for excerpt in supply:
        id = rng.choice(list(held)) if held and rng.random() < 0.3 else excerpt.article_id
        if id in held and rng.random() < 0.4:
            del held[id]
        else:
            held[id] = replace(excerpt, article_id=id)
        if rng.random() < 0.2:
            kept.excerpts.update(held.values())
        else:
            kept.excerpts.update([held[id]] if id in held else [], [id])
        assert kept.digest() == summarise(DAY, held.values(), settings, shipped())


def plainly(texts):
    """Each text's original, by comparing it with all that its rarest terms remember."""
    holders = Counter(chain.from_iterable(map(distinct_terms, dict.fromkeys(texts))))
    rank = {term: place for place, (term, _) in enumerate(holders.most_common())}
    by_term, originals = defaultdict(list), {}
    for text in dict.fromkeys(texts):
        terms = sorted(distinct_terms(text), key=rank.get)
        rarest = terms[math.ceil(COPY_OVERLAP * len(terms)) - 1 :]
        others = (other for term in rarest for other in by_term[term][-syndication.REMEMBERED :])
        originals[text] = next((other for other in others if is_copy(text, other)), text)
        for term in rarest if originals[text] == text else ():
            by_term[term].append(text)
    return originals


@pytest.mark.parametrize("seed", range(6))
def test_passing_over_unsuspected_sentences_finds_the_same_copies(seed, limits):
    ordered = sorted(
        excerpts(random.Random(seed), 80), key=lambda e: (e.day, e.moment, e.article_id)
    )
    originals = plainly([sentence.text for each in ordered for sentence in each.sentences])
    sifted = syndication.sift(ordered)
    assert [s.sentence.text for s in sifted.statements] == list(dict.fromkeys(originals.values()))
    pairs = [(c.sentence.text, s.sentence.text) for s, each in sifted.copies.items() for c in each]
    assert all(originals[copy] == original for copy, original in pairs)
    assert any(copy != original for copy, original in pairs)
