"""Whether the full stop of an abbreviation also ends its sentence.

A statistical splitter goes by the next word's capital, and so cuts "U.S. Secretary of State" and
joins "at 4 a.m. Divers reached it". This asks whether a whole clause stands on each side.
"""

import re
from collections.abc import Iterator

from storysofar.engine.english.content_words import NUMBER_WORDS, STOP_WORDS
from storysofar.engine.english.dates.vocabulary import MONTHS, WEEKDAYS
from storysofar.engine.english.main_verb import main_verb

# No more of a sentence than this is searched for its verb.
_REACH = 300
# These come last in a name, and so may well end a sentence.
_CLOSING = """
    Ave Bhd Blvd Bros Co Corp Cres Esq Hwy Inc Jr Ltd Pde Rd Sr Tce etc Ala Ariz Calif Colo Conn Fla
    Ga Ind Kan Ky La Md Mich Minn Mo Mont Neb Nev Okla Ont Ore Pa Que Tenn Tex Va Vic Vt Wis Wyo
""".split()  # noqa: SIM905
# These seldom do. A capitalised word with no vowel is taken for one too.
_OPENING = """
    Addl Admin Approx Art Assn Assoc Asstt Aus Barr Chap Comm Commr Dept Distt Dy Econ Edn Fig Govt
    Hosp Inst Intl M/s Natl No Nos Prop Prov Pte Pty Re Ret Retd Sec Secy Sta Sto Univ Vol al approx
    cf dept est govt incl vol vs
""".split()  # noqa: SIM905
_SHORT_FORM = re.compile(
    rf"""(?<![\w.'’]) (?: (?P<time>[ap]\.m|[AP]\.M) | (?P<initials>(?:[A-Z]\.){{1,3}}[A-Z])
    | (?P<word>[A-Z](?:[b-df-hj-np-tv-xz]{{1,4}}|[b-df-hj-np-tv-xz]{{2,3}}y)
    |{"|".join(_CLOSING + _OPENING)})
    | (?<=\d\ )(?:lb|kg|km|ft|cr) )\.\Z | \d(?P<joined_time>[ap]\.m)\.\Z""",
    re.VERBOSE,
)
_LONGEST_SHORT_FORM = 10
# They are also whole words, and so abbreviations only in front of a number.
_BEFORE_A_NUMBER = frozenset(("Art", "Chap", "Fig", "No", "Nos", "Prop", "Re"))
# The splitter takes "con", "code" and many such words for abbreviations.
_WHOLE_WORD = re.compile(r"\s(?=[a-z]*[aeiouy])[a-z]{2,8}\.\Z")
_STOP_BEFORE_A_CAPITAL = re.compile(r"\.\s+(?=[\"“]?[A-Z])")
_FIRST_WORDS = re.compile(r"[\"“]?(?P<first>[\w-]+)(?:['’]\w+)?,?\s*(?P<second>\S*)")
_COMMON_WORDS = (STOP_WORDS | NUMBER_WORDS.keys()) - MONTHS.keys()
_SURE_OPENERS = frozenset(("the", "a", "an", "but", "it", "he", "she", "they", "i", "we", "in"))
_ZONES = frozenset(("eastern", "central", "mountain", "pacific", "local", "today", "christmas"))
_NAMES_A_ZONE = re.compile(r"(?:[A-Z][\w.]*\s){1,3}[Tt]ime\b|[A-Z]{2,5}\b(?!\s[a-z]+ed\b)")
_CLAUSE_OPENER = re.compile(r"\b(?:said|says|that|but|when|because|while|after(?! \d))\s")
# The time opens a clause of its own, or is part of a name: "and at 4 a.m. Vask", "the 9 a.m. Mass".
_FRONTED = re.compile(
    r"(?:(?:\b(?:and|then)|[,;:])\s(?:[a-z]+\s){1,3}|\b(?:the|an?)\s)[\d:.]+\s?\S+\Z"
)
_ENDS_IN_A_PLACE = re.compile(r"\b(?:(?:in|to|from|across|with|outside)\s+the|[A-Z]\w+,)\s\S+\Z")
_PLURAL_SUBJECT = re.compile(r"(?:[A-Z][a-z]{2,20}[^s\W]s|Police|People)\s[a-z]")


def stops_after_short_forms(paragraph: str) -> Iterator[tuple[int, int]]:
    """Each place where a short form may end a sentence: its end, and the start of what follows."""
    for stop in _STOP_BEFORE_A_CAPITAL.finditer(paragraph):
        end = stop.start() + 1
        if _short_form(paragraph, end) or _is_whole_word(paragraph, end):
            yield end, stop.end()


def ends_sentence(paragraph: str, start: int, end: int, following: int) -> bool | None:
    """Whether the sentence from `start` is over at `end`; None to leave it to the splitter."""
    if not (short := _short_form(paragraph, end)):
        return (_is_whole_word(paragraph, end) and paragraph[following].isupper()) or None
    before, after = paragraph[max(start, end - _REACH) : end], paragraph[following:][:_REACH]
    words = _FIRST_WORDS.match(after)
    if not words or words["first"][0].isdigit():
        return False
    if short["word"] in _BEFORE_A_NUMBER:
        return None
    first, second = words["first"], words["second"]
    is_common = first.istitle() and first.lower() in _COMMON_WORDS
    if is_common and (first.lower() in _SURE_OPENERS or not second[:1].isupper()):
        return True
    if "none" in (
        main_verb(_CLAUSE_OPENER.split(before)[-1]).form,
        main_verb(after.partition(". ")[0]).form,
    ):
        return False
    if short["time"] or short["joined_time"]:
        goes_on = first.lower() in {*WEEKDAYS, *MONTHS, *_ZONES} or _NAMES_A_ZONE.match(after)
        return not (goes_on or _FRONTED.search(before))
    is_whole = _ENDS_IN_A_PLACE.search(before) if short["initials"] else short["word"] in _CLOSING
    return bool(is_whole and (after[0] in '"“' or _PLURAL_SUBJECT.match(after)))


def _is_whole_word(paragraph: str, end: int) -> bool:
    return bool(_WHOLE_WORD.search(paragraph, max(end - _LONGEST_SHORT_FORM, 0), end))


def _short_form(paragraph: str, end: int) -> re.Match[str] | None:
    return _SHORT_FORM.search(paragraph, max(end - _LONGEST_SHORT_FORM, 0), end)
