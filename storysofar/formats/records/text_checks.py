"""Rejecting an article that is not in English, or is over the limits on sentences and days."""

import re

from storysofar.engine.domain.errors import UnusableInput
from storysofar.engine.domain.incoming_records import Article
from storysofar.engine.language import STOP
from storysofar.formats.input_limits import MAX_DAYS, MAX_SENTENCE
from storysofar.formats.language_detection import other_language

_BREAK = re.compile(rf"[\r\n]|{STOP}\s")
_NUMERAL = re.compile(r"[0-9]+")


def check_text(article: Article) -> None:
    if language := other_language(article.text.strip() or article.title.strip()):
        raise UnusableInput(f"in another language (it seems {language}); only English is read")
    for text in (article.text, article.title):
        if len(text) > MAX_SENTENCE and max(map(len, _BREAK.split(text))) > MAX_SENTENCE:
            raise UnusableInput(f"a sentence is over the limit of {MAX_SENTENCE:,} characters")
        # Words alone name only the days around publication, so few numerals mean few days.
        has_many_numerals = len(_NUMERAL.findall(text)) > MAX_DAYS
        if has_many_numerals and (days := _days_named(text, article)) > MAX_DAYS:
            raise UnusableInput(f"the article names {days:,} days; the limit is {MAX_DAYS}")


def _days_named(text: str, article: Article) -> int:
    from storysofar.engine import language
    from storysofar.engine.domain.excerpt import is_day
    from storysofar.engine.sentence_filing import READ_CHARACTERS

    named = {
        mention.value for mention in language.tag(text[:READ_CHARACTERS], article.published.date())
    }
    return sum(len(value) > len("2024") and is_day(value) for value in named)
