"""Whatever arrives and whatever editors do, the public gets only approved lines, truly credited."""

import random
import re
from datetime import timedelta

import pytest

from storysofar import Stories, build
from storysofar.engine.domain.text_normalising import wording
from storysofar.formats.exports import EXPORTS, export
from tests.consumers.stepping import Watched, interleave
from tests.newsroom import FIRST_DAY, content, story

DAYS = [FIRST_DAY + timedelta(n) for n in range(-1, 6)]
OUTLETS = ["Gazette", "Courier", "Echo"]


def stream(seed):
    """Corrections and retractions come a little after their articles, in an order with no doubt."""
    rng, records = random.Random(seed), story(seed, size=14, days=4)
    records = [{key: value for key, value in each.items() if key != "updated"} for each in records]
    for number, record in enumerate(records):
        if "text" in record:
            record |= {"source": rng.choice(OUTLETS), "url": f"https://news.example/{number}"}
            record["title"] = record["text"].split(".")[0]
    late = {id(each): number + rng.randrange(12) for number, each in enumerate(records)}
    return sorted(records, key=lambda each: late[id(each)])


class Newsroom:
    """What is true, kept apart from the product: what each article says, and what was allowed."""

    def __init__(self):
        self.articles, self.retracted, self.bans = {}, set(), set()
        self.allowed, self.words = set(), {}

    def arrived(self, record):
        self.articles[record["id"]] = record
        self.retracted |= {record["id"]} if "status" in record else set()

    def standing(self):
        return [each for id, each in self.articles.items() if id not in self.retracted]

    def check(self, quote):
        text = self.words[quote.text] if quote.edited else quote.text
        assert (text, quote.article_id) in self.allowed, "unapproved"
        [held] = [each for each in self.standing() if each["id"] == quote.article_id]
        assert text in [held["title"], *re.split(r"(?<=\.) ", held["text"])], "withdrawn"
        assert (quote.source, quote.url) == (held["source"], held["url"]), "falsely credited"
        named = {quote.source, *quote.also, *getattr(quote, "outlets", ())}
        assert named <= {each["source"] for each in self.standing()} - self.bans
        assert wording(text) not in self.bans


def lines_of(timeline):
    entries = (quote for entry in timeline.entries + timeline.upcoming for quote in entry.lines)
    return [*entries, *timeline.latest.sentences, *timeline.key_points]


def public_lines(stories):
    logs = [each for day in DAYS for each in stories.day_log("bridge", day).developments]
    views = stories.show("bridge"), stories.show("bridge", dates=30, sentences=10)
    return [*logs, *(quote for view in views for quote in lines_of(view))]


def approve(stories, truth, proposals, rng):
    lines = [quote for each in proposals if each.proposed for quote in each.proposed.lines]
    truth.allowed |= {(truth.words.get(q.text, q.text), q.article_id) for q in lines}
    reword = {}
    if lines and rng.random() < 0.3:
        shown = rng.choice(lines).text
        reword[shown] = f"In our words, number {len(truth.words)}."
        truth.words[reword[shown]] = truth.words.get(shown, shown)
    stories.approve("bridge", proposals, reword=reword)


# Each run is slow, so the stores share the seeds between them.
@pytest.mark.parametrize(
    ("store_url", "seed"),
    [
        *(("sqlite", seed) for seed in range(0, 12, 2)),
        *(pytest.param("redis", seed, marks=pytest.mark.redis) for seed in range(1, 12, 2)),
    ],
    indirect=["store_url"],
)
def test_no_public_output_ever_holds_an_unapproved_or_withdrawn_line_or_a_false_credit(
    stories, seed
):
    rng, truth, seen, checked = random.Random(seed), Newsroom(), [], 0
    stories.configure("bridge", approval=True, dates=3)
    for record in stream(seed):
        stories.ingest("bridge", [record])
        truth.arrived(record)
        stories.publish("bridge")
        seen += stories.pending("bridge")  # An editor may act on any view, however old.
        chosen, luck = rng.sample(seen[-20:], min(len(seen), 4)), rng.random()
        if luck < 0.7:
            approve(stories, truth, chosen, rng)
        elif luck < 0.85:
            stories.reject("bridge", chosen[:1])
        elif luck < 0.9 and not truth.bans & {*OUTLETS}:
            truth.bans.add(stories.edit("bridge", "ban-source", text=rng.choice(OUTLETS)).text)
        elif live := public_lines(stories):
            ban = stories.edit("bridge", "ban-sentence", text=rng.choice(live).text)
            truth.bans.add(wording(ban.text))

        live = public_lines(stories)
        checked += len([truth.check(quote) for quote in live])
        exported = " ".join(export(stories.show("bridge"), name) for name in EXPORTS)
        offered = {q.text for each in seen if each.proposed for q in each.proposed.sentences}
        shown = " ".join(quote.text for quote in live)
        assert [text for text in offered if text in exported and text not in shown] == []
    assert checked > 50


@pytest.mark.parametrize("seed", range(8))
def test_editors_consumers_and_schedulers_may_interleave_at_every_call_of_the_store(store, seed):
    records, truth, stories = stream(seed), Newsroom(), Stories(store)
    stories.configure("bridge", approval=True)

    to_come = list(records)

    def consumer(pause):
        own = Stories(Watched(store, pause))
        while to_come:
            own.ingest("bridge", to_come[:1])
            truth.arrived(to_come.pop(0))

    def scheduler(pause):
        own = Stories(Watched(store, pause))
        while to_come:
            own.publish("bridge")

    def editor(pause):
        own, rng = Stories(Watched(store, pause)), random.Random(seed)
        while to_come:
            waiting = own.pending("bridge")[:4]
            lines = (q for each in waiting if each.proposed for q in each.proposed.lines)
            truth.allowed |= {(quote.text, quote.article_id) for quote in lines}
            own.approve("bridge", waiting) if rng.random() < 0.8 else own.reject("bridge", waiting)

    interleave([consumer, scheduler, editor, editor], random.Random(seed))
    last = stories.publish("bridge").revision
    published = [quote for each in store.revisions("bridge", 1, last) for quote in lines_of(each)]
    assert published and {(quote.text, quote.article_id) for quote in published} <= truth.allowed
    for quote in public_lines(stories):
        truth.check(quote)
    assert content(stories.show("bridge", proposed=True)) == content(build(records))
