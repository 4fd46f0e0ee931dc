"""Approval: listing what waits, carrying out verdicts, and turning it on and off."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from storysofar.consumers.editorial.edit_requests import check_seen, clean_text, signed
from storysofar.consumers.editorial.erased_sentence_guard import check_not_erased
from storysofar.consumers.editorial.record_decisions import record
from storysofar.consumers.steps.publish import Publisher
from storysofar.consumers.stories.story_management import last_revision, up_to_date
from storysofar.engine.domain.decision_log import Decision
from storysofar.engine.domain.edit_types import Edit
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.domain.proposal_types import Proposal, VerdictResult
from storysofar.engine.editorial.approve_or_reject import VerdictBatch, approve_published
from storysofar.engine.editorial.pending_proposals import rejected_proposals, waiting_proposals
from storysofar.engine.editorial.proposal_order import in_order
from storysofar.state.store_protocol import Store


def proposals(
    store: Store, publisher: Publisher, story: str, *, rejected: bool = False
) -> list[Proposal]:
    """Return the waiting proposals, most important first, or the rejected ones."""
    with publisher.edited(story) as (_, edited):
        if rejected:
            return rejected_proposals(edited)
        waiting = in_order(edited, waiting_proposals(edited))
    since = store.waits(story) if waiting else {}
    return [replace(each, since=since.get(each.place)) for each in waiting]


def decide(
    store: Store,
    publisher: Publisher,
    story: str,
    verdict: Literal["approve", "reject"],
    seen: Sequence[Proposal],
    reword: Mapping[str, str],
    by: str,
    *,
    force: bool = False,
) -> VerdictResult:
    """Record one decision for all the proposals, after an edit for each line that is reworded."""
    words = {old: clean_text(new) for old, new in reword.items()}
    _check(seen, words)
    while True:
        with publisher.edited(story) as (head, edited):
            if not edited.settings.approval:
                raise InvalidSetting(f"{story!r} is not under approval, so nothing waits")
            check_not_erased(store, story, edited, words.values())
            batch = VerdictBatch(edited)
            skipped = [
                batch.approve(each, words, force=force)
                if verdict == "approve"
                else batch.reject(each)
                for each in seen
            ]
        done = tuple(each for each, skip in zip(seen, skipped, strict=True) if not skip)
        days = {each.date for each in done}
        id = head.generation + len(batch.rewordings)
        decisions = [
            Decision(*signed(by), Edit(number, "reword-line", text=new, replaces=old), part_of=id)
            for number, (old, new) in enumerate(batch.rewordings.items(), start=head.generation)
        ]
        edit = Edit(id, verdict, days.pop() if len(days) == 1 else None)
        decisions.append(Decision(*signed(by), edit, tuple(batch.approved), tuple(batch.rejected)))
        if not done or record(store, head, edited.log, decisions):
            return VerdictResult(done, tuple(filter(None, skipped)))


def switch(store: Store, publisher: Publisher, story: str, *, approval: bool, by: str = "") -> None:
    """Turn approval on or off. Turning it on approves what readers have, in the same write."""
    while True:
        with publisher.edited(story, as_published=True) as (head, edited):
            if edited.settings.approval == approval:
                return
            kept = tuple(approve_published(edited, last_revision(store, head))) if approval else ()
        edit = Edit(head.generation, "approval-on" if approval else "approval-off")
        config = up_to_date(head)
        config = replace(config, settings=replace(config.settings, approval=approval))
        if record(store, head, edited.log, [Decision(*signed(by), edit, kept)], config):
            return


def _check(seen: Iterable[Proposal], words: Mapping[str, str]) -> None:
    lines = set()
    for each in seen:
        for entry in filter(None, (each.proposed, each.live)):
            check_seen(entry, each.date)
            if not entry.sentences or (each.kind == "line" and len(entry.lines) > 1):
                raise InvalidSetting(f"proposal {each.id!r} is not as it was given")
        shown = [quote for entry in (each.proposed, each.live) if entry for quote in entry.lines]
        if len(each.originals) not in (0, len(shown)):
            raise InvalidSetting(f"proposal {each.id!r} is not as it was given")
        lines |= {quote.text for quote in (each.proposed.lines if each.proposed else ())}
    if unknown := sorted(words.keys() - lines):
        raise InvalidSetting(f"no line to approve reads {unknown[0][:80]!r}; give it whole")
