"""The words round a date expression, as features for the fitted weights."""

import re
from collections.abc import Iterator
from itertools import pairwise

from storysofar.engine.english.dates.fitted_weights import Features
from storysofar.engine.english.dates.scannable_text import ScannableText
from storysofar.engine.english.dates.vocabulary import FULL_WEEKDAYS
from storysofar.engine.english.main_verb import is_past

# Words that are read on each side, within the sentence. One that is so far off counts for half.
WORDS_BEFORE, WORDS_AFTER, HALF_WEIGHT_AT = 20, 15, 5
PAIRS_BEFORE = 7

_WORD = re.compile(r"[a-z]+(?:'t|'ll)?|'s|\d|[,\"]")
_DIGITS = re.compile(r"\d+")
_VERB_CLASSES = {
    word: name
    for name, words in {
        "modal": "would could may might can",
        "duty": "should must shall",
        "present": "is are",
        "perfect": "has have",
        "was": "was were",
        "will": "will won't wo",
        "plan": """due expect expected expects supposed scheduled slated planned plans planning
            upcoming forthcoming begins starts opens resumes expires takes meets goes starting
            beginning payable effective matures deadline forecast rescheduled""",
        **{word: word for word in ("had", "to", "be", "since", "until", "weekday")},
    }.items()
    for word in words.split()
}
# Phrases that stand for one word, which is the name of their group.
_PHRASES = re.compile(
    rf"""\b(?: (?P<because>due\ to(?=\ (?:the|an?)\ )|(?:than|as)\ (?:expected|planned))
    | (?P<scheduled>(?:is|are)\ to|set\ (?:to|for)|takes?\ place)
    | (?P<since>(?:hours|days|nights|weeks)\ (?:starting|beginning))
    | (?P<toward>to(?=\ (?:[A-Z\d]|(?:the|an?|his|her|its|their)\ )))
    | (?P<weekday>(?i:{"|".join(FULL_WEEKDAYS)})) )\b""",
    re.VERBOSE,
)
_SHADES = tuple(1 / (1 + distance / HALF_WEIGHT_AT) for distance in range(WORDS_BEFORE))


def nearby_words(prose: ScannableText, start: int, end: int) -> Features:
    """The neighbours of `prose[start:end]`, the words of its sentence, and its nearest verbs."""
    before = _words(prose.cased[prose.sentence_start(start) : start])[::-1]
    after = _words(prose.cased[end : prose.sentence_end(end)])[:WORDS_AFTER]
    # "On Monday" and "last week" stand in the same places.
    # After a past verb, "until" tells how long it took, and is no sign of the future.
    took = before[:1] == ["until"] and next(_verbs(before[1:]), "") == "-ed"
    before = before[took or before[:1] == ["on"] :][:WORDS_BEFORE]
    features: Features = {}
    for side, words in (("before", before), ("after", after)):
        shaded = zip((f"{side}:{word}" for word in words), _SHADES, strict=False)
        features.update(reversed(list(shaded)))
        first, second, *_ = *words, ".", "."
        features[f"just {side}:{first}"] = features[f"just {side}:{first} {second}"] = 1
    for nearer, further in pairwise(before[: PAIRS_BEFORE + 1]):
        features[f"before:{further} {nearer}"] = 0.5
    last, earlier, *_ = *_verbs(before), "none", "none"
    following = next(_verbs(after), "none")
    features[f"verb before={last}"] = features[f"verbs before={earlier} {last}"] = 1
    features[f"{'only verb' if last == 'none' else 'verb'} after={following}"] = 1
    return features


def _words(text: str) -> list[str]:
    text = _PHRASES.sub(lambda found: found.lastgroup or "", text).lower()
    return _WORD.findall(_DIGITS.sub("0", text))


def _verbs(words: list[str]) -> Iterator[str]:
    return (_VERB_CLASSES.get(w, "-ed") for w in words if w in _VERB_CLASSES or is_past(w))
