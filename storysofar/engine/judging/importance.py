"""How much a development matters beside the others of its hours.

The weights are set by judgement, in units of one plain report from one outlet.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from storysofar.engine.dates.vocabulary import CALENDAR_TERMS
from storysofar.engine.text.numbers import NUMBER, figures
from storysofar.engine.text.verbs import ATTRIBUTION, main_verb
from storysofar.engine.text.words import CACHED_SENTENCES, term_set

# A death toll from one outlet outweighs chatter from a hundred.
DEATHS, OTHER_TOLL, FIGURE, DEED, ECHO = 12.0, 2.0, 0.3, 0.6, 1.5
# What is left of a view or a forecast, and of an unconfirmed report after each later development.
VIEW, UNCONFIRMED = 0.6, 0.88
# A share of few reports says little, so it is taken of this many more.
PRIOR = 3

_VIEW = re.compile(
    r"(?i)\b(?:could|may|might|will|likely|doubt\w*|fores\w+|predict\w*|expect\w*|seen"
    r"|appear\w*|believe\w*|analysts|economists|experts|dealers|prais\w+|welcom\w+|regret\w*"
    r"|dismiss\w*|concern\w*|worried|hope\w*|thank\w*|sympath\w+|condolences|tributes?"
    r"|heartbr\w+|sadden\w*|pray\w*|thoughts)\b"
)
_UNCONFIRMED = re.compile(
    r"(?i)\b(?:rumou?r\w*|un(?:confirmed|verified|identified)|apparently|no information"
    r"|(?:could|would) not (?:be )?(?:confirm|verif)\w*)\b"
)
# These read a sentence in which each number but a year has become "#".
_YEAR = re.compile(r"(?:19|20)\d\d")
_DEATHS = re.compile(
    r"# (?:[a-z]+ ){0,5}(?:dead|died?|killed|deaths?|fatalities|perished|drowned|bodies|lives)\b"
    r"|\b(?:kill\w*|lives of) (?:[a-z]+ ){0,2}#|\b(?:toll|number of dead)\b[^;#]{0,90}#"
)
_OTHER_TOLL = re.compile(
    r"# (?:[a-z]+ ){0,5}(?:injured|wounded|hurt|ill|missing|trapped|rescued|evacuated)\b"
    r"|\b(?:injur|wound|sicken|rescu)(?:ed|ing) (?:[a-z]+ ){0,2}#"
)


def importance(text: str, outlets: int, articles: int, echo: float, later: int) -> float:
    """`later` is how many developments have come since."""
    support = math.log2(max(outlets, 1)) + math.log2(articles) / 2
    toll, verb = _toll(text), main_verb(text)
    deed = verb.form in ("past", "perfect") and not ATTRIBUTION.fullmatch(verb.word)
    worth = 1 + support + ECHO * echo + (toll or FIGURE * bool(figures(text))) + DEED * deed
    if toll:
        return worth
    fading = UNCONFIRMED**later if _UNCONFIRMED.search(text) else 1
    return worth * (VIEW if _VIEW.search(text) else 1) * fading


def has_toll(text: str) -> bool:
    return _toll(text) > 0


def has_deaths(text: str) -> bool:
    return _toll(text) == DEATHS


@lru_cache(maxsize=CACHED_SENTENCES)
def _toll(text: str) -> float:
    """What its count of the dead, or else of other casualties, is worth."""
    marked = NUMBER.sub(lambda number: "" if _YEAR.fullmatch(number[0]) else "#", text.lower())
    return DEATHS if _DEATHS.search(marked) else OTHER_TOLL if _OTHER_TOLL.search(marked) else 0


def echoes(texts: Sequence[str]) -> list[float]:
    """For texts in order of time, how far the later ones take up words that each brought in.

    On a wire with one outlet, this is what tells the event from the reactions to it.
    """
    terms = [term_set(text) - CALENDAR_TERMS for text in texts]
    earlier: Counter[str] = Counter()
    later = Counter(term for own in terms for term in own)
    found = []
    for place, own in enumerate(terms):
        later.subtract(own)
        before, after = place + PRIOR, len(terms) - place - 1 + PRIOR
        shares = ((later[term] / after, earlier[term] / before) for term in own)
        # Half counts for being what the story is about, and half for being the first to say so.
        total = math.fsum((a + b) / 2 + max(a - b, 0) for a, b in shares)
        found.append(total / math.sqrt(len(own) + PRIOR) * 2)
        earlier.update(own)
    return found
