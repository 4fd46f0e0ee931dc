"""Whether a number counts people, and what became of them: dead, injured, missing, rescued.

The functions take the lower-case text before the number and the words after it.
"""

import re

from storysofar.engine.text.cues import Cued
from storysofar.engine.text.numbers import NUMBER
from storysofar.engine.text.verbs import word_set
from storysofar.engine.text.words import STOP_WORDS, stem

# The words that tell each fate after the number, and those that tell it before.
_FATES = {
    "dead": (
        "dead died die dies killed death deaths fatalities perished drowned lives",
        "killed kills kill killing",
    ),
    "recovered": ("bodies", ""),
    "injured": (
        "injured wounded hurt injuries",
        "injured injures injuring wounded wounds wounding hurt",
    ),
    "ill": ("ill sick sickened infected", "sickened infected"),
    "in hospital": ("hospitalized hospitalised admitted", ""),
    "missing": ("missing unaccounted", ""),
    "trapped": ("trapped", "trapping"),
    "rescued": ("rescued saved safety survivors survived", "rescued rescue rescues rescuing saved"),
    "evacuated": ("evacuated evacuate evacuees flee fled", "evacuated evacuate evacuates"),
    "arrested": ("arrested detained arrests", "arrested arrest detained detain"),
    "aboard": ("aboard board", "carrying"),
}
_AFTER = {word: fate for fate, (words, _) in _FATES.items() for word in words.split()}
_BEFORE = {word: fate for fate, (_, words) in _FATES.items() for word in words.split()}
FATE_WORDS = _AFTER.keys() | _BEFORE.keys()

# Whoever a disaster befalls. Any other noun, such as "children", is only some of them.
_ANYONE = word_set(
    "people person persons victim victims others residents villagers passengers occupants miner "
    "miners worker workers protesters worshippers pilgrims migrants fans shoppers patients"
)
LINKING = word_set(
    "is are was were has have had been be now still so far also known confirmed reported feared "
    "believed presumed thought found remain remained remains to on lost their seem certain left "
    "plucked pulled brought taken ordered told forced shot fallen"
)
_NO_LINK = STOP_WORDS - LINKING - _ANYONE
_GRAVELY = word_set("seriously critically badly gravely")
_PLURALS = ("s", "men", "children", "crew", "police", "staff", "personnel")
_TOLL = re.compile(
    rf"\b(?:toll|deaths|fatalities|lives|number of (?:\w+ ){{0,2}}?({'|'.join(_AFTER)}))\b"
    r"[^;]{0,90}\b(?:to|at|is|was|now|of|reache[sd]|hits?|passe[sd]|top(?:s|ped)|exceed(?:s|ed)) $"
)
_GUESS = re.compile(r"\b(?:fear(?:ed|s)?|could|may|might|expected)\b")
_OBJECT = re.compile(r"(?:an?|the|at least|more)\b")
_ORDINALS = ("second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_ONE_MORE = Cued(rf"\ba ({'|'.join(_ORDINALS)}) (?:person|victim) (?:has )?died\b", cues="died")
_NOBODY = Cued(
    r"\bno(?: reports of| immediate reports of)? (?:(deaths|fatalities)|injuries|casualties)\b"
    r"|\b(?:no one|nobody) (?:was|has been) (?:(killed)|hurt|injured)\b",
    cues="no ,nobody",
)
_ALL_FOUND = Cued(
    r"\ball\b.{0,40}\bmissing\b.{0,40}\b(?:found|rescued|accounted for)\b", cues="missing"
)


def fate_of(before: str, after: list[str], number: float) -> tuple[str, str] | None:
    """The fate, and who met it if that is not just anyone: ("dead", "firefight")."""
    told = before[-25:]
    if fate := _BEFORE.get("".join(before.split()[-1:])):
        who = counted_noun(after, singular=number == 1)
    elif (place := _fate_follows(after)) is not None:
        fate, told = _AFTER[after[place]], " ".join([told, *after[:place]])
        who = counted_noun(after, singular=True) + " gravely" * bool(_GRAVELY & {*after[:place]})
    elif toll := _TOLL.search(before):
        fate, who = _AFTER.get(toll[1], "dead"), counted_noun(after)
        if who and not before.endswith(" of "):
            return None  # "The toll on the bridge rose to five euros."
    elif "evacuation" in before and _ANYONE & {*after[:1]}:
        fate, who = "evacuated", ""
    else:
        return None
    return f"feared {fate}" if fate == "dead" and _GUESS.search(told) else fate, who


def unnumbered(text: str) -> list[tuple[str, int]]:
    """The tolls that are told with no number: "no injuries", "a second person has died"."""
    if more := _ONE_MORE.search(text):
        return [("dead", _ORDINALS.index(more[1]) + 2)]
    if nobody := _NOBODY.search(text):
        return [("dead", 0)] if nobody[1] or nobody[2] else [("dead", 0), ("injured", 0)]
    return [("missing", 0)] if _ALL_FOUND.search(text) else []


def counted_noun(after: list[str], *, singular: bool = False) -> str:
    """Its stem; empty if it could be anyone. Unless `singular`, only a plural is taken for one."""
    noun = ""
    for word in after[:3]:
        if word in _ANYONE:
            return ""
        if word in STOP_WORDS or word in _AFTER or word in LINKING or not word.isalpha():
            break
        if word.endswith(_PLURALS) or (singular and not noun and word not in _GRAVELY):
            noun = word
    return stem(noun)


def _fate_follows(after: list[str]) -> int | None:
    """Where it stands in "miners are now known to have died".

    There is none in "gunmen killed a guard", nor in "injured passengers", who are only some.
    """
    nouns = 0
    for place, word in enumerate(after):
        if word in _AFTER:
            rest = " ".join(after[place + 1 : place + 3])
            has_object = NUMBER.match(rest) or _OBJECT.match(rest) or rest.split(" ")[0] in _ANYONE
            active = word in _BEFORE and has_object and not LINKING & {*after[:place]}
            return None if active else place
        nouns += word not in LINKING
        if nouns > 2 or not word.isalpha() or word in _NO_LINK:
            break
    return None
