"""Finding the other reports in a line's thread, which a ban of that line would leave up."""

import heapq

from storysofar.engine.domain.timeline_types import Quote, moment_of, reported_at
from storysofar.engine.editorial.edited_story import EditedStory
from storysofar.engine.language import cosine
from storysofar.engine.similarity.ban_matching import is_among
from storysofar.engine.similarity.thread_grouping import LIKELY

# Encoding is slow, so the line is compared with this many, the nearest in words, and threads are
# taken from the logs of this many days.
COMPARED, LOGS = 60, 2
# A line that is this near in words is listed whatever it means, as under a method with no threads.
NEAR_WORDING = 0.75


def rest_of_thread(story: EditedStory, shown: str) -> list[Quote]:
    """The reports on the same question as a line, newest first, less the line's own copies."""
    text, relation = story.edits.original(shown), story.draft.grader.pairs.relation
    quotes = {each.text: each for day in sorted(story.digests) for each in story.lines.choices(day)}
    related = [
        other
        for other in heapq.nlargest(COMPARED, quotes, key=lambda other: cosine(text, other))
        if cosine(text, other) >= NEAR_WORDING or relation(text, other).related >= LIKELY
    ]
    members = set(related)
    for day in [*dict.fromkeys(reported_at(quotes[each]).date() for each in related)][:LOGS]:
        lines = story.draft.log(day).developments
        log = {story.edits.original(each.text): each.thread for each in lines}
        threads = {log[each] for each in related if each in log}
        members |= {each for each in log if log[each] in threads}
    rest = (each for each in quotes if each in members and not is_among(each, frozenset([text])))
    return sorted(map(quotes.__getitem__, rest), key=moment_of, reverse=True)
