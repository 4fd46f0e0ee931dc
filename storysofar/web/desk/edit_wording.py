"""Each kind of decision in an editor's words."""

from storysofar.engine.domain.edit_types import Edit, Kind, OtherKind
from storysofar.formats.display_text import day_name

_WORDING: dict[Kind | OtherKind, str] = {
    "pin": "Pinned {day}",
    "hide": "Hid {day}",
    "write": "Wrote the entry for {day}",
    "reword": "Reworded the entry for {day}",
    "pick": "Chose a sentence for {day}",
    "reword-line": "Reworded a line",
    "ban-sentence": "Banned a sentence",
    "ban-source": "Banned an outlet",
    "post": "Posted",
    "key-point": "Pinned a key point",
    "note": "Changed a date note to {day}",
    "approve": "Approved",
    "reject": "Rejected",
    "approval-on": "Turned approval on",
    "approval-off": "Turned approval off",
    "undo": "Undid a change",
}


def describe(edit: Edit) -> str:
    if edit.kind == "note" and not edit.day:
        return "Dropped a date note"
    return _WORDING[edit.kind].format(day=day_name(edit.day) if edit.day else "a day")
