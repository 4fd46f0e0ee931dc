"""The papers' protocol: what a method is told of a reference, and the timelines that it makes."""

from statistics import fmean

from storysofar.engine.domain.settings import MAX_SENTENCES, Settings
from storysofar.engine.domain.timeline import Timeline
from storysofar.evaluation.references import Days


def settings_for(reference: Days, base: Settings) -> Settings:
    """`base` with the reference's length and window, which is all that a method may see of it."""
    sentences = round(fmean(map(len, reference.values())))
    return base.with_options(
        dates=len(reference),
        sentences=min(max(sentences, 1), MAX_SENTENCES),
        start=min(reference),
        end=max(reference),
    )


def days_of(timeline: Timeline) -> Days:
    return {entry.date: [quote.text for quote in entry.sentences] for entry in timeline.entries}
