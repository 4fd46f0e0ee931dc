"""Telling an article's prose from the clutter around it: datelines, credits, notices and menus.

Scrapers often run clutter straight into the sentence that follows, so some of it is cut from the
front of a sentence, and the rest is dropped whole. Every repetition in these patterns is bounded.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import tee

from storysofar.engine.english.cleaning.captions import CREDIT, is_caption
from storysofar.engine.english.cleaning.datelines import (
    AGENCY,
    DATE,
    NAME,
    without_dateline,
    without_day_label,
)
from storysofar.engine.english.cleaning.editors_notes import note_spans
from storysofar.engine.english.cleaning.run_in_headlines import without_headline
from storysofar.engine.english.cleaning.site_notices import is_notice
from storysofar.engine.english.content_words import STOP_WORDS
from storysofar.engine.english.main_verb import is_past, main_verb
from storysofar.engine.english.sentence_end_patterns import is_finished
from storysofar.engine.english.sentence_splitting import Wanted, everything, sentence_spans, tidy

# Longer than this, it is a list, a table or several sentences run together.
LONGEST_SENTENCE = 500
# With this much clutter run into it, a sentence is not worth digging out.
LONGEST_CLUTTER = 1_000
# Enough of what follows a sentence to hold a picture's credit.
LOOK_AHEAD = 500
FEWEST_WORDS = 3
# With no full stop and fewer words than this, it is a heading.
SHORTEST_OPEN_LEAD = 8
# With more colons than this it is a fact box.
MOST_COLONS = 1
# Of a table's words, more than this share are numbers.
TABLE_NUMBERS = 0.3
# One line that trails off may be a flash; this many are a list of other articles.
FEWEST_TEASERS = 2
# A dateline, stamp or headline stands in one of an article's first sentences.
HEAD = 8

_CUT_OFF = re.compile(r"(?:\. ?\. ?\.|…|[,:;])(?: ?\W)?$")
_TRAILS_OFF = re.compile(r"(?:\. ?\. ?\.|…)\W{0,2}$")
# A name's pop-up card, which a scraper runs into the sentence: the name again in full, headlines
# with no space before them, and a link for more. A sentence may be split inside one.
_CARD_START = re.compile(
    r"\b([A-Z][a-z]{2,20}) (?:[A-Z(][\w.()'’-]{0,20} ){1,6}(?:[A-Z][\w'’]{0,9})?"
    r"\1(?:[A-Z\d]|['‘][A-Z])"
)
_CARD_END = " MORE"
_BYLINE_OR_DATE = re.compile(rf"(?:By {NAME}|From {NAME} ?,|{DATE}\W{{0,8}}$)")
_PARTICLE = re.compile(r"(?:(?:d[aeiou]|de[lnr]|dos|la|le|v[ao]n|bin|al|el|ten) ){1,2}[A-Z]")
_TERSE_VERB = re.compile(r"(?:dead|[a-z]{2,20}s|[A-Z]{2,20}(?:S|ED)|DEAD)[.!]?")
_ARTICLES = frozenset(("a", "an", "the"))
_LAST_WORDS = frozenset(("said", "say", "says", "it", "them", "him", "down", "up", "off", "out"))
# A name after a dash may be who said it ("- Police"), so it has to look like an outlet's.
_OUTLET = re.compile(
    rf"{AGENCY}|The (?:Guardian|Independent|Telegraph|Economist|Hindu|Hill|Sun)|Al Jazeera"
    rf"|{NAME} (?:News|Times|Post|Journal|Gazette|Herald|Tribune|Mail|Today)|\w{{2,30}}\.com"
    r"|(?i:videos?(?: \w{4,10})?|audio|podcast|\w{2,10} news"
    r"|(?:in )?pictures|live(?: \w{4,8})?|as it happened)"
)
_TITLE_LABEL = re.compile(
    r"^(?:UPDATE|WRAPUP|CORRECTED|REFILE|RPT)(?: \d\d?)?-|^(?i:video|watch|live): "
    r"| [(\[](?i:video)[)\]]$"
)
_TITLE_END = re.compile(r" ([|–—-]) ((?:(?! [|–—-] ).){1,40})$")


def body_sentences(text: str, wanted: Wanted = everything) -> Iterator[tuple[int, int, str]]:
    """Each sentence of the article proper: where it starts and ends, and its text on one line."""
    spans, ahead = tee(sentence_spans(text, wanted))
    punctuated = _is_punctuated(tidy(text[start:end]) for start, end in ahead)
    lead, has_cards = True, _CARD_END in text and _CARD_START.search(text)
    notes = note_spans(text)
    for position, (start, end) in enumerate(spans):
        if not wanted(start, end) or any(first < end and start < last for first, last in notes):
            continue
        line = tidy(text[start:end])
        if len(line) > LONGEST_SENTENCE + LONGEST_CLUTTER:
            continue
        if has_cards and (_CARD_END in line or _CARD_START.search(line)):
            continue
        sentence = _without_clutter(line, at_head=position < HEAD)
        after = text[end : end + LOOK_AHEAD].lstrip()
        whole = is_finished(sentence) or not punctuated or (lead and _is_lead(sentence, after))
        if whole and not _why_not_prose(sentence) and not is_caption(sentence, after):
            lead = False
            clutter = line[: len(line) - len(sentence)]
            yield _end_of_clutter(text, start, clutter), end, without_day_label(sentence)


def why_no_sentence(text: str, title: str) -> str:
    """The reason, for a user, why `body_sentences` and `title_sentence` both found nothing."""
    lines = [tidy(text[start:end]) for start, end in sentence_spans(text)]
    longest = _without_clutter(max(lines, key=len, default=""), at_head=True)
    flaw = _why_not_prose(longest) or (
        "reads as a caption" if is_finished(longest) else "is unfinished"
    )
    which = "the longest sentence of its text" if len(lines) > 1 else "its text"
    of_text = f"{which} {flaw}" if lines else "it has no text"
    of_title = "its title is one word, too long or no headline" if title else "it has no title"
    return f"{of_text}, and {of_title}"


def title_sentence(title: str, source: str | None) -> str:
    """A title as one sentence, less its outlet or medium. Headlines obey few rules of prose."""
    title = tidy(title)
    if len(title) > LONGEST_SENTENCE:
        return ""
    while (end := _TITLE_END.search(title)) and _is_outlet(end[2], end[1], source):
        title = title[: end.start()]
    title = without_dateline(_TITLE_LABEL.sub("", title), at_head=False)
    return "" if " " not in title or is_notice(title) or _TRAILS_OFF.search(title) else title


def _is_outlet(name: str, separator: str, source: str | None) -> bool:
    return (
        name.casefold() == (source or "").casefold()
        or bool(_OUTLET.fullmatch(name))
        or (separator == "|" and bool(re.fullmatch(NAME, name)))
    )


def _without_clutter(line: str, *, at_head: bool) -> str:
    while credit := CREDIT.match(line):
        line = line[credit.end() :]
    line = without_dateline(line, at_head=at_head)
    # Text that went through a tokeniser has lost the line break after its headline.
    return without_headline(line) if at_head and line.endswith(" .") else line


def _why_not_prose(sentence: str) -> str:
    """Why the sentence is not prose, or "" if it is."""
    words = sentence.split()
    if len(words) < FEWEST_WORDS and not _is_subject_and_verb(words):
        return f"has fewer than {FEWEST_WORDS} words"
    if len(sentence) > LONGEST_SENTENCE:
        return f"has over {LONGEST_SENTENCE} characters"
    if _starts_midway(sentence, words[0]):
        return "starts with a small letter, as if midway"
    # A score such as 6-3 is not a table's cell.
    numbers = sum("-" not in word[1:] for word in words if word[-1].isdigit())
    if numbers > max(TABLE_NUMBERS * len(words), 3) or sentence.count(": ") > MOST_COLONS:
        return "reads as a table or a fact box"
    if _CUT_OFF.search(sentence, len(sentence) - 8):
        return "is cut off"
    if _BYLINE_OR_DATE.match(sentence) and not is_finished(sentence):
        return "is a byline or a date"
    return "reads as a site's notice or advertisement" if is_notice(sentence) else ""


def _is_subject_and_verb(words: list[str]) -> bool:
    match words:
        case [subject, verb]:
            return subject.lower() not in STOP_WORDS and bool(
                _TERSE_VERB.fullmatch(verb) or is_past(verb.rstrip(".!"))
            )
    return False


def _starts_midway(sentence: str, first: str) -> bool:
    lower = first.islower() and first[0].isalpha()
    return lower and not sentence.islower() and not _PARTICLE.match(sentence)


def _is_lead(sentence: str, after: str) -> bool:
    """Whether a line with no full stop is a lead. A heading lacks articles and the past tense."""
    words = sentence.lower().split()
    return (
        len(words) >= SHORTEST_OPEN_LEAD
        and not _ARTICLES.isdisjoint(words)
        and main_verb(sentence).form not in ("present", "none")
        and (words[-1] not in STOP_WORDS or words[-1] in _LAST_WORDS)
        and bool(after)
        and not after[0].islower()
    )


def _is_punctuated(lines: Iterable[str]) -> bool:
    """Whether the text uses full stops. If not, as in a flash, its sentences need none.

    A page of teasers has none either, but counts as punctuated, since there a line that does not
    trail off is a heading.
    """
    teasers = 0
    for line in lines:
        teasers += line.endswith(("...", ". . .", "…"))
        if is_finished(line) or teasers == FEWEST_TEASERS:
            return True
    return False


def _end_of_clutter(text: str, start: int, clutter: str) -> int:
    """Where `clutter`, whose whitespace was tidied, ends in the text, looking from `start`."""
    for word in clutter.split():
        start = text.index(word, start) + len(word)
    return start
