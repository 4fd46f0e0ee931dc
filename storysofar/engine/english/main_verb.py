"""Finding a news sentence's main verb from word lists and endings, with no parser."""

import re
from dataclasses import dataclass
from itertools import islice
from typing import Literal

Form = Literal["past", "perfect", "pluperfect", "future", "modal", "copula", "present", "none"]


def _word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ATTRIBUTION = re.compile(r"\b(?:said|says|told|warned|announced|urged|reported|according to)\b")
_IRREGULAR = _word_set(
    """
    said told took came went began met made left fell rose won lost held saw gave got sent spoke
    wrote broke became led found struck shot sank flew fled paid sold bought brought fought caught
    drew threw knew kept ran withdrew hit set put cut shut quit hurt beat spread shook swept tore
    blew burst swore stood sought sat grew drove hung slid dealt felt meant heard chose built spent
    overthrew upheld undertook underwent froze woke wore dug understood did
    """
)
# These are no verb by themselves, as in the caption "A picture taken on Monday".
_PARTICIPLES = _word_set(
    """
    taken given seen shown known chosen begun fallen risen broken spoken written become gone done
    drawn thrown withdrawn sworn grown driven flown sunk frozen stolen
    """
)
_AUXILIARIES: dict[str, Form] = {
    **dict.fromkeys(["has", "have"], "perfect"),
    **dict.fromkeys(["had"], "pluperfect"),
    **dict.fromkeys(["will", "wo", "shall"], "future"),
    **dict.fromkeys(["would", "could", "may", "might", "should", "must", "can", "does"], "modal"),
    **dict.fromkeys(["was", "were"], "past"),
    **dict.fromkeys(["is", "are"], "present"),
}
# Most present forms look like plural nouns. These seldom are.
_PRESENT = _word_set("say says begins starts opens resumes expires takes meets goes dies resigns")
_BETWEEN = _word_set("been be being not n't also now already just still since today yesterday")
_LOOKS_AHEAD = _word_set("to due set expected scheduled likely poised going about supposed")
# After one of these, a word in "-ed" is an adjective.
_BEFORE_A_NOUN = _word_set("a an the its his her their of in on for with by to 's")
_OPENS_CLAUSE = _word_set(
    "who which whose whom where when after if while although as since until before because"
)
_TOKEN = re.compile(r"n't|'s|\w[\w-]*|,")


@dataclass(frozen=True, slots=True)
class Verb:
    form: Form = "none"
    word: str = ""  # the one that carries its meaning: "jailed" in "has been jailed"
    end: int = 0  # where that word ends in the sentence


def is_past(word: str) -> bool:
    regular = len(word) > len("red") and word.endswith("ed") and not word.endswith(("need", "peed"))
    return word.islower() and (regular or word in _IRREGULAR)


def main_verb(sentence: str) -> Verb:
    """The first verb outside an aside, such as "Vask, who led the search, ..."."""
    words = _TOKEN.findall(sentence := sentence.lower() if sentence.isupper() else sentence)
    aside = skip_one = False
    for index, (previous, word) in enumerate(zip([",", *words], words, strict=False)):
        if word == ",":
            aside = False
        elif word.lower() in _OPENS_CLAUSE and previous == ",":
            aside = True
        elif word in ("who", "that", "which"):
            skip_one = index > 0
        elif not aside and (found := _verb_at(words, index, previous)):
            if not skip_one:
                form, last = found
                return Verb(
                    form, words[last], next(islice(_TOKEN.finditer(sentence), last, None)).end()
                )
            skip_one = word in _AUXILIARIES
    return Verb()


def _verb_at(words: list[str], index: int, previous: str) -> tuple[Form, int] | None:
    """The form of the verb that starts at `index`, if one does, and the index of its last word."""
    word = words[index]
    if previous.lower() in _BEFORE_A_NOUN:
        return None
    if (form := _AUXILIARIES.get(word)) is None:
        if word in _PRESENT:
            return "present", index
        return ("past", index) if is_past(word) and words[index + 1 : index + 2] != ["by"] else None
    last = index + 1
    while last < len(words) and (words[last] in _BETWEEN or words[last].endswith("ly")):
        last += 1
    if last == len(words):
        return form, index
    if form in ("past", "present") and words[last] in _LOOKS_AHEAD:
        return "future", last
    participle = is_past(words[last]) or words[last] in _PARTICIPLES or words[last].endswith("ing")
    if participle or form in ("future", "modal"):
        return form, last
    return "copula", index
