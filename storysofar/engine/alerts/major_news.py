"""Whether a line tells a major development that subscribers have not had.

The thresholds are measured in docs/contributors/quality.md.
"""

import math
from collections.abc import Sequence
from typing import Literal

from storysofar.engine.alerts.shown_lines import ShownLine, candidate_for
from storysofar.engine.domain.alert_types import LoggedLine
from storysofar.engine.domain.timeline_types import Quote, moment_of
from storysofar.engine.editorial.edited_story import EditedStory
from storysofar.engine.language import cosine
from storysofar.engine.similarity.copy_detection import CopyIndex, copy_keys
from storysofar.engine.similarity.thread_grouping import LIKELY, POSSIBLE

# A line is major if the reader gives it this chance of telling a development, less a little for
# any doubt that it is of the story. That is known at once, whereas importance grows with copies.
DEVELOPMENT = 0.83
# So is any line of this importance, such as a widely reported toll or one that an editor pins.
IMPORTANCE = 0.9
# A line is compared with this many of the latest alerts, if they are this few days from it.
COMPARED, COMPARED_DAYS = 30, 7
# A line that sounds this surely later than another on its question is the next step, such as the
# verdict after the hearing. On the same day, it must also be this unlikely to repeat the other.
SURELY_LATER, UNLIKELY_REPEAT = 0.9, 0.2
# A line that may conflict with an alert overtakes it, if that is this much likelier than a repeat.
CONFLICT_ODDS = 5
# A line that may update another is taken to repeat it instead, if the chance of that is this high.
RATHER_REPEATS = 0.4
# The pair model misses many rewordings of one day's leads. Their terms and topics give them away,
# unless it rules a repeat out.
NEAR_WORDS, NEAR_TOPIC, RULED_OUT = 0.2, 0.55, 0.02

Novelty = Literal["new", "repeats", "overtakes"]


def is_major(story: EditedStory, line: ShownLine, earlier: Sequence[LoggedLine]) -> bool:
    """Whether to raise an alert for the line, given the `earlier` major ones.

    Whatever overtakes an alert is major too, so no subscriber is left with a claim that is denied.
    """
    if line.kind == "latest":
        return False
    is_important = _is_important(story, line)
    if not (is_important or line.kind == "key-point"):
        return False
    found = (_novelty(story, line, each) for each in reversed(earlier[-COMPARED:]))
    # The latest alert on the question decides, since a claim may be denied and then confirmed.
    novelty = next((each for each in found if each != "new"), "new")
    return novelty == "overtakes" or (is_important and novelty == "new")


def _is_important(story: EditedStory, line: ShownLine) -> bool:
    if line.importance is None or line.importance >= IMPORTANCE:
        return True
    if not (candidate := candidate_for(story, line.day, line.quote)):
        return False
    grader = story.draft.grader
    answer = grader.sheet.about(line.day, candidate.quote) if grader.sheet else None
    if answer and answer.grade != 2:  # Language models give that grade too freely to go by.
        return answer.grade == 3
    development = grader.read(line.day, candidate).development
    return development * math.sqrt(grader.on_story(line.day, candidate)) >= DEVELOPMENT


def _novelty(story: EditedStory, line: ShownLine, alerted: LoggedLine) -> Novelty:
    old, new, days_apart = alerted.quote, line.quote, abs((line.day - alerted.day).days)
    if not old or days_apart > COMPARED_DAYS:
        return "new"
    copies = CopyIndex[None]()
    copies.add(copy_keys(old.text), None)
    if copy_keys(new.text) in copies:
        return "repeats"
    if new.article_id and (old.article_id, old.updated) == (new.article_id, new.updated):
        return "new" if line.is_pinned else "repeats"
    grader, may_follow = story.draft.grader, not _is_earlier(new, old)
    related, repeats, conflicts, newer, _ = grader.relation(old, new)
    sounds_like_an_update = min(conflicts, newer) >= LIKELY and repeats < RATHER_REPEATS
    if may_follow and (
        conflicts >= max(POSSIBLE, CONFLICT_ODDS * repeats) or sounds_like_an_update
    ):
        return "overtakes"
    if repeats >= (LIKELY if days_apart > 1 else POSSIBLE):
        return "repeats"
    is_next_step = (
        may_follow and newer >= SURELY_LATER and (days_apart or repeats < UNLIKELY_REPEAT)
    )
    if days_apart > 1 or is_next_step or line.is_pinned:
        return "new"
    first, second = grader.pairs.topics([old.text, new.text])
    is_near = cosine(old.text, new.text) >= NEAR_WORDS and first @ second >= NEAR_TOPIC
    return "repeats" if related >= LIKELY or (is_near and repeats >= RULED_OUT) else "new"


def _is_earlier(quote: Quote, other: Quote) -> bool:
    """An entry that an editor wrote has no time, and is earlier than nothing."""
    return bool(quote.published and other.published) and moment_of(quote) < moment_of(other)
