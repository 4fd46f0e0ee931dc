"""The part of the publish step that works out a story's next log of alerts."""

import time
from datetime import UTC, datetime

from storysofar.engine.alerts.alert_logging import AlertLogUpdate, Circumstances
from storysofar.engine.domain.alert_types import AlertLog
from storysofar.engine.domain.timeline_types import Timeline
from storysofar.engine.editorial.edited_story import EditedStory
from storysofar.state.delivery_types import ALL_STORIES
from storysofar.state.store_protocol import Store, StoryHead


def next_alert_log(
    store: Store, head: StoryHead, story: EditedStory, last: Timeline, fresh: Timeline
) -> AlertLog | None:
    """The log to record with this ranking, or None if the stored one stays."""
    if not head.config:
        return None
    stored = store.alert_log(head.story)
    # A story that has had no article since it was imported has only a past.
    update = update_of(stored, head, story, last if head.news_at else fresh)
    update.check_lines()
    destinations = (store.destinations.get(name) or () for name in (head.story, ALL_STORIES))
    wanted = {each.when for found in destinations for each in found}
    is_filling = bool(head.filling and not head.filling.is_cut_short(time.time()))
    has_new_articles = (head.news_at or 0) > (head.ranked_at or 0)
    update.add_news(
        last, fresh, wanted, Circumstances(is_filling, head.generation, has_new_articles)
    )
    return None if (result := update.result()) is stored else result


def update_of(
    stored: AlertLog | None, head: StoryHead, story: EditedStory, last: Timeline
) -> AlertLogUpdate:
    """A story with no log, as after an upgrade, starts one from its last revision."""
    now = datetime.now(UTC).replace(microsecond=0)
    update = AlertLogUpdate(stored or AlertLog(number=head.alerts), head.story, story, now)
    if not stored:
        update.add_history(last)
    return update
