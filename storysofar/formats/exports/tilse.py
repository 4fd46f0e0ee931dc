"""The plain format of the research tools: a date, its sentences, a line of dashes."""

from storysofar.engine.domain.timeline_types import Timeline
from storysofar.formats.display_text import printable


def write(timeline: Timeline) -> str:
    lines = []
    for entry in timeline.entries:
        sentences = (printable(quote.text) for quote in entry.sentences)
        lines += [entry.date.isoformat(), *sentences, "-" * 32]
    return "".join(f"{line}\n" for line in lines)
