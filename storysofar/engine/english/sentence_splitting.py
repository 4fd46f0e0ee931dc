"""Splitting an article into sentences: first into paragraphs, then with nupunkt."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

import nupunkt

from storysofar.engine.english import abbreviations
from storysofar.engine.english.content_words import STOP_WORDS
from storysofar.engine.english.sentence_end_patterns import ABBREVIATION, UNSPACED_END, is_finished

Span = tuple[int, int]
# Whether the text between two offsets is worth reading. It is asked as late as possible.
Wanted = Callable[[int, int], bool]

# No wire service or mail program wraps wider than this; a longer line was never wrapped.
WIDEST_WRAP = 100
# Nor narrower than this; such a text only has short lines.
NARROWEST_WRAP = 40
# Wrapping is ragged, so a line this close to full counts as full.
WRAP_SLACK = 8
_QUOTATION_REACH = 85

_LINE = re.compile(r"[^\n\r]*+(?:\r\n?|\n|\Z)")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x9f]")
_INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff"
_INVISIBLE_EDGE = re.compile(rf"(?<!\S)[{_INVISIBLE}]{{1,8}}|[{_INVISIBLE}]{{1,8}}(?!\S)")
_BLANK = re.compile(rf"[\r\n{_INVISIBLE}]")
_STOP = re.compile(r"[.!?…]")
# nupunkt takes time in the square of the length of such a run.
_LONG_RUN = re.compile(r"[?!](?=[?!]{3})")
_OPENER = re.compile(r"\s{0,8}(?:A|An|The|At least|More than) (\w)")
# No sentence starts so: "Sen. Vask (R-N.C.), who ...".
_RUNS_ON = re.compile(r"''|[)\],;]")
# A title or a brief remark that the sentence runs on from: the cast of "Oh No! Not Again" left.
_SHORT_QUOTATION = re.compile(r'(?<!\S)["“][^"“”]{1,80}["”],? [a-z]')


def everything(_start: int, _end: int) -> bool:
    return True


def sentence_spans(text: str, wanted: Wanted = everything) -> Iterator[Span]:
    """Where each sentence of the wanted paragraphs starts and ends. None runs across paragraphs."""
    for offset, stop in _paragraphs(text):
        if wanted(offset, stop):
            seams = (found.end() for found in UNSPACED_END.finditer(text, offset, stop))
            for first, last in pairwise([offset, *seams, stop]):
                for start, end in _split(text[first:last]):
                    yield first + start, first + end


def tidy(text: str) -> str:
    """The text on one line, with single spaces and no control characters."""
    if not text.isprintable():
        text = _INVISIBLE_EDGE.sub("", _CONTROLS.sub(" ", text))
    return " ".join(text.split())


def _split(paragraph: str) -> Iterator[Span]:
    # Each mask is as long as what it hides, so that offsets hold.
    paragraph = _BLANK.sub(" ", paragraph).replace("»", '"').rstrip()
    start = len(paragraph) - len(paragraph.lstrip())
    # Most paragraphs of news are one sentence, and nupunkt is slow to say so.
    if _STOP.search(paragraph.rstrip(" .!?\"'”’)")):
        spans = nupunkt.sentence_spans(_LONG_RUN.sub("_", paragraph))
        proposed = {end: following for (_, end), (following, _) in pairwise(spans)}
        possible = dict(abbreviations.stops_after_short_forms(paragraph)) | proposed
        for end, following in sorted(possible.items()):
            verdict = abbreviations.ends_sentence(paragraph, start, end, following)
            is_end = end in proposed if verdict is None else verdict
            if is_end and _may_end_sentence(paragraph, end, following):
                yield start, end
                start = following
    if paragraph:
        yield start, len(paragraph)


def _may_end_sentence(paragraph: str, end: int, following: int) -> bool:
    if paragraph[following].islower() or _RUNS_ON.match(paragraph, following):
        return False
    nearby = _SHORT_QUOTATION.finditer(
        paragraph, max(end - _QUOTATION_REACH, 0), end + _QUOTATION_REACH
    )
    if any(found.start() < end and following < found.end() - 3 for found in nearby):
        return False
    # TASS puts full stops on both sides of its tag: "MOSCOW, March 2. /TASS/. The ..."
    if paragraph.startswith("/TASS/", following) or paragraph.endswith("/TASS/.", 0, end):
        return False
    return not ABBREVIATION.search(paragraph, max(0, end - 8), end)


def _paragraphs(text: str) -> Iterator[Span]:
    """Where each paragraph starts and ends. A line break that is only wrapping ends none."""
    lines = _LINE.findall(text)
    width = max(len(line.rstrip()) for line in lines)
    indents = width <= WIDEST_WRAP and any(line[:1] in " \t" and line.strip() for line in lines[1:])
    start = end = 0
    first = True
    for line, following in pairwise(lines):
        end += len(line)
        title = first and _is_title(line.rstrip(), following)
        first = first and not line.strip()
        if title or not _is_wrapped(line.rstrip(), following.rstrip(), width, indents):
            if line.strip():
                yield start, end
            start = end


def _is_title(line: str, following: str) -> bool:
    """Whether a first line is a title, though it may be as wide as the wrapped body under it."""
    if not line or _ends_mid_sentence(line) or not (opener := _OPENER.match(following)):
        return False
    # After a verb, it may be a name: "visited The Hague".
    return not (opener[1].isupper() and line.endswith(("ed", "ing")))


def _ends_mid_sentence(line: str) -> bool:
    return line[-1] in ",;:-–—" or line.rsplit(maxsplit=1)[-1] in STOP_WORDS


def _is_wrapped(line: str, following: str, width: int, indents: bool) -> bool:
    if not line or not following:
        return False
    if indents:
        return not following[0].isspace()
    if (is_finished(line) or line.endswith(":")) and width > WIDEST_WRAP:
        return False
    if following.lstrip()[0].islower():
        return True
    if width < NARROWEST_WRAP:
        return _ends_mid_sentence(line)
    next_word = following.split(maxsplit=1)[0]
    return len(line) <= width <= WIDEST_WRAP and len(line) + len(next_word) + WRAP_SLACK > width
