import random
from dataclasses import replace
from datetime import date

from storysofar.engine.batch_timeline import file_all, summarise_all
from storysofar.engine.domain.day_digest import CandidateLine
from storysofar.engine.domain.excerpt import ArticleGist
from storysofar.engine.domain.settings import Settings
from storysofar.engine.domain.timeline_types import Quote
from storysofar.engine.grading.line_memory import LineMemory
from storysofar.engine.grading.story_subject import StorySubject
from storysofar.models import shipped
from tests.newsroom import arrivals, sample_records


def test_an_update_names_every_line_whose_measures_it_changes():
    story = summarise_all(file_all(arrivals(sample_records())), Settings(), shipped())
    digests, rng = list(story.digests.values()), random.Random(0)
    lines = [line for digest in digests for line in digest.shortlist[:2]]
    subject, held, partial = StorySubject(shipped().rarity), dict(story.digests), 0
    subject.update([], digests)
    for digest in rng.choices(digests, k=80):
        before = [subject.measures(line, ()) for line in lines]
        pairs = digest.subject
        new = replace(digest, subject=tuple(each for each in pairs if rng.random() < 0.95))
        terms = subject.update([held[digest.day]], [new])
        held[digest.day] = new
        (anew := StorySubject(shipped().rarity)).update([], held.values())
        for line, old in zip(lines, before, strict=True):
            assert subject.measures(line, ()) == anew.measures(line, ())
            if terms is not None and terms.isdisjoint(subject.terms_measured(line, ())):
                assert subject.measures(line, ()) == old
        partial += bool(terms)
    assert partial > 10


def test_a_day_is_told_of_a_change_though_its_measured_line_has_been_replaced():
    line = CandidateLine(Quote("A ferry sank.", "a", None, None, "2024-03-26"), "v1")
    memory, day = LineMemory(), date(2024, 3, 26)
    memory.note_terms(day, memory.of(day, line), ("ferri", "sank"))
    memory.of(day, replace(line, gist=ArticleGist("Another title")))
    assert memory.forget_subject({"crane"}) == set()
    assert memory.forget_subject({"ferri"}) == {day}
