"""Datelines, time stamps and labels in front of a sentence.

Cutting too much misquotes the sentence, so whatever is cut must be nothing but clutter. Every
repetition is bounded. Brackets and punctuation may be spaced or spelled as a tokeniser leaves them.
"""

import re

from storysofar.engine.english.prefiltered_patterns import PrefilteredPattern

OPEN, CLOSE = r"(?:[(\[]|-L[RS]B-) ?", r" ?(?:[)\]]|-R[RS]B-)"
MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
WEEKDAY = r"(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6}"
NAME = r"[A-Z][\w.'’-]{0,20}(?: [A-Z][\w.'’-]{0,20}){0,3}"
_DAY = rf"(?:{MONTH} \d\d?|\d\d? {MONTH})"
DATE = rf"(?:{WEEKDAY}(?: ?,)? )?{_DAY}(?: ?,)? \d{{4}}"
AGENCY = (
    r"(?:AP|AFP|UPI|PA|AAP|CP|CNN\w{0,9}|BBC|CBS|NBC|ABC|NPR|PTI|IANS|ANI|ANSA|EFE|TASS|IRNA|[Dd]pa"
    r"|DPA|Reuters?|REUTERS?|Thomson Reuters Foundation|Xinhua|Bloomberg|Yonhap|Kyodo|Interfax"
    r"|Bernama|BUSINESS WIRE|GLOBE NEWSWIRE|PRNewswire[\w-]{0,20}|[A-Z]\w{1,15} (?:News|Press))"
)

_DASH = r"(?: -{1,3} | ?(?:--|[–—]) ?)"
_CAPITAL = r"(?=[^a-z ,.;]|[a-z]{1,3}[ -]?[A-Z])"  # eBay and al-Shabab count
_ZONE = r"(?:GMT|UTC|BST|CES?T|IST|AE[SD]T|[ECMP][SD]?T|UK time)\b"
_TIME = rf"\d\d?[:.]\d\d(?: ?(?i:[ap]\.?m\b\.?)(?: {_ZONE})?| {_ZONE})"
_STAMP_WORDS = (
    r"(?:(?:(?i:last|first|updated?|posted|published|filed|modified)(?: at| on)?"
    rf"|{DATE}|{_DAY}|{WEEKDAY}|{OPEN}|[,:|]|--?) ?){{0,6}}"
)
_UPPER = "A-ZÀ-ÖØ-ÞĞİŁŞŠŽČ"
_REGION = rf"(?: ?, [{_UPPER}](?:[^\W\d]|[. '’-]){{1,25}}){{0,2}}"
_PLACE = rf"[{_UPPER}][{_UPPER}.'’/\\ -]{{2,40}}{_REGION}"
_TOWN = rf"[{_UPPER}][\w.'’-]{{1,20}}(?: (?:de |es )?[{_UPPER}][\w.'’-]{{1,20}}){{0,2}}{_REGION}"
_BYLINE = rf"By {NAME}(?: and {NAME})?"
_WHEN = rf"(?: ?, (?:{DATE}|{_DAY}))"
_TAG_DASH = r"(?: ?(?:-{1,3}|[–—_]) ?| ?: )"

