"""Corrections and editors' notes, which tell of an article and not of the news.

They often repeat the very claim that they withdraw. Every repetition is bounded.
"""

import re

from storysofar.engine.english.prefiltered_patterns import PrefilteredPattern

# A note of several sentences is no longer than this. A longer paragraph has run on into the report.
LONGEST_NOTE = 800

_PIECE = r"(?:article|story|report|post|piece|column|review|op-ed|editorial|headline|item)"
_NOTE = PrefilteredPattern(
    rf"""(?: ^ | (?<=[.!?]\s) | (?<=[.!?]["”’)]\s) ) [\ \t(\[*•·—–-]{{0,6}}
    (?: (?: corrections?(?:\ (?:and|&)\ (?:clarification|amplification)s?)? | clarification
          | (?:editor['’]?s?['’]?|eds?\.?)\ ?note | note\ to\ (?:readers|editors)
          | for\ the\ record(?=:)
        ) (?:[\ ,(]{{1,3}}[\w.]{{1,9}}\ [\w.]{{1,9}},?(?:\ \d{{4}})?(?<=\d)[\w\ ,:.]{{0,20}}?\)?)?
          \ ?(?::|[—–]|-{{1,2}}\s|\n)
      | (?:(?:update|note|amended|corrected)[^:\n]{{0,30}}:\ )?
        (?: (?:in\ |because\ of\ an\ \w{{5,9}}\ error,\ |due\ to\ an\ \w{{5,9}}\ error,\ )?
            (?:an\ earlier|a\ previous|the\ (?:original|first)|(?:earlier|previous))
            \ versions?\ of\ (?:this\ (?:\w{{1,9}}\ )?|the\ (?=headline|article|story)){_PIECE}
          | (?:the\ [\w\ ]{{4,40}}\ (?:of|on|in|with)\ this|this)
            \ (?:[\w.]{{1,9}}\ ){{0,3}}?(?!report\ ){_PIECE}\ (?:ha(?:s|ve)\ been|was|were|is)
            \ (?:\w{{1,12}}\ )?
            (?:corrected|amended|updated|refiled|clarified|revised|changed|edited)
          | this\ {_PIECE}\ (?:originally|initially|incorrectly|previously|wrongly|corrects)
        )\b
    )""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
    cues="correct,clarifi,note,for the record,version,amended,updated,refiled,revised,originally,"
    "initially,previously,wrongly,changed,edited",
)
_OWNS_UP = re.compile(
    r"correct|clarif|amended|version|error|wrong|mistak|misstat|for the record", re.IGNORECASE
)
_REST_OF_PARAGRAPH = re.compile(r"\s{0,4}(?:[^\n]|\n(?=[a-z]))*+")


def note_spans(text: str) -> list[tuple[int, int]]:
    """Where each note starts and ends. A sentence that overlaps one is part of it."""
    spans = []
    for note in _NOTE.find_by_line(text):
        rest = _REST_OF_PARAGRAPH.match(text, note.end(), note.end() + LONGEST_NOTE)
        end = rest.end() if rest else note.end()
        runs_on = end - note.end() >= LONGEST_NOTE
        is_first, is_last = not text[: note.start()].strip(), not text[end:].strip()
        # A correction fills its paragraph, but news may follow any other note's first sentence.
        is_whole = bool(_OWNS_UP.search(text, note.start(), end))
        is_whole = is_whole and not (runs_on or (is_first and is_last))
        spans.append((note.start(), end if is_whole else note.end() + 2))
    return spans
