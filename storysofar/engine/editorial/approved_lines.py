"""What readers get of a story under approval: the approved lines that have not been withdrawn."""

from dataclasses import replace
from datetime import date

from storysofar.engine.domain.day_digest import DayDigest, LogCandidate
from storysofar.engine.domain.timeline_types import Entry, line_id, moment_of
from storysofar.engine.editorial.available_lines import AvailableLines, DayLine
from storysofar.engine.selecting.draft import EngineDraft


def approved_entries(lines: AvailableLines, draft: EngineDraft) -> dict[date, Entry]:
    """Return the approved entries, in their articles' words, and those written or picked."""
    overrides, entries = draft.overrides, lines.current_entries(lines.verdicts.entries.values())
    for day in entries.keys() & draft.entries.keys():  # Importance needs no approval.
        entries[day] = replace(entries[day], importance=draft.entries[day].importance)
    for day, sentences in overrides.entries.items():
        approved = entries.get(day)
        if entry := draft.entries.get(day) or approved:
            opens_alike = approved and line_id(approved.sentences[0]) == line_id(sentences[0])
            headline = approved.headline if approved and opens_alike else None
            entries[day] = replace(entry, sentences=sentences, headline=headline)
    return {
        day: replace(entry, pinned=day in overrides.pinned)
        for day, entry in entries.items()
        if day not in overrides.hidden
    }


def approved_digests(lines: AvailableLines) -> dict[date, DayDigest]:
    """Digests with only the approved or pinned lines of their logs, for the days that have any."""
    digests, approved, pins = lines.digests, lines.verdicts.log_lines, lines.edits.pinned_lines
    logs: dict[date, list[LogCandidate]] = {}
    dropped: list[DayLine] = []  # approved, though no longer among their day's developments
    for day in {*approved, *digests}:
        wanted, logs[day] = {line_id(quote): quote for quote in approved.get(day, {}).values()}, []
        for each in digests[day].developments if day in digests else ():
            if lines.withdrawals.has_line(each):
                continue
            is_wanted = wanted.pop(id := line_id(each.quote), None) or id in pins
            if is_wanted and not lines.vetoes.is_hidden(each.quote):
                logs[day].append(each)
        dropped += [(day, quote) for quote in wanted.values()]
    for (day, _), quote in lines.current(dropped).items():
        logs[day].append(LogCandidate(quote, "", last=moment_of(quote)))
    return {
        day: replace(digests.get(day, DayDigest(day)), published=1, developments=tuple(log))
        for day, log in logs.items()
        if log
    }
