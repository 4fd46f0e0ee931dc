"""Making and undoing edits, each logged in the same write that saves it."""

from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import get_args

from storysofar.consumers.editorial.erased_sentences import check_not_erased
from storysofar.consumers.editorial.post_times import time_of_post
from storysofar.consumers.editorial.validation import check_seen, clean_text, logged
from storysofar.consumers.steps.publish import Publisher
from storysofar.consumers.stories.settings import (
    existing,
    last_revision,
    settings_of,
    up_to_date,
)
from storysofar.engine.domain.article import fingerprint, iso
from storysofar.engine.domain.edits import Credit, Edit, EditHistory, Kind, LogEntry
from storysofar.engine.domain.errors import Conflict, InvalidSetting, NotFound
from storysofar.engine.domain.settings import parse_day
from storysofar.engine.domain.timeline import Entry, Timeline, entries_by_day, recast
from storysofar.engine.editorial.credits import (
    check_unchanged,
    closest_first,
    credits_of,
    find_line,
    line_behind,
    lost_entry,
    picked,
    publishable,
    still_standing,
)
from storysofar.engine.editorial.edit_notes import Notes, ban_note
from storysofar.engine.selecting.draft import EngineDraft
from storysofar.state.store import Store, StoryHead

# Edits travel with the story's settings, which every step reads.
MAX_EDITS = 500
# Each has that limit to itself, so that a long live blog never stands in the way of a ban.
_COUNTED_APART = {
    "post": "posts",
    "key-point": "pinned key points",
    "reword-line": "reworded lines",
    "ban-sentence": "banned sentences",
}
# Each rewording of a banned sentence needs a ban of its own.
MAX_BANS = 5_000
_NOT_VERDICTS = "; a verdict is not undone, but its line can be reworded, hidden or banned"
# The same post within this long is one post, sent twice.
TWICE = timedelta(seconds=10)


@dataclass(frozen=True, slots=True)
class EditRequest:
    """An edit as it is asked for. `Stories.edit` says what each part means."""

    kind: Kind
    day: date | str | None = None
    text: str = ""
    article_id: str | None = None
    at: datetime | str | None = None
    replaces: str = ""
    seen: Entry | None = None
    force: bool = False


def edit_history(
    store: Store, publisher: Publisher, story: str, last: int | None = None
) -> EditHistory:
    with publisher.draft(story) as (head, draft):
        notes = Notes(draft, last_revision(store, head))
        edits = [*draft.settings.edits, *_fallen_rewordings(draft, notes)]
        warnings = {edit: warning for edit in edits if (warning := notes.warning(edit))}
        retracted = (edit for edit in edits if "retracted" in draft.edits.doubts(edit).values())
        return EditHistory(
            tuple(replace(e, note=warnings.get(e) or notes.why_not_shown(e)) for e in edits),
            tuple(edit.id for edit in retracted if edit.is_typed),
            tuple(store.log(story, last)),
            tuple(dict.fromkeys(edit.id for edit in warnings)),
        )


def with_note(store: Store, publisher: Publisher, story: str, edit: Edit) -> Edit:
    with publisher.draft(story) as (head, draft):
        notes = Notes(draft, last_revision(store, head))
        held = (each for each in draft.settings.edits if each.id == edit.id)
        noted = (replace(e, note=notes.warning(e) or notes.why_not_shown(e)) for e in held)
        return edit if edit.note else next(noted, edit)


def _fallen_rewordings(draft: EngineDraft, notes: Notes) -> list[Edit]:
    """Those that were made with an approval, and have since come down. They have its id."""
    made = (edit for each in draft.story.approved.values() for edit in each.reworded)
    return list(filter(notes.warning, made))


