"""What is kept between summaries changes their cost, and never their result."""

import random
from dataclasses import replace
from datetime import date

import pytest

from storysofar.engine.batch_timeline import file_all
from storysofar.engine.domain.edit_types import Bans
from storysofar.engine.domain.settings import Settings
from storysofar.engine.summarising import candidate_pool, development_finder
from storysofar.engine.summarising.copy_deduplication import DeduplicatedPeriod
from storysofar.engine.summarising.day_summary import DaySummariser, summarise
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
    titles = [each[4:-1].capitalize() for each in wire]

    def reprinted():
        ending = rng.choice(["", "", ", police said", ", the mayor said", " after the storm rose"])
        return f"{rng.choice(wire)[:-1]}{ending}."

    records = [
        article(
            f"a{number}",
            f"2024-03-{rng.choice([26, 26, 26, 27])}T{rng.randrange(24):02}:00:00Z",
            "\n\n".join(rng.choice([sentence(), sentence(), reprinted()]) for _ in range(4)),
            title=rng.choice(["", sentence()[4:-1].capitalize(), rng.choice(titles)]),
            source=rng.choice(["Coast Wire", "The Skerry Post", "Radio Ellery"]),
        )
        for number in range(count)
    ]
    return file_all(arrivals(records))[DAY.isoformat()]


@pytest.fixture(params=["as shipped", "flooded"])
def limits(request, monkeypatch):
    if request.param == "flooded":
        monkeypatch.setattr(candidate_pool, "MAX_CANDIDATES", 40)
        for name, value in {"MAX_DEVELOPMENTS": 12, "NEWEST": 6, "DROPPED_TOGETHER": 3}.items():
            monkeypatch.setattr(development_finder, name, value)


@pytest.mark.parametrize("seed", range(6))
def test_a_kept_day_equals_a_new_one_through_arrivals_corrections_and_retractions(seed, limits):
    rng, settings = random.Random(seed), Settings().with_options(keywords="ferry")
    supply, held, kept = excerpts(rng, 70), {}, DaySummariser(DAY, settings, shipped())
    for excerpt in supply:
        id = rng.choice(list(held)) if held and rng.random() < 0.3 else excerpt.article_id
        if id in held and rng.random() < 0.4:
            del held[id]
        else:
            held[id] = replace(excerpt, article_id=id)
        if rng.random() < 0.2:
            kept.update(held.values())
        else:
            kept.update([held[id]] if id in held else [], [id])
        assert kept.digest() == summarise(DAY, held.values(), settings, shipped())


def test_an_article_has_only_its_later_copies_judged_again():
    texts = ["A ferry sank off Port Ellery.", "Divers reached the wreck.", "The port was closed."]
    records = [article(f"a{n}", f"2024-03-26T{n:02}:00", texts[n % 3]) for n in range(9)]
    first, *later = file_all(arrivals(records))[DAY.isoformat()]
    period = DeduplicatedPeriod(Bans())
    period.update(later)
    _, judged = period.update([first], ["a0"])
    assert [each.article.excerpt.article_id for each in judged] == ["a0", "a3", "a6"]
    assert [each.voting is not None for each in judged] == [True, False, False]