_AGENCY_DATELINE = PrefilteredPattern(
    rf"(?:{_BYLINE} )?(?:{_PLACE} \| )?(?:{_STAMP_WORDS}{_TIME} )?"
    # An agency's full name before its initials is the subject of a sentence.
    rf"(?:(?:{_PLACE}|{_TOWN}(?<!Press)(?<!Presse)(?<!Network)(?<!Corporation)(?<!Agency)){_WHEN}?"
    rf"|{DATE}|{_DAY})?(?:\.? |--)?"
    rf"(?:{OPEN}{AGENCY}{CLOSE}|/{AGENCY}/\.?)(?:{_TAG_DASH}| ?(?=[A-Z\"“]|[a-z][A-Z]))"
    rf"|{_PLACE}{_WHEN}? {OPEN}[A-Z][\w ]{{1,25}}{CLOSE}{_DASH}(?=[^a-z]{{0,20}}[a-z])"
    rf"(?!.{{0,200}}{_DASH}[a-z]){_CAPITAL}",
    cues="(,[,-L,/",
)
# Tokenised text has lost its line breaks, so there a headline may come before the agency.
_GLUED_AGENCY = PrefilteredPattern(
    rf"{OPEN}(?:{AGENCY}{CLOSE}{_DASH}|[A-Z]{{2,5}}{CLOSE}{_DASH}(?!.{{0,200}}{_DASH})){_CAPITAL}",
    cues="(,[,-L",
)
_CLOCK = re.compile(r"[:.](?<=\d.)\d\d")
_STAMP = re.compile(
    rf"(?:{DATE}(?: ?[,;:|])? {_TIME}|{_TIME}(?: ?,)? {DATE}"
    rf"|(?:[Ll]ast updated|Updated|UPDATED)(?: ?:| at)? (?:{DATE}(?: ?,)? )?{_TIME}"
    rf"(?: ?, {DATE})?(?: \d\d:\d\d UK)?(?: Help)?)"
    rf"(?: (?!{_ZONE})(?=[^a-z ,.;])|$)"
)
# After one of these, a date and time are part of the sentence.
_LEADS_TO_A_TIME = re.compile(
    r"(?<!Posted )(?<!Published )\b(?i:on|at|by|of|from|until|since|about|around|was|were) $"
)
_BARE_DATELINE = re.compile(
    rf"(?:{_BYLINE} )?(?=[^,]{{4}}){_PLACE}(?P<dated>{_WHEN})?{_DASH}{_CAPITAL}"
)
_ANY_DASH = re.compile(_DASH)
_LABELS = re.compile(
    # With no date, capitals before a colon may be a speaker or a verdict ("FALSE:"), and stay.
    rf"(?:{_BYLINE}{_DASH}|{_PLACE}{_WHEN} ?: "
    rf"|, {DATE} |{_STAMP_WORDS}{_TIME}.{{0,60}}?(?:{CLOSE}(?: ?:)?| :) (?=[^a-z ,.;])"
    rf"|{_TIME} ?: |\d\d?[:.]?\d\d ?: (?=[A-Z`\"])"  # a live page's time of day
    r"|(?:NEW|UPDATE(?: \d)?|BREAKING|URGENT|FLASH) ?[:-] "
    r"|(?:\\?[*•·▪–—]|-{1,2}|['’]{2}) "
    r"){0,3}"
)
_DAY_LABEL = re.compile(rf"{_DAY}(?: ?, \d{{4}})?(?:{_DASH}| ?: )(?=[^a-z ,.;])")


def without_dateline(line: str, *, at_head: bool) -> str:
    """The line from where its sentence starts. `at_head` is for an article's first few lines."""
    if at_head:
        line = line[_end_of_marks(line) :]
    line = _after(_LABELS, line)
    if dateline := _AGENCY_DATELINE.match(line) or _bare_dateline(line):
        return _after(_LABELS, line[dateline.end() :])
    return line


def without_day_label(sentence: str) -> str:
    """The sentence less the date in front of it in a chronology, which a timeline shows anyway."""
    return _after(_DAY_LABEL, sentence)


def _after(pattern: re.Pattern[str], line: str) -> str:
    return line[found.end() :] if (found := pattern.match(line)) else line


def _end_of_marks(line: str) -> int:
    """Where the last stamp or agency tag ends, of those that may have a headline before them."""
    tokenised = line.endswith(" .") or "-LRB-" in line
    marks = list(_GLUED_AGENCY.finditer(line)) if tokenised else []
    # Few lines have a time, and the search for a stamp is slow.
    if _CLOCK.search(line):
        stamps = _STAMP.finditer(line)
        marks += (stamp for stamp in stamps if not _LEADS_TO_A_TIME.search(line, 0, stamp.start()))
    return max((mark.end() for mark in marks), default=0)


def _bare_dateline(line: str) -> re.Match[str] | None:
    """A dateline with no agency. A flash with its source, or an aside, can look like one."""
    if (found := _BARE_DATELINE.match(line)) and not found["dated"]:
        rest = line[found.end() :]
        if rest.isupper() or " " not in rest or _ANY_DASH.search(rest):
            return None
    return found