def make_edit(store: Store, publisher: Publisher, story: str, asked: EditRequest, by: str) -> Edit:
    """An edit that is in force already is returned, and not made again."""
    checked = _checked(asked)
    if checked.kind == "reword-line":
        _keep_line_in_place(store, publisher, story, checked, asked, by)
    while True:
        with publisher.draft(story) as (head, draft):
            check_not_erased(store, story, draft, [checked.text])
            published, edit = last_revision(store, head), replace(checked, id=head.generation)
            if edit.kind == "post":
                edit = replace(edit, at=time_of_post(asked.at, draft.settings, published))
            if edit.kind in ("ban-sentence", "key-point") and (line := find_line(draft, edit.text)):
                pinned = edit.kind == "key-point" and not line.edited
                edit = replace(edit, text=line.text, credits=(recast(line, Credit),) * pinned)
            if twin := _in_force(draft, edit, asked):
                return twin
            edit, note = (
                _grounded(store, head, draft, published, edit, asked),
                ban_note(draft, edit),
            )
        what = _COUNTED_APART.get(edit.kind, "edits")
        held = [_COUNTED_APART.get(each.kind, "edits") for each in settings_of(head).edits]
        if held.count(what) >= (most := MAX_BANS if edit.kind == "ban-sentence" else MAX_EDITS):
            raise InvalidSetting(f"{story!r} has {most:,} {what} in force; undo some first")
        if _save(store, head, logged(by, "made", edit)):
            return replace(edit, note=note)


def _keep_line_in_place(
    store: Store, publisher: Publisher, story: str, edit: Edit, asked: EditRequest, by: str
) -> None:
    """Its new words would be lost if its entry has changed. `force` puts the old entry back."""
    while True:
        with publisher.draft(story) as (head, draft):
            if not (entry := lost_entry(draft, edit.replaces, asked.seen)):
                return
            if not asked.force:
                shown = _shown(draft, draft.timeline(), entry.date)
                now = " ".join(quote.text for each in shown[-1:] for quote in each.sentences)
                raise Conflict(f"the entry for {entry.date} does not have that line now", now)
            check_not_erased(store, story, draft, [edit.text])
            pick = Edit(head.generation, "pick", entry.date, draft.edits.original(edit.replaces))
            quoted = publishable(draft, entry, pick.text)
            credits = still_standing(draft, pick, quoted, force=True)
            pick = replace(pick, credits=tuple(_versioned(store, head, draft, c) for c in credits))
        if _save(store, head, logged(by, "made", pick)):
            return


def undo_edit(store: Store, publisher: Publisher, story: str, edit_id: int, by: str) -> Edit:
    while True:
        head = existing(store, story)
        edit = next((edit for edit in settings_of(head).edits if edit.id == edit_id), None)
        if edit is None:
            return _discard_rewordings(store, publisher, story, edit_id, by)
        if _save(store, head, logged(by, "undone", edit)):
            return edit


def _discard_rewordings(store: Store, publisher: Publisher, story: str, id: int, by: str) -> Edit:
    """Those of one approval that have come down."""
    while True:
        with publisher.draft(story) as (head, draft):
            fallen = _fallen_rewordings(draft, Notes(draft, Timeline()))
            if not (gone := [edit for edit in fallen if edit.id == id]):
                hint = _NOT_VERDICTS if draft.settings.approval else ""
                raise NotFound(f"{story!r} has no edit {id} in force{hint}")
            days = [
                replace(each, reworded=kept)
                for each in draft.story.approved.values()
                if (kept := tuple(e for e in each.reworded if e not in gone)) != each.reworded
            ]
        entry = logged(by, "undone", gone[0])
        if store.configure(head, up_to_date(head), restamp=False, log=entry, approvals=days):
            return gone[0]


def _save(store: Store, head: StoryHead, entry: LogEntry) -> bool:
    config = up_to_date(head)
    others = tuple(edit for edit in config.settings.edits if edit.id != entry.edit.id)
    edits = (*others, entry.edit) if entry.action == "made" else others
    settings = replace(config.settings, edits=edits)
    # Days that can no longer be summarised keep their digests, and publishing applies the ban.
    restamp = not settings.summarises_like(config.settings) and not head.texts_dropped
    return store.configure(head, replace(config, settings=settings), restamp=restamp, log=entry)


