"""Whether the words around a date put it in the past or the future."""

import re
from typing import Literal

from storysofar.engine.english.dates.expression_types import DateExpression
from storysofar.engine.english.dates.scannable_text import ScannableText

# It is doubtful if the sentence looks ahead, but perhaps not to this date.
Tense = Literal["past", "future", "unmarked", "doubtful"]

_FUTURE_WORDS = """
    will ll wo won't shall should would due expect expected expects supposed scheduled slated
    planned plans planning upcoming forthcoming begins starts opens resumes expires takes meets goes
    payable effective matures maturing deadline postponed adjourned forecast
"""
_PAST_WORDS = """
    was were had did said told took came went began met made left fell rose won lost held saw gave
    got sent spoke wrote broke became led found struck shot sank flew fled paid sold bought
    brought fought caught drew threw knew kept ran withdrew since been
"""
_CUES: dict[str, Tense] = {
    **dict.fromkeys(_FUTURE_WORDS.split(), "future"),
    **dict.fromkeys(_PAST_WORDS.split(), "past"),
}
# Future only in front of "to": "is to meet", "is set to open".
_INFINITIVE_WORDS = """
    is are set going plan likely hope hopes aim aims intends prepares preparing poised
"""
_BEFORE_INFINITIVE = frozenset(_INFINITIVE_WORDS.split())
# Pairs of words that look ahead though neither does alone.
_FUTURE_PAIRS = frozenset({("to", "be"), ("set", "for"), ("take", "place"), ("delayed", "until")})
# These turn a future word into a comparison: "better than expected", "went ahead as planned".
_BEFORE_COMPARISON = frozenset({"than", "as"})
# After these, a word in "-ed" is a passive or an adjective, and says nothing of time.
_BEFORE_PARTICIPLE = frozenset({"be", "being", "is", "are", "the", "a", "an", "its", "their", "of"})
# Shorter words in "-ed" are mostly not verbs ("red", "bed").
_SHORTEST_REGULAR_PAST = len("died")
# After one of these and its verb group ("is now set to"), a "will" belongs to another clause.
_PRESENT = frozenset({"is", "are", "has", "have"})
_VERB_GROUP = 3
_BEFORE_EVENT = re.compile(r"\b(?:after|following|from|by|into)\s+the\s+\Z")
_ENDS_LABEL = re.compile(r"\s*(?:-+\s|:)")
_BEFORE_LIMIT = re.compile(
    r"\b(?:until|till|through|(?:(?<!dates )(?<!dated )back|forward|postponed|delayed|deferred"
    r"|extended|moved)\s+to|rescheduled\s+(?:to|for))\s+(?:at\s+least\s+)?\Z"
)
_BEFORE_DEADLINE = re.compile(r"\bby\s+\Z")
# These set a limit, which lies ahead even in the past tense. Other verbs tell how long it took.
_SETS_A_LIMIT = frozenset(
    """
    remanded held detained jailed bailed adjourned extended postponed delayed deferred rescheduled
    pushed put moved brought suspended closed shut cancelled canceled banned barred grounded halted
    imposed ordered declared issued given gave granted frozen froze
    """.split()  # noqa: SIM905
)
_NEGATIONS = frozenset({"not", "t", "never"})
_WORD = re.compile(r"won't|[a-z]+")


def tense_of(expression: DateExpression, prose: ScannableText) -> Tense:
    """The tense around a weekday or a day of the month. A limit ("until Friday") is future."""
    return "future" if _is_limit(expression, prose) else _tense_of_verb(expression, prose)


def _is_limit(expression: DateExpression, prose: ScannableText) -> bool:
    start = expression.start
    if not prose.follows(_BEFORE_LIMIT, start):
        return False
    before = _WORD.findall(prose.lower, prose.sentence_start(start), start)
    if _tense_of_verb(expression, prose) != "past":
        return True
    return not _SETS_A_LIMIT.isdisjoint(before) and _NEGATIONS.isdisjoint(before)


def _tense_of_verb(expression: DateExpression, prose: ScannableText) -> Tense:
    """The tense of the nearest cue before the date in its sentence, or failing that, after it."""
    start, end = expression.start, expression.end
    before = _WORD.findall(prose.lower, prose.sentence_start(start), start)
    for index in reversed(range(len(before))):
        if tense := _cue(before, index):
            return tense
    after = _WORD.findall(prose.lower, end, prose.sentence_end(end))
    for index in range(len(after)):
        if tense := _cue(after, index):
            in_another_clause = not _PRESENT.isdisjoint(after[: max(index - _VERB_GROUP, 0)])
            return "unmarked" if tense == "future" and in_another_clause else tense
    return "unmarked"


def tense_of_date(expression: DateExpression, prose: ScannableText) -> Tense:
    """The tense around a calendar date. One that names an event or is a label is never future."""
    tense, start = _tense_of_verb(expression, prose), expression.start
    if tense != "future":
        may_be_ahead = _is_limit(expression, prose) or prose.follows(_BEFORE_DEADLINE, start)
        return "doubtful" if may_be_ahead else tense
    if start == prose.sentence_start(start) and prose.precedes(_ENDS_LABEL, expression.end):
        return "unmarked"
    return "doubtful" if prose.follows(_BEFORE_EVENT, start) else tense


def _cue(words: list[str], index: int) -> Tense | None:
    """The tense that the word at `index` signals, if any."""
    word = words[index]
    previous = words[index - 1] if index else ""
    if (word == "to" and previous in _BEFORE_INFINITIVE) or (previous, word) in _FUTURE_PAIRS:
        return "future"
    tense = _CUES.get(word)
    if tense == "future":
        because = word == "due" and _means_because(words[index + 1 : index + 3])
        return None if because or previous in _BEFORE_COMPARISON else tense
    if previous in _BEFORE_PARTICIPLE:
        return None
    if len(word) >= _SHORTEST_REGULAR_PAST and word.endswith("ed") and not word.endswith("eed"):
        return "past"
    return tense


def _means_because(after_due: list[str]) -> bool:
    return after_due in (["to", "the"], ["to", "a"], ["to", "an"])
