"""Whether a sentence reports, recalls or previews a day that it names, or names it in passing."""

import re
from datetime import date

from storysofar.engine.domain.excerpt import DayRole
from storysofar.engine.english.main_verb import main_verb

# No rule looks further back than this many characters.
_REACH = 80
# The day only bounds a period, or is a term of a contract or the base of a comparison.
_BEFORE_A_LIMIT = re.compile(
    r"""\b(?: until | till | through | by | before | after | beyond | from | between | than | as\ of
      | (?:quarter|year|half|months?|weeks?|days|period|season|fiscal\ \d+)
        \ (?:that\ |which\ )?(?:end(?:ed|ing|s)|to|beginning|starting) (?:\ on)?
      | (?:payable|(?<!a\ )(?<!new\ )record|matur\w+|dated|valid) (?:\ on)?
      | (?:from|between)\ [\w.]+(?:\ [\w.]+)?\ (?:to|and)
      | (?:from|than|against|compared\ (?:with|to))\ \D{0,12}[\d.,/-]+(?:\ [a-z]+){0,3}
    )\ (?:at\ least\ |early\ |late\ )?\Z""",
    re.VERBOSE,
)
_POSTPONED = re.compile(r"\b(?:postponed|adjourned|delayed|deferred|back|off)\b[^,]*\Z")
_AFTER_A_LIMIT = re.compile(r" (?:deadline|quarter)\b| ?['’]s (?:deadline|levels?|close|closing)\b")
# The day names an event: "Monday's quake", "the April 20 blast", "the vote of 3 May".
_BEFORE_A_NAME = re.compile(r"\b(?:the|an?|its|his|her|their|since|(?<!ning )(?<!night )of) \Z")
_POSSESSIVE = re.compile(r" ?['’]s\b")
_SIDE_CLAUSE = re.compile(
    r"\b(?:who|which|whose|whom|where|when|after|since|following|because|although|despite|before"
    r"|until|while)\b[^,;]*\Z"
)


def day_role(sentence: str, start: int, end: int, day: date, published: date) -> DayRole:
    """The role of `day`, which the sentence names between the offsets `start` and `end`."""
    before, after = sentence[max(start - _REACH, 0) : start].lower(), sentence[end:].lower()
    # Copy for the next day's paper reports that day in the past tense.
    ahead = (day - published).days > (main_verb(sentence).form == "past" and "will" not in before)
    names_an_event = _POSSESSIVE.match(after) or _BEFORE_A_NAME.search(before)
    as_at = before.endswith(" at ") and sentence[start].isalpha()
    limit = (as_at or _BEFORE_A_LIMIT.search(before)) and not _POSSESSIVE.match(after)
    if _AFTER_A_LIMIT.match(after) or (limit and not (ahead and _POSTPONED.search(before))):
        return "passing"
    if ahead:
        return "preview"
    return "recalled" if names_an_event or _SIDE_CLAUSE.search(before) else "event"
