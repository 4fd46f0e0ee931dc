"""Putting the proposals that wait in the order in which an editor should see them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from storysofar.engine.domain.proposal_types import Proposal
from storysofar.engine.editorial.edited_story import EditedStory

# Finding threads takes the encoder, so it is done for the lines of this many days, the newest.
THREADED_DAYS = 10


def in_order(story: EditedStory, waiting: Sequence[Proposal]) -> list[Proposal]:
    """Entries and key points by importance, and then log lines by thread, newest first."""
    days = sorted({each.date for each in waiting if each.kind == "line"})[-THREADED_DAYS:]
    logs = {day: story.draft.log(day).developments for day in days}
    threads = {(day, line.text): line.thread for day, log in logs.items() for line in log}
    points = {each.text: each for each in story.proposed_key_points.values()} if days else {}

    def marked(each: Proposal) -> Proposal:
        if each.kind == "entry" or not each.proposed:
            return each
        text = each.proposed.sentences[0].text
        return replace(each, key_point=text in points, thread=threads.get((each.date, text), ""))

    def importance(each: Proposal) -> tuple[float, date]:
        entry = each.proposed
        weighed = points[entry.sentences[0].text] if entry and each.key_point else entry
        return (weighed.importance or 0) if weighed else 0, each.date

    proposals = list(map(marked, waiting))
    by_thread: dict[str, list[Proposal]] = {}
    for each in proposals:
        if not each.is_main:
            by_thread.setdefault(each.thread or each.id, []).append(each)
    main = sorted((each for each in proposals if each.is_main), key=importance, reverse=True)
    return main + [each for thread in by_thread.values() for each in thread]
