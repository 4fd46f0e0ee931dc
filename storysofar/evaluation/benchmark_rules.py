"""The papers' protocol: the settings that a method gets from a reference, and what is scored."""

from statistics import fmean

from storysofar.engine.domain.settings import MAX_SENTENCES, Settings
from storysofar.engine.domain.timeline_types import Timeline
from storysofar.evaluation.reference_readers import SentencesByDay


def settings_for(reference: SentencesByDay, base: Settings) -> Settings:
    """`base` with the reference's length and window, which is all that a method may see of it."""
    sentences = round(fmean(map(len, reference.values())))
    return base.with_options(
        dates=len(reference),
        sentences=min(max(sentences, 1), MAX_SENTENCES),
        start=min(reference),
        end=max(reference),
    )


def days_of(timeline: Timeline) -> SentencesByDay:
    return {entry.date: [quote.text for quote in entry.sentences] for entry in timeline.entries}