def _checked(asked: EditRequest) -> Edit:
    kind, day = asked.kind, parse_day(asked.day)
    text, replaces = clean_text(asked.text), clean_text(asked.replaces)
    if kind not in get_args(Kind):
        raise InvalidSetting(f"unknown edit {kind!r}; choose from {', '.join(get_args(Kind))}")
    needs = {
        "a day": kind in ("pin", "hide", "write", "reword", "pick"),
        "a text": kind not in ("pin", "hide"),
        "the line that it replaces": kind == "reword-line",
    }
    if [bool(day), bool(text), bool(replaces) and kind != "pick"] != list(needs.values()):
        raise InvalidSetting(f"{kind} takes {' and '.join(filter(needs.get, needs))}")
    if asked.seen:
        check_seen(asked.seen, asked.seen.date if kind == "reword-line" else day)
    return Edit(0, kind, day, text, replaces=replaces)


def _in_force(draft: EngineDraft, edit: Edit, asked: EditRequest) -> Edit | None:
    """The same edit, if nothing has overruled it or cast doubt on it since."""
    original = draft.edits.original(edit.replaces)

    def is_rival(other: Edit) -> bool:
        if edit.day:
            return other.day == edit.day
        alike = other.replaces == original if edit.replaces else other.text == edit.text
        return other.kind == edit.kind and alike

    last = next(filter(is_rival, reversed(draft.edits.edits)), None)
    if not last or (last.kind, last.text) != (edit.kind, edit.text) or draft.edits.doubts(last):
        return None
    if last.at and edit.at:
        apart = abs(datetime.fromisoformat(edit.at) - datetime.fromisoformat(last.at))
        if apart > (timedelta() if asked.at else TWICE):
            return None
    credited = [each.article_id for each in last.credits]
    if asked.article_id:
        return last if asked.article_id in credited else None
    return None if credited and edit.kind in ("write", "post") else last


def _grounded(
    store: Store,
    head: StoryHead,
    draft: EngineDraft,
    published: Timeline,
    edit: Edit,
    asked: EditRequest,
) -> Edit:
    """With what it rests on, or `Conflict` if that is not what its editor saw."""
    if edit.kind == "reword-line":
        return replace(edit, replaces=line_behind(draft, edit.replaces, force=asked.force))
    credits = list(edit.credits)
    if edit.sets_entry and (day := edit.day):
        shown = _shown(draft, published, day)
        if asked.seen and not asked.force:
            check_unchanged(draft, edit, asked.seen, shown)
        seen = asked.seen or next(iter(shown), Entry(day, ()))
        if edit.kind == "pick":
            credits = list(picked(draft, edit, asked.article_id, seen))
        elif edit.kind == "reword" and not asked.article_id:
            if not seen.sentences:
                raise NotFound(
                    f"{head.story!r} has no entry for {day} to reword; write one instead"
                )
            credits = closest_first(credits_of(draft, seen), edit.text)
        credits = still_standing(draft, edit, credits, force=asked.force)
    if asked.article_id and edit.is_typed:
        credits = [Credit("", asked.article_id, None, None, "")]
    grounded = tuple(_versioned(store, head, draft, credit) for credit in credits)
    return replace(edit, credits=grounded, replaces="")


def _shown(draft: EngineDraft, published: Timeline, day: date) -> list[Entry]:
    if written := draft.edits.written.get(day):
        return [draft.edits.worded_entry(Entry(day, draft.edits.quotes(written)))]
    shown = [live] if (live := entries_by_day(published).get(day)) else []
    if draft.settings.approval and day in draft.entries:
        shown.append(draft.edits.worded_entry(draft.entries[day]))
    return shown


def _versioned(store: Store, head: StoryHead, draft: EngineDraft, credit: Credit) -> Credit:
    article = store.articles(head.story, [credit.article_id])[0].versions.current
    if article is None and not credit.published:
        raise NotFound(f"{head.story!r} has no article {credit.article_id!r} to credit")
    if article is None or credit.version or (credit.text and draft.check([credit])):
        return credit
    if not credit.text:
        credit = Credit("", article.id, article.source, article.url, iso(article.published))
    return replace(credit, version=fingerprint(article))
