"""Approval: listing what waits, carrying out verdicts, and turning it on and off."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date

from storysofar.consumers.editorial.erased_sentences import check_not_erased
from storysofar.consumers.editorial.validation import MAX_TEXT, check_seen, clean_text, logged
from storysofar.consumers.steps.publish import Publisher
from storysofar.consumers.stories.settings import last_revision, up_to_date
from storysofar.engine.domain.approvals import Proposal, VerdictResult
from storysofar.engine.domain.edits import Edit, Verdict
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.editorial.proposals import Proposals
from storysofar.engine.editorial.publication import Live
from storysofar.engine.editorial.verdicts import Decisions
from storysofar.state.store import Store


def proposals(store: Store, publisher: Publisher, story: str) -> list[Proposal]:
    """Entries, then lines, each the newest first. Rejected ones are among them."""
    with publisher.draft(story) as (_, draft):
        found = (
            list(Proposals(draft, Live(draft), rejected_too=True))
            if draft.settings.approval
            else []
        )
    waits = store.waits(story) if found else {}
    return [each if each.rejected else replace(each, since=waits.get(each.place)) for each in found]


def decide(
    store: Store,
    publisher: Publisher,
    story: str,
    verdict: Verdict,
    seen: Sequence[Proposal],
    reword: Mapping[str, str],
    by: str,
    *,
    force: bool = False,
) -> VerdictResult:
    """One write holds every verdict and their entry in the log."""
    words = {old: clean_text(new) for old, new in reword.items()}
    _check(seen, words)
    while True:
        with publisher.draft(story) as (head, draft):
            if not draft.settings.approval:
                raise InvalidSetting(f"{story!r} is not under approval, so nothing waits")
            check_not_erased(store, story, draft, words.values())
            decisions = Decisions(draft)
            skipped = [
                decisions.approve(each, words, head.generation, force=force)
                if verdict == "approve"
                else decisions.reject(each)
                for each in seen
            ]
        done = tuple(each for each, skip in zip(seen, skipped, strict=True) if not skip)
        days = {each.date for each in done}
        record = Edit(head.generation, verdict, _only(days), _summary(done, words))
        if not done or store.configure(
            head,
            up_to_date(head),
            restamp=False,
            log=logged(by, "made", record),
            approvals=list(decisions.changed.values()),
        ):
            return VerdictResult(done, tuple(filter(None, skipped)))


def switch(store: Store, publisher: Publisher, story: str, *, approval: bool) -> None:
    """Turning it on approves what the public has, in the same write."""
    while True:
        with publisher.draft(story, as_published=True) as (head, draft):
            if draft.settings.approval == approval:
                return
            decisions = Decisions(draft)
            if approval:
                decisions.keep(last_revision(store, head))
        config = up_to_date(head)
        config = replace(config, settings=replace(config.settings, approval=approval))
        if store.configure(head, config, restamp=False, approvals=[*decisions.changed.values()]):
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


def _only(days: set[date]) -> date | None:
    return next(iter(days)) if len(days) == 1 else None


def _summary(done: Iterable[Proposal], words: Mapping[str, str]) -> str:
    texts = (
        " / ".join(words.get(quote.text, quote.text) for quote in each.proposed.lines)
        if each.proposed
        else f"(taking down {'the entry' if each.kind == 'entry' else 'a line'} of {each.date})"
        for each in done
    )
    return " | ".join(dict.fromkeys(texts))[:MAX_TEXT]
