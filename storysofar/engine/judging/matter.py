"""What a sentence is about, apart from its figures and from who said it."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, product

from storysofar.engine.dates.vocabulary import FULL_MONTHS, FULL_WEEKDAYS, NAMED_DAYS, PARTS_OF_DAY
from storysofar.engine.judging.counts import COUNTING
from storysofar.engine.text.verbs import main_verb
from storysofar.engine.text.words import CACHED_SENTENCES, STOP_WORDS, stem, term_set

# The words of one family can name the same incident.
_INCIDENTS = [
    term_set(family)
    for family in (
        "storm flood floodwater hurricane cyclone typhoon tornado rain landslide mudslide barrier",
        "earthquake quake tremor aftershock tsunami",
        "fire blaze wildfire",
        "explosion blast bomb bomber",
        "shooting gunman gunmen gunfire shot",
        "ferry ship boat vessel sank sinking capsized shipwreck",
        "bus coach car lorry truck motorway highway",
        "train rail derailment derailed",
        "plane aircraft jet airliner",
        "stampede crush",
        "avalanche",
        "outbreak virus disease cholera",
    )
]
_WHEN = " ".join([*FULL_MONTHS, *FULL_WEEKDAYS, *NAMED_DAYS, *PARTS_OF_DAY, "early late earlier"])
_SPEAKERS = "police officials authorities spokesman spokeswoman sources reports"
_FRAMING = term_set(f"{_WHEN} {_SPEAKERS}")
_IDLE = _FRAMING | COUNTING | term_set("people person large hundred thousand million billion")
_SOURCE = re.compile(r",(?: according to [^,]+| [^,]{0,80}\b(?:said|says|told|reported)\b[^,]*)$")
_NAME = re.compile(r"\b[A-Z][^\W\d_]+")
_PLACE = re.compile(
    r"\b(?:[Ii]n|at|near|off|on|outside|(?:town|city|port|village|district|province|island) of)"
    r" (?:the )?((?:[A-Z][\w'’-]+ ?)+)"
)
# "Belgium" and "Belgian" are one name.
_NAME_LETTERS = 4
BARE_TERMS = 2
_SEPARATE = stem("separate")


@dataclass(frozen=True, slots=True)
class Matter:
    terms: frozenset[str]
    names: frozenset[str]
    places: frozenset[str]
    incidents: frozenset[int]
    kinds: frozenset[tuple[str, str]]  # of its subject: ("freight", "train"), ("9", "highway")

    def __or__(self, other: "Matter") -> "Matter":
        return Matter(
            self.terms | other.terms,
            self.names | other.names,
            self.places | other.places,
            self.incidents | other.incidents,
            self.kinds | other.kinds,
        )

    @property
    def is_bare(self) -> bool:
        """Whether it says too little to be of anything but what was being reported."""
        return len(self.terms) <= BARE_TERMS and not (self.names or self.incidents)

    def share_of(self, other: "Matter") -> float:
        """How much of the shorter the other holds. Two words for one incident count as one."""
        if self.terms == other.terms:
            return 1
        shared = self.terms & other.terms
        kinds = sum(not _INCIDENTS[n] & shared for n in self.incidents & other.incidents)
        return (len(shared) + kinds) / max(min(len(self.terms), len(other.terms)), 1)

    def names_others(self, other: "Matter") -> bool:
        """Whether each names someone or somewhere that the other does not."""
        return other.lacks(self.names) and self.lacks(other.names)

    def is_another_of_its_kind(self, other: "Matter") -> bool:
        """As the freight train is to the passenger train, or a separate fire to any."""
        if _SEPARATE in self.terms and _SEPARATE not in other.terms:
            return True
        ours, theirs = dict(self.kinds), dict(other.kinds)
        nouns = {n for kind, n in self.kinds if kind not in other.terms and kind not in theirs}
        return bool(nouns) and any(
            noun in nouns and kind not in self.terms and kind not in ours
            for kind, noun in other.kinds
        )

    def is_like_incident(self, other: "Matter") -> bool:
        """Whether they are of one kind, and share a name if both have any."""
        strangers = self.names and other.names and self.names.isdisjoint(other.names)
        return bool(self.incidents & other.incidents) and not strangers

    def is_another_incident(self, other: "Matter") -> bool:
        """Whether each has a place that the other lacks, or they are of different kinds."""
        elsewhere = other.lacks(self.places) and self.lacks(other.places)
        kinds = self.incidents and other.incidents and not self.incidents & other.incidents
        return bool(elsewhere or kinds) or self.is_another_of_its_kind(other)

    def lacks(self, names: frozenset[str]) -> bool:
        """Outlets differ in capitals, and a first word has one anyway, so any word will do."""
        missing = names - self.names
        return bool(missing) and not missing <= _beginnings(self.terms)


@lru_cache(maxsize=1_024)
def _beginnings(terms: frozenset[str]) -> frozenset[str]:
    return frozenset([term[:_NAME_LETTERS] for term in terms])


@lru_cache(maxsize=CACHED_SENTENCES)
def matter_of(text: str) -> Matter:
    told = _SOURCE.sub("", text)
    terms = frozenset(term for term in term_set(told) - _IDLE if not term[0].isdigit())
    incidents = frozenset(n for n, family in enumerate(_INCIDENTS) if family & terms)
    if told.isupper() or told.istitle():
        return Matter(terms, frozenset(), frozenset(), incidents, frozenset())
    # The first word has a capital whatever it is. It counts as the whole subject or part of a name.
    first, _, rest = told.partition(" ")
    opening = told[: main_verb(told).end]
    acts = (opening.count(" ") == 1 and not first.endswith("s")) or rest[:1].isupper()
    places = _names(" ".join(_PLACE.findall(told)))
    return Matter(terms, _names(told if acts else rest), places, incidents, _kinds(opening))


@lru_cache(maxsize=CACHED_SENTENCES)
def what_happened(text: str) -> frozenset[str]:
    """Its terms less names, times and speakers, which any two reports of a story may share."""
    names, terms = matter_of(text).names, term_set(_SOURCE.sub("", text)) - _FRAMING
    return frozenset(term for term in terms if term[:_NAME_LETTERS] not in names)


def _kinds(opening: str) -> frozenset[tuple[str, str]]:
    subject = [term_set(word) - _IDLE for word in opening.split()[:-1]]
    pairs = {(one, two) for pair in pairwise(subject) for one, two in product(*pair)}
    # A number after a name is a kind of it, and one before a noun only counts it.
    labels = {(two, one) for one, two in pairs if two.isdigit()}
    return frozenset(labels | {pair for pair in pairs if "".join(pair).isalpha()})


def _names(text: str) -> frozenset[str]:
    words = (name.lower() for name in _NAME.findall(text))
    telling = (w for w in words if w not in STOP_WORDS and term_set(w).isdisjoint(_IDLE))
    return frozenset(word[:_NAME_LETTERS] for word in telling)
