"""Adding decisions to a story's log, and undoing them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from storysofar.consumers.editorial.edit_requests import signed
from storysofar.consumers.steps.publish import Publisher
from storysofar.consumers.stories.story_management import up_to_date
from storysofar.engine.domain.decision_log import Decision, DecisionLog
from storysofar.engine.domain.edit_types import Edit
from storysofar.engine.domain.errors import InvalidSetting, NotFound
from storysofar.engine.editorial.edit_history import history_entry
from storysofar.state.store_protocol import Store, StoryConfig, StoryHead

# Every ranking applies all the edits in force, so their number is limited. Sentence bans get a
# higher limit, because each differently worded report needs a ban of its own.
MAX_EDITS, MAX_BANS = 500, 5_000
# Each of these kinds has its own limit, so that many posts never prevent a ban.
_COUNTED_APART = {
    "post": "posts",
    "key-point": "pinned key points",
    "reword-line": "reworded lines",
    "note": "date notes",
    "ban-sentence": "banned sentences",
}


def record(
    store: Store,
    head: StoryHead,
    log: DecisionLog,
    decisions: Sequence[Decision],
    config: StoryConfig | None = None,
) -> bool:
    """Append decisions numbered from `head.generation`, and save any new `config` with them.

    False if the story's config or log has changed since `head`, and they must be made again.
    """
    old, longer = config or up_to_date(head), log.extended(decisions)
    before, after = _counts(log), _counts(longer)
    for what in after - before:
        if after[what] > (most := MAX_BANS if what == "banned sentences" else MAX_EDITS):
            raise InvalidSetting(f"{head.story!r} has {most:,} {what} in force; undo some first")
    # Days that can no longer be summarised keep their digests, and publishing applies the ban.
    restamp = longer.bans != log.bans and not head.texts_dropped
    decisions = [replace(d, approved=tuple(map(longer.as_seen_now, d.approved))) for d in decisions]
    return store.configure(head, old.with_log(longer), restamp=restamp, decisions=decisions)


def undo_edit(store: Store, publisher: Publisher, story: str, id: int, by: str) -> Edit:
    """Take back an edit, a verdict or an undo. Returns the edit or verdict that it concerns."""
    while True:
        with publisher.edited(story) as (head, edited):
            log = edited.log
        if not (target := log.by_id.get(id)) or not log.can_undo(target):
            raise NotFound(
                f"{story!r} has no edit {id} in force that can be undone; see `storysofar edit log`"
            )
        undo = Decision(*signed(by), Edit(head.generation, "undo"), undoes=id)
        if record(store, head, log, [undo]):
            return history_entry(log, target).edit


def _counts(log: DecisionLog) -> Counter[str]:
    return Counter(_COUNTED_APART.get(edit.kind, "edits") for edit in log.standalone_edits)
