"""Headlines and captions that were run into an article's lead, with no line break or full stop.

The giveaway is that a lead restates its headline: a capital starts in mid-sentence, and the words
on both sides of it are much the same.
"""

import re

from storysofar.engine.english.content_words import STOP_WORDS, terms

SHORTEST_HEADLINE, SHORTEST_LEAD = 4, 9  # in words
# Any long sentence repeats a word or two, so a join further in than this is chance.
LONGEST_HEADLINE = 30
SHARED_TERMS = 2
# A lead's verb comes within this many words of its start.
SUBJECT_WORDS = 12
# No single sentence of this many words says as many things twice.
RESTATED_TERMS = 4

_OPENERS = frozenset(("The", "A", "An", "At", "In", "As", "After", "More", "There", "Some"))
# A name after one of these is more often part of the same sentence.
_BEFORE_A_NAME = re.compile(
    r"[a-z]+(?:ed|ing|man|woman|ist|ern|ian)|leader|minister|president|chief|executive|giant|capital"
    r"|city|town|star|singer|doctor|physician|lawyer|attorney|judge|general|former|late|new|top|met"
)
_VERB = re.compile(r"has|have|had|is|are|was|were|will|said|says?|took|began|[a-z]{3,}ed")


def without_headline(line: str) -> str:
    """The lead alone, or "" if the line repeats itself and the place to cut cannot be found."""
    words = line.split()
    places = range(SHORTEST_HEADLINE, min(len(words) - SHORTEST_LEAD, LONGEST_HEADLINE) + 1)
    capitals = [index for index in places if words[index][0].isupper()]
    evidence, lead_start = max(
        ((_evidence(words, index), index) for index in capitals), default=(0, 0)
    )
    if evidence >= SHARED_TERMS:
        line = " ".join(words[lead_start:])
    stems = terms(line)
    return "" if len(stems) - len(set(stems)) >= RESTATED_TERMS else line


def _evidence(words: list[str], index: int) -> int:
    """How strongly the word at `index` seems to start a sentence that restates the words before."""
    before, word, after = words[index - 1 : index + 2]
    ends_in_a_word = before[-1].isalnum() or before in ("'", "''")
    if not ends_in_a_word or before in STOP_WORDS or before == "'s":
        return 0
    opens = word in _OPENERS and after.islower() and after.isalpha()
    inside_a_name = before[0].isupper() and word not in (before, "The")
    has_verb = any(map(_VERB.fullmatch, words[index : index + SUBJECT_WORDS]))
    if not opens and (inside_a_name or not has_verb):
        return 0
    headline, lead = (set(terms(" ".join(part))) for part in (words[:index], words[index:]))
    shared = len(headline & lead)
    return shared + opens * SHARED_TERMS - bool(_BEFORE_A_NAME.fullmatch(before))
