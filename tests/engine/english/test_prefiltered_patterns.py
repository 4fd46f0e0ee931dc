"""A cue that a match could lack would silently turn a rule off, so each is proved."""

import importlib
import pkgutil
import re
from re import _constants as op
from re import _parser

import pytest

import storysofar.engine
import storysofar.formats
from storysofar.engine.english.prefiltered_patterns import PrefilteredPattern

ANYTHING = "\0"


def every_cued():
    for package in (storysofar.engine, storysofar.formats):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            for name, value in vars(importlib.import_module(module.name)).items():
                if isinstance(value, PrefilteredPattern):
                    yield pytest.param(value, id=f"{module.name.rpartition('.')[2]}.{name}")


def uncued(parts, cues, endings=frozenset({""})):
    """The ways that a match can end without having held a cue, cut to what could begin one."""
    for kind, value in parts:
        if kind is op.BRANCH:
            endings = set().union(*(uncued(each, cues, endings) for each in value[1]))
        elif kind is op.SUBPATTERN:
            endings = uncued(value[-1], cues, endings)
        elif kind in (op.MAX_REPEAT, op.MIN_REPEAT):
            least, most, inner = value
            once = uncued(inner, cues, endings)
            endings = once | (set() if least else endings) | ({""} if once and most > 1 else set())
        elif kind not in (op.AT, op.ASSERT, op.ASSERT_NOT):
            members = value if kind is op.IN else [(kind, value)]
            letters = {chr(code) if each is op.LITERAL else ANYTHING for each, code in members}
            longer = {ending + letter for ending in endings for letter in letters}
            endings = {start_of_cue(each, cues) for each in longer if not each.endswith(cues)}
    return endings


def start_of_cue(text, cues):
    tails = (text[start:] for start in range(len(text) + 1))
    return next(tail for tail in tails if any(cue.startswith(tail) for cue in cues))


def is_sound(cued):
    return not uncued(_parser.parse(cued.pattern.pattern, cued.pattern.flags), tuple(cued.cues))


@pytest.mark.parametrize("cued", list(every_cued()))
def test_every_match_holds_a_cue(cued):
    assert is_sound(cued)


def test_the_proof_fails_for_a_missing_cue():
    assert is_sound(
        PrefilteredPattern(r"\bferr(?:y|ies) (?:sank)?|boats?", cues="ferry,ferries,boat")
    )
    assert not is_sound(PrefilteredPattern(r"\bferr(?:y|ies)|boats?", cues="ferry,boat"))
    assert not is_sound(PrefilteredPattern(r"boats?", cues="boats"))
    assert not is_sound(PrefilteredPattern(r"fer+y", cues="fery"))


def test_a_pattern_that_ignores_case_ignores_it_in_its_cues():
    assert PrefilteredPattern("ferry", re.IGNORECASE, cues="ferry").search("A FERRY SANK")
    assert PrefilteredPattern("ship", re.IGNORECASE, cues="ship").search("A SHİP SANK")
